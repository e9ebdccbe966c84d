"""Regular meshes, for a first try and for tests."""

import itertools
from collections.abc import Sequence

import meshio
import numpy as np

from .reading import CELL_KINDS


def box(cell: str, divisions: int | Sequence[int], lengths: float | Sequence[float] = 1.0) -> meshio.Mesh:
    """A rectangle or a box from the origin, of cells of one of meshio's types, such as `quad` or `tetra10`."""
    if cell not in CELL_KINDS:
        raise ValueError(f"cell is {cell!r}; it must be one of {', '.join(CELL_KINDS)}")
    kind = CELL_KINDS[cell]
    dim = kind.shape.dim
    counts = np.broadcast_to(divisions, dim)
    if counts.dtype.kind not in "iu" or counts.min() < 1:
        raise ValueError(f"divisions is {divisions}; it must be positive integers")
    pieces = [kind.points]
    if kind.shape.is_simplex:  # Each path along the edges from one corner to the opposite one spans a simplex.
        pieces = [kind.points @ np.tri(dim)[:, list(axes)] for axes in itertools.permutations(range(dim))]
    sizes = kind.order * counts + 1
    strides = np.cumprod([1, *sizes[:-1]])
    starts = kind.order * np.indices(counts[::-1]).reshape(dim, -1)[::-1].T @ strides
    cells = starts[:, None, None] + np.rint(kind.order * np.array(pieces)).astype(int) @ strides
    points = np.indices(sizes[::-1]).reshape(dim, -1)[::-1].T / (sizes - 1) * np.asarray(lengths)
    return meshio.Mesh(points, [(cell, cells.reshape(-1, cells.shape[2]))])
