"""Meshes as people save them give the answer of a clean one, and broken ones a message."""

import meshio
import numpy as np
import pytest
import sumac
from sumac.reading import CELL_KINDS
from support import assert_close, bent_box, scrambled

FACETS = {"triangle": "line", "triangle6": "line3", "quad": "line", "tetra10": "triangle6", "hexahedron": "quad"}


def tagged_box(cell):
    """As Gmsh holds it: the sides x = 0 and x = 1 are the groups 1 and 2, and the cells are group 1 of their own."""
    space = sumac.Space(bent_box(cell, 2), CELL_KINDS[cell].order)
    mesh, dim = sumac.to_meshio(space), space.mesh.dim
    facet = CELL_KINDS.get(FACETS[cell])
    order = facet.to_lagrange().argmax(axis=0) if facet else [0, -1, 1][: space.degree + 1]
    sides = [space.nodes_in(space.boundary(lambda x, at=at: abs(x[0] - at) < 1e-9))[:, order] for at in (0, 1)]
    blocks = [("vertex", [[0]]), *((FACETS[cell], side) for side in sides), (cell, mesh.cells[0].data)]
    tags = [np.full(len(cells), tag) for (_, cells), tag in zip(blocks, [2, 1, 2, 1], strict=True)]
    entities = np.full((len(mesh.points) + 1, 2), [dim, 1])
    entities[sides[0]], entities[sides[1]], entities[0] = [dim - 1, 1], [dim - 1, 2], [0, 2]
    return meshio.Mesh(
        np.r_[mesh.points, [[9.0, 9, 9]]],  # No cell uses the last point.
        blocks,
        point_data={"gmsh:dim_tags": entities},
        cell_data={"gmsh:physical": tags, "gmsh:geometrical": tags},
        field_data={"left": [1, dim - 1], "right side": [2, dim - 1], "body": [1, dim]},
    )


def answer(host, mesh, left=1, right=2):
    """A residual with a volume term, a surface term and fixed values, in the order of the nodes' coordinates."""
    space = sumac.Space(mesh, 3)
    residual = sumac.Residual(space, host).add("f0 = exp(u); f1[0] = u * grad_u[1];")
    residual.add("f0 = n[0] * sin(u);", space.boundary(right)).fix(left, 0.5)
    return residual(space.interpolate(lambda x: np.cos(3 * x[0] - x[1])))[np.lexsort(space.points.round(9).T)]


@pytest.mark.parametrize("cell", FACETS)
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.msh", {"file_format": "gmsh22", "binary": False}),
        ("a.msh", {"file_format": "gmsh22", "binary": True}),
        ("a.msh", {"file_format": "gmsh", "binary": False}),
        ("a.msh", {"file_format": "gmsh", "binary": True}),
        ("a.vtu", {}),
        ("a.xdmf", {}),
    ],
)
def test_formats(host, cell, name, options, tmp_path):
    mesh = tagged_box(cell)
    expected = answer(host, mesh)
    if name == "a.xdmf":  # meshio writes no single vertices among other cells.
        mesh = meshio.Mesh(mesh.points, mesh.cells[1:], cell_data={"tag": mesh.cell_data["gmsh:physical"][1:]})
    if name == "a.vtu":  # It has no names for tags.
        mesh.field_data = {}
    with np.printoptions(legacy="1.25"):  # meshio writes its numbers with repr.
        mesh.write(tmp_path / name, **options)
    if name == "a.xdmf" and CELL_KINDS[cell].order == 2:
        with pytest.raises(ValueError, match="second-order cells among cells of other types"):
            sumac.Space(tmp_path / name)
        return
    tags = ("left", "right side") if name == "a.msh" else (1, 2)
    assert_close(answer(host, tmp_path / name, *tags), expected)


@pytest.mark.parametrize("cell", CELL_KINDS)
def test_cells_that_start_anywhere(host, cell, random):
    mesh, sides = bent_box(cell, 2), (lambda x: x[0] < 1e-9, lambda x: x[0] > 1 - 1e-9)
    assert_close(answer(host, scrambled(mesh, random), *sides), answer(host, mesh, *sides))


@pytest.mark.parametrize("cell", CELL_KINDS)
def test_neighbours_share_their_nodes(cell, random):
    space = sumac.Space(scrambled(sumac.box(cell, 2), random), 5)
    assert space.size == 11**space.mesh.dim == len(np.unique(space.points.round(9), axis=0))
    corners = space.mesh.points[space.mesh.nodes]
    weights = sumac.elements.element(space.mesh.shape, 1).tabulate(space.element.points)[0]
    assert_close(space.points[space.nodes], weights @ corners)


def test_a_cell_in_two_groups_counts_once(host):
    mesh = tagged_box("triangle")
    tags = mesh.cell_data["gmsh:physical"]
    blocks = [*mesh.cells, ("triangle", mesh.cells[-1].data[:3])]
    twice = meshio.Mesh(mesh.points, blocks, cell_data={"gmsh:physical": [*tags, np.full(3, 7)]})
    assert_close(answer(host, twice), answer(host, mesh))
    space = sumac.Space(twice)
    assert sorted(space.mesh.origin[space.region(7).cells]) == [0, 1, 2] and len(space.region(1, 7)) == 8


def test_a_plane_mesh_in_another_plane(host):
    mesh = tagged_box("quad")
    expected = answer(host, mesh)
    mesh.points = mesh.points[:, [0, 2, 1]] + [0, 5, 0]
    assert_close(answer(host, mesh), expected)


SQUARE = [[0, 0], [1, 0], [1, 1], [0, 1]]


@pytest.mark.parametrize(
    ("points", "cells", "message"),
    [
        ([*SQUARE, [2, 0]], {"triangle": [[0, 1, 2], [0, 1, 4]]}, r"Cell 1 at \(1, 0\) is degenerate"),
        (SQUARE, {"triangle": [[0, 1, 2], [0, 3, 3]]}, "Cell 1 .* is degenerate"),
        (SQUARE, {"quad": [[0, 1, 2, 2]]}, "Cell 0 .* is degenerate"),
        (SQUARE, {"quad": [[0, 1, 3, 2]]}, "Cell 0 .* is folded"),
        (SQUARE, {"triangle": [[0, 1, 2], [0, 1, 3]]}, "is folded over cell"),
        ([*SQUARE, [0.5, 0.6], [0.5, 0.5], [0, 0.5]], {"triangle6": [[0, 1, 3, 4, 5, 6]]}, "Cell 0 .* is folded"),
        (SQUARE, {"triangle": [[0, 1, 2]], "quad": [[0, 1, 2, 3]]}, "type quad and triangle"),
        (SQUARE, {"line": [[0, 1]]}, "type line"),
        (SQUARE, {}, "no cells"),
        (SQUARE, {"triangle": [[0, 1, 4]]}, "the mesh has 4 points"),
        ([[0, 0], [1, np.nan], [0, 1]], {"triangle": [[0, 1, 2]]}, "Point 1 .* finite"),
        (np.eye(3), {"triangle": [[0, 1, 2]]}, "must lie in a plane"),
    ],
)
def test_broken_meshes(points, cells, message):
    with pytest.raises(ValueError, match=message):
        sumac.Space(meshio.Mesh(np.array(points, float), cells))


@pytest.mark.parametrize("cell", ["tetra", "hexahedron"])
def test_a_vertex_pushed_through_its_neighbours(cell):
    mesh = sumac.box(cell, 2)
    mesh.points[13] = [1.3, 0.6, 0.45]
    with pytest.raises(ValueError, match="folded"):
        sumac.Mesh(mesh)


def test_unknown_tags_and_files(tmp_path):
    space = sumac.Space(tagged_box("triangle"))
    with pytest.raises(KeyError, match="No boundary has the tag 'body'; .* 1, 2, 'left', 'right side'"):
        space.boundary("body")
    with pytest.raises(KeyError, match="No region has the tag 2"):
        space.region(2)
    with pytest.raises(ValueError, match="No point passes"):
        space.boundary(lambda x: x[0] > 2)
    (tmp_path / "bad.msh").write_text("not a mesh\n")
    with pytest.raises(ValueError, match="meshio cannot read .*bad.msh"):
        sumac.Space(tmp_path / "bad.msh")
    with pytest.raises(FileNotFoundError, match="missing.msh"):
        sumac.Space(tmp_path / "missing.msh")


@pytest.mark.parametrize("cell", ["triangle", "quad9", "tetra10", "hexahedron"])
def test_output(cell, tmp_path):
    space = sumac.Space(bent_box(cell, 2), 3, 2)
    u, constants = space.interpolate(lambda x: (x[1], 2)), sumac.Space(space.mesh, 0).field(4.0)
    sumac.to_meshio(space, u=u, k=constants).write(tmp_path / "u.vtu")
    saved = meshio.read(tmp_path / "u.vtu")
    assert_close(saved.point_data["u"], saved.points[:, [1]] * [1, 0, 0] + [0, 2, 0])
    assert_close(saved.cell_data["k"][0], 4.0)
    assert_close(sumac.Space(saved, 3).points, space.points)
