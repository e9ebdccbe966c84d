"""PyTorch's derivatives of a residual, and of its zero. Only this module imports PyTorch unasked."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import torch

from .ceed.frameworks import Array, scientific_view
from .coefficients import bare
from .linearization import Linearization

if TYPE_CHECKING:
    from .newton import Newton
    from .residual import Residual


class _Function(torch.autograd.Function):  # type: ignore[misc]
    """`evaluate` gives the result, and a function from its gradient to those of the tensors."""

    @staticmethod
    def forward(ctx: Any, evaluate: Callable[[], tuple[Array, Any]], *tensors: Array) -> Array:
        result, ctx.pull_back = evaluate()
        return result

    @staticmethod
    def backward(ctx: Any, gradient: Array) -> tuple[Array, ...]:
        if torch.is_grad_enabled():
            raise RuntimeError("A residual has only first derivatives, so create_graph must be False")
        return None, *ctx.pull_back(gradient.contiguous())


def _variables(coefficients: dict[str, Any]) -> dict[str, Array]:
    return {name: bare(c) for name, c in coefficients.items() if getattr(bare(c), "requires_grad", False)}


def _field_gradients(jacobian: Linearization, w: Array, variables: dict[str, Array]) -> list[Array]:
    return [jacobian.pullback(name, w).to(tensor.device) for name, tensor in variables.items()]


def differentiable_residual(residual: "Residual", u: Array, coefficients: dict[str, Any]) -> Array:
    u, variables = u if torch.is_tensor(u) else torch.from_dlpack(u), _variables(coefficients)

    def evaluate() -> tuple[Array, Any]:
        jacobian = residual.linearize(u, **coefficients)

        def pull_back(w: Array) -> list[Array]:
            return [jacobian.T.apply(w) if u.requires_grad else None, *_field_gradients(jacobian, w, variables)]

        return residual._evaluate(u, None, coefficients), pull_back

    return _Function.apply(evaluate, u, *variables.values())


def differentiable_solve(residual: "Residual", guess: Array, coefficients: dict[str, Any], newton: "Newton") -> Array:
    """By the implicit function theorem, so the gradient costs one linear solve however many steps Newton took."""
    guess, variables = guess.detach() if torch.is_tensor(guess) else torch.from_dlpack(guess), _variables(coefficients)

    def evaluate() -> tuple[Array, Any]:
        u = newton.run(residual, guess, coefficients)
        jacobian = residual.linearize(u, **coefficients)

        def pull_back(gradient: Array) -> list[Array]:
            adjoint = newton.linear_solver(jacobian.T, scientific_view(gradient), newton.rtol)
            return _field_gradients(jacobian, torch.from_dlpack(-adjoint), variables)

        return u, pull_back

    return _Function.apply(evaluate, *variables.values())
