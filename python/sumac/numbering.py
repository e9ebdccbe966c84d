"""Numbers the nodes of a mesh, and orders things so that neighbours in space are neighbours in memory."""

import numpy as np

from .elements import Element


def label_rows(rows: np.ndarray) -> np.ndarray:
    """Numbers the distinct rows of a matrix of indices, in lexicographic order. `np.unique` is slow along an axis."""
    base = int(rows.max(initial=0)) + 1
    keys, bound = np.zeros(len(rows), np.int64), 1
    for column in rows.T:
        if bound * base >= 2**63:
            keys, bound = np.unique(keys, return_inverse=True)[1], len(rows)
        keys, bound = keys * base + column, bound * base
    return np.unique(keys, return_inverse=True)[1]


def inverse_permutation(order: np.ndarray) -> np.ndarray:
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return places


def morton_order(points: np.ndarray) -> np.ndarray:
    """Sorts points along a Z-shaped curve. Rounding makes the order the same whatever a file did to the last digits."""
    lowest = points.min(axis=0)
    bits = np.rint((points - lowest) * (2**20 / ((points.max(axis=0) - lowest).max() or 1))).astype(np.int64)
    masks = 0x1F00000000FFFF, 0x1F0000FF0000FF, 0x100F00F00F00F00F, 0x10C30C30C30C30C3, 0x1249249249249249
    for shift, mask in zip((32, 16, 8, 4, 2), masks, strict=True):
        bits = (bits | bits << shift) & mask
    return np.argsort(sum(column << axis for axis, column in enumerate(bits.T)), kind="stable")


def number_nodes(cells: np.ndarray, element: Element) -> np.ndarray:
    """Gives each cell's nodes, by vertex, edge, face and interior. Neighbours agree however each is turned."""
    if not element.degree:
        return np.arange(len(cells))[:, None]
    weights = element.vertex_weights
    nodes, count = np.empty((len(cells), len(weights)), np.int64), 0
    for dim, entities in enumerate(element.shape.entities):
        inside = [np.flatnonzero(((weights > 0) == np.isin(range(cells.shape[1]), e)).all(axis=1)) for e in entities]
        size = len(inside[0])
        if not size:
            continue
        corners = cells[:, entities]
        if dim == 0:
            labels = cells
        elif dim == element.shape.dim:
            labels = np.arange(len(cells))[:, None]
        else:
            labels = label_rows(np.sort(corners).reshape(-1, entities.shape[1])).reshape(len(cells), -1)
        for i, (entity, local) in enumerate(zip(entities, inside, strict=True)):
            is_shared = size > 1 and dim < element.shape.dim
            places = _places(corners[:, i], weights[local][:, entity]) if is_shared else np.arange(size)
            nodes[:, local] = count + size * labels[:, i, None] + places
        count += size * (int(labels.max()) + 1)
    return nodes


def _places(corners: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Ranks the nodes inside an edge or a face by their weights, with the vertices taken in their global order."""
    orders, size = np.argsort(corners), corners.shape[1]
    _, examples, kinds = np.unique(orders @ size ** np.arange(size), return_index=True, return_inverse=True)
    return np.asarray(np.array([inverse_permutation(np.lexsort(weights[:, orders[i]].T)) for i in examples])[kinds])


def by_first_touch(nodes: np.ndarray) -> np.ndarray:
    """The new number of each node, in the order in which the cells reach them."""
    first = np.full(nodes.max() + 1, nodes.size)
    np.minimum.at(first, nodes.ravel(), np.arange(nodes.size))
    return inverse_permutation(np.argsort(first))
