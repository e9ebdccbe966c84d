"""The residual of a weak form, and plain integrals."""

import importlib.util
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .ceed import Ceed, Vector
from .ceed.frameworks import DLPACK_CPU, Array
from .coefficients import FieldSlot, Values, bare
from .constraints import Constraints
from .forms import Form
from .linearization import Linearization, create_linearization
from .mesh import Domain, Selector
from .space import Field, Formula, Space, evaluate
from .system import Snapshot, System, Workspace
from .term import Term


class Residual:
    """A sum of integrals that are linear in a test function `v`, as a function from `u` to a vector of the same size.

    A fixed unknown's entry is its distance from its value, and the other entries see it at that value.
    """

    def __init__(self, space: Space, resource: str | Ceed = "/cpu/self") -> None:
        if not isinstance(space, Space):
            raise TypeError(f"space is a {type(space).__name__}; it must be a Space")
        self.space, self.ceed = space, _open(resource)
        self._is_fixed, self._fixed_values = np.zeros(space.size, bool), np.zeros(space.size)
        self._system = System(Workspace(FieldSlot("u", self.ceed, space)), [], None)
        self._snapshot = Snapshot([])

    def add(
        self, form: Form, /, on: Domain | None = None, *, quadrature: int | None = None, **coefficients: Any
    ) -> "Residual":
        """Adds the integral of a form, by default over all cells.

        A coefficient is a number, a small vector or matrix, or a `Field`. Its values are copied.
        `quadrature` is the degree that the rule integrates exactly.
        """
        with self.ceed.lock:
            workspace, domain = self._system.workspace, self.space.region() if on is None else on
            term = Term(self.ceed, self.space, workspace.state, form, domain, quadrature, coefficients)
            self._snapshot = Snapshot([*self._snapshot.values, term.copy_values(coefficients)])
            self._system = System(workspace, [*self._system.terms, term], self._system.constraints)
        return self

    def fix(
        self, where: Domain | Selector, value: Formula = 0.0, components: int | Sequence[int] | None = None
    ) -> "Residual":
        """Fixes all or some components at the nodes of `space.dofs(where)`. A later value replaces an earlier one."""
        count = self.space.components
        chosen = np.arange(count) if components is None else np.atleast_1d(components)
        if not chosen.size or chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= count:
            raise ValueError(f"components is {components}; each must be from 0 to {count - 1}")
        dofs = self.space.dofs(where)[:, chosen]
        values = evaluate(value, self.space.points[dofs[:, 0] // count], len(chosen))
        with self.ceed.lock:
            self._fixed_values[dofs], self._is_fixed[dofs] = values, True
            constraints = Constraints(self.ceed, self._is_fixed, self._fixed_values)
            self._system = System(self._system.workspace, self._system.terms, constraints)
        return self

    def set(self, /, **coefficients: Any) -> None:
        """Changes coefficients, in every term that has them. Nothing is compiled again."""
        with self.ceed.lock:
            self._snapshot = Snapshot(self._values(coefficients))

    def zeros(self) -> Array:
        """A vector of zeros: CuPy's if the resource is a CUDA or HIP device and CuPy is installed, else NumPy's."""
        if self.ceed.device[0] == DLPACK_CPU or not importlib.util.find_spec("cupy"):
            return np.zeros(self.space.size)
        import cupy

        with cupy.cuda.Device(self.ceed.device[1]):
            return cupy.zeros(self.space.size)

    def __call__(self, u: Array, /, *, out: Array = None, **coefficients: Any) -> Array:
        """The residual at `u`, in the same array library. The coefficients hold for this call alone.

        PyTorch can differentiate the result by `u` and by the fields given here.
        """
        if out is None and needs_gradient(u, coefficients):
            from .autograd import differentiable_residual

            return differentiable_residual(self, u, coefficients)
        return self._evaluate(u, out, coefficients)

    def _evaluate(self, u: Array, out: Array, coefficients: Mapping[str, Any]) -> Array:
        with self.ceed.lock:
            system = self._system
            snapshot = Snapshot(self._values(coefficients)) if coefficients else self._snapshot

            def work(u: Vector, out: Vector) -> None:
                system.load(snapshot)
                if system.constraints:
                    system.constraints.residual(system.operator, u, out)
                else:
                    system.operator.overwrite(u, out)

            return system.workspace.map.apply(work, u, out, "u")

    def linearize(self, u: Array, /, **coefficients: Any) -> Linearization:
        """The Jacobian at `u`: a `LinearOperator` of SciPy's or, if `u` is on a device, of CuPy's.

        It keeps the state and the coefficients of this moment.
        """
        with self.ceed.lock:
            system = self._system
            state = system.workspace.state.copy(Field(self.space, u))
            if system.constraints:
                system.constraints.impose(state, state)
            return create_linearization(system, Snapshot(self._values(coefficients), state), u)

    def constrain(self, u: Array) -> Array:
        """A copy of `u` with the fixed values in place."""
        system = self._system
        work = system.constraints.impose if system.constraints else lambda u, out: out.assign(u)
        return system.workspace.map.apply(work, u, name="u")

    def plan(self) -> str:
        """How the backend evaluates the residual."""
        return self._system.operator.plan()

    def _values(self, changes: Mapping[str, Any]) -> list[Values]:
        old = self._snapshot.values
        for name in changes:
            if not any(name in values for values in old):
                known = ", ".join(sorted({name for values in old for name in values})) or "none"
                raise TypeError(f"The residual has no coefficient {name}; it has {known}")
        return [values | term.copy_values(changes) for term, values in zip(self._system.terms, old, strict=True)]


def integrate(
    form: Form, on: Domain, /, *, resource: str | Ceed = "/cpu/self", quadrature: int | None = None, **coefficients: Any
) -> float:
    """The integral of a form that has no test function. Here `u` is a coefficient like any other."""
    if not isinstance(on, Domain):
        raise TypeError(f"The domain is {on!r}; it must come from space.boundary(...) or space.region(...)")
    term = Term(_open(resource), Space(on.mesh, 0), None, form, on, quadrature, coefficients)
    term.load(term.copy_values(coefficients))
    return float(term.operator.apply(np.empty(0)).sum())


def needs_gradient(u: Array, coefficients: Mapping[str, Any]) -> bool:
    if getattr(u, "requires_grad", False):
        return True
    return bool(coefficients) and any(getattr(bare(c), "requires_grad", False) for c in coefficients.values())


def _open(resource: str | Ceed) -> Ceed:
    return resource if isinstance(resource, Ceed) else Ceed(resource)
