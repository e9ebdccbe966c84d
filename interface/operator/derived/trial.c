#include "interface/operator/derived/trial.h"

#include <math.h>

#include "interface/vector/access.h"

int LargestMagnitude(CeedVector vec, double *largest) {
  const CeedScalar *values;

  CEED_CALL(VectorAcquireOnHost(vec, ACCESS_READ, &values));
  *largest = 0;
  for (CeedSize i = 0; i < vec->length; i++) {
    if (isfinite(values[i])) *largest = fmax(*largest, fabs(values[i]));
  }
  return VectorRelease(vec, ACCESS_READ);
}

// Squares, unlike multiples, have no constant differences, which a gradient would turn into a pattern.
static double Irregular(CeedSize index) {
  const uint64_t golden = 0x9e3779b97f4a7c15, number = (uint64_t)index + 1;

  return (double)(number * number * golden >> 48) / (1 << 16);
}

static int FillTrial(const CeedScalar *state, double step, CeedVector trial) {
  CeedScalar *values;

  CEED_CALL(VectorAcquireOnHost(trial, ACCESS_WRITE, &values));
  for (CeedSize i = 0; i < trial->length; i++) values[i] = (CeedScalar)((state ? state[i] : 0) + step * Irregular(i));
  return VectorRelease(trial, ACCESS_WRITE);
}

int SetTrial(CeedVector state, double step, CeedVector trial) {
  const CeedScalar *values;

  if (!state) return FillTrial(NULL, step, trial);
  CEED_CALL(VectorAcquireOnHost(state, ACCESS_READ, &values));
  const int err = FillTrial(values, step, trial);

  return FirstError(err, VectorRelease(state, ACCESS_READ));
}

double RelativeDifference(CeedSize length, const CeedScalar *actual, const CeedScalar *expected) {
  double difference = 0, largest = 0;

  for (CeedSize i = 0; i < length; i++) {
    if (!isfinite(expected[i])) continue;
    if (!isfinite(actual[i])) return INFINITY;
    difference = fmax(difference, fabs((double)actual[i] - expected[i]));
    largest    = fmax(largest, fmax(fabs(actual[i]), fabs(expected[i])));
  }
  return difference > 0 ? difference / largest : 0;
}
