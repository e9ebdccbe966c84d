"""Each test that takes `ceed` runs on every resource of --resources, and with `library` on each of --libraries."""

import functools

import numpy as np
import pytest
import sumac


def pytest_addoption(parser):
    parser.addoption("--resources", default="/cpu/self", help="separated by commas")
    parser.addoption("--libraries", default="numpy", help="from numpy, cupy, torch, torch-cuda and jax")


def pytest_generate_tests(metafunc):
    resources, libraries = (metafunc.config.getoption(name).split(",") for name in ("resources", "libraries"))
    for fixture, values in ("ceed", resources), ("library", libraries):
        if fixture in metafunc.fixturenames:
            metafunc.parametrize(fixture, values, indirect=True)


open_resource = functools.cache(sumac.Ceed)


@pytest.fixture
def ceed(request):
    return open_resource(request.param)


@pytest.fixture
def host():
    return open_resource("/cpu/self")


@pytest.fixture
def library(request):
    """A function that copies a NumPy array into the library."""
    if request.param == "cupy":
        import cupy

        return cupy.array
    if request.param == "jax":
        import jax

        jax.config.update("jax_enable_x64", True)
        return jax.numpy.array
    if request.param.startswith("torch"):
        import torch

        return lambda array: torch.from_dlpack(np.array(array)).to("cuda" if "cuda" in request.param else "cpu")
    return np.array


@pytest.fixture
def random():
    return np.random.default_rng(1)
