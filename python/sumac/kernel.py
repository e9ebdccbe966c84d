"""Writes the QFunction around an integrand: it maps gradients to space and back, and applies the measure."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from .ceed import Ceed, EvalMode, QFunction
from .forms import FACTORS, Integrand, Shapes
from .geometry import Geometry
from .printing import assignments, symbols

# Where the geometry comes from, as if these were the names of fields.
WEIGHT, STORED_GEOMETRY = "the weight", "the geometry"

_FUNCTION = """\
#include <ceed/types.h>
#include <math.h>

CEED_QFUNCTION(Form)(void *ctx, const CeedInt sumac_count, const CeedScalar *const *sumac_in,
                     CeedScalar *const *sumac_out) {{
  const double *sumac_parameters = (const double *)ctx;
  enum {{ dim = {dim} }};

  CeedPragmaSIMD for (CeedInt sumac_point = 0; sumac_point < sumac_count; sumac_point++) {{
{before}
    {{
{statements}
    }}
{after}
  }}
  return 0;
}}
"""


@dataclass(frozen=True)
class Port:
    """A field of the QFunction, and the name of what flows through it."""

    source: str
    size: int
    mode: EvalMode


class Kernel:
    """`offsets` has the place of each parameter in the context. Any other value comes from a field."""

    def __init__(
        self, integrand: Integrand, shapes: Shapes, offsets: Mapping[str, int], geometry: Geometry, is_stored: bool
    ) -> None:
        self.inputs: dict[str, Port] = {}
        self.outputs: dict[str, Port] = {}
        self._geometry, self._before, self._after = geometry, list[str](), list[str]()
        self._read_geometry(is_stored)
        for name, identifier in integrand.inputs.items():
            self._declare(identifier, shapes[name], self._values(name, shapes[name], offsets))
        for test in integrand.outputs:
            self._write(test, shapes.get(test, ()))
        before, after = ("\n".join(f"    {line}" for line in lines) for lines in (self._before, self._after))
        self.source = _FUNCTION.format(
            dim=geometry.tangents.shape[1], before=before, statements=integrand.statements, after=after
        )

    def qfunction(self, ceed: Ceed) -> QFunction:
        inputs, outputs = ({name: (p.size, p.mode) for name, p in s.items()} for s in (self.inputs, self.outputs))
        return QFunction.from_source(ceed, self.source, "Form", inputs, outputs)

    def _declare(self, identifier: str, shape: tuple[int, ...], values: list[str]) -> None:
        self._before.append(f"CeedScalar {identifier}{''.join(f'[{n}]' for n in shape)};")
        self._before += [f"{entry} = {v};" for entry, v in zip(symbols(identifier, shape).flat, values, strict=False)]

    def _read(self, source: str, size: int, mode: EvalMode) -> list[str]:
        index = len(self.inputs)
        self.inputs[f"{source} ({mode.name})"] = Port(source, size, mode)
        return [f"sumac_in[{index}][{k} * sumac_count + sumac_point]" for k in range(size)]

    def _read_geometry(self, is_stored: bool) -> None:
        geometry = self._geometry
        for name, values in geometry.formulas.items():
            self._declare(name, values.shape, [])
        if is_stored:
            stored = self._read(STORED_GEOMETRY, len(geometry.entries), EvalMode.NONE)
            self._before += [f"{entry} = {value};" for entry, value in zip(geometry.entries, stored, strict=True)]
        else:
            tangents = geometry.tangents
            self._declare("sumac_tangent", tangents.shape, self._read("x", tangents.size, EvalMode.GRAD))
            self._before += assignments(geometry.entries, "sumac_shared").splitlines()
        self._before.append(f"sumac_measure *= {self._read(WEIGHT, 1, EvalMode.WEIGHT)[0]};")

    def _values(self, name: str, shape: tuple[int, ...], offsets: Mapping[str, int]) -> list[str]:
        size, (own_dim, dim) = math.prod(shape), self._geometry.tangents.shape
        if name in offsets:
            return [f"sumac_parameters[{offsets[name] + k}]" for k in range(size)]
        if name == "n":
            return [f"sumac_normal[{axis}]" for axis in range(dim)]
        if not name.startswith("grad_"):
            return self._read(name, size, EvalMode.INTERP)
        components = size // dim
        slopes = self._read(name.removeprefix("grad_"), components * own_dim, EvalMode.GRAD)
        return [
            " + ".join(f"{slopes[t * components + c]} * sumac_inverse[{t}][{axis}]" for t in range(own_dim))
            for c, axis in np.ndindex(components, dim)
        ]

    def _write(self, test: str, shape: tuple[int, ...]) -> None:
        own_dim, dim = self._geometry.tangents.shape
        self._declare(FACTORS[test], shape, ["0.0"] * math.prod(shape))
        factors = symbols(FACTORS[test], shape)
        values = [str(factor) for factor in factors.flat]
        if test == "grad_v":
            values = [
                " + ".join(f"sumac_inverse[{t}][{axis}] * {row[axis]}" for axis in range(dim))
                for t in range(own_dim)
                for row in factors.reshape(-1, dim)
            ]
        index = len(self.outputs)
        self.outputs[test] = Port("v", len(values), EvalMode.INTERP if test == "v" else EvalMode.GRAD)
        self._after += [
            f"sumac_out[{index}][{k} * sumac_count + sumac_point] = sumac_measure * ({value});"
            for k, value in enumerate(values)
        ]
