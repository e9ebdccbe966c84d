#include "backends/cpu/assembly/points.h"

void BlockTabulate(Block *block) {
  block->num_axes = 1;
  block->Q[0]     = (CeedInt)block->program->row_length;
  if (block->in->basis) block->in_table = AddShapeTable(block->program, block->in->basis);
  if (block->out->basis) block->out_table = AddShapeTable(block->program, block->out->basis);
}

void BlockUseTables(Block *block) {
  ProgramUse(block->program, &block->in_table.place);
  ProgramUse(block->program, &block->out_table.place);
}

// The order of a direction's shape functions along an axis.
static int OrderAlong(const Direction *direction, int axis) {
  return FieldIsDerivative(direction->field) && direction->index == axis;
}

static int TermOf(const Direction *a) { return PointsTerm(OrderAlong(a, 0), OrderAlong(a, 1), OrderAlong(a, 2)); }

static int TermOfProduct(const Direction *a, const Direction *b) {
  return PointsTerm(OrderAlong(a, 0) + OrderAlong(b, 0), OrderAlong(a, 1) + OrderAlong(b, 1),
                    OrderAlong(a, 2) + OrderAlong(b, 2));
}

// One shape function at point `q` of the batch. Without a basis, the nodes are the element's points.
static CeedScalar ShapeAt(const ShapeTable *table, const Batch *batch, const Direction *direction, CeedSize node,
                          CeedSize q) {
  if (!table->basis) return (CeedScalar)(node == batch->first_point + q);
  const CeedSize    lanes = batch->kernels->lanes, P = table->basis->P;
  const CeedScalar *shapes =
      batch->scratch + table->place.offset + ShapeTableSize(table->basis, table->order, q - q % lanes) + q % lanes;
  CeedScalar product = 1;

  for (int axis = 0; axis < table->basis->dim; axis++, node /= P) {
    product *= shapes[ShapeIndex(P, OrderAlong(direction, axis), axis, node % P) * lanes];
  }
  return product;
}

CeedScalar BlockEntryAtPoints(const Block *block, const Batch *batch, const CeedScalar *response, CeedInt out_comp,
                              CeedSize i, CeedSize j) {
  CeedSize   first = 0, end = batch->num_points;
  CeedScalar entry = 0;

  if (!block->in->basis || !block->out->basis) {  // Only the node's own point counts.
    const CeedSize own = (block->in->basis ? i : j) - batch->first_point;

    first = SizeMax(own, 0), end = SizeMin(own + 1, end);
  }
  for (int a = 0; a < block->in->num_directions; a++) {
    for (int b = 0; b < block->out->num_directions; b++) {
      const CeedScalar *row = response + ResponseOffset(block, a, b, out_comp, batch->row_length);

      for (CeedSize q = first; q < end; q++) {
        entry += ShapeAt(&block->out_table, batch, &block->out->directions[b], i, q) *
                 ShapeAt(&block->in_table, batch, &block->in->directions[a], j, q) * row[q];
      }
    }
  }
  return entry;
}

bool BlockHasOneBasis(const Block *block) {
  return block->in->basis && block->out->basis && HaveSameShapes(block->in->basis, block->out->basis);
}

static void SquareShapes(const Step *step, Batch *batch) {
  const Block *block    = step->data;
  const Shapes shapes   = ShapesOf(&block->in_table, batch, batch->num_points);
  const Shapes products = ShapesOf(&block->product_table, batch, batch->num_points);

  batch->kernels->square_shapes(&shapes, &products);
}

static void AddProductTable(Block *block) {
  Program    *program = block->program;
  ShapeTable *table   = &block->product_table;

  *table       = block->in_table;
  table->order = (block->in->num_derivatives > 0) + (block->out->num_derivatives > 0);
  table->place = ProgramAddBuffer(program, ShapeTableSize(table->basis, table->order, program->row_length));
  ProgramAddStep(program, (Step){SquareShapes, .data = block});
  ProgramUse(program, &block->in_table.place);
  ProgramUse(program, &table->place);
}

typedef struct {
  const Block *block;
  CeedInt      out_comp;
  Place        sums, work;
} DiagonalSum;

// Pairs of directions with the same product of shape functions share a term, whose row is the sum of theirs in D.
static void IntegrateDiagonal(const Step *step, Batch *batch) {
  const DiagonalSum *sum      = step->data;
  const Block       *block    = sum->block;
  const CeedSize     length   = batch->row_length;
  const Shapes       products = ShapesOf(&block->product_table, batch, batch->num_points);
  PointsTask task = {.num_comp = 1, .nodal = StepOutput(step, batch), .work = batch->scratch + sum->work.offset};

  for (int a = 0; a < block->in->num_directions; a++) {
    for (int b = 0; b < block->out->num_directions; b++) {
      const int   term  = TermOfProduct(&block->in->directions[a], &block->out->directions[b]);
      CeedScalar *row   = StepInput(step, batch) + ResponseOffset(block, a, b, sum->out_comp, length);
      CeedScalar *total = batch->scratch + sum->sums.offset + term * length;

      if (task.rows[term]) {
        if (task.rows[term] != total)
          batch->kernels->copy_rows(&(RowCopy){1, .length = length}, task.rows[term], total);
        batch->kernels->copy_rows(&(RowCopy){1, length, .add = true}, row, total);
      }
      task.rows[term] = task.rows[term] ? total : row;
    }
  }
  block->product_table.kernels->integrate[products.order](&products, &task);
}

void AddDiagonalAtPoints(Block *block, Place response, CeedInt out_comp, Place nodal) {
  Program *program = block->program;

  if (!block->product_table.basis) AddProductTable(block);
  const DiagonalSum sum  = {block, out_comp, ProgramAddBuffer(program, NUM_POINTS_TERMS * program->row_length),
                            ProgramAddBuffer(program, PointsWorkSize(block->in->basis, program->kernels))};
  DiagonalSum      *kept = ProgramKeep(program, &sum, sizeof sum);

  if (!kept) return;
  ProgramAddStep(program, (Step){IntegrateDiagonal, response, nodal, .data = kept});
  ProgramUse(program, &block->product_table.place);
  ProgramUse(program, &kept->sums);
  ProgramUse(program, &kept->work);
}

// Fills [node][direction][point] for one group, and pads it with zeros to `num_rows` nodes.
static void Expand(const Group *group, const ShapeTable *table, const Batch *batch, CeedSize num_rows,
                   CeedScalar *out) {
  const CeedSize length = batch->row_length, depth = group->num_directions * length,
                 num_nodes = group->basis->num_nodes;
  const Shapes shapes      = ShapesOf(table, batch, length);

  for (int d = 0; d < group->num_directions; d++) {
    batch->kernels->expand_shapes(&shapes, TermOf(&group->directions[d]), depth, out + d * length);
  }
  batch->kernels->zero(out + num_nodes * depth, (num_rows - num_nodes) * depth);
}

static void ExpandOutputs(const Step *step, Batch *batch) {
  const Block *block = step->data;

  Expand(block->out, &block->out_table, batch, block->out->basis->num_nodes, StepOutput(step, batch));
}

// The step's input is its work space, from which it transposes `inner` columns.
static void ExpandInputs(const Step *step, Batch *batch) {
  const Block   *block = step->data;
  const CeedSize depth = (CeedSize)block->in->num_directions * batch->row_length;

  Expand(block->in, &block->in_table, batch, step->inner, StepInput(step, batch));
  batch->kernels->gather_ranges(&(Ranges){1, depth, 0, depth, (CeedInt)step->inner}, NULL, StepInput(step, batch),
                                StepOutput(step, batch), batch->cursor);
}

void AddBasesAtPoints(Block *block, CeedSize padded_columns, Place *in_basis, Place *out_basis) {
  Program       *program = block->program;
  const CeedSize in_size = padded_columns * block->in->num_directions * program->row_length;

  *in_basis = ProgramAddBuffer(program, in_size);
  *out_basis =
      ProgramAddBuffer(program, program->row_length * block->out->num_directions * block->out->basis->num_nodes);
  ProgramAddStep(program, (Step){ExpandInputs, ProgramAddBuffer(program, in_size), *in_basis, .inner = padded_columns,
                                 .data = block});
  ProgramAddStep(program, (Step){ExpandOutputs, .out = *out_basis, .data = block});
  BlockUseTables(block);
}
