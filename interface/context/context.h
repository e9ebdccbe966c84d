// The structure of a QFunction context and its labels, and the locks on its data.
#pragma once

#include "core/mirror.h"
#include "core/object.h"

struct CeedContextFieldLabel_private {
  char                *name, *description;
  CeedContextFieldType type;
  size_t               offset, num_values;
};

struct CeedQFunctionContext_private {
  struct CeedObject_private           object;
  Mirror                              data;
  uint64_t                            state;  // Odd while a writer holds the context.
  int64_t                             num_readers;
  uint64_t                            fingerprint;  // Under memcheck, a hash of the data that readers hold.
  CeedQFunctionContextDataDestroyUser destroy_data;
  CeedMemType                         destroy_side;
  CeedContextFieldLabel              *labels;
  CeedInt                             num_labels;
};

static inline bool ContextHasWriter(CeedQFunctionContext ctx) { return ctx->state % 2; }

// Makes a context that holds a copy of `size` bytes of host memory.
int ContextCreateWithCopy(Ceed ceed, size_t size, const void *data, CeedQFunctionContext *ctx);

// Raises the error that ContextAcquire would for a lock or for missing data, and changes nothing.
int ContextCheckAccess(CeedQFunctionContext ctx, Access access);

// Takes the lock for `access`, which ContextCheckAccess has allowed, and moves no data.
void ContextLock(CeedQFunctionContext ctx, Access access);

// Checks, brings `side` up to date, locks, and stores the data's address in the pointer at `address`.
int ContextAcquire(CeedQFunctionContext ctx, CeedMemType side, Access access, void *address);

// Releases the writer's lock if it is held, else a reader's. Memcheck may then report a forbidden write.
int ContextRelease(CeedQFunctionContext ctx);

// ContextAcquire and ContextRelease for the user's own pointer, whose address is `data`, with the arguments checked.
int ContextLend(CeedQFunctionContext ctx, CeedMemType mem_type, Access access, void *data);
int ContextEndLoan(CeedQFunctionContext ctx, Access access, void *data);

// Frees a label, which may be NULL or half built.
void ContextLabelFree(CeedContextFieldLabel label);
