"""Jacobians, as the linear operators of SciPy and CuPy."""

import functools
import importlib
from types import ModuleType
from typing import Any

import numpy as np

from .ceed import Operator, Vector
from .ceed.frameworks import Array, is_on_host
from .ceed.vector import Map
from .system import Snapshot, System


class Linearization:
    """What `Residual.linearize` gives. Each is also a `LinearOperator` of the module `linalg`."""

    #: NumPy or CuPy, and its `sparse` and `sparse.linalg`.
    xp: ModuleType
    sparse: ModuleType
    linalg: ModuleType
    shape: tuple[int, int]

    def __init__(self, system: System, snapshot: Snapshot, is_transposed: bool = False) -> None:
        size = system.workspace.state.space.size
        super().__init__(dtype=np.dtype(float), shape=(size, size))  # type: ignore[call-arg]
        self._system, self._snapshot, self._is_transposed = system, snapshot, is_transposed
        self._map, self._ceed = system.workspace.map, system.workspace.ceed

    @functools.cached_property
    def _operator(self) -> Operator:
        return self._system.transpose if self._is_transposed else self._system.jacobian

    @property
    def is_constant(self) -> bool:
        """Whether the residual is known to be linear, so that every state has this Jacobian."""
        return self._system.is_linear

    @property
    def T(self) -> "Linearization":
        """The transpose."""
        return type(self)(self._system, self._snapshot, not self._is_transposed)

    def apply(self, x: Array, out: Array = None) -> Array:
        """The product with a vector of any array library."""
        return self._map.apply(self._product, x, out)

    def __matmul__(self, x: Any) -> Any:
        if getattr(x, "ndim", 0) != 1:
            return super().__matmul__(x)  # type: ignore[misc]
        return self._matvec(x) if isinstance(x, self.xp.ndarray) else self.apply(x)

    def diagonal(self) -> Array:
        """The diagonal, which is computed without the matrix."""
        with self._ceed.lock:
            self._system.load(self._snapshot)
            diagonal = self._system.jacobian.diagonal(self.xp.empty(0))
        if self._system.constraints:
            diagonal[self.xp.asarray(self._system.constraints.fixed)] = 1
        return diagonal

    def tocsr(self) -> Any:
        """The assembled matrix, on the same device."""
        xp, constraints = self.xp, self._system.constraints
        with self._ceed.lock:
            self._system.load(self._snapshot)
            *indices, values = self._system.jacobian.triples(xp.empty(0))
        rows, columns = map(xp.asarray, indices[::-1] if self._is_transposed else indices)
        if constraints:
            fixed, is_fixed = xp.asarray(constraints.fixed, rows.dtype), constraints.is_free.to_array(values) == 0
            values[is_fixed[rows] | is_fixed[columns]] = 0
            values = xp.concatenate([values, xp.ones(len(fixed))])
            rows, columns = xp.concatenate([rows, fixed]), xp.concatenate([columns, fixed])
        return self.sparse.coo_matrix((values, (rows, columns)), shape=self.shape).tocsr()

    def pullback(self, field: str, w: Array) -> Array:
        """The gradient of `w · residual` by the values of a coefficient field."""
        system = self._system
        terms = [term for term in system.terms if field in term.fields]
        if not terms:
            raise KeyError(f"The residual has no field {field}")

        def work(w: Vector, out: Vector) -> None:
            system.load(self._snapshot)
            out.assign(0.0)
            for term in terms:
                if term.integrand.reads(field):
                    term.gradient(field).add(system.constraints.free_part(w) if system.constraints else w, out)

        return Map(self._ceed, self.shape[0], terms[0].fields[field].space.size).apply(work, w, name="w")

    def plan(self) -> str:
        """How the backend applies the Jacobian."""
        with self._ceed.lock:
            self._system.load(self._snapshot)
            return self._operator.plan()

    def _product(self, x: Vector, out: Vector) -> None:
        system = self._system
        system.load(self._snapshot)
        if system.constraints:
            system.constraints.product(self._operator, x, out)
        else:
            self._operator.overwrite(x, out)

    def _matvec(self, x: Array) -> Array:
        # Solvers also pass columns of their work arrays, and vectors of integers.
        if x.strides != (8,) or x.dtype.char != "d":
            if not np.can_cast(x.dtype, float):
                raise TypeError(f"x has type {x.dtype}; it must be real")
            x = self.xp.ascontiguousarray(x, float).reshape(-1)
        return self.apply(x)

    def _rmatvec(self, x: Array) -> Array:
        return self.T._matvec(x)

    def _transpose(self) -> "Linearization":
        return self.T

    _adjoint = _transpose


@functools.cache
def _linearization_class(arrays: str, sparse: str) -> type[Linearization]:
    names = {"xp": arrays, "sparse": sparse, "linalg": f"{sparse}.linalg"}
    modules = {attribute: importlib.import_module(name) for attribute, name in names.items()}
    return type("Linearization", (Linearization, modules["linalg"].LinearOperator), modules)


def create_linearization(system: System, snapshot: Snapshot, like: Array) -> Linearization:
    libraries = ("numpy", "scipy.sparse") if is_on_host(like) else ("cupy", "cupyx.scipy.sparse")
    return _linearization_class(*libraries)(system, snapshot)
