// The Fortran subroutines for QFunctions and their contexts, and the call of a QFunction written in Fortran.
#include "core/qfunction.h"

#include "interface/fortran/binding.h"

// Fortran QFunctions and ceedqfunctionapply take a fixed number of inputs and of outputs, each as its own argument.
enum { NUM_SLOTS = 16 };
#define EACH_SLOT(Make, x)                                                                                    \
  Make(x, 0), Make(x, 1), Make(x, 2), Make(x, 3), Make(x, 4), Make(x, 5), Make(x, 6), Make(x, 7), Make(x, 8), \
      Make(x, 9), Make(x, 10), Make(x, 11), Make(x, 12), Make(x, 13), Make(x, 14), Make(x, 15)
#define NUMBERED(prefix, i) prefix##i
#define ENTRY(array, i) (array)[i]

typedef void (*FortranQFunction)(void *context, const CeedInt            *Q, EACH_SLOT(NUMBERED, const CeedScalar *u),
                                 EACH_SLOT(NUMBERED, CeedScalar *v), int *result);
typedef void (*AnyFunction)(void);

static int CallFortran(CeedQFunction qf, void *context, CeedInt Q, const CeedScalar *const *in,
                       CeedScalar *const *out) {
  const CeedScalar *u[NUM_SLOTS] = {0};
  CeedScalar       *v[NUM_SLOTS] = {0};
  int               result       = 0;

  for (CeedInt i = 0; i < qf->num_inputs; i++) u[i] = in[i];
  for (CeedInt i = 0; i < qf->num_outputs; i++) v[i] = out[i];
  ((FortranQFunction)(AnyFunction)qf->user)(context, &Q, EACH_SLOT(ENTRY, u), EACH_SLOT(ENTRY, v), &result);
  return result;
}

SUBROUTINE ceedqfunctioncreateinterior_(const int *ceed_id, const CeedInt *vector_length, AnyFunction f,
                                        const char *source_text, int *qf_id, int *err, size_t source_length) {
  CeedQFunction qf;

  LOOK_UP(Ceed, ceed);
  WITH_STRING(source, CeedQFunctionCreateInterior(ceed, *vector_length, (CeedQFunctionUser)f, source, &qf));
  qf->adapter = CallFortran;
  PUBLISH(CeedQFunction, qf);
}

SUBROUTINE ceedqfunctioncreateinteriorbyname_(const int *ceed_id, const char *name_text, int *qf_id, int *err,
                                              size_t name_length) {
  CeedQFunction qf;

  LOOK_UP(Ceed, ceed);
  WITH_STRING(name, CeedQFunctionCreateInteriorByName(ceed, name, &qf));
  PUBLISH(CeedQFunction, qf);
}

SUBROUTINE ceedqfunctioncreateidentity_(const int *ceed_id, const CeedInt *size, const CeedEvalMode *in_mode,
                                        const CeedEvalMode *out_mode, int *qf_id, int *err) {
  LOOK_UP(Ceed, ceed);
  CREATE(CeedQFunction, qf, CeedQFunctionCreateIdentity(ceed, *size, *in_mode, *out_mode, &qf));
}

static int RequireFreeSlot(CeedQFunction qf, bool is_input) {
  CEED_REQUIRE_OBJECT(NULL, qf);
  CEED_REQUIRE(CeedOf(qf), (is_input ? qf->num_inputs : qf->num_outputs) < NUM_SLOTS, CEED_ERROR_MINOR,
               "qf has %d %s; Fortran can pass no more", NUM_SLOTS, is_input ? "inputs" : "outputs");
  return CEED_ERROR_SUCCESS;
}

SUBROUTINE ceedqfunctionaddinput_(const int *qf_id, const char *name_text, const CeedInt *size,
                                  const CeedEvalMode *mode, int *err, size_t name_length) {
  LOOK_UP(CeedQFunction, qf);
  FORTRAN_CALL(RequireFreeSlot(qf, true));
  WITH_STRING(name, CeedQFunctionAddInput(qf, name, *size, *mode));
}

SUBROUTINE ceedqfunctionaddoutput_(const int *qf_id, const char *name_text, const CeedInt *size,
                                   const CeedEvalMode *mode, int *err, size_t name_length) {
  LOOK_UP(CeedQFunction, qf);
  FORTRAN_CALL(RequireFreeSlot(qf, false));
  WITH_STRING(name, CeedQFunctionAddOutput(qf, name, *size, *mode));
}

SUBROUTINE ceedqfunctionsetcontext_(const int *qf_id, const int *ctx_id, int *err) {
  LOOK_UP(CeedQFunction, qf);
  LOOK_UP(CeedQFunctionContext, ctx);
  *err = CeedQFunctionSetContext(qf, ctx);
}

SUBROUTINE ceedqfunctionapply_(const int *qf_id, const CeedInt        *Q, EACH_SLOT(NUMBERED, const int *u),
                               EACH_SLOT(NUMBERED, const int *v), int *err) {
  const int *const u_ids[] = {EACH_SLOT(NUMBERED, u)}, *const v_ids[] = {EACH_SLOT(NUMBERED, v)};
  CeedVector u[NUM_SLOTS], v[NUM_SLOTS];

  LOOK_UP(CeedQFunction, qf);
  for (int i = 0; i < NUM_SLOTS; i++) {
    FORTRAN_CALL(FortranLookUp(KIND_CeedVector, *u_ids[i], "an input", &u[i]));
    FORTRAN_CALL(FortranLookUp(KIND_CeedVector, *v_ids[i], "an output", &v[i]));
  }
  *err = CeedQFunctionApply(qf, *Q, u, v);
}

SUBROUTINE ceedqfunctioncontextcreate_(const int *ceed_id, int *ctx_id, int *err) {
  LOOK_UP(Ceed, ceed);
  CREATE(CeedQFunctionContext, ctx, CeedQFunctionContextCreate(ceed, &ctx));
}

static int SetScalars(CeedQFunctionContext ctx, CeedMemType mem_type, CeedCopyMode copy_mode, int n, CeedScalar *data) {
  CEED_REQUIRE_OBJECT(NULL, ctx);
  CEED_REQUIRE(CeedOf(ctx), n >= 0, CEED_ERROR_DIMENSION, "n is %d; it must not be negative", n);
  return CeedQFunctionContextSetData(ctx, mem_type, copy_mode, (size_t)n * sizeof *data, data);
}

SUBROUTINE ceedqfunctioncontextsetdata_(const int *ctx_id, const CeedMemType *mem_type, const CeedCopyMode *copy_mode,
                                        const int *n, CeedScalar *array, const int64_t *offset, int *err) {
  LOOK_UP(CeedQFunctionContext, ctx);
  *err = SetScalars(ctx, *mem_type, *copy_mode, *n, PointerAt(array, *offset));
}

SUBROUTINE ceedqfunctioncontextgetdata_(const int *ctx_id, const CeedMemType *mem_type, const CeedScalar *array,
                                        int64_t *offset, int *err) {
  void *data;

  LOOK_UP(CeedQFunctionContext, ctx);
  FORTRAN_CALL(CeedQFunctionContextGetData(ctx, *mem_type, &data));
  *offset = OffsetOf(data, array);
}

SUBROUTINE ceedqfunctioncontextrestoredata_(const int *ctx_id, const CeedScalar *array, int64_t *offset, int *err) {
  LOOK_UP(CeedQFunctionContext, ctx);
  FORTRAN_CALL(CeedQFunctionContextRestoreData(ctx, &(void *){PointerAt(array, *offset)}));
  *offset = 0;
}
