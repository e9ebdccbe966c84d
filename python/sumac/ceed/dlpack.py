"""Finds the memory of any library's array through DLPack, and checks that a context can use it."""

import ctypes
import struct

from .context import Ceed
from .frameworks import (
    DEVICE_NAMES,
    DLPACK_CPU,
    DLPACK_CUDA,
    DLPACK_CUDA_HOST,
    DLPACK_CUDA_MANAGED,
    DLPACK_ROCM_HOST,
    Array,
    framework_of,
)
from .library import MEM_DEVICE, MEM_HOST

_TENSOR = struct.Struct("Pii4xI8xPQ")  # DLTensor, without its shape.
_VERSIONED = struct.Struct("24xQ" + _TENSOR.format)  # DLManagedTensorVersioned, from its flags on.
_READ_ONLY = 1
(_FLOAT64,) = struct.unpack("I", struct.pack("BBH", 2, 64, 1))  # DLDataType

_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
_tensor_at = (ctypes.c_char * _TENSOR.size).from_address
_versioned_at = (ctypes.c_char * _VERSIONED.size).from_address
_int64_at = ctypes.c_int64.from_address


class Memory:
    """A contiguous vector of doubles. `owner` keeps it alive: the array, or a capsule that is never consumed."""

    __slots__ = ("address", "framework", "is_writable", "owner", "side", "stream")

    def __init__(self, ceed: Ceed, array: Array, length: int, name: str) -> None:
        self.framework = framework = framework_of(array)
        try:
            self.owner = framework.export(array)
        except (AttributeError, BufferError, RuntimeError, TypeError) as error:
            reason = error if hasattr(array, "__dlpack__") else "it must be a NumPy, CuPy, PyTorch or JAX array"
            raise TypeError(f"{name} is a {type(array).__name__} that cannot be used: {reason}") from None
        if framework.has_versioned_capsules:
            pointer = _capsule_pointer(self.owner, b"dltensor_versioned")
            flags, data, device_type, device_id, dtype, strides, offset = _VERSIONED.unpack(_versioned_at(pointer))
        else:
            flags, pointer = 0, _capsule_pointer(self.owner, b"dltensor")
            data, device_type, device_id, dtype, strides, offset = _TENSOR.unpack(_tensor_at(pointer))

        if dtype != _FLOAT64:
            raise TypeError(f"{name} has type {array.dtype}; it must be float64")
        if array.shape != (length,):
            raise ValueError(f"{name} has shape {tuple(array.shape)}; it must be ({length},)")
        if strides and length > 1 and _int64_at(strides).value != 1:
            raise ValueError(f"{name} has a stride of {_int64_at(strides).value}; it must be contiguous")
        self.address = data + offset
        if length and not self.address:
            raise ValueError(f"{name} has no storage")
        if self.address % 8:
            raise ValueError(f"{name} is not aligned to 8 bytes")
        self.is_writable = framework.is_mutable and not flags & _READ_ONLY
        if device_type in (DLPACK_CPU, DLPACK_CUDA_HOST, DLPACK_ROCM_HOST):
            self.side, self.stream = MEM_HOST, None
        elif (DLPACK_CUDA if device_type == DLPACK_CUDA_MANAGED else device_type, device_id) == ceed.device:
            self.side, self.stream = MEM_DEVICE, framework.stream(array)
        else:
            here = _describe(*ceed.device)
            raise ValueError(f"{name} is on {_describe(device_type, device_id)}, but {ceed.resource} uses {here}")

    def allocate_beside(self, ceed: Ceed, like: Array, length: int) -> tuple[Array, "Memory"]:
        """Makes an array beside `like`, which `self` describes. It needs no export if its library tells the address."""
        array = self.framework.empty(like, length)
        address = self.framework.address_beside(array, like)
        if address is None:
            return array, Memory(ceed, array, length, "out")
        new = object.__new__(Memory)
        new.address, new.framework, new.side, new.stream = address, self.framework, self.side, self.stream
        new.owner, new.is_writable = array, True
        return array, new


def _describe(device_type: int, device_id: int) -> str:
    if device_type == DLPACK_CPU:
        return "the host's arrays"
    return f"{DEVICE_NAMES.get(device_type, f'the device of DLPack type {device_type}')}:{device_id}"
