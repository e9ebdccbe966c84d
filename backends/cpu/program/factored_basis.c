#include "backends/cpu/program/factored_basis.h"

#include <stdlib.h>

#include "backends/cpu/cpu.h"
#include "core/analysis/basis_view.h"
#include "core/attachment.h"
#include "core/memory.h"

typedef struct {
  Attachment    attachment;
  FactoredBasis factored;
  NodeOrder     order;
  CeedScalar   *matrices;  // Those that the basis does not have itself: negated ones, or dense ones in block order.

  // For the plan view: the factors in use, or else the reason for none, and any zeros.
  const KroneckerBasis *found;
  const char           *reason;
  const ZeroBlocks     *zeros;
} Factoring;

static void DestroyFactoring(Attachment *attachment) {
  Factoring *factoring = (Factoring *)attachment;

  free(factoring->order.places);
  free(factoring->order.scales);
  free(factoring->matrices);
  free(factoring);
}

static CeedEvalMode ModeOf(CeedBasis basis, bool is_derivative) {
  return is_derivative ? BasisDerivativeMode(basis) : CEED_EVAL_INTERP;
}

static BasisTerm *AddTerm(FactoredBasis *factored, bool is_derivative, int direction, int block) {
  factored->terms[factored->num_terms] = (BasisTerm){is_derivative, direction, block, .axis = NO_AXIS};
  return &factored->terms[factored->num_terms++];
}

// The caller's node `nodes[i]` is `scales[i]` times node i in block order. `scales` may be NULL.
static int SetOrder(CeedBasis basis, const CeedInt *nodes, const CeedScalar *scales, Factoring *factoring) {
  NodeOrder *order    = &factoring->order;
  bool       is_moved = false, is_scaled = false;

  for (CeedInt i = 0; i < basis->num_nodes; i++) {
    is_moved |= nodes[i] != i;
    is_scaled |= scales && scales[i] != 1;
  }
  if (!is_moved && !is_scaled) return CEED_ERROR_SUCCESS;
  order->num_nodes = basis->num_nodes;
  CEED_CALL(CEED_NEW(CeedOf(basis), order->num_nodes, &order->places));
  if (is_scaled) CEED_CALL(CEED_NEW(CeedOf(basis), order->num_nodes, &order->scales));
  for (CeedInt i = 0; i < order->num_nodes; i++) {
    order->places[nodes[i]] = i;
    if (is_scaled) order->scales[nodes[i]] = scales[i];
  }
  factoring->factored.order = order;
  return CEED_ERROR_SUCCESS;
}

// The terms of the values and the gradient of a tensor basis.
static void FactorTensor(CeedBasis basis, FactoredBasis *factored) {
  const CeedInt     P = basis->P, Q = basis->Q;
  const CeedScalar *collocated = basis->is_collocated ? basis->derivative : basis->collocated_grad;

  *factored = (FactoredBasis){basis->dim, {Q, Q, Q}, 1, .blocks = {{0, basis->num_nodes, {P, P, P}}}};
  for (int d = 0; d <= basis->dim; d++) {
    const bool is_derivative = d < basis->dim;
    BasisTerm *term          = AddTerm(factored, is_derivative, is_derivative ? d : 0, 0);

    for (int axis = 0; axis < basis->dim; axis++) {
      term->factors[axis] = BasisFactor(basis, ModeOf(basis, is_derivative), d, axis);
    }
    if (is_derivative) term->axis = d, term->collocated = LineMatrixOf(collocated, Q, Q);
  }
}

// Writes minus `matrix` at `*room`, and moves that past it.
static LineMatrix Negated(LineMatrix matrix, CeedScalar **room) {
  if (!matrix.values) return matrix;
  const LineMatrix negated = LineMatrixOf(*room, matrix.num_out, matrix.num_in);

  for (CeedInt o = 0; o < matrix.num_out; o++) {
    for (CeedInt i = 0; i < matrix.num_in; i++) *(*room)++ = -LineMatrixEntry(matrix, o, i);
  }
  return negated;
}

// A sign goes into the last factor, so that terms can share their contractions along the other axes.
static void SetFactors(const KroneckerBasis *found, KroneckerTerm product, CeedScalar **room, BasisTerm *term) {
  const NodeBlock *block = &found->blocks[product.block];
  const int        last  = found->num_axes - 1;

  for (int axis = 0; axis <= last; axis++) {
    term->factors[axis] = axis == product.axis ? block->slopes[axis] : block->values[axis];
  }
  term->axis = product.axis;
  if (product.axis != NO_AXIS) term->collocated = block->collocated[product.axis];
  if (product.sign > 0) return;
  term->factors[last] = Negated(term->factors[last], room);
  term->collocated    = Negated(term->collocated, room);
}

static void AddKroneckerTerms(CeedBasis basis, const KroneckerBasis *found, int block, bool is_derivative,
                              CeedScalar **room, FactoredBasis *factored) {
  for (int d = 0; d < BasisNumDirections(basis, ModeOf(basis, is_derivative)); d++) {
    const KroneckerSum *sum = is_derivative ? &found->derivative[d] : &found->values[d];

    for (const KroneckerTerm *product = sum->terms; product < sum->terms + sum->num_terms; product++) {
      if (product->block == block) SetFactors(found, *product, room, AddTerm(factored, is_derivative, d, block));
    }
  }
}

static int FactorKronecker(CeedBasis basis, const KroneckerBasis *found, Factoring *factoring) {
  FactoredBasis *factored = &factoring->factored;
  const CeedSize longest  = SizeMax(found->Q[0], SizeMax(found->Q[1], found->Q[2]));

  // A block has at most one negative term for each axis.
  CEED_CALL(CEED_NEW(CeedOf(basis), MAX_AXES * longest * (basis->num_nodes + found->num_blocks * longest),
                     &factoring->matrices));
  CeedScalar *room = factoring->matrices;

  *factored =
      (FactoredBasis){found->num_axes, {found->Q[0], found->Q[1], found->Q[2]}, .num_blocks = found->num_blocks};
  for (int b = 0; b < found->num_blocks; b++) {
    const CeedInt *P = found->blocks[b].P;

    factored->blocks[b] =
        (NodeRange){found->blocks[b].first, (CeedInt)SizeOfAxes(P, 0, found->num_axes), {P[0], P[1], P[2]}};
    AddKroneckerTerms(basis, found, b, true, &room, factored);
    AddKroneckerTerms(basis, found, b, false, &room, factored);
  }
  return SetOrder(basis, found->nodes, found->scales, factoring);
}

// The directions in which a class gets a term. To have zeros written, a class or a direction with none gets one too.
static unsigned DirectionsOf(const ZeroBlocks *zeros, int c, bool is_derivative, int num_directions) {
  unsigned own = 0, unused = (1U << num_directions) - 1;

  for (int k = 0; k < zeros->num_classes; k++) {
    const unsigned mask = is_derivative ? zeros->classes[k].derivative : zeros->classes[k].values;

    unused &= ~mask;
    if (k == c) own = mask;
  }
  if (c == 0) own |= unused;
  return own ? own : 1;
}

// `matrix` is that of the whole mode, with its columns in block order.
static void AddDenseTerms(CeedBasis basis, const ZeroBlocks *zeros, int block, bool is_derivative,
                          const CeedScalar *matrix, FactoredBasis *factored) {
  const NodeClass *nodes          = &zeros->classes[block];
  const int        num_directions = BasisNumDirections(basis, ModeOf(basis, is_derivative));
  const unsigned   directions     = DirectionsOf(zeros, block, is_derivative, num_directions);

  for (int d = 0; d < num_directions; d++, matrix += (CeedSize)basis->Q * basis->P) {
    if (!(directions >> d & 1)) continue;
    AddTerm(factored, is_derivative, d, block)->factors[0] =
        (LineMatrix){matrix + nodes->first, basis->Q, nodes->count, basis->P, 1};
  }
}

static CeedSize NumEntries(CeedBasis basis, bool is_derivative) {
  return (CeedSize)BasisNumDirections(basis, ModeOf(basis, is_derivative)) * basis->Q * basis->P;
}

static void OrderColumns(CeedSize size, CeedInt num_nodes, const CeedInt *nodes, const CeedScalar *from,
                         CeedScalar *to) {
  for (CeedSize row = 0; row < size; row += num_nodes) {
    for (CeedInt i = 0; i < num_nodes; i++) to[row + i] = from[row + nodes[i]];
  }
}

static bool SkipsEnough(CeedBasis basis, const ZeroBlocks *zeros) {
  CeedSize count = NumEntries(basis, false) + NumEntries(basis, true);

  for (const NodeClass *nodes = zeros->classes; nodes < zeros->classes + zeros->num_classes; nodes++) {
    count -=
        (CeedSize)nodes->count * basis->Q * (__builtin_popcount(nodes->values) + __builtin_popcount(nodes->derivative));
  }
  return count >= CpuOf(CeedOf(basis))->tuning.dense.min_skipped_zeros;
}

static int FactorDense(CeedBasis basis, Factoring *factoring) {
  const ZeroBlocks  whole  = {1, .classes = {{.count = basis->P}}}, *zeros;
  const CeedScalar *values = basis->interp, *derivative = basis->derivative;
  FactoredBasis    *factored = &factoring->factored;

  CEED_CALL(ZeroBlocksOf(basis, &factoring->zeros));
  if (factoring->zeros && !SkipsEnough(basis, factoring->zeros)) factoring->zeros = NULL;
  zeros     = factoring->zeros ? factoring->zeros : &whole;
  *factored = (FactoredBasis){1, {basis->Q}, .num_blocks = zeros->num_classes};
  if (zeros->nodes) {
    const CeedSize size = NumEntries(basis, false);

    CEED_CALL(SetOrder(basis, zeros->nodes, NULL, factoring));
    CEED_CALL(CEED_NEW(CeedOf(basis), size + NumEntries(basis, true), &factoring->matrices));
    OrderColumns(size, basis->P, zeros->nodes, values, factoring->matrices);
    OrderColumns(NumEntries(basis, true), basis->P, zeros->nodes, derivative, factoring->matrices + size);
    values     = factoring->matrices;
    derivative = factoring->matrices + size;
  }
  for (int b = 0; b < zeros->num_classes; b++) {
    factored->blocks[b] = (NodeRange){zeros->classes[b].first, zeros->classes[b].count, {zeros->classes[b].count}};
    AddDenseTerms(basis, zeros, b, true, derivative, factored);
    AddDenseTerms(basis, zeros, b, false, values, factored);
  }
  return CEED_ERROR_SUCCESS;
}

// The entries of a mode's matrix that are not in blocks of zeros.
static CeedSize NumNonzeros(CeedBasis basis, const KroneckerBasis *found, bool is_derivative) {
  const KroneckerSum *sums  = is_derivative ? found->derivative : found->values;
  CeedSize            count = 0;

  for (int d = 0; d < BasisNumDirections(basis, ModeOf(basis, is_derivative)); d++) {
    for (int t = 0; t < sums[d].num_terms; t++)
      count += SizeOfAxes(found->blocks[sums[d].terms[t].block].P, 0, MAX_AXES);
  }
  return count * basis->num_points;
}

static bool SavesTime(CeedBasis basis, const KroneckerBasis *found) {
  const CeedSize dense_cost = NumNonzeros(basis, found, false) + NumNonzeros(basis, found, true);
  CeedSize       cost       = 0;

  for (const NodeBlock *block = found->blocks; block < found->blocks + found->num_blocks; block++) {
    for (int axis = 0; axis < found->num_axes; axis++) {
      cost += SizeOfAxes(found->Q, 0, axis) * SizeOfAxes(block->P, axis + 1, MAX_AXES) * LineCost(block->values[axis]);
    }
  }
  return (double)dense_cost >= CpuOf(CeedOf(basis))->tuning.dense.min_factor_saving * (double)cost;
}

static bool AreEqual(LineMatrix a, LineMatrix b) { return a.values == b.values; }

static void FindShortCuts(CeedBasis basis, FactoredBasis *factored) {
  const BasisTerm *values = &factored->terms[factored->num_terms - 1];

  if (factored->num_blocks > 1 || (factored->num_axes == 1 && !basis->is_tensor)) return;
  factored->is_tensor = factored->is_collocated = true;
  for (int axis = 0; axis < factored->num_axes; axis++) {
    factored->is_collocated &= LineMatrixIsIdentity(values->factors[axis]);
    factored->is_tensor &= factored->terms[axis].axis == axis && AreEqual(values->factors[axis], values->factors[0]) &&
                           AreEqual(factored->terms[axis].factors[axis], factored->terms[0].factors[0]);
  }
}

static int Factor(CeedBasis basis, Factoring *factoring) {
  if (!basis->is_tensor) CEED_CALL(KroneckerBasisOf(basis, &factoring->found, &factoring->reason));
  if (factoring->found && !SavesTime(basis, factoring->found)) {
    factoring->found  = NULL;
    factoring->reason = "the dense product is faster at this size";
  }
  if (basis->is_tensor) FactorTensor(basis, &factoring->factored);
  else if (factoring->found) CEED_CALL(FactorKronecker(basis, factoring->found, factoring));
  else CEED_CALL(FactorDense(basis, factoring));
  FindShortCuts(basis, &factoring->factored);
  return CEED_ERROR_SUCCESS;
}

int FactorBasis(CeedBasis basis) {
  Factoring *factoring;

  if (AttachmentFirst(basis, DestroyFactoring)) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(CeedOf(basis), 1, &factoring));
  const int err = Factor(basis, factoring);

  if (err) DestroyFactoring(&factoring->attachment);
  else AttachmentPublish(basis, &factoring->attachment, DestroyFactoring);
  return err;
}

const FactoredBasis *FactoredBasisOf(CeedBasis basis) {
  return &((const Factoring *)AttachmentFirst(basis, DestroyFactoring))->factored;
}

void DescribeFactoredBasis(CeedBasis basis, Text *text) {
  const Factoring *factoring = AttachmentFirst(basis, DestroyFactoring);

  if (factoring->found) DescribeFactorisedBasis(factoring->found, text);
  else if (!basis->is_tensor) DescribeDenseBasis(factoring->zeros, factoring->reason, text);
}
