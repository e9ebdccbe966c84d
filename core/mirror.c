#include "core/mirror.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

static CeedMemType Opposite(CeedMemType side) { return side == CEED_MEM_HOST ? CEED_MEM_DEVICE : CEED_MEM_HOST; }

// Device memory may be a mere handle, as in a Ceed that compiles for a target. Only equal handles overlap.
static size_t ExtentOf(const Mirror *mirror, CeedMemType side) {
  const bool is_address =
      side == CEED_MEM_HOST || (mirror->ceed->lends_device_memory && !*mirror->ceed->settings.target);

  return is_address ? mirror->bytes : 1;
}

static bool SideOverlaps(const Mirror *mirror, CeedMemType side, const void *data, size_t bytes) {
  const void *own = mirror->sides[side].data;

  return own && data && mirror->bytes && RangesOverlap(own, ExtentOf(mirror, side), data, bytes);
}

// Managed or unified memory may serve as both sides. No copy then synchronises them, so the host must wait.
static int WaitIfOnDevice(const Mirror *mirror, const void *host_data) {
  if (!SideOverlaps(mirror, CEED_MEM_DEVICE, host_data, mirror->bytes)) return CEED_ERROR_SUCCESS;
  return mirror->ceed->device_memory->wait(mirror->ceed);
}

static int WaitIfUnified(const Mirror *mirror) { return WaitIfOnDevice(mirror, mirror->sides[CEED_MEM_HOST].data); }

bool MirrorsOverlap(const Mirror *a, const Mirror *b, CeedMemType shared[2]) {
  static const CeedMemType order[] = {CEED_MEM_DEVICE, CEED_MEM_HOST};

  for (int pair = 0; pair < 4; pair++) {
    const CeedMemType a_side = order[pair / 2], b_side = order[pair % 2];

    if (!SideOverlaps(a, a_side, b->sides[b_side].data, ExtentOf(b, b_side))) continue;
    if (shared) shared[0] = a_side, shared[1] = b_side;
    return true;
  }
  return false;
}

int MirrorReserve(Mirror *mirror, CeedMemType side) {
  void **data = &mirror->sides[side].data;

  if (*data || !mirror->bytes) return CEED_ERROR_SUCCESS;
  if (side == CEED_MEM_HOST) return AllocateAligned(mirror->ceed, mirror->bytes, 1, data);
  return mirror->ceed->device_memory->allocate(mirror->ceed, mirror->bytes, data);
}

static void Free(Mirror *mirror, CeedMemType side, void *data) {
  if (!data) return;
  if (side == CEED_MEM_HOST) free(data);
  else mirror->ceed->device_memory->release(mirror->ceed, data);
}

static void ForgetInterleaving(Mirror *mirror) {
  free(mirror->spare);
  mirror->spare        = NULL;
  mirror->interleaving = (Interleaving){0};
}

static void PutInOrder(Mirror *mirror) {
  if (!mirror->spare) return;
  InterleaveValues(mirror->interleaving, true, mirror->sides[CEED_MEM_HOST].data, mirror->spare);
  ForgetInterleaving(mirror);
}

int MirrorInterleave(Mirror *mirror, Interleaving layout, void *address) {
  void *data = mirror->sides[CEED_MEM_HOST].data;

  if (!InterleavingsEqual(mirror->interleaving, layout)) {
    PutInOrder(mirror);
    CEED_CALL(CEED_NEW(mirror->ceed, InterleavingBatchSize(layout), &mirror->spare));
    mirror->interleaving = layout;
    InterleaveValues(layout, false, data, mirror->spare);
  }
  memcpy(address, &data, sizeof data);
  return CEED_ERROR_SUCCESS;
}

static void DropStorage(Mirror *mirror, CeedMemType side) {
  if (!mirror->sides[side].is_borrowed) Free(mirror, side, mirror->sides[side].data);
  mirror->sides[side] = (MirrorSide){0};
}

static void ReplaceLentBack(Mirror *mirror, CeedMemType side, void *data) {
  Free(mirror, side, mirror->lent_back[side]);
  mirror->lent_back[side] = data;
}

static int CopyInto(Mirror *mirror, CeedMemType side, const void *source, CeedMemType source_side) {
  void *data = mirror->sides[side].data;

  if (!mirror->bytes || data == source) return CEED_ERROR_SUCCESS;
  if (side == CEED_MEM_HOST && source_side == CEED_MEM_HOST) {
    memmove(data, source, mirror->bytes);
    return CEED_ERROR_SUCCESS;
  }
  return mirror->ceed->device_memory->copy(mirror->ceed, data, side, source, source_side, mirror->bytes);
}

int MirrorAccess(Mirror *mirror, CeedMemType side, Access access, void *address) {
  MirrorSide *here = &mirror->sides[side], *there = &mirror->sides[Opposite(side)];

  PutInOrder(mirror);
  CEED_CALL(MirrorReserve(mirror, side));
  if (side == CEED_MEM_HOST) CEED_CALL(WaitIfUnified(mirror));
  if (access != ACCESS_WRITE && !here->is_valid && there->is_valid) {
    CEED_CALL(CopyInto(mirror, side, there->data, Opposite(side)));
  }
  here->is_valid = true;
  if (access != ACCESS_READ) there->is_valid = false;
  if (address) memcpy(address, &here->data, sizeof here->data);
  return CEED_ERROR_SUCCESS;
}

int MirrorAsScratch(Mirror *mirror, Ceed ceed, CeedMemType side, size_t bytes, void *address) {
  if (mirror->bytes < bytes) {
    MirrorClear(mirror);
    mirror->bytes = bytes;
  }
  mirror->ceed = ceed;
  return MirrorAccess(mirror, side, ACCESS_WRITE, address);
}

static int SetValues(Mirror *mirror, CeedMemType side, const void *data) {
  const bool is_new = !mirror->sides[side].data;

  CEED_CALL(MirrorReserve(mirror, side));
  if (side == CEED_MEM_HOST) CEED_CALL(WaitIfOnDevice(mirror, data));
  if (data) CEED_CALL(CopyInto(mirror, side, data, side));
  else if (is_new && side == CEED_MEM_HOST && mirror->bytes) memset(mirror->sides[side].data, 0, mirror->bytes);
  return MirrorAccess(mirror, side, ACCESS_WRITE, NULL);
}

int MirrorSet(Mirror *mirror, CeedMemType side, CeedCopyMode copy_mode, void *data) {
  MirrorSide *here = &mirror->sides[side];

  PutInOrder(mirror);
  if (side == CEED_MEM_HOST || data != here->data) CEED_CALL(WaitIfUnified(mirror));
  if (copy_mode == CEED_COPY_VALUES) return SetValues(mirror, side, data);
  const bool is_loan = copy_mode == CEED_USE_POINTER && data;

  if (data != here->data) DropStorage(mirror, side);
  else if (is_loan && !here->is_borrowed) ReplaceLentBack(mirror, side, data);
  if (data && !is_loan && data == mirror->lent_back[side]) mirror->lent_back[side] = NULL;
  *here                                  = (MirrorSide){.data = data, .is_borrowed = is_loan, .is_valid = data != NULL};
  mirror->sides[Opposite(side)].is_valid = false;
  return CEED_ERROR_SUCCESS;
}

int MirrorTake(Mirror *mirror, CeedMemType side, void *address) {
  CEED_CALL(MirrorAccess(mirror, side, ACCESS_READ, address));
  if (side == CEED_MEM_DEVICE) CEED_CALL(WaitIfUnified(mirror));
  DropStorage(mirror, side);
  return CEED_ERROR_SUCCESS;
}

int MirrorsReconcile(Mirror *a, Mirror *b) {
  CeedMemType shared[2];

  if (a == b || !MirrorsOverlap(a, b, shared)) return CEED_ERROR_SUCCESS;
  if (MirrorIsValid(a)) CEED_CALL(MirrorAccess(a, shared[0], ACCESS_UPDATE, NULL));
  return MirrorIsValid(b) ? MirrorAccess(b, shared[1], ACCESS_UPDATE, NULL) : CEED_ERROR_SUCCESS;
}

void MirrorClear(Mirror *mirror) {
  ForgetInterleaving(mirror);
  (void)WaitIfUnified(mirror);  // The storage goes even if the device has failed.
  for (int side = 0; side < COUNT_OF(mirror->sides); side++) {
    DropStorage(mirror, (CeedMemType)side);
    ReplaceLentBack(mirror, (CeedMemType)side, NULL);
  }
}
