import numpy as np
import pytest
import sumac
import sympy
from support import bent_box, scrambled


def exact(x, library=sympy):
    return library.sin(2 * x[0] + x[1] + x[-1] / 2)


def poisson(grad_u, v, grad_v, x):
    return grad_u.dot(grad_v) + sum(exact(x).diff(axis, 2) for axis in x) * v


def error(ceed, mesh, degree):
    space = sumac.Space(mesh, degree)
    residual = sumac.Residual(space, ceed).add(poisson).fix(space.boundary(), lambda x: exact(x, np))
    u = space.field(sumac.solve(residual, np.zeros(space.size), rtol=1e-11))
    return sumac.integrate(lambda u, x: (u - exact(x)) ** 2, space.region(), quadrature=2 * degree + 4, u=u) ** 0.5


def check_order(ceed, cell, degree, random):
    divisions = 6 if cell.startswith(("triangle", "quad")) else 4
    coarse, fine = (error(ceed, scrambled(bent_box(cell, n), random), degree) for n in (divisions, 2 * divisions))
    assert np.log2(coarse / fine) == pytest.approx(degree + 1, abs=0.25)


@pytest.mark.parametrize(("cell", "degree"), [("triangle", 3), ("quad9", 2), ("tetra10", 2), ("hexahedron", 3)])
def test_order_on_each_backend(ceed, cell, degree, random):
    check_order(ceed, cell, degree, random)


@pytest.mark.parametrize(
    ("cell", "degree"),
    [("triangle6", 1), ("triangle6", 2), ("quad", 1), ("quad", 4), ("tetra", 1), ("tetra", 4), ("hexahedron27", 2)],
)
def test_order_at_other_degrees(host, cell, degree, random):
    check_order(host, cell, degree, random)
