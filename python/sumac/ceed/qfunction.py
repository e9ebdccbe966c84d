"""QFunctions."""

from collections.abc import Mapping

import numpy as np

from .context import Ceed, Handle, Object
from .library import COPY_VALUES, MEM_HOST, EvalMode, integer, lib

#: The size and the mode of each field, by name and in the function's order.
Fields = Mapping[str, tuple[int, EvalMode]]


class QFunction(Object):
    """The physics at a quadrature point."""

    _context: Handle | None = None

    @classmethod
    def from_source(cls, ceed: Ceed, source: str, name: str, inputs: Fields, outputs: Fields) -> "QFunction":
        """The function `name` of a C text, which is compiled at its first use."""
        handle = ceed.create(lib.SumacQFunctionCreateFromSource, ceed.handle, source.encode(), name.encode())
        for add, fields in (lib.CeedQFunctionAddInput, inputs), (lib.CeedQFunctionAddOutput, outputs):
            for field, (size, mode) in fields.items():
                ceed.call(add, handle, field.encode(), integer(f"the size of {field}", size), EvalMode(mode))
        return cls(ceed, handle)

    @classmethod
    def gallery(cls, ceed: Ceed, name: str) -> "QFunction":
        """A built-in function, such as `MassApply`."""
        return cls(ceed, ceed.create(lib.CeedQFunctionCreateInteriorByName, ceed.handle, name.encode()))

    @classmethod
    def identity(cls, ceed: Ceed, size: int, in_mode: EvalMode, out_mode: EvalMode) -> "QFunction":
        """Copies its field `input` to its field `output`."""
        arguments = integer("size", size), EvalMode(in_mode), EvalMode(out_mode)
        return cls(ceed, ceed.create(lib.CeedQFunctionCreateIdentity, ceed.handle, *arguments))

    def set_context(self, data: np.ndarray | bytes) -> None:
        """Gives the function a read-only copy of these bytes as its `ctx`. Nothing is compiled again."""
        ceed, raw = self.ceed, memoryview(data).tobytes()
        context = self._context or ceed.create(lib.CeedQFunctionContextCreate, ceed.handle)
        ceed.call(lib.CeedQFunctionContextSetData, context, MEM_HOST, COPY_VALUES, len(raw), raw)
        if not self._context:
            ceed.call(lib.CeedQFunctionSetContext, self.handle, context)
            ceed.call(lib.CeedQFunctionSetContextWritable, self.handle, False)
            self._context = context
