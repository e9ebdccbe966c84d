// The labelled fields of QFunction contexts.
#pragma once

#include "interface/context/context.h"

int ContextRegisterField(CeedQFunctionContext ctx, const char *name, CeedContextFieldType type, size_t offset,
                         size_t num_values, const char *description);

// The label of a field; NULL if there is no such field, or if `ctx` is NULL.
CeedContextFieldLabel ContextFindLabel(CeedQFunctionContext ctx, const char *name);

// The bodies of CeedQFunctionContextSetGeneric, GetGenericRead and RestoreGenericRead, which check all but `ctx`.
int ContextSetField(CeedQFunctionContext ctx, CeedContextFieldLabel label, CeedContextFieldType type,
                    const void *values);

int ContextReadField(CeedQFunctionContext ctx, CeedContextFieldLabel label, CeedContextFieldType type,
                     size_t *num_values, void *address);

int ContextRestoreField(CeedQFunctionContext ctx, CeedContextFieldLabel label, CeedContextFieldType type,
                        void *address);

// Raises the error that ContextSetField would, and changes nothing, so that several contexts change all or none.
int ContextCheckSetField(CeedQFunctionContext ctx, CeedContextFieldLabel label, CeedContextFieldType type,
                         const void *values);
