#include "backends/device/source/blocks.h"

#include <string.h>

#include "core/error.h"
#include "core/memory.h"

static void AddTerms(const KroneckerSum sums[MAX_AXES], int block, BlockTerms *terms) {
  for (int d = 0; d < MAX_AXES; d++) {
    for (const KroneckerTerm *term = sums[d].terms; term < sums[d].terms + sums[d].num_terms; term++) {
      if (term->block == block)
        *(term->axis == NO_AXIS ? &terms->value : &terms->slopes[term->axis]) = term->sign * (d + 1);
    }
  }
}

BlockTerms BlockTermsOf(const KroneckerBasis *factors, int block, bool has_values, bool has_derivative) {
  BlockTerms terms = {0};

  if (has_values) AddTerms(factors->values, block, &terms);
  if (has_derivative) AddTerms(factors->derivative, block, &terms);
  return terms;
}

static KroneckerBasis TensorFactors(CeedBasis basis) {
  KroneckerBasis factors = {.num_axes   = basis->dim,
                            .Q          = {1, 1, 1},
                            .num_blocks = 1,
                            .blocks     = {{.P = {1, 1, 1}}},
                            .values     = {{1, {{0, NO_AXIS, 1}}}}};

  for (int axis = 0; axis < basis->dim; axis++) {
    factors.Q[axis]                = basis->Q;
    factors.blocks[0].P[axis]      = basis->P;
    factors.blocks[0].values[axis] = BasisFactor(basis, CEED_EVAL_INTERP, 0, axis);
    factors.blocks[0].slopes[axis] = BasisFactor(basis, CEED_EVAL_GRAD, axis, axis);
    factors.derivative[axis]       = (KroneckerSum){1, {{0, axis, 1}}};
  }
  return factors;
}

int AnyKroneckerBasisOf(CeedBasis basis, KroneckerBasis *factors) {
  const KroneckerBasis *found;

  CEED_CALL(KroneckerBasisOf(basis, &found, NULL));
  if (found) *factors = *found;
  else if (basis->is_tensor && basis->dim > 1 && basis->dim <= MAX_AXES) *factors = TensorFactors(basis);
  else *factors = (KroneckerBasis){0};
  return CEED_ERROR_SUCCESS;
}

bool HaveOneGrid(const KroneckerBasis *a, const KroneckerBasis *b) {
  return a->num_blocks && b->num_blocks && a->num_axes == b->num_axes && !memcmp(a->Q, b->Q, sizeof a->Q);
}

int MostNodesAlong(const KroneckerBasis *factors, int axis) {
  CeedSize most = 0;

  for (int b = 0; b < factors->num_blocks; b++) most = SizeMax(most, factors->blocks[b].P[axis]);
  return (int)most;
}

int LongestLine(const KroneckerBasis *factors) {
  CeedSize longest = 0;

  for (int axis = 0; axis < MAX_AXES; axis++)
    longest = SizeMax(longest, SizeMax(factors->Q[axis], MostNodesAlong(factors, axis)));
  return (int)longest;
}
