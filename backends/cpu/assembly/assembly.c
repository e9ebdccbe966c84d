// The assembled QFunction D is never stored whole: each batch finds D for one input component at a time, and uses it at
// once.
#include "backends/cpu/assembly/assembly.h"

#include "backends/cpu/assembly/diagonal.h"
#include "backends/cpu/assembly/matrices.h"
#include "backends/cpu/steps/call.h"
#include "backends/cpu/steps/fields.h"
#include "backends/cpu/steps/transfer.h"

// Finds the columns of D by calling the QFunction on unit inputs.
typedef struct {
  Program *program;
  Place   *in, *out;  // The QFunction's arguments.
  // Rows of zeros with one row of ones among them, so that a unit input is just a pointer into it.
  Place   units;
  CeedInt largest_size;  // The size of the largest active input, which is the number of rows before the ones.
} Probe;

static Probe ProbeCreate(Program *program) {
  const Problem *problem = program->problem;
  Probe          probe   = {.program = program};

  if (ReadsAssembledQFunction(problem)) return probe;
  for (const Field *field = problem->in.fields; field < problem->in.fields + problem->in.num_fields; field++) {
    if (field->is_active && field->size > probe.largest_size) probe.largest_size = field->size;
  }
  const CeedSize margin = probe.largest_size * program->row_length;

  probe.units = AddOnes(program, margin, program->row_length, margin - program->row_length);
  probe.in    = AddInputs(program, false);
  probe.out   = PROGRAM_NEW(program, problem->out.num_fields, Place);
  return probe;
}

// Puts the response of all active outputs to the active input `entry` at `response`.
static void AddResponse(const Probe *probe, CeedInt entry, Place response) {
  Program       *program = probe->program;
  const Problem *problem = program->problem;

  if (program->err) return;
  if (ReadsAssembledQFunction(problem)) {
    AddAssembledLoad(program, entry * problem->out.active_size, problem->out.active_size, response);
    return;
  }
  for (int f = 0; f < problem->in.num_fields; f++) {
    const Field  *field = &problem->in.fields[f];
    const CeedInt row   = entry - field->first_active;

    if (!field->is_active) continue;
    probe->in[f] =
        Shifted(probe->units, row < 0 || row >= field->size ? 0 : (probe->largest_size - row) * program->row_length);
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
    AddAssembledStore(program, entry * size, size, response);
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
    BlockFactorize(&result->block);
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
