#include "backends/device/generic/basis.h"

#include "core/attachment.h"

#include <stdlib.h>

static void DestroyTable(Attachment *attachment) {
  BasisTable *table = (BasisTable *)attachment;

  DeviceFree(table->ceed, table->data);
  free(table);
}

const BasisTable *BasisTableOf(CeedBasis basis) { return AttachmentFirst(basis, DestroyTable); }

// The rows of the stored matrix for `mode`.
static CeedSize NumRows(CeedBasis basis, CeedEvalMode mode) {
  return (CeedSize)basis->Q * (basis->is_tensor ? 1 : BasisNumDirections(basis, mode));
}

// Appends a matrix, if there is one, and its transpose. With no `values`, it only counts. Returns where they start.
static CeedSize AppendMatrix(CeedScalar *values, CeedSize *length, const CeedScalar *matrix, CeedSize num_rows,
                             CeedSize num_columns) {
  const CeedSize start = *length, size = matrix ? num_rows * num_columns : 0;

  for (CeedSize i = 0; values && i < size; i++) {
    values[start + i] = values[start + size + i % num_columns * num_rows + i / num_columns] = matrix[i];
  }
  *length += 2 * size;
  return start;
}

static CeedSize LayOutTable(CeedBasis basis, BasisTable *table, CeedScalar *values) {
  const CeedInt P = basis->P, Q = basis->Q;
  CeedSize      length = 0;

  table->interp     = AppendMatrix(values, &length, basis->interp, NumRows(basis, CEED_EVAL_INTERP), P);
  table->derivative = AppendMatrix(values, &length, basis->derivative, NumRows(basis, BasisDerivativeMode(basis)), P);
  table->chebyshev  = AppendMatrix(values, &length, basis->chebyshev, Q, P);
  return length;
}

int BasisUpload(CeedBasis basis) {
  const Ceed  ceed   = CeedOf(basis);
  int         err    = CEED_ERROR_SUCCESS;
  BasisTable *table  = NULL;
  CeedScalar *values = NULL;

  if (BasisTableOf(basis)) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(ceed, 1, &table));
  table->ceed = ceed;
  CEED_TRY(CEED_NEW(ceed, LayOutTable(basis, table, NULL), &values));
  CEED_TRY(DeviceUpload(ceed, values, (size_t)LayOutTable(basis, table, values) * sizeof *values, &table->data));
  AttachmentPublish(basis, &table->attachment, DestroyTable);
  table = NULL;
done:
  free(table);
  free(values);
  return err;
}

int BasisPrepare(Ceed ceed, CeedBasis basis) {
  CEED_CALL(GenericBuild(ceed, GENERIC_BASIS));
  return BasisUpload(basis);
}

// A matrix in the table, as Contract takes it. Neighbouring threads differ in the output, so the output index has
// stride 1.
typedef struct {
  CeedSize start, in_stride;
  CeedInt  num_out, num_in;
} Factor;

// The `direction`-th block of `num_rows` rows in a matrix of `all_rows`, or the transpose of that block.
static Factor FactorOf(CeedSize start, CeedSize all_rows, CeedInt num_rows, CeedInt num_columns, CeedInt direction,
                       CeedTransposeMode t_mode) {
  const CeedSize first_row = (CeedSize)direction * num_rows;

  if (t_mode == CEED_TRANSPOSE) return (Factor){start + first_row * num_columns, num_columns, num_columns, num_rows};
  return (Factor){start + all_rows * num_columns + first_row, all_rows, num_rows, num_columns};
}

static Factor TableFactor(CeedBasis basis, CeedEvalMode mode, CeedInt direction, CeedTransposeMode t_mode) {
  const BasisTable *table = BasisTableOf(basis);

  return FactorOf(mode == CEED_EVAL_INTERP ? table->interp : table->derivative, NumRows(basis, mode), basis->Q,
                  basis->P, direction, t_mode);
}

// Applies `factor` along one axis. Faster axes already have its output size, and slower ones still its input size.
static int Contract(const BasisStage *stage, Factor factor, CeedInt axis, bool add, Rows u, Rows v) {
  const CeedBasis basis = stage->basis;
  const CeedSize  inner = Power(factor.num_out, axis), outer = Power(factor.num_in, BasisNumAxes(basis) - 1 - axis);
  const CeedSize  row_length = stage->num_elem * outer * factor.num_out * inner, count = basis->num_comp * row_length;

  return GENERIC_LAUNCH(stage->ceed, KERNEL_CONTRACT, count, SizeArgument(count), SizeArgument(row_length),
                        IntArgument(factor.num_out), IntArgument(factor.num_in), IntArgument((int32_t)inner),
                        MemoryArgument(BasisTableOf(basis)->data), SizeArgument(factor.start),
                        SizeArgument(factor.in_stride), IntArgument(add), ROWS_ARGUMENTS(u), ROWS_ARGUMENTS(v));
}

// Tensor contractions alternate between two scratch arrays.
static Rows ScratchRows(const BasisStage *stage, int which) {
  const CeedBasis basis  = stage->basis;
  const CeedSize  stride = stage->num_elem * SizeMax(basis->num_nodes, basis->num_points);

  return (Rows){Workspace(stage->ceed), stage->scratch + which * basis->num_comp * stride, stride};
}

CeedSize BasisScratchLength(CeedBasis basis, CeedInt max_points) {
  if (max_points >= 0) return 2 * (CeedSize)basis->dim * basis->P * max_points;
  return BasisNumAxes(basis) > 1 ? 2 * SizeMax(basis->num_nodes, basis->num_points) * basis->num_comp : 0;
}

// Applies one direction of `mode`, between the nodes and `points`.
static int ApplyDirection(const BasisStage *stage, CeedEvalMode mode, CeedInt direction, CeedTransposeMode t_mode,
                          bool add, Rows points) {
  const CeedBasis basis = stage->basis;
  Rows            u     = t_mode == CEED_TRANSPOSE ? points : stage->nodes;
  const Rows      v     = t_mode == CEED_TRANSPOSE ? stage->nodes : points;

  if (!basis->is_tensor) return Contract(stage, TableFactor(basis, mode, direction, t_mode), 0, add, u, v);
  for (CeedInt axis = 0; axis < basis->dim; axis++) {
    const bool   is_last = axis == basis->dim - 1;
    const Factor factor  = TableFactor(basis, axis == direction ? mode : CEED_EVAL_INTERP, 0, t_mode);
    const Rows   result  = is_last ? v : ScratchRows(stage, axis % 2);

    CEED_CALL(Contract(stage, factor, axis, is_last && add, u, result));
    u = result;
  }
  return CEED_ERROR_SUCCESS;
}

static int ApplyAtQuadraturePoints(const BasisStage *stage, CeedTransposeMode t_mode, bool add) {
  const CeedBasis basis = stage->basis;

  for (CeedInt d = 0; d < BasisNumDirections(basis, stage->mode); d++) {
    CEED_CALL(ApplyDirection(stage, stage->mode, d, t_mode, add || (t_mode == CEED_TRANSPOSE && d > 0),
                             RowsFrom(stage->points, d * basis->num_comp)));
  }
  return CEED_ERROR_SUCCESS;
}

int BasisTabulate(const BasisStage *stage, Rows *shapes) {
  const CeedBasis   basis      = stage->basis;
  const BasisTable *table      = BasisTableOf(basis);
  const CeedSize    num_points = stage->num_elem * stage->at->max_points, count = num_points * basis->dim * basis->P;

  *shapes = (Rows){Workspace(stage->ceed), stage->scratch, num_points};
  return GENERIC_LAUNCH(stage->ceed, KERNEL_TABULATE, count, SizeArgument(count), SizeArgument(num_points),
                        IntArgument(basis->dim), IntArgument(basis->P), IntArgument(basis->Q),
                        MemoryArgument(table->data), SizeArgument(table->chebyshev),
                        ROWS_ARGUMENTS(stage->at->coordinates), ROWS_ARGUMENTS(*shapes));
}

#define AT_POINTS_SIZES(stage)                                                                            \
  IntArgument((stage)->at->max_points), IntArgument((stage)->basis->dim), IntArgument((stage)->basis->P), \
      IntArgument((stage)->basis->num_nodes), IntArgument((stage)->basis->num_comp),                      \
      IntArgument((stage)->mode == CEED_EVAL_GRAD)

static int EvaluateAtPoints(const BasisStage *stage) {
  const CeedBasis basis      = stage->basis;
  const CeedSize  num_points = stage->num_elem * stage->at->max_points;
  const CeedSize  count      = num_points * basis->num_comp * BasisNumDirections(basis, stage->mode);
  Rows            shapes;

  CEED_CALL(BasisTabulate(stage, &shapes));
  return GENERIC_LAUNCH(stage->ceed, KERNEL_EVALUATE_AT_POINTS, count, SizeArgument(count), SizeArgument(num_points),
                        AT_POINTS_SIZES(stage), ROWS_ARGUMENTS(shapes), ROWS_ARGUMENTS(stage->nodes),
                        ROWS_ARGUMENTS(stage->points));
}

static int IntegrateAtPoints(const BasisStage *stage, bool add) {
  const CeedSize row_length = stage->num_elem * stage->basis->num_nodes, count = row_length * stage->basis->num_comp;
  Rows           shapes;

  CEED_CALL(BasisTabulate(stage, &shapes));
  return GENERIC_LAUNCH(stage->ceed, KERNEL_INTEGRATE_AT_POINTS, count, SizeArgument(count), SizeArgument(row_length),
                        AT_POINTS_SIZES(stage), MemoryArgument(stage->at->starts), IntArgument(stage->at->first),
                        IntArgument(add), ROWS_ARGUMENTS(shapes), ROWS_ARGUMENTS(stage->points),
                        ROWS_ARGUMENTS(stage->nodes));
}

int BasisForward(const BasisStage *stage) {
  return stage->at ? EvaluateAtPoints(stage) : ApplyAtQuadraturePoints(stage, CEED_NOTRANSPOSE, false);
}

int BasisTranspose(const BasisStage *stage, bool add) {
  return stage->at ? IntegrateAtPoints(stage, add) : ApplyAtQuadraturePoints(stage, CEED_TRANSPOSE, add);
}
