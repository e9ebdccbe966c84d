#include "backends/ref/vector.h"

#include <math.h>

static CeedScalar UpdatedEntry(const VectorUpdate *update, CeedSize i) {
  const CeedScalar *w = update->w, *x = update->x, *y = update->y;

  switch (update->kind) {
    case UPDATE_FILL: return update->alpha;
    case UPDATE_COPY: return x[i];
    case UPDATE_SCALE: return update->alpha * w[i];
    case UPDATE_AXPBY: return update->alpha * x[i] + update->beta * w[i];
    case UPDATE_MULTIPLY: return x[i] * y[i];
    case UPDATE_RECIPROCAL: return fabs(w[i]) > update->alpha ? 1 / w[i] : w[i];
    case UPDATE_FILTER: return fabs(w[i]) <= update->alpha ? 0 : w[i];
  }
  return w[i];
}

int RefUpdateVector(Ceed ceed, const VectorUpdate *update) {
  for (CeedSize k = 0; k < update->count; k++) {
    const CeedSize i = update->start + k * update->step;

    update->w[i] = UpdatedEntry(update, i);
  }
  return CEED_ERROR_SUCCESS;
}

int RefReduceVector(Ceed ceed, Reduction kind, CeedSize length, const CeedScalar *x, const CeedScalar *y,
                    CeedScalar *result) {
  double total = 0;  // A long sum in single precision would stop growing.

  for (CeedSize i = 0; i < length; i++) {
    if (kind == REDUCTION_DOT) total += (double)x[i] * y[i];
    else if (kind == REDUCTION_SUM_ABS) total += fabs(x[i]);
    else if (fabs(x[i]) > total || isnan(x[i])) total = fabs(x[i]);
  }
  *result = (CeedScalar)total;
  return CEED_ERROR_SUCCESS;
}
