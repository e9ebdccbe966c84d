#include "backends/cpu/steps/points.h"

#include "backends/cpu/steps/transfer.h"

typedef struct {
  CeedElemRestriction points;
  PointArrays         arrays;
  bool                is_transposed;
  Place               nodal, work;
} AtPoints;

static CeedScalar *RowOf(const Batch *batch, Place array, CeedInt c) {
  return array.buffer ? batch->scratch + array.offset + (CeedSize)c * batch->row_length : NULL;
}

// The padding repeats a real point, which must count only once.
static void ZeroPadding(const PointsTask *task, CeedInt num_points) {
  for (CeedSize q = num_points; q < task->row_length; q++) {
    if (task->values) task->values[q] = 0;
    for (CeedInt d = 0; task->gradients && d < task->dim; d++) task->gradients[d * task->direction_stride + q] = 0;
  }
}

// The step's input is the coordinates, and its output the table of shape functions.
static void RunAtPoints(const Step *step, Batch *batch) {
  const AtPoints *at    = step->data;
  CeedBasis       basis = at->arrays.eval->basis;
  PointsTask      task  = {.dim              = basis->dim,
                           .P                = basis->P,
                           .row_length       = batch->row_length,
                           .direction_stride = (CeedSize)basis->num_comp * batch->row_length,
                           .shapes           = StepOutput(step, batch),
                           .work             = RowOf(batch, at->work, 0)};

  batch->kernels->tabulate(&task, basis->Q, basis->chebyshev, StepInput(step, batch));
  for (CeedInt c = 0; c < basis->num_comp; c++) {
    task.nodal     = batch->scratch + at->nodal.offset + (CeedSize)c * basis->num_nodes;
    task.values    = RowOf(batch, at->arrays.values, c);
    task.gradients = RowOf(batch, at->arrays.derivative, c);
    if (at->is_transposed) {
      ZeroPadding(&task, RestrictionElemSize(at->points, batch->first));
      batch->kernels->integrate_at_points(&task);
    } else {
      batch->kernels->evaluate_at_points(&task);
    }
  }
}

Place AddCoordinates(Program *program) {
  CeedElemRestriction points      = program->problem->points;
  const Place         coordinates = ProgramAddBuffer(program, points->num_comp * program->row_length);

  AddGather(program, points, VECTOR_COORDINATES, coordinates);
  return coordinates;
}

void AddBasisAtPoints(Program *program, const PointArrays *arrays, CeedTransposeMode t_mode, Place coordinates,
                      Place nodal) {
  CeedBasis   basis  = arrays->eval->basis;
  AtPoints   *at     = PROGRAM_NEW(program, 1, AtPoints);
  const Place shapes = ProgramAddBuffer(program, program->row_length * 2 * basis->dim * basis->P);

  if (!at) return;
  *at = (AtPoints){program->problem->points, *arrays, t_mode == CEED_TRANSPOSE, .nodal = nodal};
  if (at->is_transposed) at->work = ProgramAddBuffer(program, (CeedSize)basis->num_nodes * program->kernels->lanes);
  ProgramAddStep(program, (Step){RunAtPoints, coordinates, shapes, .data = at});
  ProgramUse(program, &at->nodal);
  ProgramUse(program, &at->work);
  ProgramUse(program, &at->arrays.values);
  ProgramUse(program, &at->arrays.derivative);
}
