"""Vectors, and the loan of arrays to them for the length of one call."""

from collections.abc import Callable

import numpy as np

from .context import Ceed, Object
from .dlpack import Memory
from .frameworks import Array, empty_like
from .library import COPY_VALUES, MEM_DEVICE, MEM_HOST, USE_POINTER, integer, lib


class Vector(Object):
    """Values that the library owns, on its device: a copy of an array, or given a number, so many zeros."""

    def __init__(self, ceed: Ceed, values: Array) -> None:
        is_length = isinstance(values, int | np.integer)
        self.length = integer("the length", values if is_length else len(values), bits=60)
        super().__init__(ceed, ceed.create(lib.CeedVectorCreate, ceed.handle, self.length))
        self.assign(0.0 if is_length else values)

    def __len__(self) -> int:
        return self.length

    def assign(self, values: "float | Vector | Array") -> None:
        """Sets every entry to a number, or copies a vector or an array."""
        ceed = self.ceed
        if isinstance(values, int | float):
            ceed.call(lib.CeedVectorSetValue, self.handle, values)
        elif isinstance(values, Vector):
            ceed.call(lib.CeedVectorCopy, Vector.handle_of(values, "values", ceed), self.handle)
        else:
            memory = Memory(ceed, values, self.length, "values")
            with ceed.lock:
                is_ordered = _join_streams(ceed, memory, memory)
                ceed.call(lib.CeedVectorSetArray, self.handle, memory.side, COPY_VALUES, memory.address)
                if not is_ordered:
                    ceed.synchronize()

    def to_array(self, like: Array = None) -> Array:
        """A copy of the values, in the library and on the device of `like`, or else in NumPy."""
        return Map(self.ceed, 0, self.length).fill(lambda _, out: out.assign(self), like)

    def axpy(self, alpha: float, x: "Vector") -> None:
        """Adds `alpha` times `x`."""
        self.ceed.call(lib.CeedVectorAXPY, self.handle, alpha, Vector.handle_of(x, "x", self.ceed))

    def multiply(self, x: "Vector", y: "Vector") -> None:
        """Sets each entry to the product of those of `x` and `y`."""
        handles = Vector.handle_of(x, "x", self.ceed), Vector.handle_of(y, "y", self.ceed)
        self.ceed.call(lib.CeedVectorPointwiseMult, self.handle, *handles)


class _Borrower(Vector):
    """A vector with no storage. Between calls it keeps a stale address, which the library never follows."""

    def __init__(self, ceed: Ceed, length: int) -> None:
        self.length, self.side, self.address = length, MEM_HOST, 0
        Object.__init__(self, ceed, ceed.create(lib.CeedVectorCreate, ceed.handle, length))

    def borrow(self, memory: Memory) -> Vector:
        if memory.address == self.address and memory.side == self.side == self.ceed.side:
            return self  # The library holds no other copy that could be stale.
        if memory.side != self.side:  # The old side must not be mistaken for a place to copy to.
            self.ceed.call(lib.CeedVectorSetArray, self.handle, self.side, USE_POINTER, None)
            self.side = memory.side
        self.ceed.call(lib.CeedVectorSetArray, self.handle, memory.side, USE_POINTER, memory.address)
        self.address = memory.address
        return self


#: Reads its first vector and writes its second.
Work = Callable[[Vector, Vector], None]


class Map:
    """Runs work on vectors of two given lengths, with arrays standing in for them."""

    def __init__(self, ceed: Ceed, in_length: int, out_length: int) -> None:
        self.ceed = ceed
        self._in, self._out = _Borrower(ceed, in_length), _Borrower(ceed, out_length)

    def apply(self, work: Work, x: Vector | Array, out: Vector | Array = None, name: str = "x") -> Array:
        """Gives `out`, which by default is new, and of the kind of `x`."""
        ceed, is_new = self.ceed, out is None
        if isinstance(x, Vector):
            out = Vector(ceed, self._out.length) if is_new else out
            Vector.handle_of(x, name, ceed), Vector.handle_of(out, "out", ceed)
            work(x, out)
            return out
        source = Memory(ceed, x, self._in.length, name)
        if is_new:
            out, target = source.allocate_beside(ceed, x, self._out.length)
        else:
            target = Memory(ceed, out, self._out.length, "out")
            self._check_target(source, target, name)
            target.framework.note_write(out)
        self._run(work, source, target)
        return out

    def fill(self, work: Work, like: Array = None) -> Array:
        """Gives a new array of the kind of `like`, from work that has no input."""
        out = np.empty(self._out.length) if like is None else empty_like(like, self._out.length)
        target = Memory(self.ceed, out, self._out.length, "like")
        self._run(work, None, target)
        return out

    def _check_target(self, source: Memory, target: Memory, name: str) -> None:
        if not target.is_writable:
            raise ValueError("out is read-only")
        if -8 * self._out.length < target.address - source.address < 8 * self._in.length:
            raise ValueError(f"out overlaps {name}")

    def _run(self, work: Work, source: Memory | None, target: Memory) -> None:
        ceed = self.ceed
        with ceed.lock:
            is_ordered = _join_streams(ceed, source or target, target)
            work(self._in.borrow(source) if source else self._in, self._out.borrow(target))
            if target.side != ceed.side:
                ceed.call(lib.CeedVectorSyncArray, self._out.handle, MEM_HOST)
            if not is_ordered:
                ceed.synchronize()


def _join_streams(ceed: Ceed, first: Memory, second: Memory) -> bool:
    """Orders the next work after that on two arrays. Unless it joins their one stream, the caller must wait for it."""
    if first.side != MEM_DEVICE and second.side != MEM_DEVICE:
        return True
    if first.stream is None or first.stream != second.stream:
        ceed.synchronize()
        return False
    if first.stream != ceed.stream:
        ceed.use_stream(first.stream, first.framework.stream_owner())
    return True
