// Applying a basis by itself, at its quadrature points or at the caller's.
#include "core/backend.h"
#include "core/memory.h"
#include "interface/basis/basis.h"
#include "interface/enums.h"
#include "interface/vector/arithmetic.h"
#include "interface/vector/loans.h"

// The vectors of one call. An input that the call does not read is NULL.
typedef struct {
  CeedVector x_ref, u, v;
} BasisVectors;

static int CheckModes(const BasisApplication *application) {
  Ceed ceed = CeedOf(application->basis);

  CEED_REQUIRE(ceed, application->num_elem >= 0, CEED_ERROR_DIMENSION, "num_elem is %d; it must not be negative",
               application->num_elem);
  CEED_CALL(CheckTransposeMode(ceed, application->t_mode));
  CEED_CALL(CheckEvalMode(ceed, application->mode));
  CEED_REQUIRE(ceed, !application->add || application->t_mode == CEED_TRANSPOSE, CEED_ERROR_UNSUPPORTED,
               "t_mode is CEED_NOTRANSPOSE; only the transpose can be added");
  return CEED_ERROR_SUCCESS;
}

static int CheckHasMode(const BasisApplication *application, int code) {
  CeedBasis basis = application->basis;

  CEED_REQUIRE(CeedOf(basis), BasisHasMode(basis, application->mode), code,
               "eval_mode is \"%s\"; a basis in an %s has only values, weights and its %s",
               CeedEvalModes[application->mode], CeedFESpaces[basis->space], CeedEvalModes[BasisDerivativeMode(basis)]);
  CEED_REQUIRE(CeedOf(basis), application->mode != CEED_EVAL_WEIGHT || application->t_mode == CEED_NOTRANSPOSE, code,
               "t_mode is CEED_TRANSPOSE; CEED_EVAL_WEIGHT has no transpose");
  return CEED_ERROR_SUCCESS;
}

static int CheckLength(Ceed ceed, CeedVector vec, const char *name, CeedSize length) {
  CEED_REQUIRE_NAMED_OBJECT(ceed, vec, name);
  CEED_REQUIRE(ceed, vec->length >= length, CEED_ERROR_DIMENSION,
               "Input/output vectors too short for basis and evaluation mode: %s has %td entries and needs %td", name,
               vec->length, length);
  return CEED_ERROR_SUCCESS;
}

// Checks `u` and `v` for elements of `num_points` points, and gives the number of entries that `v` receives.
static int CheckLengths(const BasisApplication *application, CeedInt num_points, BasisVectors vectors,
                        CeedSize *result_length) {
  CeedBasis      basis      = application->basis;
  const CeedSize all_points = (CeedSize)application->num_elem * num_points;

  if (application->mode == CEED_EVAL_WEIGHT) {
    *result_length = all_points;
  } else {
    const bool     is_forward = application->t_mode == CEED_NOTRANSPOSE;
    const CeedSize at_nodes   = SizeProduct((CeedSize)application->num_elem * basis->num_nodes, basis->num_comp);
    const CeedSize at_points =
        SizeProduct(all_points, (CeedSize)basis->num_comp * BasisNumDirections(basis, application->mode));

    CEED_CALL(CheckLength(CeedOf(basis), vectors.u, "u", is_forward ? at_nodes : at_points));
    *result_length = is_forward ? at_points : at_nodes;
  }
  return CheckLength(CeedOf(basis), vectors.v, "v", *result_length);
}

// Runs the backend, unless there is nothing to evaluate, and zeroes what it leaves of a `v` that is overwritten.
static int Evaluate(const BasisApplication *application, CeedSize result_length, CeedSize v_length) {
  Ceed               ceed      = CeedOf(application->basis);
  const bool         is_empty  = !application->num_elem || (application->num_points && !application->max_points);
  const CeedSize     written   = is_empty ? 0 : result_length;
  const VectorUpdate zero_rest = {
      .kind = UPDATE_FILL, .start = written, .step = 1, .count = v_length - written, .w = application->v};

  if (!is_empty) CEED_CALL(ceed->backend->apply_basis(application));
  return application->add || !zero_rest.count ? CEED_ERROR_SUCCESS : ceed->backend->vector.update(ceed, &zero_rest);
}

static int Run(BasisApplication *application, BasisVectors vectors, CeedSize result_length) {
  VectorLoan loans[] = {
      {vectors.x_ref, ACCESS_READ, &application->coordinates},
      {vectors.u, ACCESS_READ, &application->u},
      {vectors.v, application->add ? ACCESS_UPDATE : ACCESS_WRITE, &application->v},
  };

  CEED_CALL(VectorsAcquire(CeedOf(application->basis), COUNT_OF(loans), loans));
  return VectorsRelease(COUNT_OF(loans), loans, Evaluate(application, result_length, vectors.v->length));
}

static int Apply(BasisApplication application, CeedVector u, CeedVector v) {
  const BasisVectors vectors = {.u = application.mode == CEED_EVAL_WEIGHT ? NULL : u, .v = v};
  CeedSize           result_length;

  CEED_CALL(CheckModes(&application));
  CEED_CALL(CheckHasMode(&application, CEED_ERROR_BACKEND));
  CEED_CALL(CheckLengths(&application, application.basis->num_points, vectors, &result_length));
  return Run(&application, vectors, result_length);
}

// Whether all counts are from 0 to `most`. The loop has neither an exit nor a maximum, which are slow without AVX2.
static bool AreWithin(const CeedInt *counts, CeedSize length, CeedInt most) {
  uint32_t signs = 0;

#pragma GCC unroll 8
  for (CeedSize e = 0; e < length; e++) signs |= (uint32_t)counts[e] | ((uint32_t)most - (uint32_t)counts[e]);
  return signs <= INT32_MAX;
}

// A device can finish a call sooner than a scalar loop over the elements does, so only the few blocks that raise the
// maximum get one.
static int FindMaxPoints(BasisApplication *application) {
  enum { BLOCK = 1024 };
  Ceed           ceed       = CeedOf(application->basis);
  const CeedInt *num_points = application->num_points;
  CeedInt        most       = 0;

  if (application->num_elem) CEED_REQUIRE_POINTER(ceed, num_points);
  for (CeedSize first = 0; first < application->num_elem; first += BLOCK) {
    const CeedSize end = SizeMin(first + BLOCK, application->num_elem);

    if (AreWithin(num_points + first, end - first, most)) continue;
    for (CeedSize e = first; e < end; e++) {
      CEED_REQUIRE(ceed, num_points[e] >= 0, CEED_ERROR_DIMENSION, "num_points[%td] is %d; it must not be negative", e,
                   num_points[e]);
      most = CeedIntMax(most, num_points[e]);
    }
  }
  application->max_points = most;
  return CEED_ERROR_SUCCESS;
}

static int ApplyAtPoints(BasisApplication application, BasisVectors vectors) {
  CeedBasis  basis     = application.basis;
  Ceed       ceed      = CeedOf(basis);
  const bool is_weight = application.mode == CEED_EVAL_WEIGHT;
  CeedSize   result_length;

  CEED_CALL(CheckModes(&application));
  CEED_CALL(is_weight ? BasisRequireTensor(basis, CEED_ERROR_MINOR) : BasisRequireEvaluableAtPoints(basis));
  CEED_CALL(CheckHasMode(&application, CEED_ERROR_UNSUPPORTED));
  CEED_CALL(FindMaxPoints(&application));
  if (is_weight) {
    CEED_CALL(CheckLengths(&application, application.max_points, (BasisVectors){.v = vectors.v}, &result_length));
    return VectorFill(vectors.v, 1);
  }
  CEED_REQUIRE(ceed, application.num_elem <= 1 || ceed->backend->side == CEED_MEM_DEVICE, CEED_ERROR_UNSUPPORTED,
               "num_elem is %d; on the host, evaluation at points takes one element at a time", application.num_elem);
  CEED_CALL(VectorCheckLength(ceed, vectors.x_ref, "x_ref",
                              SizeProduct((CeedSize)application.num_elem * application.max_points, basis->dim)));
  CEED_CALL(CheckLengths(&application, application.max_points, vectors, &result_length));
  return Run(&application, vectors, result_length);
}

int CeedBasisApply(CeedBasis basis, CeedInt num_elem, CeedTransposeMode t_mode, CeedEvalMode eval_mode, CeedVector u,
                   CeedVector v) {
  CEED_ENTER(basis);
  return Apply((BasisApplication){basis, num_elem, t_mode, eval_mode, .add = false}, u, v);
}

int CeedBasisApplyAdd(CeedBasis basis, CeedInt num_elem, CeedTransposeMode t_mode, CeedEvalMode eval_mode, CeedVector u,
                      CeedVector v) {
  CEED_ENTER(basis);
  return Apply((BasisApplication){basis, num_elem, t_mode, eval_mode, .add = true}, u, v);
}

int CeedBasisApplyAtPoints(CeedBasis basis, CeedInt num_elem, const CeedInt *num_points, CeedTransposeMode t_mode,
                           CeedEvalMode eval_mode, CeedVector x_ref, CeedVector u, CeedVector v) {
  CEED_ENTER(basis);
  return ApplyAtPoints((BasisApplication){basis, num_elem, t_mode, eval_mode, .add = false, .num_points = num_points},
                       (BasisVectors){x_ref, u, v});
}

int CeedBasisApplyAddAtPoints(CeedBasis basis, CeedInt num_elem, const CeedInt *num_points, CeedTransposeMode t_mode,
                              CeedEvalMode eval_mode, CeedVector x_ref, CeedVector u, CeedVector v) {
  CEED_ENTER(basis);
  return ApplyAtPoints((BasisApplication){basis, num_elem, t_mode, eval_mode, .add = true, .num_points = num_points},
                       (BasisVectors){x_ref, u, v});
}
