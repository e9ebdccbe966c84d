#include "interface/qfunction/qfunction.h"

#include <ceed/sumac.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/text.h"
#include "gallery/catalog.h"
#include "interface/context/fields.h"
#include "interface/enums.h"
#include "interface/object.h"

// These declarations repeat ceed/cuda.h and ceed/hip.h, which include vendor headers that a build need not have.
CEED_EXTERN int CeedQFunctionSetCUDAUserFunction(CeedQFunction qf, void *f);
CEED_EXTERN int CeedQFunctionSetHIPUserFunction(CeedQFunction qf, void *f);

static struct CeedQFunction_private none;

const CeedQFunction CEED_QFUNCTION_NONE = &none;

static void FreeField(CeedQFunctionField field) {
  if (field) free(field->name);
  free(field);
}

static int QFunctionClear(CeedObject object) {
  CeedQFunction qf = (CeedQFunction)object;

  for (CeedInt i = 0; i < qf->num_inputs; i++) FreeField(qf->inputs[i]);
  for (CeedInt i = 0; i < qf->num_outputs; i++) FreeField(qf->outputs[i]);
  free(qf->inputs);
  free(qf->outputs);
  free(qf->source.file);
  free(qf->source.function);
  free(qf->source.found_path);
  free(qf->source.text);
  const int err = FirstError(ObjectRelease(qf->source.parent), ObjectRelease(qf->context));

  return FirstError(err, ObjectRelease(qf->default_context));
}

static void ViewFields(CeedQFunction qf, FILE *stream, bool is_input) {
  const CeedInt       count  = is_input ? qf->num_inputs : qf->num_outputs;
  CeedQFunctionField *fields = is_input ? qf->inputs : qf->outputs;

  ViewLine(qf, stream, "  %d %s field%s:", count, is_input ? "input" : "output", count > 1 ? "s" : "");
  for (CeedInt i = 0; i < count; i++) {
    ViewLine(qf, stream, "    %s field %d:", is_input ? "Input" : "Output", i);
    ViewLine(qf, stream, "      Name: \"%s\"", fields[i]->name);
    ViewLine(qf, stream, "      Size: %d", fields[i]->size);
    ViewLine(qf, stream, "      EvalMode: \"%s\"", CeedEvalModes[fields[i]->mode]);
  }
}

static int QFunctionView(CeedObject object, FILE *stream) {
  CeedQFunction qf = (CeedQFunction)object;

  ViewLine(qf, stream, "%s CeedQFunction - %s", qf->gallery ? "Gallery" : "User", QFunctionName(qf));
  ViewFields(qf, stream, true);
  ViewFields(qf, stream, false);
  return CEED_ERROR_SUCCESS;
}

static const ObjectType qfunction_type = {.name  = "CeedQFunction",
                                          .size  = sizeof(struct CeedQFunction_private),
                                          .view  = QFunctionView,
                                          .clear = QFunctionClear};

int QFunctionCreate(Ceed ceed, CeedInt vector_length, CeedQFunctionUser user, const char *locator, CeedQFunction *qf) {
  const char   *colon = strrchr(locator, ':');
  int           err   = CEED_ERROR_SUCCESS;
  CeedQFunction fresh;

  CEED_REQUIRE(ceed, vector_length > 0, CEED_ERROR_DIMENSION, "vec_length is %d; it must be positive", vector_length);
  CEED_REQUIRE(ceed, colon || !*locator, CEED_ERROR_INCOMPLETE,
               "source is \"%s\"; it must be empty or have the form \"path:function\"", locator);
  CEED_CALL(ObjectCreate(ceed, &qfunction_type, &fresh));
  fresh->user                = user;
  fresh->vector_length       = vector_length;
  fresh->is_context_writable = true;
  fresh->flops               = -1;
  CEED_TRY(CopyString(ceed, locator, &fresh->source.file));
  CEED_TRY(CopyString(ceed, colon ? colon + 1 : "", &fresh->source.function));
  if (colon) fresh->source.file[colon - locator] = '\0';
  fresh->source.kind = *fresh->source.file ? SOURCE_FILE : SOURCE_NONE;
  *qf                = fresh;
  fresh              = NULL;
done:
  ObjectRelease(fresh);
  return err;
}

int CeedQFunctionCreateInterior(Ceed ceed, CeedInt vec_length, CeedQFunctionUser f, const char *source,
                                CeedQFunction *qf) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, qf);
  return QFunctionCreate(ceed, vec_length, f, source ? source : "", qf);
}

int QFunctionCreateFromText(Ceed ceed, const char *text, const char *name, CeedQFunction *qf) {
  Text          locator = {0};
  CeedQFunction fresh   = NULL;
  int           err;

  TextAppend(&locator, "<%s>:%s", name, name);
  CEED_TRY(TextCheck(ceed, &locator));
  CEED_TRY(QFunctionCreate(ceed, 1, NULL, locator.data, &fresh));
  CEED_TRY(CopyString(ceed, text, &fresh->source.text));
  fresh->source.kind = SOURCE_TEXT;
  *qf                = fresh;
  fresh              = NULL;
done:
  ObjectRelease(fresh);
  TextFree(&locator);
  return err;
}

#define NONDIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

int SumacQFunctionCreateFromSource(Ceed ceed, const char *source, const char *name, CeedQFunction *qf) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, source);
  CEED_REQUIRE_POINTER(ceed, name);
  CEED_REQUIRE_POINTER(ceed, qf);
  CEED_REQUIRE(ceed, strspn(name, NONDIGITS) && !name[strspn(name, NONDIGITS "0123456789")], CEED_ERROR_MINOR,
               "name is \"%s\"; it must be a function's name, of letters, digits and underscores", name);
  return QFunctionCreateFromText(ceed, source, name, qf);
}

static bool HasField(CeedInt count, const CeedQFunctionField *fields, const char *name) {
  for (CeedInt i = 0; i < count; i++) {
    if (!strcmp(fields[i]->name, name)) return true;
  }
  return false;
}

static int CheckNewField(CeedQFunction qf, bool is_input, const char *field_name, CeedInt size, CeedEvalMode mode) {
  Ceed ceed = CeedOf(qf);

  CEED_REQUIRE_POINTER(ceed, field_name);
  CEED_REQUIRE(ceed, !qf->is_immutable, CEED_ERROR_MAJOR,
               "Cannot add the field \"%s\": the QFunction's fields were fixed when it was first used", field_name);
  CEED_CALL(CheckEvalMode(ceed, mode));
  // No operator can bind an empty field, but programs declare them on QFunctions that they then leave unused.
  CEED_REQUIRE(ceed, size >= 0, CEED_ERROR_DIMENSION, "The size of field \"%s\" is %d; it must not be negative",
               field_name, size);
  CEED_REQUIRE(ceed, mode != CEED_EVAL_WEIGHT || (is_input && size == 1), CEED_ERROR_DIMENSION,
               "Field \"%s\" is an %s of size %d; CEED_EVAL_WEIGHT must be an input of size 1", field_name,
               is_input ? "input" : "output", size);
  CEED_REQUIRE(
      ceed, !HasField(qf->num_inputs, qf->inputs, field_name) && !HasField(qf->num_outputs, qf->outputs, field_name),
      CEED_ERROR_MINOR, "field_name is \"%s\", which the QFunction already has; names must be unique", field_name);
  return CEED_ERROR_SUCCESS;
}

// A gallery function that takes its size from its context learns it from the fields that it gains.
static int GalleryNoteField(CeedQFunction qf, bool is_input, CeedInt size) {
  const GalleryEntry  *entry = qf->gallery;
  CeedQFunctionContext ctx   = qf->default_context;

  // The function never touches a field beyond the ones that it expects.
  if (is_input ? qf->num_inputs >= entry->num_inputs : qf->num_outputs >= 1) return CEED_ERROR_SUCCESS;
  if (!is_input && !ctx->state) CEED_CALL(ContextSetField(ctx, ctx->labels[0], CEED_CONTEXT_FIELD_INT32, &size));
  if (entry->is_sized_by_context[is_input ? qf->num_inputs : entry->num_inputs]) {
    qf->gallery_size = qf->gallery_size ? CeedIntMin(qf->gallery_size, size) : size;
  }
  return CEED_ERROR_SUCCESS;
}

static int AddField(CeedQFunction qf, bool is_input, const char *name, CeedInt size, CeedEvalMode mode) {
  CeedInt             *count  = is_input ? &qf->num_inputs : &qf->num_outputs;
  CeedQFunctionField **fields = is_input ? &qf->inputs : &qf->outputs;
  int                  err    = CEED_ERROR_SUCCESS;
  CeedQFunctionField   field  = NULL;

  CEED_CALL(CheckNewField(qf, is_input, name, size, mode));
  CEED_TRY(CEED_NEW(CeedOf(qf), 1, &field));
  *field = (struct CeedQFunctionField_private){.ceed = CeedOf(qf), .size = size, .mode = mode};
  CEED_TRY(CopyString(CeedOf(qf), name, &field->name));
  CEED_TRY(CEED_RESIZE(CeedOf(qf), *count + 1, fields));
  if (qf->default_context) CEED_TRY(GalleryNoteField(qf, is_input, size));
  (*fields)[(*count)++] = field;
  field                 = NULL;
done:
  FreeField(field);
  return err;
}

int QFunctionAddInput(CeedQFunction qf, const char *name, CeedInt size, CeedEvalMode mode) {
  return AddField(qf, true, name, size, mode);
}

int QFunctionAddOutput(CeedQFunction qf, const char *name, CeedInt size, CeedEvalMode mode) {
  return AddField(qf, false, name, size, mode);
}

int CeedQFunctionAddInput(CeedQFunction qf, const char *field_name, CeedInt size, CeedEvalMode eval_mode) {
  CEED_ENTER(qf);
  return QFunctionAddInput(qf, field_name, size, eval_mode);
}

int CeedQFunctionAddOutput(CeedQFunction qf, const char *field_name, CeedInt size, CeedEvalMode eval_mode) {
  CEED_ENTER(qf);
  return QFunctionAddOutput(qf, field_name, size, eval_mode);
}

int CeedQFunctionGetFields(CeedQFunction qf, CeedInt *num_input_fields, CeedQFunctionField **input_fields,
                           CeedInt *num_output_fields, CeedQFunctionField **output_fields) {
  CEED_ENTER(qf);
  qf->is_immutable = true;
  CEED_OFFER(input_fields, qf->inputs);
  CEED_OFFER(output_fields, qf->outputs);
  return CeedQFunctionGetNumArgs(qf, num_input_fields, num_output_fields);
}

int CeedQFunctionGetNumArgs(CeedQFunction qf, CeedInt *num_input_fields, CeedInt *num_output_fields) {
  CEED_ENTER(qf);
  CEED_OFFER(num_input_fields, qf->num_inputs);
  CEED_OFFER(num_output_fields, qf->num_outputs);
  return CEED_ERROR_SUCCESS;
}

int CeedQFunctionFieldGetData(CeedQFunctionField qf_field, const char **field_name, CeedInt *size,
                              CeedEvalMode *eval_mode) {
  CEED_ENTER_PART(qf_field);
  CEED_OFFER(field_name, qf_field->name);
  CEED_OFFER(size, qf_field->size);
  CEED_OFFER(eval_mode, qf_field->mode);
  return CEED_ERROR_SUCCESS;
}

int CeedQFunctionFieldGetName(CeedQFunctionField qf_field, const char **field_name) {
  CEED_ENTER_PART(qf_field);
  CEED_RETURN_THROUGH(qf_field->ceed, field_name, qf_field->name);
}

int CeedQFunctionFieldGetSize(CeedQFunctionField qf_field, CeedInt *size) {
  CEED_ENTER_PART(qf_field);
  CEED_RETURN_THROUGH(qf_field->ceed, size, qf_field->size);
}

int CeedQFunctionFieldGetEvalMode(CeedQFunctionField qf_field, CeedEvalMode *eval_mode) {
  CEED_ENTER_PART(qf_field);
  CEED_RETURN_THROUGH(qf_field->ceed, eval_mode, qf_field->mode);
}

int CeedQFunctionSetCUDAUserFunction(CeedQFunction qf, void *f) {
  CEED_ENTER(qf);
  qf->user_kernels[USER_KERNEL_CUDA] = f;
  return CEED_ERROR_SUCCESS;
}

int CeedQFunctionSetHIPUserFunction(CeedQFunction qf, void *f) {
  CEED_ENTER(qf);
  qf->user_kernels[USER_KERNEL_HIP] = f;
  return CEED_ERROR_SUCCESS;
}

int CeedQFunctionSetUserFlopsEstimate(CeedQFunction qf, CeedSize flops) {
  CEED_ENTER(qf);
  CEED_REQUIRE(CeedOf(qf), flops >= 0, CEED_ERROR_INCOMPATIBLE, "flops is %td; it must not be negative", flops);
  qf->flops = flops;
  return CEED_ERROR_SUCCESS;
}

int CeedQFunctionGetSourcePath(CeedQFunction qf, const char **source_path) {
  CEED_ENTER(qf);
  CEED_REQUIRE_POINTER(CeedOf(qf), source_path);
  return QFunctionSourcePath(qf, source_path);
}

int CeedQFunctionGetFlopsEstimate(CeedQFunction qf, CeedSize *flops) {
  CEED_ENTER(qf);
  CEED_RETURN_VALUE(qf, flops, qf->flops);
}

int CeedQFunctionGetVectorLength(CeedQFunction qf, CeedInt *vec_length) {
  CEED_ENTER(qf);
  CEED_RETURN_VALUE(qf, vec_length, qf->vector_length);
}

int CeedQFunctionGetName(CeedQFunction qf, const char **name) {
  CEED_ENTER(qf);
  CEED_RETURN_VALUE(qf, name, QFunctionName(qf));
}

int CeedQFunctionGetKernelName(CeedQFunction qf, const char **kernel_name) {
  CEED_ENTER(qf);
  CEED_RETURN_VALUE(qf, kernel_name, qf->source.function);
}

int CeedQFunctionGetUserFunction(CeedQFunction qf, CeedQFunctionUser *f) {
  CEED_ENTER(qf);
  CEED_RETURN_VALUE(qf, f, qf->user);
}

int CeedQFunctionIsIdentity(CeedQFunction qf, bool *is_identity) {
  CEED_ENTER(qf);
  CEED_RETURN_VALUE(qf, is_identity, qf->is_identity);
}

int CeedQFunctionIsImmutable(CeedQFunction qf, bool *is_immutable) {
  CEED_ENTER(qf);
  CEED_RETURN_VALUE(qf, is_immutable, qf->is_immutable);
}

int CeedQFunctionGetCeed(CeedQFunction qf, Ceed *ceed) {
  CEED_ENTER(qf);
  return ObjectGetCeed(qf, ceed);
}

Ceed CeedQFunctionReturnCeed(CeedQFunction qf) {
  CEED_ENTER_FUNCTION();
  return ObjectReturnCeed(qf);
}

int CeedQFunctionSetNumViewTabs(CeedQFunction qf, CeedInt num_tabs) {
  CEED_ENTER(qf);
  return ObjectSetNumTabs(qf, num_tabs);
}

int CeedQFunctionGetNumViewTabs(CeedQFunction qf, CeedInt *num_tabs) {
  CEED_ENTER(qf);
  return ObjectGetNumTabs(qf, num_tabs);
}

int CeedQFunctionView(CeedQFunction qf, FILE *stream) {
  CEED_ENTER(qf);
  return ObjectView(qf, stream);
}

int CeedQFunctionReference(CeedQFunction qf) {
  CEED_ENTER_FUNCTION();
  CEED_REQUIRE_POINTER(NULL, qf);
  ObjectRetain(qf);
  return CEED_ERROR_SUCCESS;
}

int CeedQFunctionReferenceCopy(CeedQFunction qf, CeedQFunction *qf_copy) {
  CEED_ENTER_FUNCTION();
  return ObjectAssign(qf, qf_copy);
}

int CeedQFunctionDestroy(CeedQFunction *qf) {
  CEED_ENTER_FUNCTION();
  return ObjectDestroy(qf);
}
