#include "core/analysis/factors.h"

#include "core/memory.h"

LineMatrix BasisFactor(CeedBasis basis, CeedEvalMode mode, CeedInt direction, int axis) {
  const CeedInt P = basis->P, Q = basis->Q;

  if (mode == CEED_EVAL_WEIGHT) return LineMatrixOf(basis->q_weight, Q, 1);
  if (basis->is_tensor) {
    return LineMatrixOf(mode == CEED_EVAL_GRAD && axis == direction ? basis->derivative : basis->interp, Q, P);
  }
  return LineMatrixOf((mode == CEED_EVAL_INTERP ? basis->interp : basis->derivative) + (CeedSize)direction * Q * P, Q,
                      P);
}

static CeedScalar ProductEntry(CeedBasis basis, CeedEvalMode mode, CeedInt direction, CeedInt row, CeedInt column) {
  double entry = 1;

  for (int axis = 0; axis < BasisNumAxes(basis); axis++) {
    const LineMatrix factor = BasisFactor(basis, mode, direction, axis);

    entry *= LineMatrixEntry(factor, row % factor.num_out, column % factor.num_in);
    row /= factor.num_out;
    column /= factor.num_in;
  }
  return (CeedScalar)entry;
}

static int MultiplyOut(CeedBasis basis, CeedEvalMode mode, CeedScalar **matrix) {
  const CeedInt num_directions = BasisNumDirections(basis, mode);
  const CeedInt num_columns    = mode == CEED_EVAL_WEIGHT ? 1 : basis->num_nodes;

  CEED_CALL(CEED_NEW(CeedOf(basis), SizeProduct((CeedSize)num_directions * basis->num_points, num_columns), matrix));
  CeedScalar *entry = *matrix;

  for (CeedInt d = 0; d < num_directions; d++) {
    for (CeedInt i = 0; i < basis->num_points; i++) {
      for (CeedInt j = 0; j < num_columns; j++) *entry++ = ProductEntry(basis, mode, d, i, j);
    }
  }
  return CEED_ERROR_SUCCESS;
}

int BasisDenseMatrix(CeedBasis basis, CeedEvalMode mode, const CeedScalar **matrix) {
  const bool   is_weight = mode == CEED_EVAL_WEIGHT, is_interp = mode == CEED_EVAL_INTERP;
  CeedScalar **product = is_weight ? &basis->dense_weights : is_interp ? &basis->dense_interp : &basis->dense_grad;

  if (basis->is_tensor && !*product) CEED_CALL(MultiplyOut(basis, mode, product));
  *matrix = basis->is_tensor ? *product : BasisFactor(basis, mode, 0, 0).values;
  return CEED_ERROR_SUCCESS;
}
