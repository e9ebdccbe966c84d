"""Bases."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .context import Ceed, Handle, Object
from .frameworks import Array
from .library import EvalMode, Topology, integer, lib
from .vector import Map, Vector


class Basis(Object):
    """Takes an element's nodal values to values or derivatives at its quadrature points."""

    def __init__(
        self, ceed: Ceed, handle: Handle, nodes: int, points: int, directions: dict[EvalMode, int], components: int
    ) -> None:
        super().__init__(ceed, handle)
        #: The numbers of an element's nodes and quadrature points.
        self.nodes, self.points = nodes, points
        self._lengths = {mode: (nodes * components, count * points * components) for mode, count in directions.items()}

    @classmethod
    def lagrange(cls, ceed: Ceed, dim: int, components: int, nodes: int, points: int, lobatto: bool = False) -> "Basis":
        """A tensor basis with, along each axis, so many Lobatto nodes and so many Gauss or Lobatto points."""
        sizes = integer("dim", dim), integer("components", components), integer("nodes", nodes)
        create = lib.CeedBasisCreateTensorH1Lagrange
        handle = ceed.create(create, ceed.handle, *sizes, integer("points", points), bool(lobatto))
        return cls._of_tensor(ceed, handle, dim, components, nodes, points)

    @classmethod
    def tensor(
        cls,
        ceed: Ceed,
        dim: int,
        components: int,
        interp: ArrayLike,
        grad: ArrayLike,
        points: ArrayLike,
        weights: ArrayLike,
    ) -> "Basis":
        """A tensor basis from its 1D matrices, which have a row for each point, and its 1D quadrature rule."""
        q, p = np.size(weights), np.shape(interp)[-1]
        tables = _tables(interp=(interp, q, p), grad=(grad, q, p), points=(points, q), weights=(weights, q))
        sizes = integer("dim", dim), integer("components", components), p, q
        handle = ceed.create(lib.CeedBasisCreateTensorH1, ceed.handle, *sizes, *(t.ctypes.data for t in tables))
        return cls._of_tensor(ceed, handle, dim, components, p, q)

    @classmethod
    def dense(
        cls,
        ceed: Ceed,
        topology: Topology,
        components: int,
        interp: ArrayLike,
        derivative: ArrayLike,
        points: ArrayLike,
        weights: ArrayLike,
        space: Literal["H1", "Hcurl", "Hdiv"] = "H1",
    ) -> "Basis":
        """A basis from whole matrices, as `[direction][point][node]`. `points` is `[dim][point]`."""
        dim, q, p = Topology(topology) >> 16, np.size(weights), np.shape(interp)[-1]
        spaces = {
            "H1": (lib.CeedBasisCreateH1, 1, EvalMode.GRAD, dim),
            "Hcurl": (lib.CeedBasisCreateHcurl, dim, EvalMode.CURL, 3 if dim == 3 else 1),
            "Hdiv": (lib.CeedBasisCreateHdiv, dim, EvalMode.DIV, 1),
        }
        if space not in spaces:
            raise ValueError(f"space is {space!r}; it must be one of {', '.join(spaces)}")
        create, values, mode, derivatives = spaces[space]
        tables = _tables(
            interp=(interp, values, q, p),
            derivative=(derivative, derivatives, q, p),
            points=(points, dim, q),
            weights=(weights, q),
        )
        sizes = topology, integer("components", components), p, q
        handle = ceed.create(create, ceed.handle, *sizes, *(t.ctypes.data for t in tables))
        return cls(ceed, handle, p, q, {EvalMode.INTERP: values, mode: derivatives}, components)

    @classmethod
    def _of_tensor(cls, ceed: Ceed, handle: Handle, dim: int, components: int, p: int, q: int) -> "Basis":
        return cls(ceed, handle, p**dim, q**dim, {EvalMode.INTERP: 1, EvalMode.GRAD: dim}, components)

    def apply(self, x: Vector | Array, mode: EvalMode = EvalMode.INTERP, transpose: bool = False) -> Array:
        """Takes one element from `[component][node]` to `[direction][component][point]`, or back."""
        if mode not in self._lengths:
            raise ValueError(f"mode is {mode!r}; this basis has {' and '.join(m.name for m in self._lengths)}")

        def work(u: Vector, v: Vector) -> None:
            self.ceed.call(lib.CeedBasisApply, self.handle, 1, transpose, mode, u.handle, v.handle)

        lengths = self._lengths[mode]
        return Map(self.ceed, *(lengths[::-1] if transpose else lengths)).apply(work, x)


def _tables(**given: tuple[ArrayLike, *tuple[int, ...]]) -> list[np.ndarray]:
    """Checks each array against the shape that follows it, but for axes of length 1."""
    tables = []
    for name, (values, *shape) in given.items():
        table = np.ascontiguousarray(values, np.float64)
        if table.squeeze().shape != tuple(n for n in shape if n != 1):
            raise ValueError(f"{name} has shape {table.shape}; it must be {tuple(shape)}")
        tables.append(table)
    return tables
