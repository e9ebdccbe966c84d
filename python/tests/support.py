import itertools

import meshio
import numpy as np
import sumac
from sumac.ceed.frameworks import to_numpy
from sumac.reading import CELL_KINDS


def assert_close(actual, expected, tolerance=1e-12):
    actual, expected = to_numpy(actual), to_numpy(expected)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * np.abs(expected).max())


def bent_box(cell, divisions):
    """A unit box under a smooth map that moves no point of its boundary off its side."""
    mesh = sumac.box(cell, divisions)
    mesh.points += 0.04 * np.sin(2 * np.pi * mesh.points) * np.cos(2 * np.roll(mesh.points, 1, axis=1))
    return mesh


def symmetries(cell):
    """The orders of a cell's nodes that turn or mirror it."""
    points, shape = CELL_KINDS[cell].points, CELL_KINDS[cell].shape
    if shape.is_simplex:
        weights = np.c_[1 - points.sum(axis=1), points]
        images = [weights[:, order[1:]] for order in itertools.permutations(range(shape.dim + 1))]
    else:
        flips = itertools.product([0, 1], repeat=shape.dim)
        images = [abs(f - points[:, o]) for f in flips for o in itertools.permutations(range(shape.dim))]
    return np.array([np.isclose(image[:, None], points).all(axis=2).argmax(axis=1) for image in images])


def scrambled(mesh, random):
    """The same mesh, with its points and cells shuffled and each cell turned or mirrored."""
    (block,) = mesh.cells
    orders = symmetries(block.type)
    cells = np.take_along_axis(block.data, orders[random.integers(len(orders), size=len(block))], axis=1)
    order = random.permutation(len(mesh.points))
    return meshio.Mesh(mesh.points[order], [(block.type, np.argsort(order)[random.permutation(cells)])])


def diffusion(u, grad_u, v, grad_v, k, f):
    """Nonlinear, with a Jacobian that is not symmetric."""
    return k * (1 + u**2) * grad_u.dot(grad_v) - f * v


def diffusion_residual(ceed, cell="triangle"):
    space = sumac.Space(bent_box(cell, 3), 2)
    k = sumac.Space(space.mesh, 1).field(lambda x: 1 + x[0])
    residual = sumac.Residual(space, ceed).add(diffusion, k=k, f=3.0)
    return residual.fix(lambda x: x[0] < 1e-9, lambda x: x[1]), k
