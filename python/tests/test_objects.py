"""The library's five objects, and the arrays that pass through them."""

import copy
import gc
import itertools
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sumac
from sumac.ceed import ACTIVE, Basis, Ceed, EvalMode, Operator, QFunction, Restriction, Topology, Vector
from support import assert_close

SIZE = 5
MASS = (np.diag([2, 4, 4, 4, 2]) + np.eye(SIZE, k=1) + np.eye(SIZE, k=-1)) / 3


def mass_parts(ceed):
    """The mass operator of four linear elements of length 2, and what it is made of."""
    restriction = Restriction.from_offsets(ceed, np.arange(SIZE - 1)[:, None] + [0, 1], SIZE)
    basis, weights = Basis.lagrange(ceed, 1, 1, 2, 2), Vector(ceed, np.ones(8))
    qfunction = QFunction.gallery(ceed, "MassApply")
    field = restriction, basis, ACTIVE
    fields = {"u": field, "qdata": (Restriction.strided(ceed, SIZE - 1, 2), None, weights), "v": field}
    return [Operator.from_fields(qfunction, fields), restriction, basis, weights, qfunction]


def run_python(code, **environment):
    subprocess.run([sys.executable, "-c", code], check=True, env=os.environ | environment)


def test_apply_to_each_library(ceed, library, random):
    operator, x = mass_parts(ceed)[0], random.normal(size=SIZE)
    array = library(x)
    result = operator @ array
    assert type(result) is type(array) and result.device == array.device
    assert_close(result, MASS @ x)
    assert_close(operator @ x, MASS @ x)
    assert_close(operator.diagonal(like=array), MASS.diagonal())
    assert_close(operator.apply(Vector(ceed, array)).to_array(like=array), MASS @ x)


def test_output_is_written_in_place(ceed, library):
    operator, out = mass_parts(ceed)[0], library(np.zeros(SIZE + 2))
    if "jax" in type(out).__module__:
        with pytest.raises(ValueError, match="out is read-only"):
            operator.apply(np.ones(SIZE), out[1:-1])
    else:
        operator.apply(library(np.ones(SIZE)), out[1:-1])
        assert_close(out, [0, 1, 2, 2, 2, 1, 0])


def test_restriction_basis_and_source(host):
    flipped = Restriction.from_offsets(host, [[0, 1], [1, 2]], 3, flips=[False, True])
    assert_close(flipped.apply(np.array([1.0, 2, 3])), [1, -2, 2, -3])
    assert_close(flipped.apply(np.ones(4), transpose=True), [1, 0, -1])
    basis = Basis.dense(host, Topology.TRIANGLE, 1, [1 / 3] * 3, [[-1, 1, 0], [-1, 0, 1]], [1 / 3] * 2, [0.5])
    assert_close(basis.apply(np.array([1.0, 3, 8]), EvalMode.GRAD), [2, 7])

    source = """#include <ceed/types.h>
    CEED_QFUNCTION(Square)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
      for (CeedInt i = 0; i < Q; i++) out[0][i] = *(const double *)ctx * in[0][i] * in[0][i];
      return 0;
    }"""
    square = QFunction.from_source(host, source, "Square", {"u": (1, EvalMode.NONE)}, {"v": (1, EvalMode.NONE)})
    square.set_context(np.array([3.0]))
    operator = Operator.from_fields(square, dict.fromkeys("uv", (Restriction.strided(host, 2, 1), None, ACTIVE)))
    assert_close(Operator.sum(host, [operator, operator]) @ np.array([1.0, 2]), [6, 24])
    assert_close(operator.jacobian(Vector(host, np.array([1.0, 2]))).transpose() @ np.ones(2), [6, 12])
    assert "Square" in str(operator) and operator.plan()


class OtherDevice:
    """A NumPy array that DLPack places on a GPU that no machine has."""

    shape = (SIZE,)

    def __dlpack__(self):
        capsule = np.zeros(SIZE).__dlpack__()
        address = sumac.ceed.dlpack._capsule_pointer(capsule, b"dltensor")
        sumac.ceed.dlpack._int64_at(address + 8).value = 2 + (99 << 32)
        return capsule


@pytest.mark.parametrize(
    ("x", "error", "message"),
    [
        (np.ones(4), ValueError, r"x has shape \(4,\); it must be \(5,\)"),
        (np.ones((SIZE, 1)), ValueError, r"x has shape \(5, 1\)"),
        (np.ones(SIZE, np.float32), TypeError, "x has type float32; it must be float64"),
        (np.ones(SIZE, int), TypeError, "x has type int64"),
        (np.ones(SIZE, ">f8"), TypeError, "byte order"),
        (np.ones(2 * SIZE)[::2], ValueError, "x has a stride of 2"),
        ([1.0] * SIZE, TypeError, "x is a list"),
        (OtherDevice(), ValueError, "x is on cuda:99"),
    ],
)
def test_bad_arrays(ceed, x, error, message):
    with pytest.raises(error, match=message):
        mass_parts(ceed)[0] @ x


def test_bad_outputs(host):
    operator, x, frozen = mass_parts(host)[0], np.ones(SIZE + 1), np.ones(SIZE)
    frozen.flags.writeable = False
    with pytest.raises(ValueError, match="out overlaps x"):
        operator.apply(x[1:], x[:-1])
    with pytest.raises(ValueError, match="out is read-only"):
        operator.apply(x[1:], frozen)
    assert_close(operator @ frozen, MASS.sum(axis=1))


def test_errors_have_the_librarys_message(host):
    with pytest.raises(sumac.Error, match="/cpu/nonsense"):
        Ceed("/cpu/nonsense")
    with pytest.raises(sumac.Error, match="CeedElemRestrictionCreate.*7"):
        Restriction.from_offsets(host, [[0, 7]], 3)
    with pytest.raises(sumac.Error, match='No field of the operator "MassApply"'):
        Operator.from_fields(QFunction.gallery(host, "MassApply"), {})
    with pytest.raises(ValueError, match="an offset is 4294967296"):
        Restriction.from_offsets(host, [[0, 2**32]], 3)
    with pytest.raises(TypeError, match="the basis of u is a Vector"):
        Operator.from_fields(QFunction.gallery(host, "MassApply"), {"u": (None, Vector(host, 1), ACTIVE)})
    with pytest.raises(ValueError, match="x belongs to another Ceed"):
        mass_parts(host)[0] @ Vector(Ceed(), SIZE)
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.deepcopy(Vector(host, 1).handle)


def test_any_order_of_deletion():
    for order in itertools.permutations(range(6), 3):
        parts = dict(enumerate(mass_parts(ceed := Ceed()) + [ceed]))
        del ceed
        for index in order:
            del parts[index]
        gc.collect(0)
        if 0 in parts:
            assert_close(parts[0] @ np.ones(SIZE), MASS.sum(axis=1))


def test_threads_share_an_operator(ceed):
    operator = mass_parts(ceed)[0]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda i: operator @ np.full(SIZE, float(i)), range(400)))
    assert_close(results, np.outer(range(400), MASS.sum(axis=1)))


def test_calls_release_the_interpreters_lock(host):
    """The QFunction waits for a flag that only another Python thread sets, once the QFunction has started."""
    source = """#include <ceed/types.h>
    CEED_QFUNCTION(Wait)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
      volatile long *flag = *(volatile long **)ctx;
      if (!*flag) *flag = 1;
      for (long i = 0; *flag != 2 && i < 20000000000; i++) {}
      for (CeedInt i = 0; i < Q; i++) out[0][i] = *flag;
      return 0;
    }"""
    wait, flag = QFunction.from_source(host, source, "Wait", {"u": (1, 0)}, {"v": (1, 0)}), np.zeros(1, np.int64)
    wait.set_context(np.array([flag.ctypes.data]))

    def answer():
        while not flag[0]:
            time.sleep(0.001)
        flag[0] = 2

    threading.Thread(target=answer, daemon=True).start()
    operator = Operator.from_fields(wait, dict.fromkeys("uv", (Restriction.strided(host, 1, 1), None, ACTIVE)))
    assert operator @ np.zeros(1) == 2


def test_beside_another_libceed(tmp_path):
    """Every symbol of the other library is a trap."""
    names = subprocess.check_output(["nm", "-D", "--defined-only", "-j", sumac.ceed.library.lib._name], text=True)
    traps = "".join(f"void {name}(void) {{ __builtin_trap(); }}\n" for name in names.split())
    other = tmp_path / "libceed.so"
    subprocess.run(["cc", "-shared", "-Wl,-soname,libceed.so", "-o", other, "-xc", "-"], input=traps, text=True)
    code = "import test_objects as t; t.assert_close(t.mass_parts(t.Ceed())[0] @ t.np.ones(5), t.MASS.sum(axis=1))"
    run_python(code, LD_PRELOAD=str(other), PYTHONPATH=os.pathsep.join(sys.path))
