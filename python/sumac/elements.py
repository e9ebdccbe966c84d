"""basix's reference cells and Lagrange elements, in the order of nodes that tensor bases need."""

import functools

import basix
import numpy as np
from basix import CellType, ElementFamily, LagrangeVariant

from .ceed import Basis, Ceed, Topology


class Shape:
    """A reference cell. Its vertices are in lexicographic order, with x fastest."""

    def __init__(self, cell: CellType, topology: Topology, facet: "Shape | None" = None) -> None:
        self.cell, self.topology = cell, topology
        self.vertices = np.asarray(basix.geometry(cell))
        self.dim = self.vertices.shape[1]
        self.is_simplex = len(self.vertices) == self.dim + 1
        self.entities = [np.array(vertices) for vertices in basix.topology(cell)]
        #: The order of the vertices that gives the other handedness.
        self.mirror = np.array([1, 0] if self.dim == 1 else [0, 2, 1, 3, 4, 6, 5, 7][: len(self.vertices)])
        self.facet = facet or self
        #: The vertices of each facet, in an order whose normal points outwards.
        self.facets = np.array([self._outwards(f) for f in self.entities[-2]]) if facet else self.entities[0]

    def _outwards(self, facet: np.ndarray) -> np.ndarray:
        corners = self.vertices[facet]
        frame = [corners[0] - self.vertices.mean(axis=0), *(corners[1 : self.dim] - corners[0])]
        return facet if np.linalg.det(frame) > 0 else facet[self.facet.mirror]


INTERVAL = Shape(CellType.interval, Topology.LINE)
TRIANGLE = Shape(CellType.triangle, Topology.TRIANGLE, INTERVAL)
QUADRILATERAL = Shape(CellType.quadrilateral, Topology.QUAD, INTERVAL)
TETRAHEDRON = Shape(CellType.tetrahedron, Topology.TET, TRIANGLE)
HEXAHEDRON = Shape(CellType.hexahedron, Topology.HEX, QUADRILATERAL)


class Element:
    """Lagrange polynomials on warped Lobatto nodes, in lexicographic order. Degree 0 has one node, at the centre."""

    def __init__(self, shape: Shape, degree: int) -> None:
        self.shape, self.degree = shape, degree
        self._basix = self._create(LagrangeVariant.gll_warped)
        # Warping moves the nodes but keeps their order, so each has a place on the equispaced lattice.
        lattice = np.rint(degree * self._create(LagrangeVariant.equispaced).points).astype(int)
        self._order = np.lexsort(lattice.T)
        self.lattice = lattice[self._order]
        self.points = np.asarray(self._basix.points)[self._order]

    def _create(self, variant: LagrangeVariant) -> basix.finite_element.FiniteElement:
        return basix.create_element(
            ElementFamily.P, self.shape.cell, self.degree, variant, discontinuous=not self.degree
        )

    def tabulate(self, points: np.ndarray) -> np.ndarray:
        """The values, and then the derivative along each axis, as `[derivative][point][node]`."""
        return np.asarray(self._basix.tabulate(1, np.ascontiguousarray(points, float)))[:, :, self._order, 0]

    def locate(self, points: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """Maps reference points into cells, whose nodes are at `[cell][node][axis]`, as `[cell][point][axis]`.

        A coordinate that is constant on a facet is exact there, since users test such things as `x[0] == 1`.
        """
        located = np.empty((len(positions), len(points), positions.shape[2]))
        for point, weights in enumerate(self.tabulate(points)[0]):
            used, nearest = np.flatnonzero(abs(weights) > 1e-14), positions[:, weights.argmax()]
            located[:, point] = nearest + weights[used] @ (positions[:, used] - nearest[:, None])
        return located

    @functools.cached_property
    def vertex_weights(self) -> np.ndarray:
        """Each node's place as integer weights of the vertices, on which all cells that share the node agree."""
        values = element(self.shape, 1).tabulate(self.lattice / self.degree)[0]
        return np.asarray(np.rint(values * self.degree**self.shape.dim).astype(int))

    @functools.cached_property
    def facet_nodes(self) -> np.ndarray:
        """The nodes of each facet, in the order of the facet's own element."""
        if not self.degree:
            return np.zeros((len(self.shape.facets), 1), int)
        weights = element(self.shape.facet, self.degree).vertex_weights
        places = np.rint(self.degree * (weights / weights[0].sum()) @ self.shape.vertices[self.shape.facets])
        return np.asarray((places[:, :, None] == self.lattice).all(axis=3).argmax(axis=2))

    def basis(self, ceed: Ceed, components: int, quadrature: int) -> Basis:
        """The library's basis, at the points of a rule that is exact to the degree `quadrature`."""
        shape = self.shape
        if shape.is_simplex and shape.dim > 1:
            points, weights = basix.make_quadrature(shape.cell, quadrature)
            table = self.tabulate(np.asarray(points))
            return Basis.dense(ceed, shape.topology, components, table[0], table[1:], np.transpose(points), weights)
        points, weights = basix.make_quadrature(CellType.interval, quadrature)
        interp, grad = element(INTERVAL, self.degree).tabulate(np.asarray(points))
        return Basis.tensor(ceed, shape.dim, components, interp, grad, points, weights)


element = functools.cache(Element)
