"""Operators."""

import ctypes
import enum
import weakref
from collections.abc import Iterable, Mapping
from ctypes import byref, c_ssize_t

import numpy as np

from .basis import Basis
from .context import Ceed, Handle, Object
from .frameworks import Array
from .library import IMMEDIATE, constant, lib, libc
from .qfunction import QFunction
from .restriction import Restriction
from .vector import Map, Vector


class _Active(enum.Enum):
    ACTIVE = "ACTIVE"


#: In place of a field's vector: the field uses the argument of each apply.
ACTIVE = _Active.ACTIVE

#: What a field of the QFunction is bound to, with None for the parts that its mode does not use.
Binding = tuple[Restriction | None, Basis | None, Vector | _Active | None]


class Operator(Object):
    """A QFunction with its fields bound, or a sum of such. The library keeps its parts alive."""

    def __init__(self, ceed: Ceed, handle: Handle) -> None:
        super().__init__(ceed, handle)
        columns, rows = c_ssize_t(), c_ssize_t()
        ceed.call(lib.CeedOperatorCheckReady, handle)
        ceed.call(lib.CeedOperatorGetActiveVectorLengths, handle, byref(columns), byref(rows))
        self.shape = (max(rows.value, 0), max(columns.value, 0))
        self._map = Map(ceed, self.shape[1], self.shape[0])

    @classmethod
    def from_fields(cls, qfunction: QFunction, fields: Mapping[str, Binding]) -> "Operator":
        """Binds each field, by name, to a restriction, a basis and a vector."""
        ceed = qfunction.ceed
        function = QFunction.handle_of(qfunction, "qfunction", ceed)
        handle = ceed.create(lib.CeedOperatorCreate, ceed.handle, function, None, None)
        for name, (restriction, basis, vector) in fields.items():
            parts = (
                _part(ceed, name, restriction, Restriction, "CEED_ELEMRESTRICTION_NONE"),
                _part(ceed, name, basis, Basis, "CEED_BASIS_NONE"),
                _part(ceed, name, vector, Vector, "CEED_VECTOR_NONE"),
            )
            ceed.call(lib.CeedOperatorSetField, handle, name.encode(), *parts)
        return cls(ceed, handle)

    @classmethod
    def sum(cls, ceed: Ceed, terms: Iterable["Operator"]) -> "Operator":
        """A composite operator."""
        handle = ceed.create(lib.CeedOperatorCreateComposite, ceed.handle)
        for term in terms:
            ceed.call(lib.CeedOperatorCompositeAddSub, handle, Operator.handle_of(term, "a term", ceed))
        return cls(ceed, handle)

    def apply(self, x: Vector | Array, out: Vector | Array = None) -> Array:
        """Applies the operator to a vector or an array. By default the result is a new one of the same kind."""
        return self._map.apply(self.overwrite, x, out)

    __matmul__ = apply

    def overwrite(self, x: Vector, out: Vector) -> None:
        """Sets `out` to the result for `x`."""
        self.ceed.call(lib.CeedOperatorApply, self.handle, *self._handles(x, out), IMMEDIATE)

    def add(self, x: Vector, out: Vector) -> None:
        """Adds the result for `x` to `out`."""
        self.ceed.call(lib.CeedOperatorApplyAdd, self.handle, *self._handles(x, out), IMMEDIATE)

    def jacobian(self, state: Vector) -> "Operator":
        """The exact derivative, at whatever `state` holds when it is used."""
        vector = Vector.handle_of(state, "state", self.ceed)
        return Operator(self.ceed, self.ceed.create(lib.SumacOperatorCreateJacobian, self.handle, vector))

    def transpose(self) -> "Operator":
        """The transpose of a linear operator."""
        return Operator(self.ceed, self.ceed.create(lib.SumacOperatorCreateTranspose, self.handle))

    def diagonal(self, like: Array = None) -> Array:
        """The diagonal of a linear operator, in the library and on the device of `like`, or else in NumPy."""
        assemble = lib.CeedOperatorLinearAssembleDiagonal
        return self._map.fill(lambda _, out: self.ceed.call(assemble, self.handle, out.handle, IMMEDIATE), like)

    def triples(self, like: Array = None) -> tuple[np.ndarray, np.ndarray, Array]:
        """The rows, columns and values of a linear operator's entries, whose repeats add. Indices are on the host."""
        count, pointers = c_ssize_t(), [ctypes.POINTER(ctypes.c_int32)() for _ in range(2)]
        self.ceed.call(lib.CeedOperatorLinearAssembleSymbolic, self.handle, byref(count), *map(byref, pointers))
        rows, columns = (_adopt_indices(pointer, count.value) for pointer in pointers)
        values = Map(self.ceed, 0, count.value).fill(
            lambda _, out: self.ceed.call(lib.CeedOperatorLinearAssemble, self.handle, out.handle), like
        )
        return rows, columns, values

    def plan(self) -> str:
        """How the backend applies the operator."""
        return self.ceed.view(lib.SumacOperatorViewPlan, self.handle)

    def _handles(self, x: Vector, out: Vector) -> tuple[Handle, Handle]:
        return Vector.handle_of(x, "x", self.ceed), Vector.handle_of(out, "out", self.ceed)


def _part(ceed: Ceed, field: str, value: object, kind: type[Object], none: str) -> Handle | ctypes.c_void_p:
    if value is ACTIVE and kind is Vector:
        return constant("CEED_VECTOR_ACTIVE")
    return constant(none) if value is None else kind.handle_of(value, f"the {kind.__name__.lower()} of {field}", ceed)


def _adopt_indices(pointer: "ctypes._Pointer[ctypes.c_int32]", count: int) -> np.ndarray:
    """Hands an array from `malloc` over to NumPy."""
    address = ctypes.cast(pointer, ctypes.c_void_p).value or 0
    owner = (ctypes.c_int32 * count).from_address(address)
    weakref.finalize(owner, libc.free, address).atexit = False
    return np.frombuffer(owner, np.int32) if count else np.empty(0, np.int32)
