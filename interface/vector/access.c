#include "interface/vector/access.h"

#include <math.h>

#include "core/backend.h"
#include "core/memory.h"
#include "interface/enums.h"

int VectorCheckLock(CeedVector vec, Access access) {
  if (access == ACCESS_READ) {
    CEED_REQUIRE(CeedOf(vec), !VectorHasWriter(vec), CEED_ERROR_ACCESS,
                 "Cannot grant CeedVector read-only array access, the access lock is already in use");
  } else {
    CEED_REQUIRE(CeedOf(vec), !VectorHasWriter(vec) && !vec->num_readers, CEED_ERROR_ACCESS,
                 "Cannot grant CeedVector array access, a %s holds it", vec->num_readers ? "reader" : "writer");
  }
  return CEED_ERROR_SUCCESS;
}

static int CheckValues(CeedVector vec, Access access) {
  CEED_REQUIRE(CeedOf(vec), access == ACCESS_WRITE || VectorHasValues(vec), CEED_ERROR_BACKEND,
               "A CeedVector of length %td has no valid data; set it first, as with CeedVectorSetValue or "
               "CeedVectorSetArray",
               vec->length);
  return CEED_ERROR_SUCCESS;
}

int VectorCheckAccess(CeedVector vec, Access access) {
  CEED_CALL(VectorCheckLock(vec, access));
  return CheckValues(vec, access);
}

// An empty vector has no arrays, so it takes either memory type on any backend.
static int CheckSide(CeedVector vec, CeedMemType side, const char *verb) {
  return vec->length ? CheckLendable(CeedOf(vec), side, verb) : CheckMemType(CeedOf(vec), side);
}

// Resources that check memory have only a host side.
static bool IsWatched(CeedVector vec) { return CeedOf(vec)->resource->checks_memory; }

static uint64_t FingerprintOf(CeedVector vec) {
  return Fingerprint(vec->values.sides[CEED_MEM_HOST].data, vec->values.bytes);
}

static void Poison(CeedVector vec) {
  CeedScalar *values = vec->values.sides[CEED_MEM_HOST].data;

  for (CeedSize i = 0; i < vec->length; i++) values[i] = NAN;
}

// Callers may leave entries unwritten that nothing will read, so a NaN gets only a warning: a read spreads the NaN.
static void ReportPoison(CeedVector vec) {
  const CeedScalar *values = vec->values.sides[CEED_MEM_HOST].data;
  CeedSize          i      = 0;

  while (i < vec->length && !isnan(values[i])) i++;
  if (i < vec->length) CeedWarn("%s: entry %td of %td is unwritten or NaN", entered_function, i, vec->length);
}

static int Lock(CeedVector vec, CeedMemType side, Access access, void *address) {
  CEED_CALL(VectorCheckAccess(vec, access));
  CEED_REQUIRE(CeedOf(vec), !vec->num_readers || !vec->values.interleaving.num_batches, CEED_ERROR_ACCESS,
               "Cannot read a vector while an apply holds it in another order; read it once before, with "
               "CeedVectorGetArrayRead");
  CEED_CALL(MirrorAccess(&vec->values, side, access, address));
  if (access == ACCESS_READ) {
    vec->is_exposed |= vec->num_readers > 0;  // As from a QFunction, which would find it interleaved the next time.
    if (!vec->num_readers && IsWatched(vec)) vec->fingerprint = FingerprintOf(vec);
    vec->num_readers++;
  } else {
    if (access == ACCESS_WRITE && IsWatched(vec)) Poison(vec);
    vec->state++;
  }
  return CEED_ERROR_SUCCESS;
}

static void UnlockWriter(CeedVector vec) {
  vec->state++;
  if (CeedOf(vec)->is_debug && IsWatched(vec)) ReportPoison(vec);
}

static int UnlockReader(CeedVector vec) {
  const uint64_t before = vec->fingerprint;

  vec->num_readers--;
  if (IsWatched(vec)) vec->fingerprint = FingerprintOf(vec);
  CEED_REQUIRE(CeedOf(vec), vec->fingerprint == before, CEED_ERROR_BACKEND,
               "Array data changed while accessed in read-only mode");
  return CEED_ERROR_SUCCESS;
}

bool VectorIsInReach(Ceed ceed, CeedVector vec) {
  return ceed->backend->side == CEED_MEM_HOST || !vec->length || SharesDeviceMemory(ceed, CeedOf(vec));
}

static int CheckReach(Ceed ceed, CeedVector vec) {
  CEED_REQUIRE(ceed, VectorIsInReach(ceed, vec), CEED_ERROR_INCOMPATIBLE,
               "A vector belongs to another Ceed (%s), whose memory this one (%s) cannot use; copy it with "
               "CeedVectorCopy",
               CeedOf(vec)->resource->name, ceed->resource->name);
  return CEED_ERROR_SUCCESS;
}

int VectorPrepare(Ceed ceed, CeedVector vec, Access access) {
  CEED_CALL(CheckReach(ceed, vec));
  CEED_CALL(VectorCheckAccess(vec, access));
  return MirrorReserve(&vec->values, ceed->backend->side);
}

int VectorAcquire(Ceed ceed, CeedVector vec, Access access, void *address) {
  CEED_CALL(CheckReach(ceed, vec));
  if (ceed != CeedOf(vec)) vec->is_exposed = true;
  return Lock(vec, ceed->backend->side, access, address);
}

int VectorAcquireOnHost(CeedVector vec, Access access, void *address) {
  return Lock(vec, CEED_MEM_HOST, access, address);
}

static int SyncIfBorrowed(CeedVector vec, CeedMemType side) {
  const MirrorSide *storage = &vec->values.sides[side];

  if (!storage->is_borrowed || storage->is_valid) return CEED_ERROR_SUCCESS;
  return MirrorAccess(&vec->values, side, ACCESS_READ, NULL);
}

int VectorPublish(CeedVector vec) {
  CEED_CALL(SyncIfBorrowed(vec, CEED_MEM_DEVICE));
  return CeedOf(vec)->syncs_borrowed_outputs ? SyncIfBorrowed(vec, CEED_MEM_HOST) : CEED_ERROR_SUCCESS;
}

int VectorRelease(CeedVector vec, Access access) {
  if (access == ACCESS_READ) return UnlockReader(vec);
  UnlockWriter(vec);
  return VectorPublish(vec);
}

static int Lend(CeedVector vec, CeedMemType side, Access access, void *array) {
  CEED_REQUIRE_POINTER(CeedOf(vec), array);
  CEED_CALL(VectorCheckLock(vec, access));
  CEED_CALL(CheckSide(vec, side, "provide"));
  vec->is_exposed = true;
  return Lock(vec, side, access, array);
}

int CeedVectorGetArray(CeedVector vec, CeedMemType mem_type, CeedScalar **array) {
  CEED_ENTER(vec);
  return Lend(vec, mem_type, ACCESS_UPDATE, array);
}

int CeedVectorGetArrayRead(CeedVector vec, CeedMemType mem_type, const CeedScalar **array) {
  CEED_ENTER(vec);
  return Lend(vec, mem_type, ACCESS_READ, array);
}

int CeedVectorGetArrayWrite(CeedVector vec, CeedMemType mem_type, CeedScalar **array) {
  CEED_ENTER(vec);
  return Lend(vec, mem_type, ACCESS_WRITE, array);
}

int CeedVectorRestoreArray(CeedVector vec, CeedScalar **array) {
  CEED_ENTER(vec);
  CEED_REQUIRE_POINTER(CeedOf(vec), array);
  CEED_REQUIRE(CeedOf(vec), VectorHasWriter(vec), CEED_ERROR_ACCESS,
               "Cannot restore CeedVector array access, access was not granted");
  *array = NULL;
  UnlockWriter(vec);
  return CEED_ERROR_SUCCESS;
}

int CeedVectorRestoreArrayRead(CeedVector vec, const CeedScalar **array) {
  CEED_ENTER(vec);
  CEED_REQUIRE_POINTER(CeedOf(vec), array);
  CEED_REQUIRE(CeedOf(vec), vec->num_readers, CEED_ERROR_ACCESS,
               "Cannot restore CeedVector read-only array access, access was not granted");
  *array = NULL;
  return UnlockReader(vec);
}

int CeedVectorSetArray(CeedVector vec, CeedMemType mem_type, CeedCopyMode copy_mode, CeedScalar *array) {
  CEED_ENTER(vec);
  CEED_CALL(VectorCheckLock(vec, ACCESS_WRITE));
  CEED_CALL(CheckSide(vec, mem_type, "set"));
  CEED_CALL(CheckCopyMode(CeedOf(vec), copy_mode));
  vec->state += 2;
  vec->is_exposed |= copy_mode != CEED_COPY_VALUES;
  if (vec->length) return MirrorSet(&vec->values, mem_type, copy_mode, array);
  // An empty vector keeps no array, so it frees at once one that it is given.
  if (mem_type == CEED_MEM_HOST || CeedOf(vec)->lends_device_memory) {
    CEED_CALL(MirrorSet(&vec->values, mem_type, copy_mode, array));
  }
  MirrorClear(&vec->values);
  return CEED_ERROR_SUCCESS;
}

int CeedVectorTakeArray(CeedVector vec, CeedMemType mem_type, CeedScalar **array) {
  CEED_ENTER(vec);
  CEED_CALL(VectorCheckLock(vec, ACCESS_WRITE));
  CEED_CALL(CheckSide(vec, mem_type, "set"));
  CEED_REQUIRE(CeedOf(vec), !vec->length || vec->values.sides[mem_type].is_borrowed, CEED_ERROR_BACKEND,
               "The CeedVector has no borrowed %s array; only one lent with CEED_USE_POINTER can be taken",
               CeedMemTypes[mem_type]);
  CEED_CALL(CheckValues(vec, ACCESS_READ));
  return MirrorTake(&vec->values, mem_type, array);
}

int CeedVectorSyncArray(CeedVector vec, CeedMemType mem_type) {
  CEED_ENTER(vec);
  CEED_REQUIRE(CeedOf(vec), !VectorHasWriter(vec), CEED_ERROR_ACCESS,
               "Cannot sync CeedVector, the access lock is already in use");
  CEED_CALL(CheckSide(vec, mem_type, "provide"));
  return MirrorIsValid(&vec->values) ? MirrorAccess(&vec->values, mem_type, ACCESS_READ, NULL) : CEED_ERROR_SUCCESS;
}

int CeedVectorHasBorrowedArrayOfType(CeedVector vec, CeedMemType mem_type, bool *has_borrowed_array_of_type) {
  CEED_ENTER(vec);
  CEED_CALL(CheckSide(vec, mem_type, "set"));
  CEED_RETURN_VALUE(vec, has_borrowed_array_of_type, vec->values.sides[mem_type].is_borrowed);
}
