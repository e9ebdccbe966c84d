"""Newton's method, around the Krylov solvers of SciPy and CuPy."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .ceed.frameworks import Array, framework_of, scientific_view
from .linearization import Linearization
from .residual import Residual, needs_gradient

#: Solves `jacobian @ x = b` to a relative tolerance, and gives `x`.
LinearSolver = Callable[[Linearization, Array, float], Array]

_FORCING = 1e-4  # How far each linear solve reduces a nonlinear residual.
_MAX_ITERATIONS = 20000
_MAX_HALVINGS = 20


class ConvergenceError(RuntimeError):
    """A solver did not reach its tolerance."""


def krylov(jacobian: Linearization, b: Array, rtol: float) -> Array:
    """Conjugate gradients if the Jacobian is symmetric, and else GMRES, with Jacobi's preconditioner."""
    xp, scale = jacobian.xp, _inverse_diagonal(jacobian, 1.0)
    jacobi = jacobian.linalg.LinearOperator(jacobian.shape, matvec=lambda x: scale * x.reshape(-1), dtype=float)
    if _is_symmetric(jacobian, b * scale, scale):
        name, options = "cg", {"maxiter": _MAX_ITERATIONS}
    else:  # SciPy counts restarts, and CuPy iterations.
        name, options = "gmres", {"restart": 50, "maxiter": _MAX_ITERATIONS // (50 if xp.__name__ == "numpy" else 1)}
    solver = getattr(jacobian.linalg, name)
    tolerance = {"rtol" if "rtol" in inspect.signature(solver).parameters else "tol": rtol}  # CuPy 13 has the second.
    x, failure = solver(jacobian, b, M=jacobi, **tolerance, **options)
    if failure or not xp.isfinite(x).all():
        raise ConvergenceError(f"{name} did not reduce the residual by {rtol:.1e}. Are enough values fixed?")
    return x


def _inverse_diagonal(jacobian: Linearization, at_zeros: float) -> Array:
    diagonal = jacobian.diagonal()
    return 1 / jacobian.xp.where(diagonal != 0, diagonal, at_zeros)


def _is_symmetric(jacobian: Linearization, x: Array, scale: Array) -> bool:
    jx = jacobian.apply(x)
    y = jx * scale * jacobian.xp.cos(jacobian.xp.arange(len(x), dtype=float))
    jy = jacobian.apply(y)
    return bool(abs(y @ jx - x @ jy) <= 1e-9 * (abs(y) @ abs(jx) + abs(x) @ abs(jy)))


@dataclass(frozen=True)
class Newton:
    rtol: float
    max_steps: int
    linear_solver: LinearSolver
    callback: Callable[[float], object] | None

    def run(self, residual: Residual, guess: Array, coefficients: dict[str, Any]) -> Array:
        start = residual.constrain(guess)
        u = scientific_view(start)
        r = residual._evaluate(u, None, coefficients)
        norm = _norm(r)
        if not math.isfinite(norm):
            raise ConvergenceError("The residual is not finite at the first guess, with the fixed values in place")
        target, steps, size = self.rtol * norm, 0, _norm(u)
        while norm > target:
            if steps == self.max_steps:
                raise ConvergenceError(f"After {steps} Newton steps the residual is {norm:.1e}, not {target:.1e}")
            jacobian = residual.linearize(u, **coefficients)
            step = self.linear_solver(jacobian, r, max(0.5 * target / norm, 0 if jacobian.is_constant else _FORCING))
            u, r, norm = self._advance(residual, u, step, coefficients)
            steps += 1
            if self.callback:
                self.callback(norm)
            if _norm(step) <= self.rtol * _norm(u):  # From a good guess, rounding may keep the target out of reach.
                break
            # A penalty, or a guess far away, makes the first residual so large that its fall says nothing of the rest.
            if norm <= target and _norm(r * _inverse_diagonal(jacobian, math.inf)) > 10 * self.rtol * (size + _norm(u)):
                target = self.rtol * norm
        return framework_of(guess).adopt(u, guess) if steps else start

    @staticmethod
    def _advance(residual: Residual, u: Array, step: Array, coefficients: dict[str, Any]) -> tuple[Array, Array, float]:
        """Shortens a step only if it leaves the form's domain. A good step in a solid often raises the residual."""
        for halvings in range(_MAX_HALVINGS):
            trial = u - 0.5**halvings * step
            r = residual._evaluate(trial, None, coefficients)
            if math.isfinite(norm := _norm(r)):
                return trial, r, norm
        raise ConvergenceError("The residual is not finite anywhere along a Newton step; apply the load in stages")


def _norm(x: Array) -> float:
    return math.sqrt(float(x @ x))


def solve(
    residual: Residual,
    guess: Array = None,
    /,
    *,
    rtol: float = 1e-8,
    max_steps: int = 30,
    linear_solver: LinearSolver = krylov,
    callback: Callable[[float], object] | None = None,
    **coefficients: Any,
) -> Array:
    """Finds a zero of the residual, in the array library of `guess`, which by default is `residual.zeros()`.

    It stops when the residual has fallen by `rtol` and, over the Jacobian's diagonal, is about that small beside the
    solution; or when a step is. `callback` gets the residual's norm after each step.
    PyTorch can differentiate the result by the fields given here.
    """
    newton = Newton(rtol, max_steps, linear_solver, callback)
    guess = residual.zeros() if guess is None else guess
    if needs_gradient(guess, coefficients):
        from .autograd import differentiable_solve

        return differentiable_solve(residual, guess, coefficients, newton)
    return newton.run(residual, guess, coefficients)
