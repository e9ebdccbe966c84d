#include "backends/cpu/steps/contraction.h"

static bool IsSame(const KernelMatrix *matrix, LineMatrix view) {
  if (matrix->num_out != view.num_out || matrix->num_in != view.num_in) return false;
  for (CeedInt o = 0; o < view.num_out; o++) {
    for (CeedInt i = 0; i < view.num_in; i++) {
      if (matrix->rows[(CeedSize)o * view.num_in + i] != LineMatrixEntry(view, o, i)) return false;
    }
  }
  return true;
}

KernelMatrix *ProgramMatrix(Program *program, LineMatrix view) {
  for (KernelMatrix *known = program->matrices; known && !program->err; known = known->next) {
    if (IsSame(known, view)) return known;
  }
  CeedScalar   *rows   = PROGRAM_NEW(program, (CeedSize)view.num_out * view.num_in, CeedScalar);
  KernelMatrix *matrix = PROGRAM_NEW(program, 1, KernelMatrix);

  if (!matrix) return NULL;
  *matrix = (KernelMatrix){view.num_out, view.num_in, LineMatrixParity(view), .rows = rows, .next = program->matrices};
  for (CeedInt o = 0; o < view.num_out; o++) {
    for (CeedInt i = 0; i < view.num_in; i++) *rows++ = LineMatrixEntry(view, o, i);
  }
  return program->matrices = matrix;
}

static CeedScalar *Repeat(CeedScalar value, CeedInt count, CeedScalar *to) {
  for (CeedInt l = 0; l < count; l++) *to++ = value;
  return to;
}

static void MakeEvenOdd(Program *program, KernelMatrix *matrix) {
  if (matrix->even_odd) return;
  const LineMatrix view     = LineMatrixOf(matrix->rows, matrix->num_out, matrix->num_in);
  const CeedInt    num_rows = (view.num_out + 1) / 2, lanes = program->kernels->entry_lanes;
  CeedScalar *entry = matrix->even_odd = PROGRAM_NEW(program, (CeedSize)num_rows * view.num_in * lanes, CeedScalar);

  for (CeedInt o = 0; entry && o < num_rows; o++) {
    for (CeedInt i = 0; i < (view.num_in + 1) / 2; i++) entry = Repeat(LineMatrixEven(view, o, i), lanes, entry);
    for (CeedInt i = 0; i < view.num_in / 2; i++) entry = Repeat(LineMatrixOdd(view, o, i), lanes, entry);
  }
}

static void MakeColumns(Program *program, KernelMatrix *matrix) {
  if (matrix->columns) return;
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
  const KernelMatrix *matrix  = step->data;
  Product             product = {.a           = matrix->rows,
                                 .b           = StepInput(step, batch),
                                 .c           = StepOutput(step, batch),
                                 .num_rows    = matrix->num_out,
                                 .depth       = matrix->num_in,
                                 .num_columns = step->inner,
                                 .b_stride    = step->in_stride,
                                 .c_stride    = step->out_stride,
                                 .add         = step->add};

  for (CeedSize k = 0; k < step->outer; k++) {
    batch->kernels->product(&product, &batch->cursor);
    product.b += matrix->num_in * step->in_stride;
    product.c += matrix->num_out * step->out_stride;
  }
}

// Along the fastest axis, vectors run down the matrix's columns, and the data is broadcast.
static void MultiplyRows(const Step *step, Batch *batch) {
  const KernelMatrix *matrix  = step->data;
  const Product       product = {.a           = StepInput(step, batch),
                                 .b           = matrix->columns,
                                 .c           = StepOutput(step, batch),
                                 .num_rows    = step->outer,
                                 .depth       = matrix->num_in,
                                 .num_columns = matrix->num_out,
                                 .b_stride    = matrix->column_length,
                                 .c_stride    = matrix->num_out,
                                 .add         = step->add};

  batch->kernels->product(&product, &batch->cursor);
}

static void ChooseKernel(Program *program, KernelMatrix *matrix, Step *step) {
  const CeedInt  lanes     = program->kernels->lanes;
  const CeedSize num_lines = step->outer * DivideUp(step->inner, lanes);

  if (step->inner == 1) {
    MakeColumns(program, matrix);
    step->run            = MultiplyRows;
    step->num_prefetches = step->outer * DivideUp(matrix->num_out, lanes) / 2;
    program->num_products++;
  } else if ((step->run = program->kernels->find_lines(matrix, step->inner, step->add))) {
    MakeEvenOdd(program, matrix);
    step->num_prefetches = PrefetchesInLoop(lanes, num_lines, matrix->num_in);
    program->num_even_odd++;
  } else {
    step->run            = MultiplySlices;
    step->num_prefetches = num_lines * matrix->num_out / 2;
    program->num_products++;
  }
}

static CeedSize PrefetchesOfMultiAxis(const Program *program, const KernelMatrix *matrix, MultiAxis axes) {
  const int      lanes = program->kernels->lanes, N = matrix->num_in, M = matrix->num_out;
  const CeedSize in_plane = PrefetchesInLoop(lanes, N, N) + PrefetchesInLoop(lanes, M, N);

  if (program->width == 1) {
    return DivideUp(M, lanes) * (axes.count * PrefetchesInLoop(lanes, N, 2) + PrefetchesInLoop(lanes, axes.count, N));
  }
  return axes.count * program->width / lanes *
         (axes.num_axes == 2 ? in_plane : N * in_plane + PrefetchesInLoop(lanes, M * M, N));
}

bool AddMultiAxis(Program *program, KernelMatrix *matrix, MultiAxis axes, Array in, Array out) {
  const CeedInt      width = program->width;
  const StepFunction run   = matrix ? program->kernels->find_multi_axis(matrix, axes.kind, axes.num_axes, width) : NULL;

  if (!run) return false;
  MakeEvenOdd(program, matrix);
  if (width == 1) MakeColumns(program, matrix);
  ProgramAddStep(program,
                 (Step){run, in.place, out.place, .outer = axes.count, .direction_stride = axes.direction_stride,
                        .in_stride  = in.stride ? in.stride : Power(matrix->num_in, 2) * width,
                        .out_stride = out.stride ? out.stride : Power(matrix->num_out, 2) * width, .data = matrix,
                        .num_prefetches = PrefetchesOfMultiAxis(program, matrix, axes)});
  program->num_even_odd += axes.num_axes;
  return true;
}

void AddContraction(Program *program, KernelMatrix *matrix, CeedSize outer, CeedSize inner, Array in, Array out,
                    bool add) {
  Step step = {program->kernels->copy,
               in.place,
               out.place,
               outer,
               inner,
               .in_stride  = in.stride ? in.stride : inner,
               .out_stride = out.stride ? out.stride : inner,
               .data       = matrix,
               .add        = add};

  if (matrix) ChooseKernel(program, matrix, &step);
  ProgramAddStep(program, step);
}
