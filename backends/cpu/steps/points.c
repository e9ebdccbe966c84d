#include "backends/cpu/steps/points.h"

#include <string.h>

#include "backends/cpu/steps/transfer.h"

bool HaveSameShapes(CeedBasis a, CeedBasis b) {
  return a->dim == b->dim && a->P == b->P && a->Q == b->Q &&
         !memcmp(a->chebyshev, b->chebyshev, sizeof(CeedScalar) * a->P * a->Q);
}

// The step's input is the coordinates.
static void Tabulate(const Step *step, Batch *batch) {
  const ShapeTable *table  = step->data;
  const Shapes      shapes = ShapesOf(table, batch, batch->row_length);

  table->kernels->tabulate(&shapes, table->basis, StepInput(step, batch), batch->row_length);
}

static bool HasDerivative(const FieldList *list, CeedBasis basis) {
  for (const Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    if (FieldIsDerivative(field) && HaveSameShapes(field->basis, basis)) return true;
  }
  return false;
}

ShapeTable AddShapeTable(Program *program, CeedBasis basis) {
  const Problem *problem     = program->problem;
  Place          coordinates = {0};

  for (int s = 0; s < program->num_steps; s++) {
    const Step *step = &program->steps[s];

    if (step->run != Tabulate) continue;
    if (HaveSameShapes(((const ShapeTable *)step->data)->basis, basis)) return *(const ShapeTable *)step->data;
    coordinates = step->in;
  }
  if (!coordinates.buffer) {
    coordinates = ProgramAddBuffer(program, problem->points->num_comp * program->row_length);
    AddGather(program, problem->points, VECTOR_COORDINATES, NULL, coordinates);
  }
  const CeedInt    order = HasDerivative(&problem->in, basis) || HasDerivative(&problem->out, basis);
  const ShapeTable table = {basis, program->kernels->find_point_kernels(basis), order,
                            ProgramAddBuffer(program, ShapeTableSize(basis, order, program->row_length))};
  ShapeTable      *kept  = ProgramKeep(program, &table, sizeof table);

  ProgramAddStep(program, (Step){Tabulate, coordinates, .data = kept});
  if (kept) ProgramUse(program, &kept->place);
  return table;
}

typedef struct {
  ShapeTable     table;
  PointsFunction kernel;
  Place          values, derivative;
  CeedInt        num_comp;
  bool           is_transposed;
} AtPoints;

// The step's input is the nodal values in either direction, and its output the transpose's work space. The padding
// repeats a real point, which the QFunction must get but the transpose must not.
static void RunAtPoints(const Step *step, Batch *batch) {
  const AtPoints *at     = step->data;
  const CeedSize  row    = batch->row_length;
  const Shapes    shapes = ShapesOf(&at->table, batch, at->is_transposed ? batch->num_points : row);
  PointsTask task = {.num_comp = at->num_comp, .comp_stride = row, StepInput(step, batch), StepOutput(step, batch)};

  if (at->values.buffer) task.rows[0] = batch->scratch + at->values.offset;
  for (CeedInt d = 0; at->derivative.buffer && d < shapes.dim; d++) {
    task.rows[1 + d] = batch->scratch + at->derivative.offset + row * d * at->num_comp;
  }
  at->kernel(&shapes, &task);
}

void AddBasisAtPoints(Program *program, const PointArrays *arrays, CeedTransposeMode t_mode, Place nodal) {
  CeedBasis        basis         = arrays->eval->basis;
  const ShapeTable table         = AddShapeTable(program, basis);
  const bool       is_transposed = t_mode == CEED_TRANSPOSE;
  const int        order         = arrays->derivative.buffer != 0;
  const Place work = is_transposed ? ProgramAddBuffer(program, PointsWorkSize(basis, program->kernels)) : (Place){0};
  AtPoints   *at   = PROGRAM_NEW(program, 1, AtPoints);

  if (!at) return;
  *at = (AtPoints){table,           is_transposed ? table.kernels->integrate[order] : table.kernels->evaluate[order],
                   arrays->values,  arrays->derivative,
                   basis->num_comp, is_transposed};
  ProgramAddStep(program, (Step){RunAtPoints, nodal, work, .data = at});
  ProgramUse(program, &at->table.place);
  ProgramUse(program, &at->values);
  ProgramUse(program, &at->derivative);
}
