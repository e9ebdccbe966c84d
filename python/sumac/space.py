"""Spaces of piecewise polynomials, and their members."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .ceed.frameworks import Array
from .elements import element
from .mesh import Domain, Mesh, MeshSource, Selector, passing
from .numbering import by_first_touch, number_nodes

#: A constant, or a function of `x[axis][point]`. Either gives one value, or one for each component.
Formula: TypeAlias = ArrayLike | Callable[[np.ndarray], Any]


class Space:
    """Continuous piecewise polynomials with one or several components. At degree 0 they are constant in each cell.

    A member is a flat vector of float64, in which each node's components are together.
    """

    def __init__(self, mesh: Mesh | MeshSource, degree: int = 1, components: int = 1) -> None:
        for name, value, least in ("degree", degree, 0), ("components", components, 1):
            if not isinstance(value, int | np.integer) or value < least:
                raise ValueError(f"{name} is {value!r}; it must be an integer of at least {least}")
        self.mesh = mesh if isinstance(mesh, Mesh) else Mesh(mesh)
        self.degree, self.components = int(degree), int(components)
        self.element = element(self.mesh.shape, self.degree)
        #: The nodes of each cell.
        self.nodes = self.mesh.nodes
        if degree != self.mesh.order:
            nodes = number_nodes(self.mesh.cells, self.element)
            self.nodes = by_first_touch(nodes)[nodes]
        #: The length of a member.
        self.size = (int(self.nodes.max()) + 1) * self.components

    def __repr__(self) -> str:
        return f"<Space of degree {self.degree} with {self.components} component(s) and {self.size} unknowns>"

    @property
    def value_shape(self) -> tuple[int, ...]:
        return (self.components,) if self.components > 1 else ()

    @functools.cached_property
    def points(self) -> np.ndarray:
        """The coordinates of the nodes, as `[node][axis]`."""
        mesh = self.mesh
        points = np.empty((self.size // self.components, mesh.dim))
        points[self.nodes] = element(mesh.shape, mesh.order).locate(self.element.points, mesh.points[mesh.nodes])
        return points

    def boundary(self, *selectors: Selector) -> Domain:
        """See `Mesh.boundary`."""
        return self.mesh.boundary(*selectors)

    def region(self, *selectors: Selector) -> Domain:
        """See `Mesh.region`."""
        return self.mesh.region(*selectors)

    def nodes_in(self, domain: Domain) -> np.ndarray:
        """The nodes of each cell or facet of a domain."""
        if not isinstance(domain, Domain):
            raise TypeError(f"The domain is {domain!r}; it must come from space.boundary(...) or space.region(...)")
        if not self.mesh.matches(domain.mesh):
            raise ValueError(f"{self} and the domain are on different meshes")
        return domain.select(self.nodes, self.degree)

    def dofs(self, where: Domain | Selector) -> np.ndarray:
        """The unknowns, as `[node][component]`, of a domain, of a boundary's tag, or of the nodes that pass a test."""
        if callable(where):
            nodes = np.flatnonzero(passing(where, self.points))
        else:
            nodes = np.unique(self.nodes_in(where if isinstance(where, Domain) else self.boundary(where)))
        return nodes[:, None] * self.components + np.arange(self.components)

    def interpolate(self, formula: Formula) -> np.ndarray:
        """The member that has these values at the nodes."""
        return evaluate(formula, self.points, self.components).ravel()

    def field(self, values: Array | Formula) -> "Field":
        """A coefficient in this space, from a member in any array library, or from what `interpolate` takes."""
        is_formula = callable(values) or np.shape(values) in ((), self.value_shape)
        return Field(self, self.interpolate(values) if is_formula else values)


@dataclass(frozen=True, eq=False)
class Field:
    """A member of a space, with that space."""

    space: Space
    values: Array


def evaluate(formula: Formula, points: np.ndarray, components: int) -> np.ndarray:
    """A formula's values, as `[point][component]`."""
    values: Any = formula(points.T) if callable(formula) else formula
    is_listed = isinstance(values, list | tuple) or np.ndim(values) > (1 if callable(formula) else 0)
    columns = list(values) if is_listed else [values] * components
    if len(columns) != components or any(np.shape(column) not in ((), (len(points),)) for column in columns):
        shapes = [np.shape(column) for column in columns[:4]]
        raise ValueError(
            f"The values have {len(columns)} component(s), of shapes {shapes}; "
            f"they must have {components}, each a number or of shape ({len(points)},)"
        )
    return np.stack([np.broadcast_to(np.asarray(column, float), len(points)) for column in columns], axis=1)
