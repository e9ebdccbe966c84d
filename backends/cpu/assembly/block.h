// One block of an operator's element matrices, B_out^T D B_in, between a group of inputs and a group of outputs.
//
// Its entry (i, j) is a sum over pairs of directions (a, b) and points q of B_out[b][q][i] B_in[a][q][j] D[a][b][q].
// With tensor bases, the product of the two B is again a tensor product, of matrices with a row for each pair (i, j)
// along an axis. So diagonals and matrices are transposed contractions of D, like the B^T of an apply.
// Where a basis has several ranges of nodes, each pair of ranges has sums of its own.
#pragma once

#include "backends/cpu/steps/basis.h"
#include "backends/cpu/steps/contraction.h"
#include "backends/cpu/steps/points.h"

// A term of a group's basis: a [point][node] matrix for each axis. NULL values stand for the identity.
typedef struct {
  int        direction;  // Among the group's.
  LineMatrix axes[MAX_AXES];
} Factors;

// The terms of a group's basis that have the same nodes.
typedef struct {
  NodeRange nodes;
  Factors  *terms;
  int       num_terms;
} NodeTerms;

// B_in or B_out.
typedef struct {
  NodeTerms        ranges[MAX_BLOCKS];
  int              num_ranges;
  const NodeOrder *order;
} BlockBasis;

typedef struct {
  Program     *program;
  const Group *in, *out;
  int          num_axes;     // One, unless both bases are sums of tensor products on the same points.
  CeedInt      Q[MAX_AXES];  // Points along each axis.
  BlockBasis   in_basis, out_basis;
  // For an input and an output range, [input term][output term][axis]; made at first use.
  KernelMatrix **products[MAX_BLOCKS][MAX_BLOCKS];
  ShapeTable     in_table, out_table, product_table;  // At points, these take the place of the factors and products.
} Block;

static inline CeedScalar FactorEntry(LineMatrix factor, CeedInt q, CeedInt node) {
  return factor.values ? LineMatrixEntry(factor, q, node) : (CeedScalar)(q == node);
}

// The offset of row (a, b, out_comp) in D for one input component, which is laid out as [input direction][active output
// entry][point][element]. At points each field has room for the longest rows, and packs the batch's rows of `length`.
static inline CeedSize ResponseOffset(const Block *block, int a, int b, CeedInt out_comp, CeedSize length) {
  const Program *program = block->program;
  const CeedSize first   = block->out->directions[b].field->first_active;

  return ((CeedSize)a * program->problem->out.active_size + first) * program->row_length +
         (GroupActiveEntry(block->out, b, out_comp) - first) * length;
}

// Fills in the axes and factors of a block whose program and groups are set.
void BlockFactorize(Block *block);

// A partial sum of a block's entries, in which the slower axes have been contracted.
typedef struct {
  Place                place;
  KernelMatrix *const *products;  // The matrix that contracts each axis.
} PartialSum;

typedef struct {
  PartialSum *list;
  int         count, num_axes;  // `num_axes` counts the axes that are not yet contracted.
  CeedSize    outer;            // The number of pairs of nodes along the contracted axes.
} PartialSums;

// Starts a partial sum for each pair of terms of two ranges of nodes, from the rows of D at `response`.
PartialSums BlockPartialSums(Block *block, int in_range, int out_range, Place response, CeedInt out_comp);

// Contracts the slowest remaining axis. Partial sums that need the same matrices from there on are merged, so after the
// last axis one is left. It goes to `result`, or to a new buffer if `result` has none.
PartialSums BlockContract(const Block *block, PartialSums partials, Place result);
