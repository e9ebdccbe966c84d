// A QFunction that takes one number through <math.h> and the constructs of C, with the derivative of each result.
#pragma once

#include <ceed/types.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

// Every kind of member, with padding between them.
typedef struct {
  bool       is_cubic;
  CeedScalar scale;
  CeedInt    count;
  struct {
    char       tag;
    CeedScalar coefficient;
  } terms[2];
  const CeedScalar *unused;
  void             *handle;
  double            time;
  CeedScalar        table[3];
} Settings;

typedef struct {
  CeedScalar first, second;
} Pair;

static const CeedScalar weights[] = {0.25, 1. / 3, 2};

CEED_QFUNCTION_HELPER Pair Powers(CeedScalar x) {
  const Pair pair = {.first = x * x, .second = x * x * x};

  return pair;
}

CEED_QFUNCTION_HELPER CeedScalar Polynomial(const void *restrict data, CeedScalar x) {
  const Settings *settings = (const Settings *)data;
  CeedScalar      sum      = 0;

  for (CeedInt i = 0; i < settings->count; i++) sum = sum * x + settings->terms[i].coefficient;
  return sum * x;
}

// The number of steps depends on the argument.
CEED_QFUNCTION_HELPER CeedScalar Halve(CeedScalar x) {
  for (;;) {
    if (x < 0.0625) return x;
    x /= 2;
  }
}

CEED_QFUNCTION_HELPER CeedScalar Update(CeedScalar x) {
  CeedScalar values[3] = {x, 2}, copy[3];

  memcpy(copy, values, sizeof values);
  copy[0] *= copy[0];
  copy[0] -= +x;
  copy[2] += -copy[0] / copy[1]++;
  return copy[2] * copy[1];
}

CEED_QFUNCTION_HELPER CeedScalar Split(CeedScalar x) {
  CeedScalar       whole;
  int              exponent;
  const CeedScalar fraction = modf(x, &whole), mantissa = frexp(x, &exponent);

  return fraction * whole + ldexp(mantissa, exponent);
}

// The expressions may use x, which is from 0.1 to 0.9, y = x^2, and the context, s.
#define FOR_EACH_RESULT(X)                                                                           \
  X(sqrt(x), 0.5 / sqrt(x))                                                                          \
  X(cbrt(-x), -pow(x, -2. / 3) / 3)                                                                  \
  X(exp(x) + exp2(y) + expm1(-x), exp(x) + 2 * x * log(2) * exp2(y) - exp(-x))                       \
  X(log(x) + log2(y) + log10(3 * x), (1 + 2 / log(2) + 1 / log(10)) / x)                             \
  X(log1p(y), 2 * x / (1 + y))                                                                       \
  X(sin(x) * cos(y), cos(x) * cos(y) - 2 * x * sin(x) * sin(y))                                      \
  X(tan(x) + tanh(y), pow(cos(x), -2) + 2 * x * pow(cosh(y), -2))                                    \
  X(asin(x) + 3 * acos(x) + atan(x), -2 / sqrt(1 - y) + 1 / (1 + y))                                 \
  X(sinh(x) + cosh(y), cosh(x) + 2 * x * sinh(y))                                                    \
  X(asinh(x) + acosh(1 + x) + atanh(x), 1 / sqrt(y + 1) + 1 / sqrt(y + 2 * x) + 1 / (1 - y))         \
  X(erf(x) + 3 * erfc(x), -4 / sqrt(acos(-1)) * exp(-y))                                             \
  X(lgamma(x) + lgamma(1 - x), -acos(-1) / tan(acos(-1) * x))                                        \
  X(tgamma(-x) * tgamma(1 + x), acos(-1) * acos(-1) * cos(acos(-1) * x) / pow(sin(acos(-1) * x), 2)) \
  X(pow(x, y), pow(x, y) * (2 * x * log(x) + x))                                                     \
  X(pow(-x, 3) + pow(2, x), -3 * y + log(2) * exp2(x))                                               \
  X(atan2(y, x) + hypot(x, y), 1 / (1 + y) + (1 + 2 * y) / sqrt(1 + y))                              \
  X(fabs(x - 0.5) + copysign(y, 0.3 - x), (x > 0.5 ? 1 : -1) + (x < 0.3 ? 2 : -2) * x)               \
  X(fmax(x, 2 * y) + fmin(0.4, x) + fdim(x, 0.7), (x > 0.5 ? 4 * x : 1) + (x < 0.4) + (x > 0.7))     \
  X(fmod(1 + x, y) + remainder(x, 0.25), 2 - 2 * x * floor((1 + x) / y))                             \
  X(fma(x, y, x) + nextafter(x, 2), 3 * y + 2)                                                       \
  X(x *(floor(4 * x) + ceil(x) + round(x)) + lrint(x), floor(4 * x) + 1 + round(x))                  \
  X(Split(4 * x), 4 * floor(4 * x) + 4)                                                              \
  X(x + sqrt(x - x) + pow(x - x, 0.5) + hypot(x - x, 0), 1)                                          \
  X(pow(x - Frozen(x), 1) + pow(x - Frozen(x), 2) + pow(x - Frozen(x), 0), 1)                        \
  X(fabs(x - Frozen(x)) + fmax(x, Frozen(x)) + fmin(NAN, x), 1.5)                                    \
  X(isnan(x) || isinf(x) || signbit(x) || !x ? 0 : x, 1)                                             \
  X(x >= 0.6 ? y : x != y && x <= 0.2 ? 0 : -x, x >= 0.6 ? 2 * x : x <= 0.2 ? 0 : -1)                \
  X(Halve(x), Halve(x) / x)                                                                          \
  X(Update(x), 1.5 - 3 * x)                                                                          \
  X(s->is_cubic ? Powers(x).second : Powers(x).first, 3 * y)                                         \
  X(s->scale * s->time * x, s->scale * s->time)                                                      \
  X(Polynomial(ctx, x), 2 * s->terms[0].coefficient * x + s->terms[1].coefficient)                   \
  X(s->table[2] * x + weights[(CeedInt)(3 * x)] / x, s->table[2] - weights[(int)(3 * x)] / y)

// The value of a multiple of 1/1024, as a constant.
#define Frozen(x) (floor(1024 * (x)) / 1024)

CEED_QFUNCTION(Language)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const Settings *s                = (const Settings *)ctx;
  CeedScalar(*results)[CEED_Q_VLA] = (CeedScalar(*)[CEED_Q_VLA])out[0];

  CeedPragmaSIMD for (CeedInt q = 0; q < Q; q++) {
    const CeedScalar x = in[0][q], y = x * x;
    int              k = 0;

#define STORE(value, slope) results[k++][q] = (value);
    FOR_EACH_RESULT(STORE)
  }
  return 0;
}
