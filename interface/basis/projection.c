#include "interface/basis/projection.h"

#include <math.h>
#include <stdlib.h>

#include "core/analysis/factors.h"
#include "core/math/dense.h"
#include "core/memory.h"
#include "interface/basis/create.h"

// The matrix of a mode: along one axis if both bases are tensor bases, and otherwise for the whole element.
static int MatrixOf(CeedBasis basis, bool is_tensor, CeedEvalMode mode, const CeedScalar **matrix) {
  if (!is_tensor) return BasisDenseMatrix(basis, mode, matrix);
  *matrix = mode == CEED_EVAL_INTERP ? basis->interp : basis->derivative;
  return CEED_ERROR_SUCCESS;
}

// Fills `num_blocks` matrices of `to_nodes` by `from_nodes`, and zeroes the entries that are only rounding noise.
static void Project(CeedSize to_nodes, CeedSize from_nodes, CeedSize num_rows, CeedInt num_blocks,
                    const CeedScalar *inverse, const CeedScalar *blocks, CeedScalar *result) {
  const CeedSize size = to_nodes * from_nodes;

  for (CeedInt d = 0; d < num_blocks; d++) {
    DenseMultiply(to_nodes, from_nodes, num_rows, inverse, &blocks[d * num_rows * from_nodes], &result[d * size]);
  }
  for (CeedSize i = 0; i < num_blocks * size; i++) {
    if (fabs(result[i]) < 10 * CEED_EPSILON) result[i] = 0;
  }
}

static int CheckPair(CeedBasis from, CeedBasis to) {
  Ceed ceed = CeedOf(to);

  CEED_REQUIRE(ceed, from->num_points == to->num_points, CEED_ERROR_DIMENSION,
               "The bases have %d and %d quadrature points; they must share their rule", from->num_points,
               to->num_points);
  CEED_REQUIRE(ceed, !from->is_tensor || !to->is_tensor || from->dim == to->dim, CEED_ERROR_DIMENSION,
               "The tensor bases have %d and %d dimensions; they must share their rule", from->dim, to->dim);
  CEED_REQUIRE(ceed, from->space == to->space, CEED_ERROR_MINOR,
               "The bases are in an %s and an %s; a projection needs one space", CeedFESpaces[from->space],
               CeedFESpaces[to->space]);
  const CeedSize num_values = (CeedSize)to->num_points * BasisNumDirections(to, CEED_EVAL_INTERP);

  CEED_REQUIRE(ceed, BasisNumDirections(from, CEED_EVAL_INTERP) == BasisNumDirections(to, CEED_EVAL_INTERP),
               CEED_ERROR_DIMENSION, "The bases have vector values in %d and %d dimensions; these must agree",
               from->dim, to->dim);
  CEED_REQUIRE(ceed, num_values >= to->num_nodes, CEED_ERROR_UNSUPPORTED,
               "The target basis has %d nodes, which its %td values at quadrature points cannot determine",
               to->num_nodes, num_values);
  return CEED_ERROR_SUCCESS;
}

int BasisCreateProjection(CeedBasis from, CeedBasis to, CeedBasis *projection) {
  CEED_CALL(CheckPair(from, to));
  Ceed              ceed      = CeedOf(to);
  const bool        is_tensor = from->is_tensor && to->is_tensor, has_grad = BasisHasMode(from, CEED_EVAL_GRAD);
  const CeedInt     P = is_tensor ? from->P : from->num_nodes, Q = is_tensor ? to->P : to->num_nodes;
  const CeedInt     num_grads = is_tensor ? 1 : from->dim;
  const CeedSize    num_rows  = is_tensor ? to->Q : (CeedSize)to->num_points * BasisNumDirections(to, CEED_EVAL_INTERP);
  int               err       = CEED_ERROR_SUCCESS;
  const CeedScalar *to_interp, *from_interp, *from_grad = NULL;
  CeedScalar       *inverse = NULL, *interp = NULL;

  CEED_CALL(MatrixOf(to, is_tensor, CEED_EVAL_INTERP, &to_interp));
  CEED_CALL(MatrixOf(from, is_tensor, CEED_EVAL_INTERP, &from_interp));
  if (has_grad) CEED_CALL(MatrixOf(from, is_tensor, CEED_EVAL_GRAD, &from_grad));
  CEED_TRY(CEED_NEW(ceed, Q * num_rows, &inverse));
  CEED_TRY(CEED_NEW(ceed, SizeProduct((CeedSize)Q * P, 1 + num_grads), &interp));
  CEED_TRY(DensePseudoinverse(ceed, num_rows, Q, to_interp, inverse, NULL));
  CeedScalar       *grad   = interp + (CeedSize)Q * P;
  const BasisTables tables = {.P = P, .Q = Q, .interp = interp, .derivative = grad};

  Project(Q, P, num_rows, 1, inverse, from_interp, interp);
  if (has_grad) Project(Q, P, num_rows, num_grads, inverse, from_grad, grad);
  if (is_tensor) err = BasisCreateTensor(ceed, from->dim, from->num_comp, tables, projection);
  else err = BasisCreateDense(ceed, CEED_FE_SPACE_H1, from->topology, from->num_comp, tables, projection);
done:
  free(inverse);
  free(interp);
  return err;
}

int CeedBasisCreateProjection(CeedBasis basis_from, CeedBasis basis_to, CeedBasis *basis_project) {
  CEED_ENTER_FUNCTION();
  CEED_REQUIRE_OBJECT(IsObject(basis_from) ? CeedOf(basis_from) : NULL, basis_to);
  CEED_REQUIRE_OBJECT(CeedOf(basis_to), basis_from);
  CEED_REQUIRE_POINTER(CeedOf(basis_to), basis_project);
  return BasisCreateProjection(basis_from, basis_to, basis_project);
}
