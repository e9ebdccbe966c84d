"""The context, and what its objects share: errors, a lock and the end of their lives."""

import ctypes
import importlib.util
import threading
import weakref
from collections.abc import Callable
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any, NoReturn

from .frameworks import DLPACK_CPU, DLPACK_CUDA, DLPACK_ROCM
from .library import MEM_DEVICE, MEM_HOST, Error, lib, libc


class Handle:
    """Owns one reference to an object of the library. ctypes passes it as the object's pointer."""

    def __init__(self, pointer: c_void_p, lock: threading.RLock) -> None:
        self._as_parameter_ = pointer
        # At exit a daemon thread may still be inside the library, and the system frees everything anyway.
        weakref.finalize(self, self._destroy, pointer, lock).atexit = False

    @staticmethod
    def _destroy(pointer: c_void_p, lock: threading.RLock) -> None:
        with lock:
            lib.CeedObjectDestroy(byref(pointer))

    def __reduce__(self) -> NoReturn:
        raise TypeError("Objects of the C library cannot be copied or pickled")


class Ceed:
    """An open backend, such as `/cpu/self`, `/cpu/self:threads=8` or `/gpu/cuda`.

    Calls release the interpreter's lock. Those on one `Ceed` take turns, so give each thread its own.
    """

    def __init__(self, resource: str = "/cpu/self") -> None:
        if not isinstance(resource, str):
            raise TypeError(f"resource is {resource!r}; it must be a name such as '/cpu/self'")
        if resource.startswith("/gpu"):
            _load_packaged_nvrtc()
        self.lock = threading.RLock()
        pointer = c_void_p()
        if lib.SumacInitWithHandler(resource.encode(), lib.CeedErrorStore, byref(pointer)):
            raise Error(_text(lib.CeedGetErrorMessage, None))
        self.handle = Handle(pointer, self.lock)
        self.resource = _text(lib.CeedGetResource, self.handle)
        self.device_name = _text(lib.SumacGetDeviceName, self.handle)
        device_id = c_int()
        self.call(lib.SumacGetDeviceId, self.handle, byref(device_id))
        vendor = DLPACK_CUDA if self.resource.startswith("/gpu/cuda") else DLPACK_ROCM
        #: DLPack's type and index of the device whose arrays this context can use, besides the host's.
        self.device = (vendor, device_id.value) if device_id.value >= 0 else (DLPACK_CPU, 0)
        #: The side on which the backend computes.
        self.side = MEM_DEVICE if self.resource.startswith("/gpu") else MEM_HOST
        self.stream = 0
        self._stream_owner: object = None

    def __repr__(self) -> str:
        return f"<Ceed {self.resource} on {self.device_name}>"

    def synchronize(self) -> None:
        """Waits until the device has done all its work."""
        self.call(lib.SumacSynchronize, self.handle)

    def use_stream(self, stream: int, owner: object = None) -> None:
        """Sends later work to a CUDA or HIP stream, given by its address. `owner` is kept until the next change."""
        self.call(lib.CeedSetStream, self.handle, byref(c_void_p(stream)))
        self.stream, self._stream_owner = stream, owner

    def call(self, function: Callable[..., int], *arguments: Any) -> None:
        """Calls a function of the library, and raises its error."""
        with self.lock:
            if function(*arguments):
                raise Error(_text(lib.CeedGetErrorMessage, self.handle))

    def create(self, function: Callable[..., int], *arguments: Any) -> Handle:
        """Calls a function whose last parameter receives a new object."""
        pointer = c_void_p()
        self.call(function, *arguments, byref(pointer))
        return Handle(pointer, self.lock)

    def view(self, function: Callable[..., int], handle: Handle) -> str:
        """Gives what a function prints to its `FILE *`."""
        buffer, size = c_char_p(), c_size_t()
        stream = libc.open_memstream(byref(buffer), byref(size))
        try:
            self.call(function, handle, stream)
        finally:
            libc.fclose(stream)
            text = buffer.value or b""
            libc.free(buffer)
        return text.decode(errors="replace")


class Object:
    """An object of a context."""

    def __init__(self, ceed: Ceed, handle: Handle) -> None:
        self.ceed = ceed
        self.handle = handle

    def __str__(self) -> str:
        return self.ceed.view(lib.CeedObjectView, self.handle)

    @classmethod
    def handle_of(cls, value: object, name: str, ceed: Ceed) -> Handle:
        """Checks an argument, since C would take any pointer for one of this class."""
        if not isinstance(value, cls):
            raise TypeError(f"{name} is a {type(value).__name__}; it must be a {cls.__name__}")
        if value.ceed is not ceed:
            raise ValueError(f"{name} belongs to another Ceed")
        return value.handle


def _text(getter: Callable[..., int], handle: Handle | None) -> str:
    text = c_char_p()
    getter(handle, byref(text))
    return (text.value or b"").decode(errors="replace")


def _load_packaged_nvrtc() -> None:
    """Loads the NVRTC of NVIDIA's wheels, which lies outside the loader's path. The library then finds it by name."""
    nvidia = importlib.util.find_spec("nvidia")
    for folder in (nvidia and nvidia.submodule_search_locations) or []:
        for path in Path(folder).glob("*/lib/libnvrtc.so.*"):
            ctypes.CDLL(str(path))
