"""An inverse problem: recovers a plate's conductivity from its temperatures, by PyTorch's gradient of the solve."""

import argparse

import matplotlib.pyplot as plt
import numpy as np
import sumac
import sympy
import torch
from tqdm import trange


def heat(grad_u: sympy.Matrix, v: sympy.Expr, grad_v: sympy.Matrix, k: sympy.Expr, source: sympy.Expr) -> sympy.Expr:
    return k * grad_u.dot(grad_v) - source * v


def inclusions(x: np.ndarray) -> np.ndarray:
    first, second = (np.exp(-40 * ((x[0] - a) ** 2 + (x[1] - b) ** 2)) for a, b in [(0.3, 0.35), (0.7, 0.65)])
    return np.asarray(1 + 1.5 * first - 0.6 * second)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--resource", default="/cpu/self", help="such as /gpu/cuda")
parser.add_argument("--size", type=int, default=16, help="cells along a side")
parser.add_argument("--steps", type=int, default=40, help="of L-BFGS")
args = parser.parse_args()
device = "cuda" if args.resource.startswith("/gpu/cuda") else "cpu"

space = sumac.Space(sumac.box("quad", args.size), degree=2)
materials = sumac.Space(space.mesh, degree=1)
residual = sumac.Residual(space, args.resource).add(heat, k=materials.field(1.0), source=1.0).fix(space.boundary())
roughness = sumac.Residual(materials, residual.ceed).add(lambda grad_u, grad_v: grad_u.dot(grad_v))

truth = torch.from_dlpack(materials.interpolate(inclusions)).to(device)
guess = truth.new_zeros(space.size)
measured = sumac.solve(residual, guess, k=truth)
torch.manual_seed(0)
measured += 1e-3 * measured.max() * torch.randn_like(measured)

log_k = torch.zeros_like(truth, requires_grad=True)
optimizer = torch.optim.LBFGS([log_k], max_iter=1, max_eval=20, line_search_fn="strong_wolfe")


def loss() -> torch.Tensor:
    optimizer.zero_grad()
    misfit = sumac.solve(residual, guess, k=log_k.exp()) - measured
    value = 1e3 * (misfit @ misfit / (measured @ measured) + 1e-6 * log_k @ roughness(log_k))
    value.backward()
    return value.detach()


for _ in (steps := trange(args.steps, desc=f"{materials.size} conductivities on {device}")):
    steps.set_postfix(loss=float(optimizer.step(loss)))

found = log_k.detach().exp()
print(f"The conductivity's relative error is {(found - truth).norm() / truth.norm():.3f}")
figure, (left, middle, right) = plt.subplots(1, 3, figsize=(12, 3.6), layout="constrained")
sumac.plot(space, measured, label="measured temperature", ax=left)
sumac.plot(materials, truth, label="true conductivity", ax=middle)
sumac.plot(materials, found, label="recovered conductivity", ax=right)
figure.savefig("conductivity.png")
