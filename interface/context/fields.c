#include "interface/context/fields.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

static size_t TypeSize(CeedContextFieldType type) {
  if (type == CEED_CONTEXT_FIELD_DOUBLE) return sizeof(double);
  return type == CEED_CONTEXT_FIELD_INT32 ? sizeof(int32_t) : sizeof(bool);
}

static size_t FieldBytes(CeedContextFieldLabel label) { return label->num_values * TypeSize(label->type); }

CeedContextFieldLabel ContextFindLabel(CeedQFunctionContext ctx, const char *name) {
  for (CeedInt i = 0; ctx && i < ctx->num_labels; i++) {
    if (!strcmp(ctx->labels[i]->name, name)) return ctx->labels[i];
  }
  return NULL;
}

int ContextRegisterField(CeedQFunctionContext ctx, const char *field_name, CeedContextFieldType type, size_t offset,
                         size_t num_values, const char *description) {
  Ceed                  ceed  = CeedOf(ctx);
  int                   err   = CEED_ERROR_SUCCESS;
  CeedContextFieldLabel label = NULL;

  CEED_REQUIRE_POINTER(ceed, field_name);
  CEED_REQUIRE(ceed, !ContextFindLabel(ctx, field_name), CEED_ERROR_UNSUPPORTED,
               "field_name is \"%s\", which the context already has; names must be unique", field_name);
  CEED_TRY(CEED_NEW(ceed, 1, &label));
  *label = (struct CeedContextFieldLabel_private){.type = type, .offset = offset, .num_values = num_values};
  CEED_TRY(CopyString(ceed, field_name, &label->name));
  CEED_TRY(CopyString(ceed, description ? description : "", &label->description));
  CEED_TRY(CEED_RESIZE(ceed, ctx->num_labels + 1, &ctx->labels));
  ctx->labels[ctx->num_labels++] = label;
  label                          = NULL;
done:
  ContextLabelFree(label);
  return err;
}

static int CheckLabel(CeedQFunctionContext ctx, CeedContextFieldLabel label, CeedContextFieldType type) {
  CEED_REQUIRE(CeedOf(ctx), label, CEED_ERROR_UNSUPPORTED, "field_label is NULL; it must name a registered field");
  CEED_REQUIRE(CeedOf(ctx), label->type == type, CEED_ERROR_UNSUPPORTED,
               "The context field \"%s\" has type %s; it must be accessed as that", label->name,
               CeedContextFieldTypes[label->type]);
  return CEED_ERROR_SUCCESS;
}

// Gives the host address of the field's values, for reading, and takes no lock.
static int LocateField(CeedQFunctionContext ctx, CeedContextFieldLabel label, CeedContextFieldType type,
                       const void *values, char **field) {
  const size_t size = ctx->data.bytes;

  CEED_CALL(CheckLabel(ctx, label, type));
  CEED_REQUIRE_POINTER(CeedOf(ctx), values);
  CEED_CALL(ContextCheckAccess(ctx, ACCESS_READ));
  CEED_REQUIRE(CeedOf(ctx), label->offset <= size && label->num_values <= (size - label->offset) / TypeSize(type),
               CEED_ERROR_DIMENSION,
               "The context field \"%s\" has %zu values at byte %zu; they must lie within the %zu bytes of data",
               label->name, label->num_values, label->offset, size);
  CEED_CALL(MirrorAccess(&ctx->data, CEED_MEM_HOST, ACCESS_READ, field));
  if (size) *field += label->offset;
  return CEED_ERROR_SUCCESS;
}

// Gives the address at which to write `values`, or NULL if the field has them already.
static int PrepareWrite(CeedQFunctionContext ctx, CeedContextFieldLabel label, CeedContextFieldType type,
                        const void *values, char **field) {
  CEED_CALL(LocateField(ctx, label, type, values, field));
  if (label->num_values && memcmp(*field, values, FieldBytes(label))) return ContextCheckAccess(ctx, ACCESS_UPDATE);
  *field = NULL;
  return CEED_ERROR_SUCCESS;
}

int ContextCheckSetField(CeedQFunctionContext ctx, CeedContextFieldLabel label, CeedContextFieldType type,
                         const void *values) {
  char *field;

  return PrepareWrite(ctx, label, type, values, &field);
}

int ContextSetField(CeedQFunctionContext ctx, CeedContextFieldLabel label, CeedContextFieldType type,
                    const void *values) {
  char *field;

  CEED_CALL(PrepareWrite(ctx, label, type, values, &field));
  if (!field) return CEED_ERROR_SUCCESS;
  CEED_CALL(ContextAcquire(ctx, CEED_MEM_HOST, ACCESS_UPDATE, NULL));
  memmove(field, values, FieldBytes(label));
  return ContextRelease(ctx);
}

int ContextReadField(CeedQFunctionContext ctx, CeedContextFieldLabel label, CeedContextFieldType type,
                     size_t *num_values, void *address) {
  char *field;

  CEED_CALL(LocateField(ctx, label, type, address, &field));
  ContextLock(ctx, ACCESS_READ);
  memcpy(address, &field, sizeof field);
  CEED_OFFER(num_values, label->num_values);
  return CEED_ERROR_SUCCESS;
}

int ContextRestoreField(CeedQFunctionContext ctx, CeedContextFieldLabel label, CeedContextFieldType type,
                        void *address) {
  CEED_CALL(CheckLabel(ctx, label, type));
  return ContextEndLoan(ctx, ACCESS_READ, address);
}

int CeedQFunctionContextGetFieldLabel(CeedQFunctionContext ctx, const char *field_name,
                                      CeedContextFieldLabel *field_label) {
  CEED_ENTER(ctx);
  CEED_REQUIRE_POINTER(CeedOf(ctx), field_name);
  CEED_RETURN_VALUE(ctx, field_label, ContextFindLabel(ctx, field_name));
}

int CeedQFunctionContextGetAllFieldLabels(CeedQFunctionContext ctx, const CeedContextFieldLabel **field_labels,
                                          CeedInt *num_fields) {
  CEED_ENTER(ctx);
  CEED_OFFER(field_labels, ctx->labels);
  CEED_OFFER(num_fields, ctx->num_labels);
  return CEED_ERROR_SUCCESS;
}

int CeedContextFieldLabelGetDescription(CeedContextFieldLabel label, const char **field_name, size_t *field_offset,
                                        size_t *num_values, const char **field_description,
                                        CeedContextFieldType *field_type) {
  CEED_ENTER_PART(label);
  CEED_OFFER(field_name, label->name);
  CEED_OFFER(field_offset, label->offset);
  CEED_OFFER(num_values, label->num_values);
  CEED_OFFER(field_description, label->description);
  CEED_OFFER(field_type, label->type);
  return CEED_ERROR_SUCCESS;
}

int CeedQFunctionContextSetGeneric(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                   CeedContextFieldType field_type, void *value) {
  CEED_ENTER(ctx);
  return ContextSetField(ctx, field_label, field_type, value);
}

int CeedQFunctionContextGetGenericRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                       CeedContextFieldType field_type, size_t *num_values, void *value) {
  CEED_ENTER(ctx);
  return ContextReadField(ctx, field_label, field_type, num_values, value);
}

int CeedQFunctionContextRestoreGenericRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                           CeedContextFieldType field_type, void *value) {
  CEED_ENTER(ctx);
  return ContextRestoreField(ctx, field_label, field_type, value);
}

int CeedQFunctionContextRegisterDouble(CeedQFunctionContext ctx, const char *field_name, size_t field_offset,
                                       size_t num_values, const char *field_description) {
  CEED_ENTER(ctx);
  return ContextRegisterField(ctx, field_name, CEED_CONTEXT_FIELD_DOUBLE, field_offset, num_values, field_description);
}

int CeedQFunctionContextSetDouble(CeedQFunctionContext ctx, CeedContextFieldLabel field_label, double *values) {
  CEED_ENTER(ctx);
  return ContextSetField(ctx, field_label, CEED_CONTEXT_FIELD_DOUBLE, values);
}

int CeedQFunctionContextGetDoubleRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label, size_t *num_values,
                                      const double **values) {
  CEED_ENTER(ctx);
  return ContextReadField(ctx, field_label, CEED_CONTEXT_FIELD_DOUBLE, num_values, values);
}

int CeedQFunctionContextRestoreDoubleRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                          const double **values) {
  CEED_ENTER(ctx);
  return ContextRestoreField(ctx, field_label, CEED_CONTEXT_FIELD_DOUBLE, values);
}

int CeedQFunctionContextRegisterInt32(CeedQFunctionContext ctx, const char *field_name, size_t field_offset,
                                      size_t num_values, const char *field_description) {
  CEED_ENTER(ctx);
  return ContextRegisterField(ctx, field_name, CEED_CONTEXT_FIELD_INT32, field_offset, num_values, field_description);
}

int CeedQFunctionContextSetInt32(CeedQFunctionContext ctx, CeedContextFieldLabel field_label, int32_t *values) {
  CEED_ENTER(ctx);
  return ContextSetField(ctx, field_label, CEED_CONTEXT_FIELD_INT32, values);
}

int CeedQFunctionContextGetInt32Read(CeedQFunctionContext ctx, CeedContextFieldLabel field_label, size_t *num_values,
                                     const int32_t **values) {
  CEED_ENTER(ctx);
  return ContextReadField(ctx, field_label, CEED_CONTEXT_FIELD_INT32, num_values, values);
}

int CeedQFunctionContextRestoreInt32Read(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                         const int32_t **values) {
  CEED_ENTER(ctx);
  return ContextRestoreField(ctx, field_label, CEED_CONTEXT_FIELD_INT32, values);
}

int CeedQFunctionContextRegisterBoolean(CeedQFunctionContext ctx, const char *field_name, size_t field_offset,
                                        size_t num_values, const char *field_description) {
  CEED_ENTER(ctx);
  return ContextRegisterField(ctx, field_name, CEED_CONTEXT_FIELD_BOOL, field_offset, num_values, field_description);
}

int CeedQFunctionContextSetBoolean(CeedQFunctionContext ctx, CeedContextFieldLabel field_label, bool *values) {
  CEED_ENTER(ctx);
  return ContextSetField(ctx, field_label, CEED_CONTEXT_FIELD_BOOL, values);
}

int CeedQFunctionContextGetBooleanRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label, size_t *num_values,
                                       const bool **values) {
  CEED_ENTER(ctx);
  return ContextReadField(ctx, field_label, CEED_CONTEXT_FIELD_BOOL, num_values, values);
}

int CeedQFunctionContextRestoreBooleanRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                           const bool **values) {
  CEED_ENTER(ctx);
  return ContextRestoreField(ctx, field_label, CEED_CONTEXT_FIELD_BOOL, values);
}
