#include "backends/cpu/fields.h"

#include "backends/cpu/basis.h"
#include "backends/cpu/points.h"
#include "backends/cpu/transfer.h"

typedef struct {
  const Program *program;
  const Place   *in, *out;
} Call;

static void RunCall(const Step *step, Batch *batch) {
  const Call    *call    = step->data;
  const Program *program = call->program;
  const Problem *problem = program->problem;

  for (int f = 0; f < problem->in.num_fields; f++) {
    const Field *field = &problem->in.fields[f];

    batch->in[f] = call->in[f].buffer
                       ? ProgramAddress(program, batch, call->in[f])
                       : batch->operands->inputs[field->vector] + batch->first * field->rstr->l_strides.elem;
  }
  for (int f = 0; f < problem->out.num_fields; f++) batch->out[f] = ProgramAddress(program, batch, call->out[f]);
  batch->failure = QFunctionCall(problem->qf, batch->operands->context, batch->row_length, batch->in, batch->out);
}

void AddCall(Program *program, const Place *in, const Place *out) {
  const int  num_in = program->problem->in.num_fields, num_out = program->problem->out.num_fields;
  const Call call = {program, ProgramKeep(program, in, num_in * sizeof *in),
                     ProgramKeep(program, out, num_out * sizeof *out)};

  ProgramAddStep(program, (Step){RunCall, .data = ProgramKeep(program, &call, sizeof call)});
  for (int f = 0; f < num_in; f++) ProgramUse(program, in[f]);
  for (int f = 0; f < num_out; f++) ProgramUse(program, out[f]);
}

Place AddFieldBuffer(Program *program, const Field *field) {
  return ProgramAddBuffer(program, field->size * program->row_length);
}

static void FillOnes(const Constant *constant, CeedScalar *values) {
  for (CeedSize i = 0; i < constant->count; i++) values[i] = 1;
}

Place AddOnes(Program *program, CeedSize before, CeedSize count, CeedSize after) {
  return ProgramAddConstant(program, before + count + after,
                            (Constant){FillOnes, .count = count, .place.offset = before});
}

static void FillWeights(const Constant *constant, CeedScalar *values) {
  const struct CeedBasis_private *basis = constant->data;

  for (CeedInt q = 0; q < basis->num_points; q++) {
    CeedScalar weight = 1;

    for (CeedInt axis = 0, rest = q; axis < (basis->is_tensor ? basis->dim : 1); axis++, rest /= basis->Q) {
      weight *= basis->q_weight[rest % basis->Q];
    }
    for (CeedSize l = 0; l < constant->count; l++) *values++ = weight;
  }
}

static Place AddWeights(Program *program, CeedBasis basis) {
  if (program->problem->points) return AddOnes(program, 0, program->row_length, 0);
  return ProgramAddConstant(program, program->row_length, (Constant){FillWeights, basis, .count = program->width});
}

static bool IsDerivative(const Field *field) {
  return field->mode != CEED_EVAL_NONE && field->mode != CEED_EVAL_INTERP;
}

// The space of field `f`, with a later field that can share its gather or scatter. Both are marked as taken.
static Space TakeSpace(const FieldList *list, int f, const Place *places, bool *is_taken) {
  const Field *first = &list->fields[f];
  Space        space = {.field = first};

  for (int g = f; g < list->num_fields; g++) {
    const Field *field = &list->fields[g];
    Place       *place = IsDerivative(field) ? &space.derivative : &space.values;

    if (is_taken[g] || place->buffer) continue;
    if (field->rstr != first->rstr || field->basis != first->basis || field->vector != first->vector) continue;
    *place      = places[g];
    is_taken[g] = true;
  }
  return space;
}

static void AddInputSpace(Program *program, const Space *space, Place coordinates) {
  const Field *field = space->field;
  const Place  nodal = AddNodalBuffer(program, space);

  AddGather(program, field->rstr, field->vector, nodal);
  if (!field->basis) return;
  if (program->problem->points) AddBasisAtPoints(program, space, CEED_NOTRANSPOSE, coordinates, nodal);
  else AddBasis(program, space, CEED_NOTRANSPOSE, nodal);
}

static void AddOutputSpace(Program *program, const Space *space, Place coordinates) {
  const Field *field = space->field;
  const Place  nodal = AddNodalBuffer(program, space);

  if (field->basis && program->problem->points) AddBasisAtPoints(program, space, CEED_TRANSPOSE, coordinates, nodal);
  else if (field->basis) AddBasis(program, space, CEED_TRANSPOSE, nodal);
  AddScatter(program, field->rstr, field->vector, nodal);
}

static Place *AddInputsAt(Program *program, bool with_active, Place coordinates) {
  const FieldList *list     = &program->problem->in;
  Place           *places   = PROGRAM_NEW(program, list->num_fields, Place);
  bool            *is_taken = PROGRAM_NEW(program, list->num_fields, bool);

  if (!is_taken) return NULL;
  for (int f = 0; f < list->num_fields; f++) {
    const Field *field = &list->fields[f];

    is_taken[f] = true;
    if (field->is_active && !with_active) continue;
    if (field->mode == CEED_EVAL_WEIGHT) places[f] = AddWeights(program, field->basis);
    else if (!field->basis && program->width == 1 && IsStretched(field->rstr)) continue;
    else places[f] = AddFieldBuffer(program, field), is_taken[f] = false;
  }
  // Point data comes last, so that the contractions can borrow its memory.
  for (int has_basis = true; has_basis >= false; has_basis--) {
    for (int f = 0; f < list->num_fields; f++) {
      if (is_taken[f] || (list->fields[f].basis != NULL) != has_basis) continue;
      const Space space = TakeSpace(list, f, places, is_taken);

      AddInputSpace(program, &space, coordinates);
    }
  }
  for (int f = 0; f < list->num_fields; f++) {
    const Field *field = &list->fields[f];

    if (!places[f].buffer && (with_active || !field->is_active)) AddLentStream(program, field->rstr, field->vector);
  }
  return program->err ? NULL : places;
}

Place *AddInputs(Program *program, bool with_active) { return AddInputsAt(program, with_active, (Place){0}); }

void AddApply(Program *program) {
  const FieldList *list        = &program->problem->out;
  const Place      coordinates = program->problem->points ? AddCoordinates(program) : (Place){0};
  const Place     *in          = AddInputsAt(program, true, coordinates);
  Place           *out         = PROGRAM_NEW(program, list->num_fields, Place);
  bool            *is_taken    = PROGRAM_NEW(program, list->num_fields, bool);

  if (!is_taken) return;
  for (int f = 0; f < list->num_fields; f++) out[f] = AddFieldBuffer(program, &list->fields[f]);
  AddCall(program, in, out);
  for (int f = 0; f < list->num_fields && !program->err; f++) {
    if (is_taken[f]) continue;
    const Space space = TakeSpace(list, f, out, is_taken);

    AddOutputSpace(program, &space, coordinates);
  }
}
