#include "core/math/polynomial.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

#define PI 3.14159265358979323846264338327950288L

enum { MAX_NEWTON_STEPS = 100 };

// A function's value and derivative at one point.
typedef struct {
  long double value, slope;
} Jet;

static Jet JetProduct(Jet a, Jet b) { return (Jet){a.value * b.value, a.value * b.slope + a.slope * b.value}; }

static Jet Legendre(CeedInt degree, long double x) {
  Jet previous = {0, 0}, current = {1, 0};

  for (CeedInt k = 0; k < degree; k++) {
    const Jet next = {((2.0L * k + 1) * x * current.value - k * previous.value) / (k + 1),
                      (k + 1) * current.value + x * current.slope};

    previous = current;
    current  = next;
  }
  return current;
}

// Gauss points are the roots of L_Q. Gauss-Lobatto points are those of (1 - x^2) L'_(Q-1), whose derivative is
// -Q (Q - 1) L_(Q-1) by Legendre's equation.
static long double NewtonStep(CeedQuadMode mode, CeedInt Q, long double x) {
  const Jet L = Legendre(mode == CEED_GAUSS ? Q : Q - 1, x);

  return mode == CEED_GAUSS ? -L.value / L.slope : (1 - x * x) * L.slope / (Q * (Q - 1.0L) * L.value);
}

static long double Weight(CeedQuadMode mode, CeedInt Q, long double x) {
  const Jet L = Legendre(mode == CEED_GAUSS ? Q : Q - 1, x);

  return mode == CEED_GAUSS ? 2 / ((1 - x * x) * L.slope * L.slope) : 2 / (Q * (Q - 1.0L) * L.value * L.value);
}

// Only the left half is computed, so that the rule is symmetric to the bit.
static long double Abscissa(CeedQuadMode mode, CeedInt Q, CeedInt i) {
  const CeedInt image = Q - 1 - i;

  if (i >= image) return i == image ? 0 : -Abscissa(mode, Q, image);
  long double x = -cosl(PI * (mode == CEED_GAUSS ? (i + 0.75L) / (Q + 0.5L) : i / (Q - 1.0L)));

  for (int n = 0; n < MAX_NEWTON_STEPS; n++) {
    const long double step = NewtonStep(mode, Q, x);

    x += step;
    if (fabsl(step) <= 4 * LDBL_EPSILON) break;
  }
  return x;
}

void FillQuadrature(CeedQuadMode mode, CeedInt Q, CeedScalar *points, CeedScalar *weights) {
  for (CeedInt i = 0; i < Q; i++) {
    const long double x = Abscissa(mode, Q, i);

    points[i] = (CeedScalar)x;
    if (weights) weights[i] = (CeedScalar)Weight(mode, Q, x);
  }
}

// One Lagrange polynomial of a set: the product of (x - node) over the other nodes, divided by `norm`.
typedef struct {
  long double node, norm;
  Jet         at_x;  // The result of EvaluateLagrange.
} Lagrange;

// Builds each product from the factors before and after its node. No factor is divided out, so x may be a node.
static void EvaluateLagrange(CeedInt count, Lagrange *set, long double x) {
  Jet before = {1, 0}, after = {1, 0};

  for (CeedInt j = 0; j < count; j++) {
    set[j].at_x = before;
    before      = JetProduct(before, (Jet){x - set[j].node, 1});
  }
  for (CeedInt j = count - 1; j >= 0; j--) {
    const Jet product = JetProduct(set[j].at_x, after);

    set[j].at_x = (Jet){product.value / set[j].norm, product.slope / set[j].norm};
    after       = JetProduct(after, (Jet){x - set[j].node, 1});
  }
}

// Sets the norms from the nodes. They round as the products do, so each polynomial is exactly 1 at its node.
static void NormalizeLagrange(CeedInt count, Lagrange *set) {
  for (CeedInt j = 0; j < count; j++) set[j].norm = 1;
  for (CeedInt j = 0; j < count; j++) {
    EvaluateLagrange(count, set, set[j].node);
    set[j].norm = set[j].at_x.value;
  }
}

int TabulateLagrange(Ceed ceed, CeedInt P, CeedQuadMode mode, CeedInt Q, CeedScalar *values, CeedScalar *derivatives) {
  Lagrange *set;

  CEED_CALL(CEED_NEW(ceed, P, &set));
  for (CeedInt j = 0; j < P; j++) set[j].node = Abscissa(CEED_GAUSS_LOBATTO, P, j);
  NormalizeLagrange(P, set);
  for (CeedInt i = 0; i < Q; i++) {
    EvaluateLagrange(P, set, Abscissa(mode, Q, i));
    for (CeedInt j = 0; j < P; j++) {
      values[(CeedSize)i * P + j]      = (CeedScalar)set[j].at_x.value;
      derivatives[(CeedSize)i * P + j] = (CeedScalar)set[j].at_x.slope;
    }
  }
  free(set);
  return CEED_ERROR_SUCCESS;
}

// The Chebyshev polynomials below degree Q are orthogonal under the mean over the Q roots of T_Q. Adds the contribution
// of the root `x`, where the polynomial is `value`, to its Q coefficients.
static void AddChebyshevSample(CeedInt Q, long double x, long double value, long double *coefficients) {
  long double previous = x, current = 1;  // T_-1 and T_0.

  for (CeedInt k = 0; k < Q; k++) {
    const long double next = 2 * x * current - previous;

    coefficients[k] += (k ? 2 : 1) * value * current / Q;
    previous = current;
    current  = next;
  }
}

int FitChebyshev(Ceed ceed, CeedInt Q, const CeedScalar *points, CeedInt P, const CeedScalar *values,
                 CeedScalar *coefficients) {
  int          err  = CEED_ERROR_SUCCESS;
  Lagrange    *set  = NULL;
  long double *sums = NULL;  // [P][Q]

  CEED_TRY(CEED_NEW(ceed, Q, &set));
  CEED_TRY(CEED_NEW(ceed, (CeedSize)P * Q, &sums));
  for (CeedInt i = 0; i < Q; i++) set[i].node = points[i];
  NormalizeLagrange(Q, set);
  for (CeedInt root = 0; root < Q; root++) {
    const long double x = cosl(PI * (root + 0.5L) / Q);

    EvaluateLagrange(Q, set, x);
    for (CeedSize j = 0; j < P; j++) {
      long double value = 0;

      for (CeedSize i = 0; i < Q; i++) value += set[i].at_x.value * values[i * P + j];
      AddChebyshevSample(Q, x, value, &sums[j * Q]);
    }
  }
  for (CeedSize k = 0; k < Q; k++) {
    for (CeedSize j = 0; j < P; j++) coefficients[k * P + j] = (CeedScalar)sums[j * Q + k];
  }
done:
  free(set);
  free(sums);
  return err;
}
