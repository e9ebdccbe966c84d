#include "interface/vector/loans.h"

#include "interface/vector/access.h"

static int CheckLoan(Ceed ceed, const VectorLoan *loans, int i) {
  for (int j = 0; j < i; j++) {
    if (!loans[j].vec || (loans[j].access == ACCESS_READ && loans[i].access == ACCESS_READ)) continue;
    CEED_REQUIRE(
        ceed, !VectorsOverlap(loans[j].vec, loans[i].vec), CEED_ERROR_ACCESS,
        "Cannot grant CeedVector array access: an output is also another argument of the call, or overlaps one");
  }
  return VectorCheckLock(loans[i].vec, loans[i].access);
}

// Taking an output discards its values, so every refusal comes before the first lock. As everywhere, a
// lock is reported before missing data.
int VectorsAcquire(Ceed ceed, int count, const VectorLoan *loans) {
  for (int i = 0; i < count; i++) {
    if (loans[i].vec) CEED_CALL(CheckLoan(ceed, loans, i));
  }
  for (int i = 0; i < count; i++) {
    if (loans[i].vec) CEED_CALL(VectorPrepare(ceed, loans[i].vec, loans[i].access));
  }
  for (int i = 0; i < count; i++) {
    const int err = loans[i].vec ? VectorAcquire(ceed, loans[i].vec, loans[i].access, loans[i].address) : 0;

    if (err) return VectorsRelease(i, loans, err);
  }
  return CEED_ERROR_SUCCESS;
}

int VectorsRelease(int count, const VectorLoan *loans, int err) {
  for (int i = 0; i < count; i++) {
    if (loans[i].vec) err = FirstError(err, VectorRelease(loans[i].vec, loans[i].access));
  }
  return err;
}
