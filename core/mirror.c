#include "core/mirror.h"

#include <stdlib.h>
#include <string.h>

#include "core/backend.h"
#include "core/memory.h"

static CeedMemType Opposite(CeedMemType side) { return side == CEED_MEM_HOST ? CEED_MEM_DEVICE : CEED_MEM_HOST; }

static int EnsureStorage(Mirror *mirror, CeedMemType side) {
  void **data = &mirror->sides[side].data;

  if (*data || !mirror->bytes) return CEED_ERROR_SUCCESS;
  if (side == CEED_MEM_HOST) return AllocateAligned(mirror->ceed, mirror->bytes, 1, data);
  return mirror->ceed->backend->memory.allocate(mirror->ceed, mirror->bytes, data);
}

static void DropStorage(Mirror *mirror, CeedMemType side) {
  MirrorSide *storage = &mirror->sides[side];

  if (storage->data && !storage->is_borrowed) {
    if (side == CEED_MEM_HOST) free(storage->data);
    else mirror->ceed->backend->memory.release(mirror->ceed, storage->data);
  }
  *storage = (MirrorSide){0};
}

static int CopyInto(Mirror *mirror, CeedMemType side, const void *source, CeedMemType source_side) {
  void *data = mirror->sides[side].data;

  if (!mirror->bytes || data == source) return CEED_ERROR_SUCCESS;
  if (side == CEED_MEM_HOST && source_side == CEED_MEM_HOST) {
    memmove(data, source, mirror->bytes);
    return CEED_ERROR_SUCCESS;
  }
  return mirror->ceed->backend->memory.copy(mirror->ceed, data, side, source, source_side, mirror->bytes);
}

int MirrorAccess(Mirror *mirror, CeedMemType side, Access access, void *address) {
  MirrorSide *here = &mirror->sides[side], *there = &mirror->sides[Opposite(side)];

  CEED_CALL(EnsureStorage(mirror, side));
  if (access != ACCESS_WRITE && !here->is_valid && there->is_valid) {
    CEED_CALL(CopyInto(mirror, side, there->data, Opposite(side)));
  }
  here->is_valid = true;
  if (access != ACCESS_READ) there->is_valid = false;
  if (address) memcpy(address, &here->data, sizeof here->data);
  return CEED_ERROR_SUCCESS;
}

static int SetValues(Mirror *mirror, CeedMemType side, const void *data) {
  const bool is_new = !mirror->sides[side].data;

  CEED_CALL(EnsureStorage(mirror, side));
  if (data) CEED_CALL(CopyInto(mirror, side, data, side));
  else if (is_new && side == CEED_MEM_HOST && mirror->bytes) memset(mirror->sides[side].data, 0, mirror->bytes);
  return MirrorAccess(mirror, side, ACCESS_WRITE, NULL);
}

int MirrorSet(Mirror *mirror, CeedMemType side, CeedCopyMode copy_mode, void *data) {
  MirrorSide *here = &mirror->sides[side];

  if (copy_mode == CEED_COPY_VALUES) return SetValues(mirror, side, data);
  // Storage that the mirror owns stays its own when the caller lends it back.
  const bool is_owned = copy_mode == CEED_OWN_POINTER || (data == here->data && !here->is_borrowed);

  if (data != here->data) DropStorage(mirror, side);
  *here = (MirrorSide){.data = data, .is_borrowed = data && !is_owned, .is_valid = data != NULL};
  mirror->sides[Opposite(side)].is_valid = false;
  return CEED_ERROR_SUCCESS;
}

int MirrorTake(Mirror *mirror, CeedMemType side, void *address) {
  CEED_CALL(MirrorAccess(mirror, side, ACCESS_READ, address));
  DropStorage(mirror, side);
  return CEED_ERROR_SUCCESS;
}

void MirrorEvict(Mirror *mirror, CeedMemType side) {
  if (mirror->sides[Opposite(side)].is_valid) DropStorage(mirror, side);
}

void MirrorClear(Mirror *mirror) {
  DropStorage(mirror, CEED_MEM_HOST);
  DropStorage(mirror, CEED_MEM_DEVICE);
}
