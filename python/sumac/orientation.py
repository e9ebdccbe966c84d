"""Finds the handedness of cells, and those that are degenerate or folded."""

from collections.abc import Callable

import numpy as np

from .elements import Element, Shape, element
from .numbering import label_rows

#: Gives the words for a cell in a message.
Namer = Callable[[int], str]

_CHUNK = 4096  # Cells whose Jacobians fit in a cache.


def is_left_handed(positions: np.ndarray, geometry: Element, name: Namer) -> np.ndarray:
    """Takes each cell's `[node][axis]`. Its Jacobian must keep one sign on a lattice twice as fine as its nodes."""
    shape = geometry.shape
    is_affine = shape.is_simplex and geometry.degree == 1
    gradients = geometry.tabulate(element(shape, 0 if is_affine else 2 * geometry.degree).points)[1:]
    lowest, highest = np.empty((2, len(positions)))
    for start in range(0, len(positions), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        local = np.ascontiguousarray(positions[chunk].T)
        local = local - local[:, :1]
        scale = np.abs(local).max(axis=(0, 1)) ** shape.dim
        volumes = _determinant(gradients @ local[:, None]) / np.where(scale, scale, 1)
        lowest[chunk], highest[chunk] = volumes.min(axis=0), volumes.max(axis=0)
    tolerance = 1e-13
    for index in np.flatnonzero((lowest <= tolerance) & (highest >= -tolerance))[:1]:
        if lowest[index] < -tolerance and highest[index] > tolerance:
            raise ValueError(f"{name(index)} is folded: its Jacobian changes sign")
        raise ValueError(f"{name(index)} is degenerate: its Jacobian vanishes")
    return np.asarray(highest < 0)


def _determinant(m: np.ndarray) -> np.ndarray:
    """Over the first two axes. LAPACK is slow for many small matrices."""
    if len(m) == 2:
        return np.asarray(m[0, 0] * m[1, 1] - m[0, 1] * m[1, 0])
    return np.asarray(sum(m[0, i] * (m[1, i - 2] * m[2, i - 1] - m[1, i - 1] * m[2, i - 2]) for i in range(3)))


def exterior_facets(cells: np.ndarray, shape: Shape, name: Namer) -> np.ndarray:
    """The facets that only one cell has, as indices into `[cell][facet]`.

    The cells are right-handed, so two that lie on opposite sides of a facet go round it in opposite senses.
    """
    corners = cells[:, shape.facets].reshape(-1, shape.facets.shape[1])
    labels = label_rows(np.sort(corners))
    if shape.dim == 2:
        sense = corners[:, 0] < corners[:, 1]
    elif shape.is_simplex:
        sense = (corners[:, 0] < corners[:, 1]) ^ (corners[:, 1] < corners[:, 2]) ^ (corners[:, 0] < corners[:, 2])
    else:
        cycle, rows = corners[:, [0, 1, 3, 2]], np.arange(len(corners))
        first = cycle.argmin(axis=1)
        sense = cycle[rows, first - 3] < cycle[rows, first - 1]
    sides = 2 * labels + sense
    counts = np.bincount(sides, minlength=2 * labels.max() + 2)
    if counts.max() > 1:
        a, b = np.flatnonzero(sides == counts.argmax())[:2] // len(shape.facets)
        raise ValueError(f"{name(a)} is folded over {name(b).lower()}: they lie on the same side of a shared facet")
    return np.flatnonzero(counts[sides ^ 1] == 0)
