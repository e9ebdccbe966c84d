#include "backends/cpu/assembly/matrices.h"

#include "backends/cpu/assembly/points.h"
#include "core/analysis/matrix_blocks.h"

struct Matrices {
  Block   *block;
  CeedSize position, num_rows, num_columns;

  // With tensor bases: the offset of each row and each column in the contractions' output.
  CeedSize *row_places, *column_places;

  // With dense bases: B_in as [a][q][column, padded], and B_out^T as [row][b][q].
  CeedScalar *in_basis, *out_basis;
  CeedSize    padded_columns;
  Place       in_place, out_place;  // At points, each batch makes the two in scratch memory.
};

// A range of rows of the element matrices that couple one input component to one output component.
typedef struct {
  const Matrices *matrices;
  CeedInt         in_comp, out_comp;
  CeedSize        first_row, num_rows;
} Part;

static CeedScalar *PartOf(const Part *part, const Batch *batch, CeedInt lane) {
  const Matrices *matrices = part->matrices;
  const Block    *block    = matrices->block;
  const CeedSize  column   = (CeedSize)(batch->first + lane) * block->in->rstr->num_comp + part->in_comp;
  const CeedSize  row = (column * block->out->rstr->num_comp + part->out_comp) * matrices->num_rows + part->first_row;

  return batch->operands->result.data + batch->operands->result_offset + matrices->position +
         row * matrices->num_columns;
}

static void AddPartStep(StepFunction run, Part part, Place in, Place work) {
  Program *program = part.matrices->block->program;

  ProgramAddStep(program, (Step){run, in, work, .data = ProgramKeep(program, &part, sizeof part)});
}

static void StorePart(const Step *step, Batch *batch) {
  const Part     *part     = step->data;
  const Matrices *matrices = part->matrices;

  for (CeedInt l = 0; l < batch->count; l++) {
    CeedScalar *entry = PartOf(part, batch, l);

    for (CeedSize i = 0; i < part->num_rows; i++) {
      const CeedScalar *row = StepInput(step, batch) + matrices->row_places[i] + l;

      for (CeedSize j = 0; j < matrices->num_columns; j++) *entry++ = row[matrices->column_places[j]];
    }
  }
}

static void AddTensorMatrix(Part part, Place response) {
  const Matrices   *matrices = part.matrices;
  Block            *block    = matrices->block;
  Program          *program  = block->program;
  const PartialSums planes   = BlockContract(block, BlockPartialSums(block, response, part.out_comp), (Place){0});
  const CeedSize    P_out = block->out_factors->axes[0].num_in, P_in = block->in_factors->axes[0].num_in;
  const CeedSize    plane_rows = matrices->num_rows / P_out;
  const CeedSize    bytes      = plane_rows * matrices->num_columns * program->width * (CeedSize)sizeof(CeedScalar);
  const CeedSize    together   = SizeMax(1, program->tuning->batch.matrix_part_bytes / bytes);

  for (CeedSize first = 0; first < P_out; first += together) {
    const CeedSize count    = SizeMin(together, P_out - first);
    PartialSums    partials = {PROGRAM_NEW(program, planes.count, PartialSum), planes.count, planes.num_axes,
                               count * P_in};

    if (!partials.list) return;
    for (int t = 0; t < partials.count; t++) {
      partials.list[t] = planes.list[t];
      partials.list[t].place.offset += first * P_in * Power(block->Q, planes.num_axes) * program->width;
    }
    while (partials.num_axes) partials = BlockContract(block, partials, (Place){0});
    if (program->err) return;
    part.first_row = first * plane_rows;
    part.num_rows  = count * plane_rows;
    AddPartStep(StorePart, part, partials.list[0].place, (Place){0});
  }
}

// For each element, D B_in goes to the step's output, and B_out^T D B_in to the result. At points, the padding must
// add nothing, and an element's later batches add to its first.
static void MultiplyDense(const Step *step, Batch *batch) {
  const Part       *part      = step->data;
  const Matrices   *matrices  = part->matrices;
  const Block      *block     = matrices->block;
  const bool        at_points = block->program->problem->points;
  const CeedSize    Q = at_points ? batch->row_length : block->Q, num_real = at_points ? batch->num_points : Q;
  const CeedSize    length = matrices->padded_columns, size = Q * length;
  const CeedScalar *in_basis = at_points ? batch->scratch + matrices->in_place.offset : matrices->in_basis;
  Product           product  = {.a = at_points ? batch->scratch + matrices->out_place.offset : matrices->out_basis,
                                .b = StepOutput(step, batch),
                                .num_rows    = matrices->num_rows,
                                .depth       = block->out->num_directions * Q,
                                .num_columns = matrices->num_columns,
                                .b_stride    = length,
                                .c_stride    = matrices->num_columns,
                                .add         = batch->first_point > 0};

  for (CeedInt l = 0; l < batch->count; l++) {
    for (int b = 0; b < block->out->num_directions; b++) {
      CeedScalar *rows = StepOutput(step, batch) + b * size;

      for (int a = 0; a < block->in->num_directions; a++) {
        const CeedScalar *weights =
            StepInput(step, batch) + ResponseOffset(block, a, b, part->out_comp, batch->row_length) + l;

        batch->kernels->scale_rows(num_real, length, weights, block->program->width, in_basis + a * size, a > 0, rows);
      }
      if (num_real < Q) batch->kernels->zero(rows + num_real * length, (Q - num_real) * length);
    }
    product.c = PartOf(part, batch, l);
    batch->kernels->product(&product, &batch->cursor);
  }
}

// The matrices of an element without points are zero.
static void ZeroIfEmpty(const Step *step, Batch *batch) {
  const Part *part = step->data;

  if (!batch->num_points) batch->kernels->zero(PartOf(part, batch, 0), part->num_rows * part->matrices->num_columns);
}

static void AddEmptyStep(Part part) {
  Program *program = part.matrices->block->program;

  ProgramAddStep(program,
                 (Step){ZeroIfEmpty, .data = ProgramKeep(program, &part, sizeof part), .runs_without_points = true});
}

// Replaces each of `count` rows or columns x, which are `stride` apart, by T^T x, where T is the element's tridiagonal
// orientation matrix. Entry n of x is at n * node_stride.
static void OrientLines(CeedElemRestriction rstr, CeedInt e, CeedSize count, CeedSize stride, CeedSize node_stride,
                        CeedScalar *x, CeedScalar *previous) {
  for (CeedSize k = 0; k < count; k++) previous[k] = 0;
  for (CeedInt n = 0; n < rstr->elem_size; n++, x += node_stride) {
    const CeedScalar before = (CeedScalar)RestrictionCoefficient(rstr, e, n - 1, n);
    const CeedScalar own    = (CeedScalar)RestrictionCoefficient(rstr, e, n, n);
    const CeedScalar after  = (CeedScalar)RestrictionCoefficient(rstr, e, n + 1, n);

    for (CeedSize k = 0; k < count; k++) {
      const CeedScalar value = x[k * stride];

      x[k * stride] = before * previous[k] + own * value + (after != 0 ? after * x[k * stride + node_stride] : 0);
      previous[k]   = value;
    }
  }
}

static void OrientMatrix(const Step *step, Batch *batch) {
  const Part         *part     = step->data;
  const CeedSize      num_rows = part->matrices->num_rows, num_columns = part->matrices->num_columns;
  CeedElemRestriction in = part->matrices->block->in->rstr, out = part->matrices->block->out->rstr;
  CeedElemRestriction points = part->matrices->block->program->problem->points;

  if (points && batch->first_point + batch->num_points < RestrictionElemSize(points, batch->first)) return;
  for (CeedInt l = 0; l < batch->count; l++) {
    CeedScalar *matrix = PartOf(part, batch, l), *work = StepOutput(step, batch);

    if (out->orientation) OrientLines(out, batch->first + l, num_columns, 1, num_columns, matrix, work);
    if (in->orientation) OrientLines(in, batch->first + l, num_rows, num_columns, 1, matrix, work);
  }
}

void AddMatrixColumn(Matrices *matrices, CeedInt in_comp, Place response) {
  const Block *block   = matrices->block;
  Program     *program = block->program;

  for (CeedInt out_comp = 0; out_comp < block->out->rstr->num_comp; out_comp++) {
    const Part part = {matrices, in_comp, out_comp, 0, matrices->num_rows};

    if (block->num_axes > 1) {
      AddTensorMatrix(part, response);
    } else {
      const CeedSize size = (CeedSize)block->out->num_directions * block->Q * matrices->padded_columns;

      if (program->problem->points) AddEmptyStep(part);
      AddPartStep(MultiplyDense, part, response, ProgramAddBuffer(program, size));
      ProgramUse(program, &matrices->in_place);
      ProgramUse(program, &matrices->out_place);
    }
    if (block->in->rstr->orientation || block->out->rstr->orientation) {
      AddPartStep(OrientMatrix, part, (Place){0},
                  ProgramAddBuffer(program, SizeMax(matrices->num_rows, matrices->num_columns)));
    }
  }
}

// The contractions give [pair along z][pair along y][pair along x][element], where a pair is i * P_in + j.
static CeedSize *PlacesOf(const Block *block, CeedSize count, CeedSize P, CeedSize scale) {
  const CeedSize num_pairs = (CeedSize)block->out_factors->axes[0].num_in * block->in_factors->axes[0].num_in;
  CeedSize      *places    = PROGRAM_NEW(block->program, count, CeedSize);

  for (CeedSize n = 0; places && n < count; n++) {
    for (int axis = 0; axis < block->num_axes; axis++) {
      places[n] += n / Power(P, axis) % P * scale * Power(num_pairs, axis) * block->program->width;
    }
  }
  return places;
}

static void CopyDenseBases(Matrices *matrices) {
  const Block   *block     = matrices->block;
  const CeedSize in_depth  = (CeedSize)block->in->num_directions * block->Q;
  const CeedSize out_depth = (CeedSize)block->out->num_directions * block->Q;

  matrices->in_basis  = PROGRAM_NEW(block->program, in_depth * matrices->padded_columns, CeedScalar);
  matrices->out_basis = PROGRAM_NEW(block->program, matrices->num_rows * out_depth, CeedScalar);
  if (!matrices->out_basis) return;
  for (CeedSize k = 0; k < in_depth; k++) {
    for (CeedInt j = 0; j < matrices->num_columns; j++) {
      matrices->in_basis[k * matrices->padded_columns + j] =
          FactorEntry(block->in_factors[k / block->Q].axes[0], k % block->Q, j);
    }
  }
  for (CeedInt i = 0; i < matrices->num_rows; i++) {
    for (CeedSize k = 0; k < out_depth; k++) {
      matrices->out_basis[i * out_depth + k] = FactorEntry(block->out_factors[k / block->Q].axes[0], k % block->Q, i);
    }
  }
}

Matrices *MatricesCreate(Block *block) {
  const Problem *problem  = block->program->problem;
  Matrices      *matrices = PROGRAM_NEW(block->program, 1, Matrices);

  if (!matrices) return NULL;
  *matrices = (Matrices){.block    = block,
                         .position = MatrixBlockStart(&problem->in, &problem->out, problem->num_elem, block->in->number,
                                                      block->out->number),
                         .num_rows = block->out->rstr->elem_size,
                         .num_columns    = block->in->rstr->elem_size,
                         .padded_columns = RoundUp(block->in->rstr->elem_size, block->program->kernels->lanes)};
  if (block->num_axes > 1) {
    const CeedSize P_out = block->out_factors->axes[0].num_in, P_in = block->in_factors->axes[0].num_in;

    matrices->row_places    = PlacesOf(block, matrices->num_rows, P_out, P_in);
    matrices->column_places = PlacesOf(block, matrices->num_columns, P_in, 1);
  } else if (problem->points) {
    AddBasesAtPoints(block, matrices->padded_columns, &matrices->in_place, &matrices->out_place);
  } else {
    CopyDenseBases(matrices);
  }
  return block->program->err ? NULL : matrices;
}
