import pytest
import sumac
import torch
from support import diffusion_residual


@pytest.fixture
def problem(ceed):
    residual, k = diffusion_residual(ceed)
    device = "cuda" if ceed.resource.startswith("/gpu/cuda") else "cpu"
    u = torch.rand(residual.space.size, dtype=torch.float64, generator=torch.Generator().manual_seed(1))
    return residual, u.to(device), torch.from_dlpack(k.values).to(device).requires_grad_()


def test_gradients_of_a_residual(problem):
    residual, u, k = problem
    assert torch.autograd.gradcheck(lambda u, k: residual(u, k=k), (u.requires_grad_(), k), nondet_tol=1e-12)


def test_gradient_of_a_solve(problem):
    residual, u, k = problem

    def loss(k):
        return (sumac.solve(residual, torch.zeros_like(u), rtol=1e-12, k=k) ** 2).sum()

    loss(k).backward()
    direction = torch.cos(7 * k.detach())
    with torch.no_grad():
        difference = (loss(k + 1e-5 * direction) - loss(k - 1e-5 * direction)) / 2e-5
    assert float(k.grad @ direction) == pytest.approx(float(difference), rel=1e-6)


def test_no_gradient_is_lost_silently(problem):
    residual, u, k = problem
    with pytest.raises(TypeError, match="k is a Tensor .* requires a gradient"):
        residual.set(k=k)
    with pytest.raises(TypeError, match="f requires a gradient"):
        residual(u, f=k[0])


def test_no_gradient_is_wrong_silently(problem):
    residual, u, k = problem
    with pytest.raises(RuntimeError, match="only first derivatives"):
        torch.autograd.functional.hessian(lambda u: (residual(u) ** 2).sum(), u)
    out = torch.ones_like(u)
    saves_out = (k[0] * out).sum()
    residual(u, out=out)
    with pytest.raises(RuntimeError, match="inplace"):
        saves_out.backward()


def test_a_tensor_without_storage_is_named(problem):
    residual, u, _ = problem
    jacobian = residual.linearize(u.detach())
    with pytest.raises((TypeError, ValueError), match="^(x|out) (is a Tensor that cannot be used|has no storage)"):
        torch.func.functionalize(jacobian.apply)(u.detach())
