"""What DLPack leaves to each array library: its current stream, and making arrays. None is imported before its use."""

from typing import Any, TypeAlias

import numpy as np

#: A NumPy, CuPy, PyTorch or JAX array.
Array: TypeAlias = Any

DLPACK_CPU, DLPACK_CUDA, DLPACK_CUDA_HOST, DLPACK_ROCM, DLPACK_ROCM_HOST, DLPACK_CUDA_MANAGED = 1, 2, 3, 10, 11, 13
DEVICE_NAMES = {DLPACK_CUDA: "cuda", DLPACK_ROCM: "rocm", DLPACK_CUDA_MANAGED: "cuda"}


class Framework:
    """NumPy, and any library that has only the methods of the array API."""

    is_mutable = True
    has_versioned_capsules = False

    def stream(self, array: Array) -> int | None:
        """The stream on which the library queues its work on the array's device, or None if it does not say."""
        return None

    def stream_owner(self) -> object:
        """What must be kept for the current stream to stay alive."""
        return None

    def note_write(self, array: Array) -> None:
        """Tells the library of a change to the array that it does not see."""

    def export(self, array: Array) -> object:
        """A DLPack capsule, for use on the host or on `stream(array)`."""
        return array.__dlpack__()

    def empty(self, like: Array, size: int) -> Array:
        """A new vector beside `like`."""
        xp = like.__array_namespace__()
        return xp.empty(size, dtype=xp.float64, device=like.device)

    def address_beside(self, array: Array, like: Array) -> int | None:
        """Where a vector from `empty` starts, if it is on the device of `like` and the library says so cheaply."""
        return None

    def adopt(self, array: Array, like: Array) -> Array:
        """A view of another library's array."""
        return like.__array_namespace__().from_dlpack(array)


class NumPy(Framework):
    has_versioned_capsules = True

    def export(self, array: Array) -> object:
        return array.__dlpack__(max_version=(1, 0))  # Older capsules cannot hold a read-only array.

    def empty(self, like: Array, size: int) -> Array:
        return np.empty(size)


class CuPy(Framework):
    def __init__(self) -> None:
        import cupy

        self.cupy = cupy

    def stream(self, array: Array) -> int:
        return int(self.cupy.cuda.get_current_stream().ptr)

    def stream_owner(self) -> object:
        return self.cupy.cuda.get_current_stream()

    def export(self, array: Array) -> object:
        return array.__dlpack__(stream=-1)

    def empty(self, like: Array, size: int) -> Array:
        return self.cupy.ndarray(size)

    def address_beside(self, array: Array, like: Array) -> int | None:
        data = array.data  # CuPy allocates on its current device, whichever `like` is on.
        return int(data.ptr) if data.device_id == like.data.device_id else None

    def adopt(self, array: Array, like: Array) -> Array:
        return self.cupy.from_dlpack(array)


class PyTorch(Framework):
    def __init__(self) -> None:
        import torch

        self.torch = torch

    def stream(self, array: Array) -> int | None:
        # The public torch.cuda.current_stream takes longer than a launch. Triton calls this one too.
        return int(self.torch._C._cuda_getCurrentRawStream(array.get_device())) if array.is_cuda else None

    def note_write(self, array: Array) -> None:
        self.torch.autograd.graph.increment_version(array)

    def export(self, array: Array) -> object:
        if array.requires_grad and self.torch.is_grad_enabled():
            raise BufferError("it requires a gradient, which would be lost here; detach it")
        return self.torch.utils.dlpack.to_dlpack(array)

    def empty(self, like: Array, size: int) -> Array:
        return like.new_empty(size)

    def address_beside(self, array: Array, like: Array) -> int | None:
        try:
            return int(array.data_ptr()) or None
        except RuntimeError:  # Under a transform a new tensor has no storage, which its export then reports.
            return None

    def adopt(self, array: Array, like: Array) -> Array:
        return self.torch.from_dlpack(array)


class Jax(Framework):
    is_mutable = False

    def export(self, array: Array) -> object:
        return array.block_until_ready().__dlpack__()


_FRAMEWORKS: dict[type, Framework] = {}


def framework_of(array: Array) -> Framework:
    kind = type(array)
    if kind not in _FRAMEWORKS:
        known = {"numpy": NumPy, "cupy": CuPy, "torch": PyTorch, "jax": Jax, "jaxlib": Jax}
        packages = (base.__module__.partition(".")[0] for base in kind.__mro__)
        _FRAMEWORKS[kind] = next((known[package] for package in packages if package in known), Framework)()
    return _FRAMEWORKS[kind]


def empty_like(array: Array, size: int) -> Array:
    return framework_of(array).empty(array, size)


def is_on_host(array: Array) -> bool:
    return int(array.__dlpack_device__()[0]) not in DEVICE_NAMES


def scientific_view(array: Array) -> Array:
    """The array as NumPy's or, on a device, as CuPy's, without a copy."""
    if is_on_host(array):
        return np.from_dlpack(array)
    import cupy

    return cupy.from_dlpack(array)


def to_numpy(array: Array) -> np.ndarray:
    """The values of any library's array on the host."""
    if not hasattr(array, "__dlpack__") or isinstance(array, np.ndarray):
        return np.asarray(array)
    view = scientific_view(array.detach() if hasattr(array, "detach") else array)
    return np.asarray(view if is_on_host(view) else view.get())
