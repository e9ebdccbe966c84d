import numpy as np
import pytest
import scipy.sparse.linalg
import sumac
import sympy
from support import assert_close, bent_box, diffusion, diffusion_residual


def test_jacobian_and_its_forms(ceed, library, random):
    residual, _ = diffusion_residual(ceed)
    u, x = random.normal(size=(2, residual.space.size))
    jacobian = residual.linearize(library(u))
    product = jacobian @ library(x)
    assert type(product) is type(library(x))
    assert_close(product, (residual(u + 1e-5 * x) - residual(u - 1e-5 * x)) / 2e-5, 1e-8)
    matrix, x = jacobian.tocsr(), jacobian.xp.asarray(x)
    assert isinstance(jacobian, jacobian.linalg.LinearOperator)
    assert_close(matrix @ x, product)
    assert_close(jacobian.T @ x, matrix.T @ x)
    assert_close(jacobian.rmatvec(x), jacobian.T.tocsr() @ x)
    assert_close(jacobian.diagonal(), matrix.diagonal())
    columns = jacobian.xp.stack([x, 2 * x], axis=1)
    assert_close(jacobian @ columns, matrix @ columns)


def test_solve_keeps_the_library(ceed, library):
    residual, _ = diffusion_residual(ceed)
    guess, norms = library(np.zeros(residual.space.size)), []
    u = sumac.solve(residual, guess, rtol=1e-11, callback=norms.append)
    assert type(u) is type(guess) and u.device == guess.device
    assert float(abs(residual(u)).max()) < 1e-9 and len(norms) < 9
    assert_close(sumac.solve(residual, u), u, 1e-9)


def test_a_linearization_keeps_its_moment(host, random):
    residual, k = diffusion_residual(host)
    u, x = random.normal(size=(2, residual.space.size))
    first = residual.linearize(u)
    expected = first @ x
    u *= 2
    residual.set(k=2 * k.values)
    residual.add(lambda u, v: u * v).fix(lambda x: x[1] < 1e-9)
    assert not np.allclose(residual.linearize(u) @ x, expected)
    assert_close(first @ x, expected)


def test_coefficients_change_without_compiling(host, random, monkeypatch):
    space = sumac.Space(bent_box("triangle", 3), 2)
    residual = sumac.Residual(space, host).add(diffusion, k=sumac.Space(space.mesh).field(1.0), f=0.0)
    u = random.normal(size=space.size)
    flux = residual(u)
    monkeypatch.setenv("PATH", "")
    assert_close(residual(u, k=lambda x: 3 + 0 * x[0]), 3 * flux)
    assert_close(residual(u), flux)
    residual.set(k=0.0, f=-2.0)
    assert residual(u).sum() == pytest.approx(2.0)


def test_c_text_agrees_with_python(host, random):
    def python(u, grad_u, v, grad_v, x, λ, int):
        return λ * sumac.inner(int * grad_u, grad_v) + sympy.exp(u[1]) * x[0] * v[0]

    text = """
    for (int c = 0; c < 2; c++)
      for (int d = 0; d < 2; d++) f1[c][d] = scale * (A[c][0] * grad_u[0][d] + A[c][1] * grad_u[1][d]);
    f0[0] = exp(u[1]) * x[0];"""
    space, matrix = sumac.Space(bent_box("quad", 2), 2, 2), random.normal(size=(2, 2))
    first = sumac.Residual(space, host).add(python, λ=2, int=matrix)
    second = sumac.Residual(space, host).add(text, scale=2, A=matrix)
    u, x = random.normal(size=(2, space.size))
    assert_close(second(u), first(u))
    assert_close(second.linearize(u) @ x, first.linearize(u) @ x)


@pytest.mark.parametrize("cell", ["triangle", "quad8", "tetra10", "hexahedron"])
def test_normals_by_the_divergence_theorem(host, cell):
    mesh = bent_box(cell, 2)
    mesh.points += 0.2 * np.roll(mesh.points, 1, axis=1) ** 2
    mesh = sumac.Mesh(mesh)
    flux = sumac.integrate(lambda x, n: x.dot(n), mesh.boundary(), quadrature=6)
    assert flux == pytest.approx(mesh.dim * sumac.integrate(lambda: 1, mesh.region(), quadrature=6), rel=1e-13)


def test_uniform_stretch_of_a_solid(ceed):
    """Rollers on three sides and a traction on a fourth. With lambda = 0, mu (s - 1/s) is the traction at stretch s."""

    def neo_hooke(grad_u, grad_v, mu):
        deformation = sympy.eye(3) + grad_u
        return mu * sumac.inner(deformation - sumac.inv(deformation).T, grad_v)

    space = sumac.Space(bent_box("tetra", 2), 2, 3)
    residual = sumac.Residual(space, ceed).add(neo_hooke, mu=2.0)
    residual.add(lambda v, n, t: -t * v.dot(n), space.boundary(lambda x: x[0] > 1 - 1e-9), t=3.0)
    for axis in range(3):
        residual.fix(space.boundary(lambda x, axis=axis: x[axis] < 1e-9), components=axis)
    assert_close(sumac.solve(residual, rtol=1e-11), space.interpolate(lambda x: (x[0], 0, 0)), 1e-9)


def test_two_materials_with_a_direct_solver(host):
    space = sumac.Space(sumac.box("quad", 4))
    residual = sumac.Residual(space, host).fix(lambda x: x[0] % 1 == 0, lambda x: x[0])
    for side, k in (lambda x: x[0] < 0.5, 1.0), (lambda x: x[0] > 0.5, 3.0):
        residual.add(lambda grad_u, grad_v, k: k * grad_u.dot(grad_v), space.region(side), k=k)
    u = sumac.solve(residual, linear_solver=lambda jacobian, b, _: scipy.sparse.linalg.spsolve(jacobian.tocsr(), b))
    assert_close(u, space.interpolate(lambda x: np.minimum(1.5 * x[0], 0.5 + 0.5 * x[0])))


def test_printing_of_functions(host):
    def mixture(s):
        return (
            sympy.pi * s ** sympy.Rational(-3, 2) + (-s) ** 3 / 7 + s**0.3 + abs(1 - s) - sympy.sqrt(2) / s**2.0
        ) + (sympy.Max(s, 1) + sympy.Piecewise((sympy.E, s > 2), (1e-3, True)) + sympy.sign(s))

    found = sumac.integrate(mixture, sumac.Mesh(sumac.box("quad", 1)).region(), s=1.7)
    assert found == pytest.approx(float(mixture(sympy.Float(1.7))), rel=1e-14)


@pytest.mark.parametrize(
    ("form", "coefficients", "error", "message"),
    [
        (lambda u, v: u * v - 1, {}, ValueError, "linear in v"),
        (lambda u, v: u * v**2, {}, ValueError, "linear in v"),
        (lambda u, v, k: k * u * v, {}, TypeError, "takes k, which has no value"),
        (lambda u, v, n: n[0] * u * v, {}, TypeError, "takes n, which has no value"),
        (lambda u, v: u * v, {"k": 1}, TypeError, "for k, which the form does not take"),
        (lambda grad_v: grad_v, {}, TypeError, "one scalar"),
        (lambda x, v: x * v, {"x": 1}, ValueError, "cannot be called x"),
        (lambda k, v: k * v, {"k": np.ones(100)}, ValueError, r"k has shape \(100,\).*space.field"),
        (lambda k, v: k * v, {"k": "steel"}, TypeError, "k is a str"),
        ("v = u;", {}, ValueError, "neither f0"),
        ("f0 = u;\nf0 += typo;", {}, sumac.Error, "(?s)form:2.*typo"),
    ],
)
def test_bad_forms(host, form, coefficients, error, message):
    residual = sumac.Residual(sumac.Space(sumac.box("quad", 1)), host)
    with pytest.raises(error, match=message):
        residual.add(form, **coefficients)(np.zeros(4))


def test_bad_coefficients_change_nothing(host):
    residual, k = diffusion_residual(host)
    u = np.ones(residual.space.size)
    expected = residual(u)
    with pytest.raises(ValueError, match=r"k has shape \(5,\); it must be \(16,\)"):
        residual.set(f=7.0, k=np.ones(5))
    with pytest.raises(TypeError, match="no coefficient g; it has f, k"):
        residual.set(g=1.0)
    with pytest.raises(ValueError, match="on another mesh"):
        residual.add(diffusion, k=sumac.Space(sumac.box("triangle", 3)).field(k.values), f=0)
    with pytest.raises(ValueError, match="components is 1"):
        residual.fix(residual.space.boundary(), components=1)
    assert_close(residual(u), expected)


def test_a_problem_without_a_solution(host):
    residual = sumac.Residual(sumac.Space(sumac.box("quad", 1)), host).add(lambda u, v: (1 + u**2) * v)
    with pytest.raises(sumac.ConvergenceError, match="After 5 Newton steps"):
        sumac.solve(residual, np.full(4, 0.3), max_steps=5)


def test_a_large_first_residual_hides_no_error(host):
    space = sumac.Space(sumac.box("quad", (8, 1)), 2)
    ends = space.boundary(lambda x: x[0] % 1 == 0)
    penalized = sumac.Residual(space, host).add(lambda grad_u, v, grad_v: grad_u.dot(grad_v) - 2 * v)
    penalized.add(lambda u, v: 1e10 * (u - 1) * v, ends)
    assert_close(sumac.solve(penalized), space.interpolate(lambda x: 1 + x[0] * (1 - x[0])), 1e-6)
    steep = sumac.Residual(space, host).add(lambda u, v: (sympy.exp(u) - 1) * v)
    assert abs(sumac.solve(steep, np.full(space.size, 25.0), max_steps=40)).max() < 1e-5


def test_moments_of_one_cell():
    mesh = sumac.Mesh(sumac.box("triangle", 1))
    for domain in mesh.region(), mesh.boundary(lambda x: x[1] == 0):
        assert sumac.integrate(lambda x: x[0] ** 2, domain) == pytest.approx(1 / 3)
    assert sumac.integrate("f0 = dim;", mesh.region()) == pytest.approx(2)


def test_no_normal_inside_the_mesh():
    mesh = sumac.box("triangle", 1)
    mesh = type(mesh)(mesh.points, [*mesh.cells, ("line", [[0, 3]])], cell_data={"tag": [[1, 1], [5]]})
    diagonal = sumac.Mesh(mesh).boundary(5)
    assert sumac.integrate("f0 = 1;", diagonal) == pytest.approx(2**0.5)
    with pytest.raises(ValueError, match="reads n, which has two values"):
        sumac.integrate(lambda n: n[0], diagonal)
