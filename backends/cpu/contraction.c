#include "backends/cpu/contraction.h"

static bool IsSame(const Matrix *matrix, LineMatrix view) {
  if (matrix->num_out != view.num_out || matrix->num_in != view.num_in) return false;
  for (CeedInt o = 0; o < view.num_out; o++) {
    for (CeedInt i = 0; i < view.num_in; i++) {
      if (matrix->rows[(CeedSize)o * view.num_in + i] != LineMatrixEntry(view, o, i)) return false;
    }
  }
  return true;
}

Matrix *ProgramMatrix(Program *program, LineMatrix view) {
  for (Matrix *known = program->matrices; known && !program->err; known = known->next) {
    if (IsSame(known, view)) return known;
  }
  CeedScalar *rows   = PROGRAM_NEW(program, (CeedSize)view.num_out * view.num_in, CeedScalar);
  Matrix     *matrix = PROGRAM_NEW(program, 1, Matrix);

  if (!matrix) return NULL;
  *matrix = (Matrix){view.num_out, view.num_in, LineMatrixParity(view), .rows = rows, .next = program->matrices};
  for (CeedInt o = 0; o < view.num_out; o++) {
    for (CeedInt i = 0; i < view.num_in; i++) *rows++ = LineMatrixEntry(view, o, i);
  }
  return program->matrices = matrix;
}

static void MakeFolded(Program *program, Matrix *matrix) {
  const LineMatrix view     = LineMatrixOf(matrix->rows, matrix->num_out, matrix->num_in);
  const CeedInt    num_rows = (view.num_out + 1) / 2;
  CeedScalar      *entry = matrix->folded = PROGRAM_NEW(program, (CeedSize)num_rows * view.num_in, CeedScalar);

  for (CeedInt o = 0; entry && o < num_rows; o++) {
    for (CeedInt i = 0; i < (view.num_in + 1) / 2; i++) *entry++ = LineMatrixEven(view, o, i);
    for (CeedInt i = 0; i < view.num_in / 2; i++) *entry++ = LineMatrixOdd(view, o, i);
  }
}

static void MakeColumns(Program *program, Matrix *matrix) {
  matrix->column_length = RoundUp(matrix->num_out, program->kernels->lanes);
  matrix->columns       = PROGRAM_NEW(program, matrix->num_in * matrix->column_length, CeedScalar);
  for (CeedSize o = 0; matrix->columns && o < matrix->num_out; o++) {
    for (CeedSize i = 0; i < matrix->num_in; i++) {
      matrix->columns[i * matrix->column_length + o] = matrix->rows[o * matrix->num_in + i];
    }
  }
}

// Vectors run along `inner`, and the matrix's entries are broadcast.
static void MultiplySlices(const Step *step, Batch *batch) {
  const Matrix *matrix  = step->data;
  Product       product = {.a           = matrix->rows,
                           .b           = StepInput(step, batch),
                           .c           = StepOutput(step, batch),
                           .num_rows    = matrix->num_out,
                           .depth       = matrix->num_in,
                           .num_columns = step->inner,
                           .b_stride    = step->inner,
                           .add         = step->add,
                           .fetch       = step->fetch};

  for (CeedSize k = 0; k < step->outer; k++) {
    batch->kernels->product(&product, &batch->ahead);
    product.b += matrix->num_in * step->inner;
    product.c += matrix->num_out * step->inner;
  }
}

// Along the fastest axis, vectors run down the matrix's columns, and the data is broadcast.
static void MultiplyRows(const Step *step, Batch *batch) {
  const Matrix *matrix  = step->data;
  const Product product = {.a           = StepInput(step, batch),
                           .b           = matrix->columns,
                           .c           = StepOutput(step, batch),
                           .num_rows    = step->outer,
                           .depth       = matrix->num_in,
                           .num_columns = matrix->num_out,
                           .b_stride    = matrix->column_length,
                           .add         = step->add,
                           .fetch       = step->fetch};

  batch->kernels->product(&product, &batch->ahead);
}

static void ChooseKernel(Program *program, Matrix *matrix, Step *step) {
  const CeedInt  lanes     = program->kernels->lanes;
  const CeedSize num_lines = step->outer * DivideUp(step->inner, lanes);
  const CeedSize size      = (CeedSize)matrix->num_out * matrix->num_in;

  if (step->inner == 1) {
    const CeedSize num_vectors = DivideUp(matrix->num_out, lanes);

    if (!matrix->columns) MakeColumns(program, matrix);
    step->run        = MultiplyRows;
    step->num_passes = DivideUp(step->outer, PRODUCT_TILE_ROWS) * DivideUp(num_vectors, 3);
    step->cost       = step->outer * num_vectors * (matrix->num_in + 2);
    program->num_products++;
  } else if (matrix->parity && (step->run = program->kernels->find_folded(step))) {
    if (!matrix->folded) MakeFolded(program, matrix);
    step->num_passes = num_lines;
    step->cost       = num_lines * (size / 2 + matrix->num_in + matrix->num_out);
    program->num_folded++;
  } else {
    step->run        = MultiplySlices;
    step->num_passes = step->outer * DivideUp(matrix->num_out, PRODUCT_TILE_ROWS) * DivideUp(step->inner, 3 * lanes);
    step->cost       = num_lines * size;
    program->num_products++;
  }
}

void AddContraction(Program *program, Matrix *matrix, CeedSize outer, CeedSize inner, Place in, Place out, bool add) {
  Step step = {program->kernels->copy, in, out, .outer = outer, .inner = inner, .data = matrix, .add = add};

  if (matrix) ChooseKernel(program, matrix, &step);
  ProgramAddStep(program, step);
}
