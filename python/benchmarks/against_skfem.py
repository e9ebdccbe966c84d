"""Solves a neo-Hookean block under its own weight, with Sumac and with scikit-fem, each in a process of its own.

Both take the same Newton steps, with the same quadrature degree and SciPy's conjugate gradients and Jacobi's
preconditioner. The time runs from the mesh's arrays to the solution, and the memory is the process's peak.
"""

import argparse
import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
import scipy.sparse
import scipy.sparse.linalg
import skfem
import sumac
from against_csr import bent_cube, neo_hooke
from skfem import helpers
from skfem.io import from_meshio

WEIGHT, RTOL = 0.2, 1e-8


def jacobi_cg(matrix: Any, b: np.ndarray, rtol: float) -> np.ndarray:
    return np.asarray(scipy.sparse.linalg.cg(matrix, b, rtol=rtol, M=scipy.sparse.diags(1 / matrix.diagonal()))[0])


def with_sumac(mesh: Any, degree: int, assemble: bool = False) -> np.ndarray:
    space = sumac.Space(mesh, degree, 3)
    residual = sumac.Residual(space).add(neo_hooke).add(lambda v: WEIGHT * v[2]).fix(lambda x: x[0] < 1e-9)
    if assemble:
        return np.asarray(sumac.solve(residual, rtol=RTOL, linear_solver=lambda J, b, r: jacobi_cg(J.tocsr(), b, r)))
    return np.asarray(sumac.solve(residual, rtol=RTOL))


def with_sumac_csr(mesh: Any, degree: int) -> np.ndarray:
    return with_sumac(mesh, degree, assemble=True)


def with_skfem(mesh: Any, degree: int) -> np.ndarray:
    """The tangent is written by hand, and all that depends only on the state is computed once for each step."""
    is_tetra = mesh.cells[0].type == "tetra"
    elements = (skfem.ElementTetP1, skfem.ElementTetP2) if is_tetra else (skfem.ElementHex1, skfem.ElementHex2)
    order = max(2 * degree - 2, 1) if is_tetra else 2 * degree + 1
    basis = skfem.Basis(from_meshio(mesh), skfem.ElementVector(elements[degree - 1]()), intorder=order)
    free = basis.complement_dofs(basis.get_dofs(lambda x: x[0] < 1e-9))
    internal = skfem.LinearForm(lambda v, w: helpers.ddot(w.stress, v.grad))
    load = skfem.LinearForm(lambda v, _: WEIGHT * v[2]).assemble(basis)
    changes: dict[int, np.ndarray] = {}

    def tangent(du: Any, v: Any, w: Any) -> Any:
        if id(du) not in changes:  # The form is called for every pair of functions, with one `du` after another.
            changes.clear()
            changes[id(du)] = du.grad + np.einsum("ijkl...,kl...->ij...", w.moduli, du.grad)
        return helpers.ddot(changes[id(du)], v.grad)

    u, target = basis.zeros(), None
    while True:
        F = basis.interpolate(u).grad + np.eye(3)[:, :, None, None]
        G, factor = helpers.transpose(helpers.inv(F)), 2 * np.log(helpers.det(F)) - 1
        r = (internal.assemble(basis, stress=F + factor * G) + load)[free]
        norm = float(np.linalg.norm(r))
        target = target or RTOL * norm
        if norm <= target:
            return np.asarray(u)
        moduli = 2 * np.einsum("ij...,kl...->ijkl...", G, G) - factor * np.einsum("il...,kj...->ijkl...", G, G)
        matrix = skfem.BilinearForm(tangent).assemble(basis, moduli=moduli)
        u[free] -= jacobi_cg(matrix[free][:, free], r, max(0.5 * target / norm, 1e-4))


SOLVERS = {"sumac": with_sumac, "sumac-csr": with_sumac_csr, "skfem": with_skfem}


def measure(solver: str, cell: str, degree: int, unknowns: float) -> str:
    mesh = bent_cube(cell, round(((unknowns / 3) ** (1 / 3) - 1) / degree))
    start = time.process_time()
    u = SOLVERS[solver](mesh, degree)
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{solver:9} {cell:10} {degree} {len(u):8} {seconds:7.2f} {peak:7.0f} {abs(u).max():.8f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unknowns", type=float, default=5e4)
    parser.add_argument("--solvers", nargs="+", choices=SOLVERS, default=list(SOLVERS))
    parser.add_argument("--cells", nargs="+", choices=["tetra", "hexahedron"], default=["tetra", "hexahedron"])
    parser.add_argument("--degrees", nargs="+", type=int, choices=[1, 2], default=[1, 2])
    args = parser.parse_args()
    print("solver    cell  degree unknowns seconds peak MB largest displacement")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for cell in args.cells:
            for degree in args.degrees:
                for solver in args.solvers:
                    print(pool.submit(measure, solver, cell, degree, args.unknowns).result(), flush=True)


if __name__ == "__main__":
    main()
