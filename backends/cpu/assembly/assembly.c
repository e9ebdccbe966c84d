// The assembled QFunction D is never stored whole: each batch finds D for one input component at a time, and uses it at
// once.
#include "backends/cpu/assembly/assembly.h"

#include "backends/cpu/assembly/diagonal.h"
#include "backends/cpu/assembly/matrices.h"
#include "backends/cpu/assembly/points.h"
#include "backends/cpu/steps/call.h"
#include "backends/cpu/steps/fields.h"
#include "backends/cpu/steps/transfer.h"

// Finds the columns of D by calling the QFunction on unit inputs.
typedef struct {
  Program *program;
  Place   *in, *out;  // The QFunction's arguments.
  // Rows of zeros with one row of ones among them, so that a unit input is just a pointer into it.
  Place units;
  // The number of rows before the ones: the size of the largest active input, or 0 at points.
  CeedInt largest_size;
} Probe;

static Probe ProbeCreate(Program *program) {
  const Problem *problem = program->problem;
  Probe          probe   = {.program = program};

  if (ReadsAssembledQFunction(problem)) return probe;
  for (const Field *field = problem->in.fields; field < problem->in.fields + problem->in.num_fields; field++) {
    if (field->is_active && field->size > probe.largest_size && !problem->points) probe.largest_size = field->size;
  }
  const CeedSize margin = probe.largest_size * program->row_length;

  probe.units = AddOnes(program, margin, program->row_length, SizeMax(0, margin - program->row_length));
  probe.in    = AddInputs(program, false);
  probe.out   = PROGRAM_NEW(program, problem->out.num_fields, Place);
  return probe;
}

// The step's output has `outer` rows, of which row `inner` gets ones if there is such a row.
static void FillUnitInput(const Step *step, Batch *batch) {
  CeedScalar    *rows   = StepOutput(step, batch);
  const CeedSize length = batch->row_length;

  batch->kernels->zero(rows, step->outer * length);
  if (step->inner < 0 || step->inner >= step->outer) return;
  batch->kernels->copy_rows(&(RowCopy){1, .length = length}, StepInput(step, batch), rows + step->inner * length);
}

// An active input whose entry `row` is one, if it has that entry, and whose others are zero. At points the length of a
// row varies, so each batch must fill it.
static Place AddUnitInput(const Probe *probe, const Field *field, CeedInt row) {
  Program *program = probe->program;

  if (!program->problem->points) {
    return Shifted(probe->units, row < 0 || row >= field->size ? 0 : (probe->largest_size - row) * program->row_length);
  }
  const Place rows = AddFieldBuffer(program, field);

  ProgramAddStep(program, (Step){FillUnitInput, probe->units, rows, .outer = field->size, .inner = row});
  return rows;
}

// Loads or stores the response to the active input `entry`. At points, the fields of a response are not adjacent.
static void AddStoredResponse(Program *program, void (*add)(Program *, CeedInt, CeedInt, Place), CeedInt entry,
                              Place response) {
  const FieldList *list = &program->problem->out;

  if (!program->problem->points) {
    add(program, entry * list->active_size, list->active_size, response);
    return;
  }
  for (const Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    if (!field->is_active) continue;
    add(program, entry * list->active_size + field->first_active, field->size,
        Shifted(response, field->first_active * program->row_length));
  }
}

// Puts the response of all active outputs to the active input `entry` at `response`.
static void AddResponse(const Probe *probe, CeedInt entry, Place response) {
  Program       *program = probe->program;
  const Problem *problem = program->problem;

  if (program->err) return;
  if (ReadsAssembledQFunction(problem)) {
    AddStoredResponse(program, AddAssembledLoad, entry, response);
    return;
  }
  for (int f = 0; f < problem->in.num_fields; f++) {
    const Field *field = &problem->in.fields[f];

    if (field->is_active) probe->in[f] = AddUnitInput(probe, field, entry - field->first_active);
  }
  for (int f = 0; f < problem->out.num_fields; f++) {
    const Field *field = &problem->out.fields[f];

    probe->out[f] = field->is_active ? Shifted(response, field->first_active * program->row_length)
                                     : AddFieldBuffer(program, field);
  }
  AddCall(program, probe->in, probe->out);
}

static void AddQFunctionAssembly(const Probe *probe) {
  Program      *program = probe->program;
  const CeedInt size    = program->problem->out.active_size;

  for (CeedInt entry = 0; entry < program->problem->in.active_size; entry++) {
    const Place response = ProgramAddBuffer(program, size * program->row_length);

    AddResponse(probe, entry, response);
    AddStoredResponse(program, AddAssembledStore, entry, response);
  }
}

// A block with what is assembled from it: either its diagonal or its element matrices.
typedef struct {
  Block     block;
  Diagonal *diagonal;
  Matrices *matrices;
} BlockResult;

static void AddInputGroup(const Probe *probe, const Group *in) {
  Program       *program = probe->program;
  const Problem *problem = program->problem;
  const CeedSize size    = problem->out.active_size * program->row_length;
  BlockResult   *results = PROGRAM_NEW(program, problem->out.num_groups, BlockResult);

  for (int g = 0; g < problem->out.num_groups && !program->err; g++) {
    BlockResult *result = &results[g];

    result->block = (Block){program, in, .out = &problem->out.groups[g]};
    if (problem->points) BlockTabulate(&result->block);
    else BlockFactorize(&result->block);
    if (problem->action == ACTION_MATRIX) result->matrices = MatricesCreate(&result->block);
    else result->diagonal = DiagonalCreate(&result->block);
  }
  for (CeedInt c = 0; c < in->rstr->num_comp; c++) {
    const Place response = ProgramAddBuffer(program, in->num_directions * size);

    for (int a = 0; a < in->num_directions; a++)
      AddResponse(probe, GroupActiveEntry(in, a, c), Shifted(response, a * size));
    for (int g = 0; g < problem->out.num_groups && !program->err; g++) {
      if (results[g].matrices) AddMatrixColumn(results[g].matrices, c, response);
      else AddDiagonalColumn(results[g].diagonal, c, response);
    }
  }
}

void AddAssembly(Program *program) {
  const Problem *problem = program->problem;

  if (!problem->in.active_size || !problem->out.active_size) return;
  const Probe probe = ProbeCreate(program);

  if (problem->action == ACTION_QFUNCTION) {
    AddQFunctionAssembly(&probe);
    return;
  }
  for (int g = 0; g < problem->in.num_groups && !program->err; g++) AddInputGroup(&probe, &problem->in.groups[g]);
}
