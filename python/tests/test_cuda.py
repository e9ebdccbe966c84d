"""What only a GPU can show. These run only with -m gpu."""

import numpy as np
import pytest
import sumac
from support import assert_close
from test_objects import MASS, SIZE, mass_parts

pytestmark = pytest.mark.gpu


@pytest.fixture
def cuda():
    return sumac.Ceed("/gpu/cuda")


@pytest.mark.parametrize("out_is_torch", [True, False])
def test_order_on_a_side_stream_of_torch(cuda, out_is_torch):
    import cupy
    import torch

    operator = mass_parts(cuda)[0]
    x = torch.zeros(SIZE, dtype=torch.float64, device="cuda")
    out = (operator @ x) if out_is_torch else cupy.zeros(SIZE)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for value in 1, 2, 3:
            torch.cuda._sleep(20_000_000)
            x.fill_(value)
            assert_close(2 * operator.apply(x, out), 2 * value * MASS.sum(axis=1))


def test_order_on_a_side_stream_of_cupy(cuda):
    import cupy

    slow_fill = cupy.ElementwiseKernel(
        "float64 value", "float64 x", "long long end = clock64() + 20000000; while (clock64() < end) {} x = value"
    )
    operator, x = mass_parts(cuda)[0], cupy.zeros(SIZE)
    cuda.synchronize()
    with cupy.cuda.Stream(non_blocking=True):
        for value in 1.0, 2.0, 3.0:
            assert_close(2 * (operator @ slow_fill(value, x)), 2 * value * MASS.sum(axis=1))
    assert_close(operator @ np.ones(SIZE), MASS.sum(axis=1))


def test_a_device_array_on_the_cpu(cuda, host):
    import cupy

    with pytest.raises(ValueError, match="x is on cuda:0, but /cpu/self"):
        mass_parts(host)[0] @ cupy.ones(SIZE)


def test_krylov_iterations_copy_only_scalars(cuda, tmp_path):
    import json

    import torch
    from support import diffusion_residual

    residual, _ = diffusion_residual(cuda)
    residual = sumac.Residual(sumac.Space(residual.space.mesh, 6), cuda).fix(lambda x: x[0] < 1e-9)
    residual.add(lambda u, grad_u, v, grad_v: grad_u.dot(grad_v) + (u**3 - 1) * v)
    jacobian = residual.linearize(sumac.solve(residual))
    b = residual(residual.zeros())
    diagonal = jacobian.diagonal()
    jacobian.diagonal = lambda: diagonal  # It is made before the iterations.
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        sumac.newton.krylov(jacobian, b, 1e-8)
        cuda.synchronize()
    profile.export_chrome_trace(str(tmp_path / "trace.json"))
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    sizes = [e["args"]["bytes"] for e in events if "Memcpy DtoH" in e["name"] or "Memcpy HtoD" in e["name"]]
    assert len(sizes) > 20 and max(sizes) <= 8
