"""Loads the C library, and declares what the package uses of its public headers."""

import ctypes
import enum
import importlib.resources
from ctypes import c_char_p, c_double, c_int, c_size_t, c_ssize_t, c_void_p

# The file's own name, and ctypes' local scope, keep it apart from any libceed.so in the process.
lib = ctypes.CDLL(str(importlib.resources.files("sumac") / "libsumac.so"))
libc = ctypes.CDLL(None)
libc.free.argtypes = libc.fclose.argtypes = [c_void_p]
libc.open_memstream.restype = c_void_p

MEM_HOST, MEM_DEVICE = 0, 1
COPY_VALUES, USE_POINTER = 0, 1


class Error(RuntimeError):
    """A failure in the C library, with its message."""


class EvalMode(enum.IntEnum):
    NONE = 0
    INTERP = 1
    GRAD = 2
    DIV = 4
    CURL = 8
    WEIGHT = 16


class Topology(enum.IntEnum):
    LINE = 0x10000
    TRIANGLE = 0x20001
    QUAD = 0x20002
    TET = 0x30003
    PYRAMID = 0x30004
    PRISM = 0x30005
    HEX = 0x30006


_TYPES = {"p": c_void_p, "s": c_char_p, "i": c_int, "n": c_ssize_t, "z": c_size_t, "d": c_double}
_PARAMETERS = {
    "SumacInitWithHandler": "spp",
    "SumacGetVersion": "p",
    "CeedGetErrorMessage": "pp",
    "CeedGetResource": "pp",
    "CeedSetStream": "pp",
    "CeedObjectView": "pp",
    "CeedObjectDestroy": "p",
    "SumacGetDeviceName": "pp",
    "SumacGetDeviceId": "pp",
    "SumacSynchronize": "p",
    "CeedVectorCreate": "pnp",
    "CeedVectorSetArray": "piip",
    "CeedVectorSyncArray": "pi",
    "CeedVectorSetValue": "pd",
    "CeedVectorCopy": "pp",
    "CeedVectorAXPY": "pdp",
    "CeedVectorPointwiseMult": "ppp",
    "CeedElemRestrictionCreate": "piiiiniipp",
    "CeedElemRestrictionCreateOriented": "piiiiniippp",
    "CeedElemRestrictionCreateStrided": "piiinpp",
    "CeedElemRestrictionApply": "pippp",
    "CeedBasisCreateTensorH1Lagrange": "piiiiip",
    "CeedBasisCreateTensorH1": "piiiippppp",
    "CeedBasisCreateH1": "piiiippppp",
    "CeedBasisCreateHcurl": "piiiippppp",
    "CeedBasisCreateHdiv": "piiiippppp",
    "CeedBasisApply": "piiipp",
    "CeedQFunctionCreateInteriorByName": "psp",
    "CeedQFunctionCreateIdentity": "piiip",
    "SumacQFunctionCreateFromSource": "pssp",
    "CeedQFunctionAddInput": "psii",
    "CeedQFunctionAddOutput": "psii",
    "CeedQFunctionSetContext": "pp",
    "CeedQFunctionSetContextWritable": "pi",
    "CeedQFunctionContextCreate": "pp",
    "CeedQFunctionContextSetData": "piizp",
    "CeedOperatorCreate": "ppppp",
    "CeedOperatorCreateComposite": "pp",
    "CeedOperatorCompositeAddSub": "pp",
    "CeedOperatorSetField": "psppp",
    "CeedOperatorCheckReady": "p",
    "CeedOperatorGetActiveVectorLengths": "ppp",
    "CeedOperatorApply": "pppp",
    "CeedOperatorApplyAdd": "pppp",
    "CeedOperatorLinearAssembleDiagonal": "ppp",
    "CeedOperatorLinearAssembleSymbolic": "pppp",
    "CeedOperatorLinearAssemble": "pp",
    "SumacOperatorCreateJacobian": "ppp",
    "SumacOperatorCreateTranspose": "pp",
    "SumacOperatorViewPlan": "pp",
}
for _name, _letters in _PARAMETERS.items():
    getattr(lib, _name).argtypes = [_TYPES[letter] for letter in _letters]


def constant(name: str) -> c_void_p:
    """One of the library's constant handles, such as `CEED_VECTOR_ACTIVE`."""
    return c_void_p.in_dll(lib, name)


def version() -> str:
    text = c_char_p()
    lib.SumacGetVersion(ctypes.byref(text))
    return (text.value or b"").decode()


IMMEDIATE = constant("CEED_REQUEST_IMMEDIATE")


def integer(name: str, value: int, bits: int = 32) -> int:
    """Checks an argument that ctypes would silently truncate."""
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} is {value!r}; it must be an integer")
    if abs(int(value)) >= 2 ** (bits - 1):
        raise ValueError(f"{name} is {value}; it must fit in {bits} bits")
    return int(value)
