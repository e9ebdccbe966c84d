// Valid C that one device compiler or another rejects, or silently misreads. The host compiles it as the reference.
#include <assert.h>
#include <ceed.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { NUM_PLAIN_C_OUTPUTS = 12 };

typedef struct {
  long long before;
  int32_t   count;
  bool      is_set;
  int64_t   wide;
  double    written;
} PlainContext;

// Names that the kernels have too.
typedef struct {
  CeedScalar x, y;
} Restriction, Batch, Column;
static CeedScalar QFunction(Restriction r) { return r.x - r.y; }

// Macros that would wreck them.
#define point 2
#define r_in 3

// Names that devices have.
typedef struct {
  CeedScalar entries[3];
} double3;
static inline CeedScalar dot(const CeedScalar *restrict a, const CeedScalar *b) { return a[0] * b[0] - a[1] * b[1]; }
static inline CeedScalar min(CeedScalar a, CeedScalar b) { return a < b ? 2 * a : 2 * b; }
CEED_QFUNCTION_HELPER CeedScalar length(double3 v) { return v.entries[0] + v.entries[2]; }

static const CeedScalar gravity   = 3 * M_PI;
static const CeedScalar factors[] = {0.5, 1.5, 2.5};

CEED_QFUNCTION(PlainC)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  // The formatter takes these names for C++ keywords.
  // clang-format off
  static const int powers[] = {1, 10, 100};
  PlainContext    *context  = ctx;
  const int        n        = context->count;
  CeedScalar(*v)[CEED_Q_VLA] = (CeedScalar(*)[CEED_Q_VLA])out[0];

  assert(context != NULL);
  context->written = 42;
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    const CeedScalar new = in[0][i], class = 2 * new, this = 3, half = 0.5, local = 4, kernel = 5, private = 6;
    const CeedScalar pair[] = {n, new};
    CeedScalar       copy[2];

    memcpy(copy, pair, sizeof copy);
    v[0][i]  = new + class * this + half * local * kernel * private;
    v[1][i]  = dot(pair, copy) + min(new, 1) + length((double3){{1, 2, new}});
    v[2][i]  = QFunction((Restriction){.x = point, .y = r_in * new});
    v[3][i]  = sqrt(n * n) + sqrtf(16) + pow(2, n) + fmax(0, new) + fma(2, 3, 4);
    v[4][i]  = abs(n) - 1000 < 0;
    v[5][i]  = (CeedScalar)(context->before + context->wide + context->is_set + (long long)sizeof(PlainContext));
    v[6][i]  = (CeedScalar)((1LL << 40 >> 38) + (long long)sizeof(1ULL));
    v[7][i]  = gravity * factors[-n - 1] * powers[-n - 2];
    v[8][i]  = (new < INFINITY) + (new < HUGE_VAL) + 2 * !!isnan(new * NAN);
    // clang-format on
    v[9][i]  = M_PI * M_SQRT2;
    v[10][i] = FLT_EPSILON * (1 << 23) + (DBL_EPSILON < FLT_EPSILON) + (INT_MAX == INT32_MAX);
    v[11][i] = (uint8_t)(n * 100);
  }
  return 0;
}

#ifndef CEED_RUNNING_JIT_PASS
#undef point
#undef r_in
#endif
