"""Element restrictions."""

import ctypes

import numpy as np
from numpy.typing import ArrayLike

from .context import Ceed, Handle, Object
from .frameworks import Array, to_numpy
from .library import COPY_VALUES, IMMEDIATE, MEM_HOST, integer, lib
from .vector import Map, Vector


class Restriction(Object):
    """Gathers each element's values from a vector of `size` entries."""

    def __init__(self, ceed: Ceed, handle: Handle, size: int, element_values: int) -> None:
        super().__init__(ceed, handle)
        self.shape = (element_values, size)

    @classmethod
    def from_offsets(
        cls,
        ceed: Ceed,
        offsets: ArrayLike,
        size: int,
        components: int = 1,
        stride: int = 1,
        flips: ArrayLike | None = None,
    ) -> "Restriction":
        """Component c of node n of element e is entry `offsets[e, n] + c * stride`, negated where `flips[e, n]`."""
        given = to_numpy(offsets)
        if given.ndim != 2 or given.dtype.kind not in "iu":
            raise TypeError(f"offsets has shape {given.shape} and type {given.dtype}; it must be a matrix of integers")
        integer("an offset", max(given.max(initial=0), given.min(initial=0), key=abs))
        arrays = [np.ascontiguousarray(given, np.int32)]
        if flips is not None:
            arrays.append(np.ascontiguousarray(np.broadcast_to(to_numpy(flips), given.shape), np.bool_))
        create = lib.CeedElemRestrictionCreate if flips is None else lib.CeedElemRestrictionCreateOriented
        sizes = *given.shape, integer("components", components), integer("stride", stride), integer("size", size, 60)
        handle = ceed.create(create, ceed.handle, *sizes, MEM_HOST, COPY_VALUES, *(a.ctypes.data for a in arrays))
        return cls(ceed, handle, size, given.size * components)

    @classmethod
    def strided(
        cls, ceed: Ceed, elements: int, nodes: int, components: int = 1, strides: tuple[int, int, int] | None = None
    ) -> "Restriction":
        """For data that no elements share. `strides` are by node, component and element; the default is the fastest."""
        sizes = integer("elements", elements), integer("nodes", nodes), integer("components", components)
        size = integer("the size", sizes[0] * sizes[1] * sizes[2], 60)
        triple = ctypes.c_int32 * 3
        given = triple(*(integer("a stride", s) for s in strides)) if strides else None
        layout = given or triple.in_dll(lib, "CEED_STRIDES_BACKEND")
        return cls(
            ceed, ceed.create(lib.CeedElemRestrictionCreateStrided, ceed.handle, *sizes, size, layout), size, size
        )

    def apply(self, x: Vector | Array, transpose: bool = False) -> Array:
        """Gathers, in the backend's layout of E-vectors. The transpose sums."""

        def work(u: Vector, v: Vector) -> None:
            if transpose:
                v.assign(0.0)
            self.ceed.call(lib.CeedElemRestrictionApply, self.handle, transpose, u.handle, v.handle, IMMEDIATE)

        return Map(self.ceed, *(self.shape if transpose else self.shape[::-1])).apply(work, x)
