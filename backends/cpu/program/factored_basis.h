// A basis in the form in which the CPU applies it: a sum of terms, each a Kronecker product on one block of nodes.
//
// A tensor basis has one block. A dense basis has the blocks and factors that core/analysis/kronecker.h finds, if they
// save time. Otherwise it has one axis, and a block for each class of nodes, which has no term where it is zero.
#pragma once

#include "backends/cpu/kernels/kernels.h"
#include "core/analysis/kronecker.h"
#include "core/analysis/zero_blocks.h"
#include "core/text.h"

enum { MAX_BLOCKS = MAX_NODE_CLASSES, MAX_TERMS = 2 * MAX_AXES * MAX_BLOCKS };

// Consecutive nodes in block order, with P along each axis.
typedef struct {
  CeedInt first, count, P[MAX_AXES];
} NodeRange;

// What one block adds to one direction of the values or of the derivative.
typedef struct {
  bool       is_derivative;
  int        direction, block;
  LineMatrix factors[MAX_AXES];  // [Q][P]
  // With several axes, the term of a derivative may also be this [Q][Q] matrix, applied along `axis` to the block's
  // values at the points. If it is not, the matrix has no values.
  int        axis;
  LineMatrix collocated;
} BasisTerm;

typedef struct {
  int       num_axes;
  CeedInt   Q[MAX_AXES];
  int       num_blocks, num_terms;
  NodeRange blocks[MAX_BLOCKS];
  // The terms come block by block, the derivative's first. Each block and each direction has a term in either mode.
  BasisTerm        terms[MAX_TERMS];
  const NodeOrder *order;          // NULL if block order is the caller's, with no scales.
  bool             is_tensor;      // There is one block, with the same two matrices along every axis.
  bool             is_collocated;  // There is one block, whose nodes are the points.
} FactoredBasis;

// Finds the factors of a basis of at most MAX_AXES dimensions, unless the basis has them already.
int FactorBasis(CeedBasis basis);

// The factors that FactorBasis has found.
const FactoredBasis *FactoredBasisOf(CeedBasis basis);

// Adds the plan view's line for a factored basis, unless it is a tensor basis.
void DescribeFactoredBasis(CeedBasis basis, Text *text);

static inline const NodeOrder *NodeOrderOf(CeedBasis basis) { return basis ? FactoredBasisOf(basis)->order : NULL; }

// The product of the sizes along the axes from `first` up to `end`.
static inline CeedSize SizeOfAxes(const CeedInt *sizes, int first, int end) {
  return first < end ? sizes[first] * SizeOfAxes(sizes, first + 1, end) : 1;
}

// The vector instructions that apply `matrix` to one line in even-odd form, with its loads and stores.
static inline CeedSize LineCost(LineMatrix matrix) {
  return (CeedSize)matrix.num_in * matrix.num_out / 2 + 2 * ((CeedSize)matrix.num_in + matrix.num_out);
}
