"""Times a Jacobian's product against that of its own assembled matrix, and what a call from Python costs."""

import argparse
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import sumac
import sympy


def poisson(grad_u: sympy.Matrix, grad_v: sympy.Matrix) -> sympy.Expr:
    return grad_u.dot(grad_v)


def elasticity(grad_u: sympy.Matrix, grad_v: sympy.Matrix) -> sympy.Expr:
    return sumac.inner(grad_u + grad_u.T, grad_v) + 2 * grad_u.trace() * grad_v.trace()


def neo_hooke(grad_u: sympy.Matrix, grad_v: sympy.Matrix) -> sympy.Expr:
    F = sympy.eye(3) + grad_u
    return sumac.inner(F + (2 * sympy.log(sumac.det(F)) - 1) * sumac.inv(F).T, grad_v)


CELLS = ["tetra", "hexahedron"]
PROBLEMS = {"poisson": (poisson, 1), "elasticity": (elasticity, 3), "neo-hooke": (neo_hooke, 3)}


def bent_cube(cell: str, divisions: int) -> Any:
    """No two cells have the same shape, and no hexahedron is a parallelepiped."""
    mesh = sumac.box(cell, divisions)
    mesh.points += 0.04 * np.sin(2 * np.pi * mesh.points) * np.cos(2 * np.roll(mesh.points, 1, axis=1))
    return mesh


def seconds(ceed: sumac.Ceed, call: Callable[[], object], calls: int = 20) -> float:
    """The best of five means."""
    times = []
    for _ in range(5):
        ceed.synchronize()
        start = time.perf_counter()
        for _ in range(calls):
            call()
        ceed.synchronize()
        times.append((time.perf_counter() - start) / calls)
    return min(times)


def used_bytes(xp: Any) -> float:
    """Of the GPU's memory. On the host this is not measured."""
    if xp is np:
        return float("nan")
    xp.get_default_memory_pool().free_all_blocks()
    free, total = xp.cuda.runtime.memGetInfo()
    return float(total - free)


def compare(ceed: sumac.Ceed, problem: str, space: sumac.Space) -> str:
    """A row of the table. One side of the cube is fixed."""
    xp = __import__(type(sumac.Residual(sumac.Space(space.mesh, 0), ceed).zeros()).__module__)
    x = xp.sin(xp.arange(space.size, dtype=float))
    before = used_bytes(xp)
    residual = sumac.Residual(space, ceed).add(PROBLEMS[problem][0]).fix(lambda x: x[0] < 1e-9)
    jacobian = residual.linearize(1e-4 * x)
    jacobian @ x
    own_bytes = used_bytes(xp) - before
    matrix = jacobian.tocsr()
    assert abs(jacobian @ x - matrix @ x).max() < 1e-11 * abs(matrix @ x).max()
    own, csr = seconds(ceed, lambda: jacobian @ x), seconds(ceed, lambda: matrix @ x)
    csr_bytes = matrix.data.nbytes + matrix.indices.nbytes + matrix.indptr.nbytes
    return (
        f"{problem:10} {space.mesh.shape.cell.name:11} {space.degree} {space.size:8} "
        f"{own * 1e6:9.1f} {csr * 1e6:9.1f} {csr / own:6.2f} {own_bytes / 1e6:8.0f} {csr_bytes / 1e6:8.0f}"
    )


def overheads(ceed: sumac.Ceed, x: Any) -> str:
    """The microseconds that a product with 27 unknowns takes beyond a bare call of the C function."""
    jacobian = sumac.Residual(sumac.Space(sumac.box("hexahedron", 2)), ceed).add(poisson).linearize(x)
    operator, out, library = jacobian._operator, jacobian @ x, sumac.ceed.library
    vectors = [sumac.ceed.Vector(ceed, x) for _ in range(2)]
    pointers = [o.handle._as_parameter_ for o in (operator, *vectors)]
    bare = seconds(ceed, lambda: library.lib.CeedOperatorApply(*pointers, library.IMMEDIATE), 2000)
    in_place, new = (seconds(ceed, call, 2000) for call in (lambda: jacobian.apply(x, out), lambda: jacobian @ x))
    return (
        f"{type(x).__module__}: the C call takes {bare * 1e6:.1f}; "
        f"Python adds {(in_place - bare) * 1e6:.1f}, or {(new - bare) * 1e6:.1f} with a new result"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resource", default="/gpu/cuda")
    parser.add_argument("--unknowns", type=float, default=5e5)
    parser.add_argument("--problems", nargs="*", choices=PROBLEMS, default=list(PROBLEMS))
    parser.add_argument("--cells", nargs="+", choices=CELLS, default=CELLS)
    parser.add_argument("--degrees", nargs="+", type=int, default=[1, 2, 3, 4])
    args = parser.parse_args()
    ceed = sumac.Ceed(args.resource)
    print(overheads(ceed, sumac.Residual(sumac.Space(sumac.box("hexahedron", 2)), ceed).zeros()))
    print("problem    cell   degree unknowns  Sumac µs    CSR µs  ratio Sumac MB   CSR MB")
    for problem in args.problems:
        components = PROBLEMS[problem][1]
        for cell in args.cells:
            for degree in args.degrees:
                mesh = bent_cube(cell, round(((args.unknowns / components) ** (1 / 3) - 1) / degree))
                print(compare(ceed, problem, sumac.Space(mesh, degree, components)), flush=True)


if __name__ == "__main__":
    main()
