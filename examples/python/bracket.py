"""A rubber bracket, held by a bolt and pulled by its eye: a neo-Hookean solid from a Gmsh file."""

import argparse
from pathlib import Path

import numpy as np
import sumac
import sympy
from tqdm import tqdm


def neo_hooke(grad_u: sympy.Matrix, grad_v: sympy.Matrix, mu: sympy.Expr, lam: sympy.Expr) -> sympy.Expr:
    F = sympy.eye(3) + grad_u
    stress = mu * F + (lam * sympy.log(sumac.det(F)) - mu) * sumac.inv(F).T
    return sumac.inner(stress, grad_v)


def traction(v: sympy.Matrix, load: sympy.Matrix) -> sympy.Expr:
    return -load.dot(v)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--resource", default="/cpu/self", help="such as /gpu/cuda")
parser.add_argument("--mesh", default=Path(__file__).with_name("bracket.msh"))
parser.add_argument("--degree", type=int, default=2)
args = parser.parse_args()

space = sumac.Space(args.mesh, args.degree, components=3)
residual = sumac.Residual(space, args.resource)
residual.add(neo_hooke, mu=1.0, lam=4.0)
residual.add(traction, space.boundary("eye"), load=(0, 0, 0))
residual.fix("bolt")

u = residual.zeros()  # CuPy's on a GPU, and otherwise NumPy's.
for share in (steps := tqdm([0.5, 1.0], f"{space.size} unknowns in {type(u).__module__}", unit="load step")):
    residual.set(load=share * np.array([0, 0.0005, -0.001]))
    u = sumac.solve(residual, u, rtol=1e-6, callback=lambda norm: steps.set_postfix(residual=norm))

print(f"The largest displacement is {float(abs(u).max()):.4f}")
sumac.to_meshio(space, displacement=u).write("bracket.vtu")
sumac.plot(space, u, displacement=u, label="displacement").savefig("bracket.png")
