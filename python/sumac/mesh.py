"""A checked mesh in a canonical order, and its tagged parts."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import meshio
import numpy as np
from numpy.typing import ArrayLike

from . import orientation, reading
from .elements import Shape, element
from .numbering import by_first_touch, inverse_permutation, label_rows, morton_order, number_nodes
from .reading import Tag

#: A tag, or a test of coordinates that come as `x[axis][point]`.
Selector: TypeAlias = Tag | Callable[[np.ndarray], ArrayLike]
MeshSource: TypeAlias = meshio.Mesh | str | os.PathLike[str]

_NO_TAGS = "none. In Gmsh, define physical groups and save without Mesh.SaveAll; else see the argument `tags` of Mesh"


@dataclass(frozen=True, eq=False)
class Domain:
    """Some cells of a mesh, or one facet of each."""

    mesh: "Mesh"
    cells: np.ndarray
    facets: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def shape(self) -> Shape:
        return self.mesh.shape if self.facets is None else self.mesh.shape.facet

    @property
    def has_two_sides(self) -> bool:
        """Whether any of the facets lies between two cells."""
        if self.facets is None:
            return False
        return not np.isin(self.cells * len(self.mesh.shape.facets) + self.facets, self.mesh._exterior).all()

    def select(self, nodes: np.ndarray, degree: int) -> np.ndarray:
        """This part's rows, from the nodes of every cell."""
        if self.facets is None:
            return nodes if len(self.cells) == len(nodes) else nodes[self.cells]
        return np.asarray(nodes[self.cells[:, None], element(self.mesh.shape, degree).facet_nodes[self.facets]])


class Mesh:
    """Triangles, quadrilaterals, tetrahedra or hexahedra, straight or second-order, from meshio or its files.

    Cells are made right-handed and sorted along a curve, so nothing depends on how the file happened to list them.
    `tags` names the cell data that holds the tags, where the file has several such arrays.
    """

    def __init__(self, source: MeshSource, tags: str | None = None) -> None:
        source = reading.read(source) if isinstance(source, str | os.PathLike) else source
        if not isinstance(source, meshio.Mesh):
            raise TypeError(f"The mesh is a {type(source).__name__}; it must be a meshio.Mesh or a file's path")
        kind, file_cells = reading.main_cells(source)
        self.shape, self.dim, self.order = kind.shape, kind.shape.dim, kind.order
        points = reading.coordinates(source, file_cells, self.dim)
        corners = file_cells[:, kind.corners]
        self._vertex_of = _number_vertices(corners, points)
        corners = self._vertex_of[corners]

        # Gmsh 2 lists a cell again for each further group that it is in.
        origin = np.unique(label_rows(np.sort(corners)), return_index=True)[1]
        positions = points[file_cells[origin]]
        local_order = morton_order(np.einsum("cnd->cd", positions))
        #: Each cell's place among the file's cells of its dimension.
        self.origin = origin[local_order]
        self._place(corners[self.origin], kind.to_lagrange() @ positions[local_order])
        self._exterior = orientation.exterior_facets(self.cells, self.shape, self._name)
        self._region_tags = reading.tags(source, self.dim, len(self.shape.vertices), tags)
        self._facet_tags = reading.tags(source, self.dim - 1, len(self.shape.facet.vertices), tags)

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.cells)} cells ({self.shape.cell.name}) of order {self.order}>"

    @property
    def is_affine(self) -> bool:
        return self.shape.is_simplex and self.order == 1

    def region(self, *selectors: Selector) -> Domain:
        """The cells that have one of these tags, or whose centres pass a test. With none, all cells."""
        everything = Domain(self, np.arange(len(self.cells)))
        parts = [
            np.flatnonzero(self._test(everything, s)) if callable(s) else self._find(s, self._region_tags, self.cells)
            for s in selectors
        ]
        return Domain(self, np.unique(np.concatenate(parts))) if parts else everything

    def boundary(self, *selectors: Selector) -> Domain:
        """The facets that have one of these tags, or that are outside and whose centres pass a test.

        With none, the whole outside.
        """

        def domain(facets: np.ndarray) -> Domain:
            return Domain(self, *np.divmod(facets, len(self.shape.facets)))

        def find(selector: Selector) -> np.ndarray:
            if callable(selector):
                return np.asarray(self._exterior[self._test(domain(self._exterior), selector)])
            corners = self.cells[:, self.shape.facets].reshape(-1, self.shape.facets.shape[1])
            return self._find(selector, self._facet_tags, corners)

        return domain(np.unique(np.concatenate([find(s) for s in selectors])) if selectors else self._exterior)

    def matches(self, other: "Mesh") -> bool:
        return other is self or (np.array_equal(other.nodes, self.nodes) and np.array_equal(other.points, self.points))

    def _place(self, corners: np.ndarray, positions: np.ndarray) -> None:
        """Sets `cells`, the vertices of each cell; `nodes`, those of its geometry; and `points`, their coordinates."""
        geometry, linear = element(self.shape, self.order), element(self.shape, 1)
        if self.order > 1:
            ends = positions[:, geometry.vertex_weights.argmax(axis=0)]
            bulge = np.abs(positions - linear.tabulate(geometry.points)[0] @ ends).max(axis=(1, 2))
            if (bulge <= 1e-13 * np.abs(ends - ends[:, :1]).max(axis=(1, 2))).all():
                self.order, geometry, positions = 1, linear, ends
        self.nodes = number_nodes(corners, geometry)
        self.points = np.zeros((self.nodes.max() + 1, self.dim))
        self.points[self.nodes] = positions

        # A simplex's quadrature rule may not be symmetric, so its vertices get an order that the file cannot change.
        self.cells = np.sort(corners) if self.shape.is_simplex else corners
        positions = self.points[number_nodes(self.cells, geometry)]
        is_left = orientation.is_left_handed(positions, geometry, self._name)
        self.cells[is_left] = self.cells[is_left][:, self.shape.mirror]
        nodes = number_nodes(self.cells, geometry)
        renumbered = by_first_touch(nodes)
        self.nodes, self.points = renumbered[nodes], self.points[inverse_permutation(renumbered)]

    def _name(self, cell: int) -> str:
        centre = ", ".join(f"{x:.6g}" for x in self.points[self.nodes[cell]].mean(axis=0))
        return f"Cell {self.origin[cell]} at ({centre})"

    def _test(self, domain: Domain, test: Callable[[np.ndarray], ArrayLike]) -> np.ndarray:
        positions = self.points[domain.select(self.nodes, self.order)]
        return passing(test, element(domain.shape, self.order).locate(element(domain.shape, 0).points, positions)[:, 0])

    def _find(self, tag: Tag, tags: dict[Tag, np.ndarray], corners: np.ndarray) -> np.ndarray:
        """The rows of `corners` that have the tag. Of two cells that share a tagged facet, the first has it."""
        what = "region" if tags is self._region_tags else "boundary"
        if tag not in tags:
            known = ", ".join(map(repr, sorted(tags, key=str))) or _NO_TAGS
            raise KeyError(f"No {what} has the tag {tag!r}; the {what} tags are {known}")
        wanted = self._vertex_of[tags[tag]]
        candidates = np.flatnonzero(np.isin(corners, wanted).all(axis=1))
        labels = label_rows(np.sort(np.concatenate([corners[candidates], wanted])) + 1)
        first = np.unique(labels, return_index=True)[1][labels[len(candidates) :]]
        if first.max() >= len(candidates):
            raise ValueError(f"The {what} with the tag {tag!r} has a part that belongs to no cell of the mesh")
        return np.asarray(candidates[first])


def passing(test: Callable[[np.ndarray], ArrayLike], points: np.ndarray) -> np.ndarray:
    """Runs a user's test of coordinates, which some point must pass."""
    passes, name = np.asarray(test(points.T)), getattr(test, "__name__", test)
    if passes.dtype != bool or passes.shape != (len(points),):
        raise ValueError(f"The test {name} gave {passes.dtype} of shape {passes.shape}; it must give a bool per point")
    if not passes.any():
        raise ValueError(f"No point passes the test {name}")
    return passes


def _number_vertices(corners: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The number of each point among the vertices, by its position alone, or -1 if it is none."""
    used = np.flatnonzero(np.bincount(corners.ravel()))
    numbers = np.full(len(points), -1)
    numbers[used] = inverse_permutation(morton_order(points[used]))
    return numbers
