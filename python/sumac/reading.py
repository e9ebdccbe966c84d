"""Takes the cells and the tags from a meshio mesh, whatever wrote it."""

import contextlib
import io
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import basix
import meshio
import numpy as np

from .elements import HEXAHEDRON, QUADRILATERAL, TETRAHEDRON, TRIANGLE, Shape, element

Tag: TypeAlias = str | int


@dataclass(frozen=True)
class CellKind:
    """One of meshio's types of cell. Each of its nodes is the centre of some vertices of the reference cell."""

    shape: Shape
    order: int
    nodes: str

    @property
    def points(self) -> np.ndarray:
        return np.array([self.shape.vertices[list(map(int, node))].mean(axis=0) for node in self.nodes.split()])

    @property
    def corners(self) -> np.ndarray:
        """Where the reference cell's vertices are among the nodes."""
        return np.argsort(self.nodes.split()[: len(self.shape.vertices)])

    def to_lagrange(self) -> np.ndarray:
        """The matrix from the positions of these nodes to those of the Lagrange element's."""
        targets = element(self.shape, self.order).points
        if len(self.points) == len(targets):
            return np.isclose(targets[:, None], self.points).all(axis=2).astype(float)
        variants = basix.LagrangeVariant.legendre, basix.DPCVariant.legendre
        space = basix.create_element(basix.ElementFamily.serendipity, self.shape.cell, self.order, *variants)
        at_targets, at_nodes = (np.asarray(space.tabulate(0, x))[0, :, :, 0] for x in (targets, self.points))
        return np.asarray(at_targets @ np.linalg.inv(at_nodes))


_HEXAHEDRON20 = "0 1 3 2 4 5 7 6 01 13 23 02 45 57 67 46 04 15 37 26"
CELL_KINDS = {
    "triangle": CellKind(TRIANGLE, 1, "0 1 2"),
    "triangle6": CellKind(TRIANGLE, 2, "0 1 2 01 12 02"),
    "quad": CellKind(QUADRILATERAL, 1, "0 1 3 2"),
    "quad9": CellKind(QUADRILATERAL, 2, "0 1 3 2 01 13 23 02 03"),
    "quad8": CellKind(QUADRILATERAL, 2, "0 1 3 2 01 13 23 02"),
    "tetra": CellKind(TETRAHEDRON, 1, "0 1 2 3"),
    "tetra10": CellKind(TETRAHEDRON, 2, "0 1 2 3 01 12 02 03 13 23"),
    "hexahedron": CellKind(HEXAHEDRON, 1, "0 1 3 2 4 5 7 6"),
    "hexahedron27": CellKind(HEXAHEDRON, 2, _HEXAHEDRON20 + " 06 17 05 27 03 47 07"),
    "hexahedron20": CellKind(HEXAHEDRON, 2, _HEXAHEDRON20),
}


def read(path: str | os.PathLike[str]) -> meshio.Mesh:
    """As `meshio.read`, which prints its reasons and then ends the process where this raises them."""
    os.stat(path)
    reasons = io.StringIO()
    try:
        with contextlib.redirect_stdout(reasons):
            return meshio.read(path)
    except (SystemExit, Exception) as error:
        reason = reasons.getvalue().strip() if isinstance(error, SystemExit) else f"{type(error).__name__}: {error}"
        if isinstance(error, KeyError) and os.fspath(path).lower().endswith((".xdmf", ".xmf")):
            reason += ". In XDMF it takes no vertices or second-order cells among cells of other types"
        if "gmsh:physical" in reason:
            reason += " With physical groups, save without Mesh.SaveAll."
        raise ValueError(f"meshio cannot read {os.fspath(path)}: {reason or 'it is empty or malformed'}") from error


def main_cells(mesh: meshio.Mesh) -> tuple[CellKind, np.ndarray]:
    """The kind and the nodes of the cells of the highest dimension."""
    blocks = [block for block in mesh.cells if len(block)]
    if not blocks:
        raise ValueError("The mesh has no cells")
    dim = max(block.dim for block in blocks)
    types = sorted({block.type for block in blocks if block.dim == dim})
    if len(types) > 1 or types[0] not in CELL_KINDS:
        raise ValueError(
            f"The mesh has cells of type {' and '.join(types)}; all must be one of {', '.join(CELL_KINDS)}"
        )
    cells = np.concatenate([block.data for block in blocks if block.dim == dim]).astype(np.int64)
    stray = np.flatnonzero(((cells < 0) | (cells >= len(mesh.points))).any(axis=1))
    if len(stray):
        raise ValueError(f"Cell {stray[0]} has the nodes {cells[stray[0]]}, but the mesh has {len(mesh.points)} points")
    return CELL_KINDS[types[0]], cells


def coordinates(mesh: meshio.Mesh, cells: np.ndarray, dim: int) -> np.ndarray:
    """The points, without the coordinate that is constant in a plane mesh."""
    points = np.asarray(mesh.points, float)
    is_used = np.zeros(len(points), bool)
    is_used[cells] = True
    if not np.isfinite(points[is_used]).all():
        index = np.flatnonzero(is_used & ~np.isfinite(points).all(axis=1))[0]
        raise ValueError(f"Point {index} is at {points[index]}; its coordinates must be finite")
    extents = np.ptp(points[is_used], axis=0)
    if points.shape[1] == dim:
        return points
    if (points.shape[1], dim) == (3, 2) and extents.min() <= 1e-10 * extents.max():
        return np.delete(points, extents.argmin(), axis=1)
    raise ValueError(
        f"The cells have {dim} dimensions, but their points vary in {points.shape[1]}. A 2D mesh must lie in a plane "
        "of two axes. If this is a solid's surface: Gmsh saves the solid only if it is in a physical group."
    )


def tags(mesh: meshio.Mesh, dim: int, corners: int, array: str | None) -> dict[Tag, np.ndarray]:
    """The first `corners` nodes of the cells of one dimension that have each tag."""
    found: dict[Tag, list[np.ndarray]] = {}
    for tag, block, members in _tagged(mesh, dim, array):
        if block.dim == dim and len(members) and block.data.shape[1] >= corners:
            found.setdefault(tag, []).append(block.data[members, :corners].astype(np.int64))
    return {tag: np.concatenate(parts) for tag, parts in found.items()}


def _tagged(mesh: meshio.Mesh, dim: int, array: str | None) -> Iterator[tuple[Tag, meshio.CellBlock, np.ndarray]]:
    groups = {name: group for name, group in mesh.field_data.items() if np.shape(group) == (2,) and group[1] == dim}
    sets = {name: members for name, members in mesh.cell_sets.items() if not name.startswith("gmsh:")}
    for name, members in sets.items():
        for block, indices in zip(mesh.cells, members, strict=False):
            # Gmsh 4 has all of a cell's groups here, but only the first of them among the numbers.
            for tag in [name, int(groups[name][0])] if name in groups else [name]:
                yield tag, block, np.asarray([] if indices is None else indices, np.int64)
    for block, numbers in zip(mesh.cells, _tag_numbers(mesh, array), strict=False):
        for number in np.unique(numbers) if block.dim == dim else []:
            for tag in [int(number), *(name for name, group in groups.items() if group[0] == number)]:
                yield tag, block, np.flatnonzero(np.ravel(numbers) == number)


def _tag_numbers(mesh: meshio.Mesh, array: str | None) -> list[np.ndarray]:
    """The named cell data; by default Gmsh's physical groups, or else the only array of integers."""
    integers = [name for name, parts in mesh.cell_data.items() if all(np.asarray(p).dtype.kind in "iu" for p in parts)]
    if array is not None and array not in mesh.cell_data:
        raise KeyError(f"tags is {array!r}, but the mesh's cell data are {list(mesh.cell_data)}")
    if array is None and "gmsh:physical" in mesh.cell_data:  # Gmsh writes zeros where there are no groups.
        return list(mesh.cell_data["gmsh:physical"]) if any(map(np.any, mesh.cell_data["gmsh:physical"])) else []
    if array is None and len(integers) == 1 and integers != ["gmsh:geometrical"]:
        array = integers[0]
    return list(mesh.cell_data.get(array, []))
