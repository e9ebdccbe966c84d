#include "interface/qfunction/apply.h"

#include <stdlib.h>
#include <string.h>

#include "core/backend.h"
#include "core/memory.h"
#include "interface/context/context.h"
#include "interface/enums.h"
#include "interface/qfunction/gallery.h"
#include "interface/vector/loans.h"

static Access DeclaredAccess(CeedQFunction qf) {
  return QFunctionRoot(qf)->is_context_writable ? ACCESS_UPDATE : ACCESS_READ;
}

// No gallery function writes its context, so the host's copy stays valid for GalleryCheckFields to read.
static Access RunAccess(CeedQFunction qf) { return QFunctionRoot(qf)->gallery ? ACCESS_READ : DeclaredAccess(qf); }

static int CheckReach(CeedQFunction qf, CeedQFunctionContext ctx, CeedMemType side) {
  CEED_REQUIRE(CeedOf(qf), side == CEED_MEM_HOST || SharesDeviceMemory(CeedOf(qf), CeedOf(ctx)),
               CEED_ERROR_INCOMPATIBLE,
               "QFunction \"%s\" is on %s and its context on another Ceed, %s; the two must share a device",
               QFunctionName(qf), CeedOf(qf)->resource->name, CeedOf(ctx)->resource->name);
  return CEED_ERROR_SUCCESS;
}

int QFunctionPrepareContext(CeedQFunction qf, size_t *context_size) {
  CeedQFunctionContext ctx = QFunctionRunContext(qf);

  if (ctx) {
    CEED_CALL(CheckReach(qf, ctx, CeedOf(qf)->backend->side));
    CEED_CALL(ContextCheckAccess(ctx, RunAccess(qf)));
  }
  if (QFunctionRoot(qf)->gallery) CEED_CALL(GalleryCheckFields(QFunctionRoot(qf)));
  *context_size = QFunctionContextSize(qf);
  // A derived function may call its parent, with its own context. Threads that share a QFunction only read here.
  for (; qf; qf = qf->source.parent) {
    if (qf->context_size != *context_size) qf->context_size = *context_size;
  }
  return CEED_ERROR_SUCCESS;
}

const void *QFunctionContextOnHost(CeedQFunction qf) {
  CeedQFunctionContext ctx = QFunctionRunContext(qf);

  return ctx && ctx->data.sides[CEED_MEM_HOST].is_valid ? ctx->data.sides[CEED_MEM_HOST].data : NULL;
}

int QFunctionAcquireContext(CeedQFunction qf, CeedMemType side, void **data) {
  CeedQFunctionContext ctx = QFunctionRunContext(qf);

  *data = NULL;
  if (!ctx) return CEED_ERROR_SUCCESS;
  CEED_CALL(CheckReach(qf, ctx, side));
  return ContextAcquire(ctx, side, RunAccess(qf), data);
}

int QFunctionReleaseContext(CeedQFunction qf) {
  return QFunctionRunContext(qf) ? ContextRelease(QFunctionRunContext(qf)) : CEED_ERROR_SUCCESS;
}

int CeedQFunctionSetContext(CeedQFunction qf, CeedQFunctionContext ctx) {
  CEED_ENTER(qf);
  return ObjectAssign(ctx, &QFunctionRoot(qf)->context);
}

int CeedQFunctionGetContext(CeedQFunction qf, CeedQFunctionContext *ctx) {
  CEED_ENTER(qf);
  CEED_RETURN_VALUE(qf, ctx, ObjectRetain(QFunctionRoot(qf)->context));
}

int CeedQFunctionSetContextWritable(CeedQFunction qf, bool is_writable) {
  CEED_ENTER(qf);
  qf->is_context_writable = is_writable;
  return CEED_ERROR_SUCCESS;
}

int CeedQFunctionIsContextWritable(CeedQFunction qf, bool *is_writable) {
  CEED_ENTER(qf);
  CEED_RETURN_VALUE(qf, is_writable, qf->is_context_writable);
}

static int YieldNoData(CeedQFunction qf, void *data) {
  CEED_REQUIRE_POINTER(CeedOf(qf), data);
  memcpy(data, &(void *){NULL}, sizeof(void *));
  return CEED_ERROR_SUCCESS;
}

int CeedQFunctionGetContextData(CeedQFunction qf, CeedMemType mem_type, void *data) {
  CEED_ENTER(qf);
  CEED_CALL(CheckMemType(CeedOf(qf), mem_type));
  qf = QFunctionRoot(qf);
  return qf->context ? ContextLend(qf->context, mem_type, DeclaredAccess(qf), data) : YieldNoData(qf, data);
}

int CeedQFunctionRestoreContextData(CeedQFunction qf, void *data) {
  CEED_ENTER(qf);
  qf = QFunctionRoot(qf);
  if (!qf->context) return YieldNoData(qf, data);
  // The writable flag may have changed since the loan began.
  return ContextEndLoan(qf->context, ContextHasWriter(qf->context) ? ACCESS_UPDATE : ACCESS_READ, data);
}

static int CheckVectors(CeedQFunction qf, CeedInt Q, bool is_input, const CeedVector *vectors) {
  const char *array = is_input ? "u" : "v";

  for (CeedInt i = 0; i < (is_input ? qf->num_inputs : qf->num_outputs); i++) {
    char name[32];

    CEED_REQUIRE(CeedOf(qf), vectors, CEED_ERROR_INCOMPATIBLE, "%s is NULL; it must hold a vector for each field",
                 array);
    snprintf(name, sizeof name, "%s[%d]", array, i);
    CEED_CALL(
        VectorCheckLength(CeedOf(qf), vectors[i], name, (CeedSize)Q * (is_input ? qf->inputs : qf->outputs)[i]->size));
  }
  return CEED_ERROR_SUCCESS;
}

static int RunOnArrays(CeedQFunction qf, CeedInt Q, CeedScalar **arrays) {
  CeedQFunctionContext ctx = QFunctionRunContext(qf);

  if (!Q) return CEED_ERROR_SUCCESS;
  if (ctx) ContextLock(ctx, RunAccess(qf));
  const int err = CeedOf(qf)->backend->apply_qfunction(qf, ctx ? &ctx->data : NULL, RunAccess(qf), Q,
                                                       (const CeedScalar *const *)arrays, arrays + qf->num_inputs);

  return FirstError(err, QFunctionReleaseContext(qf));
}

static int RunOnVectors(CeedQFunction qf, CeedInt Q, const CeedVector *u, const CeedVector *v) {
  const CeedInt count  = qf->num_inputs + qf->num_outputs;
  int           err    = CEED_ERROR_SUCCESS;
  VectorLoan   *loans  = NULL;
  CeedScalar  **arrays = NULL;

  CEED_TRY(CEED_NEW(CeedOf(qf), count, &loans));
  CEED_TRY(CEED_NEW(CeedOf(qf), count, &arrays));
  for (CeedInt i = 0; i < count; i++) {
    const bool is_input = i < qf->num_inputs;

    loans[i] = (VectorLoan){is_input ? u[i] : v[i - qf->num_inputs], is_input ? ACCESS_READ : ACCESS_WRITE, &arrays[i]};
  }
  CEED_TRY(VectorsAcquire(CeedOf(qf), count, loans));
  qf->is_immutable = true;
  err              = VectorsRelease(count, loans, RunOnArrays(qf, Q, arrays));
done:
  free(loans);
  free(arrays);
  return err;
}

int CeedQFunctionApply(CeedQFunction qf, CeedInt Q, CeedVector *u, CeedVector *v) {
  CEED_ENTER(qf);
  size_t context_size;

  CEED_REQUIRE(CeedOf(qf), Q >= 0 && Q % qf->vector_length == 0, CEED_ERROR_DIMENSION,
               "Q is %d; it must be a multiple of the vector length %d, and not negative", Q, qf->vector_length);
  CEED_CALL(CheckVectors(qf, Q, true, u));
  CEED_CALL(CheckVectors(qf, Q, false, v));
  CEED_CALL(QFunctionPrepareContext(qf, &context_size));
  return RunOnVectors(qf, Q, u, v);
}
