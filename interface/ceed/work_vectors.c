#include "interface/ceed/work_vectors.h"

#include <stdlib.h>

#include "core/memory.h"
#include "interface/vector/access.h"
#include "interface/vector/create.h"
#include "interface/vector/vector.h"

// One entry of the pool's list. A restored vector may still have references that the caller copied during the loan.
struct WorkVectors {
  CeedVector   vec;
  bool         is_lent;
  WorkVectors *next;
};

static bool IsIdle(const WorkVectors *entry) { return entry->vec->object.num_references == 0; }

static WorkVectors *FindShortestIdle(Ceed ceed, CeedSize length) {
  WorkVectors *best = NULL;

  for (WorkVectors *entry = ceed->work_vectors; entry; entry = entry->next) {
    if (!IsIdle(entry) || entry->vec->length < length) continue;
    if (!best || entry->vec->length < best->vec->length) best = entry;
  }
  return best;
}

static int AddLentVector(Ceed ceed, CeedSize length, CeedVector *vec) {
  int          err;
  WorkVectors *entry = NULL;

  CEED_TRY(CEED_NEW(ceed, 1, &entry));
  CEED_TRY(VectorCreate(ceed, length, vec));
  (*vec)->object.is_pooled = true;
  *entry                   = (WorkVectors){.vec = *vec, .is_lent = true, .next = ceed->work_vectors};
  ceed->work_vectors       = entry;
  entry                    = NULL;
done:
  free(entry);
  return err;
}

static void FreeShorterThan(Ceed ceed, CeedSize length) {
  for (WorkVectors **link = &ceed->work_vectors; *link;) {
    WorkVectors *entry = *link;

    if (IsIdle(entry) && entry->vec->length < length) {
      *link = entry->next;
      ObjectFree(entry->vec);
      free(entry);
    } else {
      link = &entry->next;
    }
  }
}

void WorkVectorsClear(Ceed ceed) { FreeShorterThan(ceed, PTRDIFF_MAX); }

int CeedGetWorkVector(Ceed ceed, CeedSize len, CeedVector *vec) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, vec);
  WorkVectors *entry = len < 0 ? NULL : FindShortestIdle(ceed, len);

  if (!entry) return AddLentVector(ceed, len, vec);
  Mirror *values = &entry->vec->values;

  // An array that the last user lent may be gone by now.
  if (values->sides[CEED_MEM_HOST].is_borrowed || values->sides[CEED_MEM_DEVICE].is_borrowed) MirrorClear(values);
  ObjectRetain(ceed);
  entry->is_lent = true;
  *vec           = ObjectRetain(entry->vec);
  return CEED_ERROR_SUCCESS;
}

int CeedRestoreWorkVector(Ceed ceed, CeedVector *vec) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, vec);
  WorkVectors *entry = ceed->work_vectors;

  while (entry && entry->vec != *vec) entry = entry->next;
  CEED_REQUIRE(ceed, entry, CEED_ERROR_MAJOR, "vec is not a work vector of this Ceed");
  CEED_REQUIRE(ceed, entry->is_lent && !IsIdle(entry), CEED_ERROR_ACCESS, "vec is a work vector that is not on loan");
  CEED_CALL(VectorCheckLock(*vec, ACCESS_WRITE));
  entry->is_lent = false;
  return ObjectDestroy(vec);
}

int CeedClearWorkVectors(Ceed ceed, CeedSize min_len) {
  CEED_ENTER(ceed);
  FreeShorterThan(ceed, min_len);
  return CEED_ERROR_SUCCESS;
}

int CeedGetWorkVectorMemoryUsage(Ceed ceed, CeedScalar *usage_mb) {
  CEED_ENTER(ceed);
  double bytes = 0;

  for (WorkVectors *entry = ceed->work_vectors; entry; entry = entry->next) bytes += (double)entry->vec->values.bytes;
  CEED_RETURN_VALUE(ceed, usage_mb, (CeedScalar)(bytes * 1e-6));
}
