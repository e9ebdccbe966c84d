#include "backends/cpu/assembly/matrices.h"

#include "backends/cpu/assembly/points.h"
#include "core/analysis/index_map.h"
#include "core/analysis/matrix_blocks.h"

// The rows or columns of one range of nodes: the caller's node for each, and its offset in the contractions' output.
typedef struct {
  CeedInt  *nodes;
  CeedSize *places;
  CeedSize  count;
} Indices;

// The entries that couple an input range of nodes to an output range.
typedef struct {
  int     in_range, out_range;
  Indices rows, columns;
} Tile;

struct Matrices {
  Block   *block;
  CeedSize position, num_rows, num_columns;

  // With several axes.
  Tile *tiles;
  int   num_tiles;

  // With dense bases: B_in as [a][q][column, padded], and B_out^T as [row][b][q].
  CeedScalar *in_basis, *out_basis;
  CeedSize    padded_columns;
  Place       in_place, out_place;  // At points, each batch makes the two in scratch memory.
};

// A range of rows of the element matrices that couple one input component to one output component.
typedef struct {
  const Matrices *matrices;
  CeedInt         in_comp, out_comp;
  const Tile     *tile;  // If there is one, the rows count within it.
  CeedSize        first_row, num_rows;
} Part;

// The whole matrix of an element, for the components of a part.
static CeedScalar *MatrixOf(const Part *part, const Batch *batch, CeedInt lane) {
  const Matrices *matrices = part->matrices;
  const Block    *block    = matrices->block;
  const CeedSize  column   = (CeedSize)(batch->first + lane) * block->in->rstr->num_comp + part->in_comp;
  const CeedSize  row      = (column * block->out->rstr->num_comp + part->out_comp) * matrices->num_rows;

  return batch->operands->result.data + batch->operands->result_offset + matrices->position +
         row * matrices->num_columns;
}

static void AddPartStep(StepFunction run, Part part, Place in, Place work) {
  Program *program = part.matrices->block->program;

  ProgramAddStep(program, (Step){run, in, work, .data = ProgramKeep(program, &part, sizeof part)});
}

// Whether the rows or the columns of a side are the contractions' own, with no signs.
static bool IsPlain(const Group *group, const BlockBasis *basis) {
  return basis->num_ranges == 1 && !basis->order && group->rstr->orientation != ORIENTATION_SIGNS;
}

static void StorePlainPart(const Step *step, Batch *batch) {
  const Part   *part    = step->data;
  const Indices columns = part->tile->columns;

  for (CeedInt l = 0; l < batch->count; l++) {
    CeedScalar *entry = MatrixOf(part, batch, l) + part->first_row * columns.count;

    for (CeedSize i = 0; i < part->num_rows; i++) {
      const CeedScalar *row = StepInput(step, batch) + part->tile->rows.places[i] + l;

      for (CeedSize j = 0; j < columns.count; j++) *entry++ = row[columns.places[j]];
    }
  }
}

// The scale of a node of element `e`, times its sign.
static CeedScalar FactorOfNode(const Group *group, const BlockBasis *basis, CeedInt e, CeedInt node) {
  const bool is_flipped =
      group->rstr->orientation == ORIENTATION_SIGNS && RestrictionCoefficient(group->rstr, e, node, node) < 0;

  return is_flipped ? -ScaleOfNode(basis->order, node) : ScaleOfNode(basis->order, node);
}

// The step's output has room for a factor for each column.
static void StorePart(const Step *step, Batch *batch) {
  const Part   *part  = step->data;
  const Block  *block = part->matrices->block;
  const Indices rows = part->tile->rows, columns = part->tile->columns;
  CeedScalar   *factors = StepOutput(step, batch);

  for (CeedInt l = 0, e = batch->first; l < batch->count; l++, e++) {
    CeedScalar *matrix = MatrixOf(part, batch, l);

    for (CeedSize j = 0; j < columns.count; j++)
      factors[j] = FactorOfNode(block->in, &block->in_basis, e, columns.nodes[j]);
    for (CeedSize i = 0; i < part->num_rows; i++) {
      const CeedInt     node   = rows.nodes[part->first_row + i];
      const CeedScalar  factor = FactorOfNode(block->out, &block->out_basis, e, node);
      const CeedScalar *from   = StepInput(step, batch) + rows.places[i] + l;
      CeedScalar       *to     = matrix + node * part->matrices->num_columns;

      for (CeedSize j = 0; j < columns.count; j++) to[columns.nodes[j]] = factor * factors[j] * from[columns.places[j]];
    }
  }
}

static void AddStore(Part part, Place entries) {
  const Block *block = part.matrices->block;

  if (IsPlain(block->in, &block->in_basis) && IsPlain(block->out, &block->out_basis)) {
    AddPartStep(StorePlainPart, part, entries, (Place){0});
  } else {
    AddPartStep(StorePart, part, entries, ProgramAddBuffer(block->program, part.tile->columns.count));
  }
}

// Contracts the slowest axis for a whole tile, and the others for a few planes of its rows at a time.
static void AddTile(Part part, Place response) {
  const Tile       *tile    = part.tile;
  Block            *block   = part.matrices->block;
  Program          *program = block->program;
  const PartialSums planes  = BlockContract(
       block, BlockPartialSums(block, tile->in_range, tile->out_range, response, part.out_comp), (Place){0});
  const CeedSize P_out      = block->out_basis.ranges[tile->out_range].nodes.P[planes.num_axes];
  const CeedSize P_in       = block->in_basis.ranges[tile->in_range].nodes.P[planes.num_axes];
  const CeedSize plane_rows = tile->rows.count / P_out;
  const CeedSize bytes      = plane_rows * tile->columns.count * program->width * (CeedSize)sizeof(CeedScalar);
  const CeedSize together   = SizeMax(1, program->tuning->batch.matrix_part_bytes / bytes);

  for (CeedSize first = 0; first < P_out; first += together) {
    const CeedSize count    = SizeMin(together, P_out - first);
    PartialSums    partials = {PROGRAM_NEW(program, planes.count, PartialSum), planes.count, planes.num_axes,
                               count * P_in};

    if (!partials.list) return;
    for (int t = 0; t < partials.count; t++) {
      partials.list[t] = planes.list[t];
      partials.list[t].place.offset += first * P_in * SizeOfAxes(block->Q, 0, planes.num_axes) * program->width;
    }
    while (partials.num_axes) partials = BlockContract(block, partials, (Place){0});
    if (program->err) return;
    part.first_row = first * plane_rows;
    part.num_rows  = count * plane_rows;
    AddStore(part, partials.list[0].place);
  }
}

// For each element, D B_in goes to the step's output, and B_out^T D B_in to the result. At points, the padding must
// add nothing, and an element's later batches add to its first.
static void MultiplyDense(const Step *step, Batch *batch) {
  const Part       *part      = step->data;
  const Matrices   *matrices  = part->matrices;
  const Block      *block     = matrices->block;
  const bool        at_points = block->program->problem->points;
  const CeedSize    Q = at_points ? batch->row_length : block->Q[0], num_real = at_points ? batch->num_points : Q;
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
    product.c = MatrixOf(part, batch, l);
    batch->kernels->product(&product, &batch->cursor);
  }
}

// The matrices of an element without points are zero.
static void ZeroIfEmpty(const Step *step, Batch *batch) {
  const Part *part = step->data;

  if (!batch->num_points) batch->kernels->zero(MatrixOf(part, batch, 0), part->num_rows * part->matrices->num_columns);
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

// Tiles get their signs as they are stored.
static bool NeedsOrienting(const Block *block, CeedElemRestriction rstr) {
  return block->num_axes > 1 ? RestrictionMixesNodes(rstr) : rstr->orientation != ORIENTATION_NONE;
}

static void OrientMatrix(const Step *step, Batch *batch) {
  const Part         *part     = step->data;
  const CeedSize      num_rows = part->matrices->num_rows, num_columns = part->matrices->num_columns;
  const Block        *block = part->matrices->block;
  CeedElemRestriction in = block->in->rstr, out = block->out->rstr;
  CeedElemRestriction points = block->program->problem->points;

  if (points && batch->first_point + batch->num_points < RestrictionElemSize(points, batch->first)) return;
  for (CeedInt l = 0; l < batch->count; l++) {
    CeedScalar *matrix = MatrixOf(part, batch, l), *work = StepOutput(step, batch);

    if (NeedsOrienting(block, out)) OrientLines(out, batch->first + l, num_columns, 1, num_columns, matrix, work);
    if (NeedsOrienting(block, in)) OrientLines(in, batch->first + l, num_rows, num_columns, 1, matrix, work);
  }
}

void AddMatrixColumn(Matrices *matrices, CeedInt in_comp, Place response) {
  const Block *block   = matrices->block;
  Program     *program = block->program;

  for (CeedInt out_comp = 0; out_comp < block->out->rstr->num_comp; out_comp++) {
    const Part part = {matrices, in_comp, out_comp, .num_rows = matrices->num_rows};

    if (block->num_axes > 1) {
      for (int t = 0; t < matrices->num_tiles; t++)
        AddTile((Part){matrices, in_comp, out_comp, .tile = &matrices->tiles[t]}, response);
    } else {
      const CeedSize size = (CeedSize)block->out->num_directions * block->Q[0] * matrices->padded_columns;

      if (program->problem->points) AddEmptyStep(part);
      AddPartStep(MultiplyDense, part, response, ProgramAddBuffer(program, size));
      ProgramUse(program, &matrices->in_place);
      ProgramUse(program, &matrices->out_place);
    }
    if (NeedsOrienting(block, block->in->rstr) || NeedsOrienting(block, block->out->rstr)) {
      AddPartStep(OrientMatrix, part, (Place){0},
                  ProgramAddBuffer(program, SizeMax(matrices->num_rows, matrices->num_columns)));
    }
  }
}

// The contractions give [pair along z][pair along y][pair along x][element], where a pair is i * P_in + j.
static Indices IndicesOf(const Block *block, const Tile *tile, bool are_rows) {
  const NodeRange *in      = &block->in_basis.ranges[tile->in_range].nodes,
                  *out     = &block->out_basis.ranges[tile->out_range].nodes;
  const NodeRange *own     = are_rows ? out : in;
  const NodeOrder *order   = are_rows ? block->out_basis.order : block->in_basis.order;
  const Indices    indices = {PROGRAM_NEW(block->program, own->count, CeedInt),
                              PROGRAM_NEW(block->program, own->count, CeedSize), own->count};

  for (CeedInt node = 0; indices.places && node < (are_rows ? block->out : block->in)->rstr->elem_size; node++) {
    const CeedSize n = PlaceOfNode(order, node) - own->first;

    if (n < 0 || n >= own->count) continue;
    indices.nodes[n] = node;
    for (int axis = 0; axis < block->num_axes; axis++) {
      const CeedSize stride =
          SizeOfAxes(out->P, 0, axis) * SizeOfAxes(in->P, 0, axis + are_rows) * block->program->width;

      indices.places[n] += n / SizeOfAxes(own->P, 0, axis) % own->P[axis] * stride;
    }
  }
  return indices;
}

// The tiles of the same rows come together, so that they find those rows in cache.
static void ListTiles(Matrices *matrices) {
  const Block *block  = matrices->block;
  const int    num_in = block->in_basis.num_ranges;

  matrices->num_tiles = num_in * block->out_basis.num_ranges;
  matrices->tiles     = PROGRAM_NEW(block->program, matrices->num_tiles, Tile);
  for (int t = 0; matrices->tiles && t < matrices->num_tiles; t++) {
    Tile *tile = &matrices->tiles[t];

    *tile         = (Tile){.in_range = t % num_in, .out_range = t / num_in};
    tile->rows    = IndicesOf(block, tile, true);
    tile->columns = IndicesOf(block, tile, false);
  }
}

static void CopyDenseBases(Matrices *matrices) {
  const Block   *block = matrices->block;
  const Factors *in = block->in_basis.ranges[0].terms, *out = block->out_basis.ranges[0].terms;
  const CeedSize Q        = block->Q[0];
  const CeedSize in_depth = block->in->num_directions * Q, out_depth = block->out->num_directions * Q;

  matrices->in_basis  = PROGRAM_NEW(block->program, in_depth * matrices->padded_columns, CeedScalar);
  matrices->out_basis = PROGRAM_NEW(block->program, matrices->num_rows * out_depth, CeedScalar);
  if (!matrices->out_basis) return;
  for (CeedSize k = 0; k < in_depth; k++) {
    for (CeedInt j = 0; j < matrices->num_columns; j++) {
      matrices->in_basis[k * matrices->padded_columns + j] = FactorEntry(in[k / Q].axes[0], k % Q, j);
    }
  }
  for (CeedInt i = 0; i < matrices->num_rows; i++) {
    for (CeedSize k = 0; k < out_depth; k++) {
      matrices->out_basis[i * out_depth + k] = FactorEntry(out[k / Q].axes[0], k % Q, i);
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
    ListTiles(matrices);
  } else if (problem->points) {
    AddBasesAtPoints(block, matrices->padded_columns, &matrices->in_place, &matrices->out_place);
  } else {
    CopyDenseBases(matrices);
  }
  return block->program->err ? NULL : matrices;
}
