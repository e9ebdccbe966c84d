"""Results as files and pictures."""

from typing import TYPE_CHECKING, Any

import meshio
import numpy as np
import scipy.spatial

from .ceed.frameworks import Array, to_numpy
from .elements import element
from .mesh import Domain
from .reading import CELL_KINDS
from .space import Field, Space

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def _sample(name: str, field: Field, domain: Domain, points: np.ndarray) -> np.ndarray:
    """A field at reference points of each cell of a domain, as `[cell][point][component]`."""
    space, values = field.space, to_numpy(field.values)
    if values.shape != (space.size,):
        raise ValueError(f"{name} has shape {values.shape}; it must be ({space.size},)")
    table = element(domain.shape, space.degree).tabulate(points)[0]
    return np.asarray(table @ values.reshape(-1, space.components)[space.nodes_in(domain)])


def _positions(domain: Domain, points: np.ndarray) -> np.ndarray:
    mesh = domain.mesh
    return _sample("x", Field(Space(mesh, mesh.order, mesh.dim), mesh.points.ravel()), domain, points)


def _as_field(space: Space, values: Array | Field) -> Field:
    return values if isinstance(values, Field) else Field(space, values)


def to_meshio(space: Space, /, **fields: Array | Field) -> meshio.Mesh:
    """The mesh with named members of `space`, or other fields, ready to `write`. Degrees above 2 are sampled at 2."""
    mesh, cells = space.mesh, space.region()
    order = max(mesh.order, min(space.degree, 2))
    name, kind = next((n, k) for n, k in CELL_KINDS.items() if (k.shape, k.order) == (mesh.shape, order))
    nodes = Space(mesh, order).nodes[:, kind.to_lagrange().argmax(axis=0)]

    def padded(values: np.ndarray) -> np.ndarray:  # ParaView's vectors have three components.
        return (
            np.pad(values, [(0, 0), (0, 1)])
            if values.shape[1] == 2
            else values.squeeze(1)
            if values.shape[1] == 1
            else values
        )

    def at_nodes(samples: np.ndarray) -> np.ndarray:
        values = np.empty((nodes.max() + 1, samples.shape[2]))
        values[nodes] = samples
        return padded(values)

    result = meshio.Mesh(at_nodes(_positions(cells, kind.points)), [(name, nodes)])
    for label, values in fields.items():
        field = _as_field(space, values)
        samples = _sample(label, field, cells, kind.points)
        if field.space.degree:
            result.point_data[label] = at_nodes(samples)
        else:
            result.cell_data[label] = [padded(samples[:, 0])]
    return result


def plot(
    space: Space, values: Array | Field, displacement: Array = None, label: str = "", ax: "Axes | None" = None
) -> "Figure":
    """Colours a plane mesh, or the surface of a solid, by a field or by its magnitude. It needs Matplotlib."""
    import matplotlib.pyplot as plt

    dim, field = space.mesh.dim, _as_field(space, values)
    domain = space.region() if dim == 2 else space.boundary()
    points = element(domain.shape, max(space.degree, space.mesh.order)).points
    triangles = scipy.spatial.Delaunay(points).simplices
    edges = points[triangles[:, 1:]] - points[triangles[:, :1]]
    triangles = np.where(np.linalg.det(edges)[:, None] > 0, triangles, triangles[:, ::-1])
    positions = _positions(domain, points)
    if displacement is not None:
        positions += _sample("displacement", _as_field(space, displacement), domain, points)
    samples = _sample("values", field, domain, points)
    colours = (samples[..., 0] if samples.shape[2] == 1 else np.linalg.norm(samples, axis=2))[:, triangles].mean(axis=2)
    corners = positions[:, triangles].reshape(-1, 3, dim)

    axes: Any = ax or plt.figure(layout="constrained").add_subplot(projection="3d" if dim == 3 else None)
    shading = plt.cm.ScalarMappable(plt.Normalize(colours.min(), colours.max()))
    (_draw_solid if dim == 3 else _draw_plane)(axes, corners, shading.to_rgba(colours.ravel()))
    axes.set_aspect("equal")
    axes.figure.colorbar(shading, ax=axes, label=label, shrink=0.7)
    return axes.figure


def _draw_plane(axes: Any, corners: np.ndarray, colours: np.ndarray) -> None:
    from matplotlib.collections import PolyCollection

    axes.add_collection(PolyCollection(list(corners), facecolors=colours, antialiased=False))
    axes.autoscale(tight=True)


def _draw_solid(axes: Any, corners: np.ndarray, colours: np.ndarray) -> None:
    from mpl_toolkits.mplot3d.art3d import Poly3DCollection

    axes.add_collection3d(Poly3DCollection(corners, facecolors=colours, edgecolors=colours, linewidths=0.3, shade=True))
    axes.auto_scale_xyz(*corners.reshape(-1, 3).T, had_data=False)
    axes.set_axis_off()
