#include "interface/context/context.h"

#include <stdlib.h>
#include <string.h>

#include "core/ceed.h"
#include "core/memory.h"
#include "interface/enums.h"
#include "interface/object.h"

static int CheckNoWriter(CeedQFunctionContext ctx, const char *action) {
  CEED_REQUIRE(CeedOf(ctx), !ContextHasWriter(ctx), CEED_ERROR_MINOR, "Cannot %s, the writable access lock is in use",
               action);
  return CEED_ERROR_SUCCESS;
}

static int CheckLock(CeedQFunctionContext ctx, Access access) {
  CEED_CALL(CheckNoWriter(ctx, "grant CeedQFunctionContext data access"));
  CEED_REQUIRE(CeedOf(ctx), access == ACCESS_READ || !ctx->num_readers, CEED_ERROR_MINOR,
               "Cannot grant CeedQFunctionContext data access, a process has read access");
  return CEED_ERROR_SUCCESS;
}

int ContextCheckAccess(CeedQFunctionContext ctx, Access access) {
  CEED_CALL(CheckLock(ctx, access));
  CEED_REQUIRE(CeedOf(ctx), MirrorIsValid(&ctx->data), CEED_ERROR_BACKEND,
               "The CeedQFunctionContext has no data; give it some with CeedQFunctionContextSetData");
  return CEED_ERROR_SUCCESS;
}

// Resources that check memory compute on the host, so that side is the valid one.
static uint64_t ContextFingerprint(CeedQFunctionContext ctx) {
  return CeedOf(ctx)->resource->checks_memory ? Fingerprint(ctx->data.sides[CEED_MEM_HOST].data, ctx->data.bytes) : 0;
}

void ContextLock(CeedQFunctionContext ctx, Access access) {
  if (access != ACCESS_READ) ctx->state++;
  else if (!ctx->num_readers++) ctx->fingerprint = ContextFingerprint(ctx);
}

int ContextAcquire(CeedQFunctionContext ctx, CeedMemType side, Access access, void *address) {
  CEED_CALL(ContextCheckAccess(ctx, access));
  CEED_CALL(MirrorAccess(&ctx->data, side, access, address));
  ContextLock(ctx, access);
  return CEED_ERROR_SUCCESS;
}

int ContextRelease(CeedQFunctionContext ctx) {
  if (ContextHasWriter(ctx)) {
    ctx->state++;
    return CEED_ERROR_SUCCESS;
  }
  const uint64_t before = ctx->fingerprint;

  ctx->num_readers--;
  ctx->fingerprint = ContextFingerprint(ctx);
  CEED_REQUIRE(CeedOf(ctx), ctx->fingerprint == before, CEED_ERROR_BACKEND,
               "Context data changed while accessed in read-only mode");
  return CEED_ERROR_SUCCESS;
}

int ContextLend(CeedQFunctionContext ctx, CeedMemType mem_type, Access access, void *data) {
  CEED_REQUIRE_POINTER(CeedOf(ctx), data);
  CEED_CALL(CheckLendable(CeedOf(ctx), mem_type, "provide"));
  return ContextAcquire(ctx, mem_type, access, data);
}

int ContextEndLoan(CeedQFunctionContext ctx, Access access, void *data) {
  CEED_REQUIRE_POINTER(CeedOf(ctx), data);
  CEED_REQUIRE(CeedOf(ctx), access == ACCESS_READ ? ctx->num_readers > 0 : ContextHasWriter(ctx), CEED_ERROR_MINOR,
               "Cannot restore CeedQFunctionContext data access, %s access was not granted",
               access == ACCESS_READ ? "read" : "writable");
  memcpy(data, &(void *){NULL}, sizeof(void *));
  return ContextRelease(ctx);
}

static int RunDestroyCallback(CeedQFunctionContext ctx) {
  const char *caller = entered_function;  // The callback may enter the library.
  void       *data;

  if (!ctx->destroy_data || !MirrorIsValid(&ctx->data)) return CEED_ERROR_SUCCESS;
  CEED_CALL(MirrorAccess(&ctx->data, ctx->destroy_side, ACCESS_UPDATE, &data));
  const int result = ctx->destroy_data(data);

  entered_function = caller;
  CEED_REQUIRE(CeedOf(ctx), !result, result, "The context's destroy callback returned %d; anything but 0 is a failure",
               result);
  return CEED_ERROR_SUCCESS;
}

static int ContextCheckRelease(CeedObject object) {
  return CheckNoWriter((CeedQFunctionContext)object, "destroy CeedQFunctionContext");
}

void ContextLabelFree(CeedContextFieldLabel label) {
  if (!label) return;
  free(label->name);
  free(label->description);
  free(label);
}

static int ContextClear(CeedObject object) {
  CeedQFunctionContext ctx = (CeedQFunctionContext)object;
  const int            err = RunDestroyCallback(ctx);

  MirrorClear(&ctx->data);
  for (CeedInt i = 0; i < ctx->num_labels; i++) ContextLabelFree(ctx->labels[i]);
  free(ctx->labels);
  return err;
}

static int ContextView(CeedObject object, FILE *stream) {
  CeedQFunctionContext ctx = (CeedQFunctionContext)object;

  ViewLine(ctx, stream, "CeedQFunctionContext");
  ViewLine(ctx, stream, "  Context Data Size: %zu", ctx->data.bytes);
  for (CeedInt i = 0; i < ctx->num_labels; i++) {
    ViewLine(ctx, stream, "  Labeled %s field: %s", CeedContextFieldTypes[ctx->labels[i]->type], ctx->labels[i]->name);
  }
  return CEED_ERROR_SUCCESS;
}

static const ObjectType context_type = {.name          = "CeedQFunctionContext",
                                        .size          = sizeof(struct CeedQFunctionContext_private),
                                        .view          = ContextView,
                                        .check_release = ContextCheckRelease,
                                        .clear         = ContextClear};

static int ContextCreate(Ceed ceed, CeedQFunctionContext *ctx) {
  CEED_CALL(ObjectCreate(ceed, &context_type, ctx));
  (*ctx)->data.ceed = ceed;
  return CEED_ERROR_SUCCESS;
}

static void MoveStorage(Mirror *to, Mirror *from, CeedMemType side) {
  to->sides[side]          = from->sides[side];
  to->sides[side].is_valid = false;
  from->sides[side]        = (MirrorSide){0};
  to->lent_back[side]      = from->lent_back[side];
  from->lent_back[side]    = NULL;
}

// The new contents are ready before the callback sees the old ones, so that a failure of either changes nothing.
static int SetData(CeedQFunctionContext ctx, CeedMemType side, CeedCopyMode copy_mode, size_t size, void *data) {
  int    err   = CEED_ERROR_SUCCESS;
  Mirror fresh = {.ceed = CeedOf(ctx), .bytes = size}, *old = &ctx->data;

  if (copy_mode == CEED_COPY_VALUES) CEED_TRY(MirrorSet(&fresh, side, copy_mode, data));
  CEED_TRY(RunDestroyCallback(ctx));
  if (copy_mode != CEED_COPY_VALUES) {
    MoveStorage(&fresh, old, side);  // The caller may be handing back the context's own storage.
    CEED_TRY(MirrorSet(&fresh, side, copy_mode, data));
  }
  // Programs set a context at each time step, and freeing device memory would wait for the device.
  if (side == CEED_MEM_HOST && size == old->bytes && !old->sides[CEED_MEM_DEVICE].is_borrowed) {
    MoveStorage(&fresh, old, CEED_MEM_DEVICE);
  }
  MirrorClear(old);
  ctx->data = fresh;
  ctx->state += 2;
done:
  if (err) MirrorClear(&fresh);
  return err;
}

int ContextCreateWithCopy(Ceed ceed, size_t size, const void *data, CeedQFunctionContext *ctx) {
  CeedQFunctionContext fresh;

  CEED_CALL(ContextCreate(ceed, &fresh));
  const int err = SetData(fresh, CEED_MEM_HOST, CEED_COPY_VALUES, size, (void *)data);

  if (err) ObjectRelease(fresh);
  else *ctx = fresh;
  return err;
}

int CeedQFunctionContextCreate(Ceed ceed, CeedQFunctionContext *ctx) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, ctx);
  return ContextCreate(ceed, ctx);
}

int CeedQFunctionContextSetData(CeedQFunctionContext ctx, CeedMemType mem_type, CeedCopyMode copy_mode, size_t size,
                                void *data) {
  CEED_ENTER(ctx);
  CEED_CALL(CheckLock(ctx, ACCESS_WRITE));
  CEED_CALL(CheckLendable(CeedOf(ctx), mem_type, "set"));
  CEED_CALL(CheckCopyMode(CeedOf(ctx), copy_mode));
  CEED_REQUIRE(CeedOf(ctx), size <= PTRDIFF_MAX, CEED_ERROR_DIMENSION, "size is %zu; it must be at most %td", size,
               PTRDIFF_MAX);
  if (copy_mode == CEED_COPY_VALUES && size) CEED_REQUIRE_POINTER(CeedOf(ctx), data);
  return SetData(ctx, mem_type, copy_mode, size, data);
}

int CeedQFunctionContextTakeData(CeedQFunctionContext ctx, CeedMemType mem_type, void *data) {
  CEED_ENTER(ctx);
  CEED_CALL(ContextCheckAccess(ctx, ACCESS_UPDATE));
  CEED_CALL(CheckLendable(CeedOf(ctx), mem_type, "set"));
  CEED_REQUIRE(CeedOf(ctx), ctx->data.sides[mem_type].is_borrowed, CEED_ERROR_BACKEND,
               "The CeedQFunctionContext has no %s data to take; only data set with CEED_USE_POINTER can be taken",
               CeedMemTypes[mem_type]);
  return MirrorTake(&ctx->data, mem_type, data);
}

int CeedQFunctionContextGetData(CeedQFunctionContext ctx, CeedMemType mem_type, void *data) {
  CEED_ENTER(ctx);
  return ContextLend(ctx, mem_type, ACCESS_UPDATE, data);
}

int CeedQFunctionContextRestoreData(CeedQFunctionContext ctx, void *data) {
  CEED_ENTER(ctx);
  return ContextEndLoan(ctx, ACCESS_UPDATE, data);
}

int CeedQFunctionContextGetDataRead(CeedQFunctionContext ctx, CeedMemType mem_type, void *data) {
  CEED_ENTER(ctx);
  return ContextLend(ctx, mem_type, ACCESS_READ, data);
}

int CeedQFunctionContextRestoreDataRead(CeedQFunctionContext ctx, void *data) {
  CEED_ENTER(ctx);
  return ContextEndLoan(ctx, ACCESS_READ, data);
}

int CeedQFunctionContextSetDataDestroy(CeedQFunctionContext ctx, CeedMemType f_mem_type,
                                       CeedQFunctionContextDataDestroyUser f) {
  CEED_ENTER(ctx);
  CEED_REQUIRE(CeedOf(ctx), f, CEED_ERROR_MINOR, "f is NULL; it must be a function");
  CEED_CALL(CheckLendable(CeedOf(ctx), f_mem_type, "provide"));
  ctx->destroy_side = f_mem_type;
  ctx->destroy_data = f;
  return CEED_ERROR_SUCCESS;
}

int CeedQFunctionContextGetDataDestroy(CeedQFunctionContext ctx, CeedMemType *f_mem_type,
                                       CeedQFunctionContextDataDestroyUser *f) {
  CEED_ENTER(ctx);
  CEED_OFFER(f_mem_type, ctx->destroy_side);
  CEED_OFFER(f, ctx->destroy_data);
  return CEED_ERROR_SUCCESS;
}

int CeedQFunctionContextGetContextSize(CeedQFunctionContext ctx, size_t *ctx_size) {
  CEED_ENTER(ctx);
  CEED_RETURN_VALUE(ctx, ctx_size, ctx->data.bytes);
}

int CeedQFunctionContextGetState(CeedQFunctionContext ctx, uint64_t *state) {
  CEED_ENTER(ctx);
  CEED_RETURN_VALUE(ctx, state, ctx->state);
}

int CeedQFunctionContextHasValidData(CeedQFunctionContext ctx, bool *has_valid_data) {
  CEED_ENTER(ctx);
  CEED_RETURN_VALUE(ctx, has_valid_data, MirrorIsValid(&ctx->data));
}

int CeedQFunctionContextHasBorrowedDataOfType(CeedQFunctionContext ctx, CeedMemType mem_type,
                                              bool *has_borrowed_data_of_type) {
  CEED_ENTER(ctx);
  CEED_CALL(CheckLendable(CeedOf(ctx), mem_type, "set"));
  CEED_RETURN_VALUE(ctx, has_borrowed_data_of_type, ctx->data.sides[mem_type].is_borrowed);
}

int CeedQFunctionContextGetCeed(CeedQFunctionContext ctx, Ceed *ceed) {
  CEED_ENTER(ctx);
  return ObjectGetCeed(ctx, ceed);
}

Ceed CeedQFunctionContextReturnCeed(CeedQFunctionContext ctx) {
  CEED_ENTER_FUNCTION();
  return ObjectReturnCeed(ctx);
}

int CeedQFunctionContextSetNumViewTabs(CeedQFunctionContext ctx, CeedInt num_tabs) {
  CEED_ENTER(ctx);
  return ObjectSetNumTabs(ctx, num_tabs);
}

int CeedQFunctionContextGetNumViewTabs(CeedQFunctionContext ctx, CeedInt *num_tabs) {
  CEED_ENTER(ctx);
  return ObjectGetNumTabs(ctx, num_tabs);
}

int CeedQFunctionContextView(CeedQFunctionContext ctx, FILE *stream) {
  CEED_ENTER(ctx);
  return ObjectView(ctx, stream);
}

int CeedQFunctionContextReference(CeedQFunctionContext ctx) {
  CEED_ENTER(ctx);
  ObjectRetain(ctx);
  return CEED_ERROR_SUCCESS;
}

int CeedQFunctionContextReferenceCopy(CeedQFunctionContext ctx, CeedQFunctionContext *ctx_copy) {
  CEED_ENTER_FUNCTION();
  return ObjectAssign(ctx, ctx_copy);
}

int CeedQFunctionContextDestroy(CeedQFunctionContext *ctx) {
  CEED_ENTER_FUNCTION();
  return ObjectDestroy(ctx);
}
