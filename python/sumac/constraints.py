"""Fixed values. Their rows and columns of a Jacobian are those of the identity, so a symmetric one stays so."""

import numpy as np

from .ceed import ACTIVE, Ceed, EvalMode, Operator, QFunction, Restriction, Vector


class Constraints:
    """At least one unknown is fixed. `values` is zero at the others."""

    def __init__(self, ceed: Ceed, is_fixed: np.ndarray, values: np.ndarray) -> None:
        self.fixed = np.flatnonzero(is_fixed)
        self.is_free = Vector(ceed, (~is_fixed).astype(float))
        self.values = Vector(ceed, values)
        self._work = Vector(ceed, len(values))
        field = Restriction.from_offsets(ceed, self.fixed[:, None], len(values)), None, ACTIVE
        copy = QFunction.identity(ceed, 1, EvalMode.NONE, EvalMode.NONE)
        self._identity = Operator.from_fields(copy, {"input": field, "output": field})

    def impose(self, u: Vector, out: Vector) -> None:
        """Sets `out` to `u` with the fixed values in place."""
        out.multiply(self.is_free, u)
        out.axpy(1.0, self.values)

    def free_part(self, x: Vector) -> Vector:
        """`x` with zeros at the fixed unknowns, until the next call."""
        self._work.multiply(self.is_free, x)
        return self._work

    def residual(self, operator: Operator, u: Vector, out: Vector) -> None:
        self.impose(u, self._work)
        self._apply(operator, u, out)
        out.axpy(-1.0, self.values)

    def product(self, operator: Operator, x: Vector, out: Vector) -> None:
        self.free_part(x)
        self._apply(operator, x, out)

    def _apply(self, operator: Operator, x: Vector, out: Vector) -> None:
        operator.overwrite(self._work, out)
        out.multiply(self.is_free, out)
        self._identity.add(x, out)
