#include "backends/cpu/fields.h"

#include "backends/cpu/basis.h"
#include "backends/cpu/call.h"
#include "backends/cpu/points.h"
#include "backends/cpu/shape.h"
#include "backends/cpu/transfer.h"

Place AddFieldBuffer(Program *program, const Field *field) {
  return ProgramAddBuffer(program, field->size * program->row_length * program->num_slabs);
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
  return ProgramAddConstant(program, program->row_length * program->num_slabs,
                            (Constant){FillWeights, basis, .count = program->width});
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

static CeedSize SlabSize(const Program *program, const Field *field) { return field->size * program->row_length; }

// How far an output lies before the input whose memory it reuses. The extra line keeps them from being whole pages
// apart.
static CeedSize SlideOf(const Program *program, const Field *field) { return SlabSize(program, field) + LINE_SCALARS; }

// Inputs that have no array until the QFunction is called.
static bool IsDeferred(const Program *program, const Field *field) {
  return !field->basis && (program->width == 1 || program->num_slabs > 1) && IsStretched(field->rstr);
}

// Inputs whose place holds their nodal values, from which each slab is evaluated just before its call.
static bool IsLate(const Program *program, const Field *field) { return program->num_slabs > 1 && IsLinear(field); }

static Place *AddInputsAt(Program *program, bool with_active, Place coordinates) {
  const FieldList *list     = &program->problem->in;
  Place           *places   = PROGRAM_NEW(program, list->num_fields, Place);
  bool            *is_taken = PROGRAM_NEW(program, list->num_fields, bool);

  if (!is_taken) return NULL;
  for (int f = 0; f < list->num_fields; f++) {
    const Field   *field = &list->fields[f];
    const CeedSize spare = program->num_slabs > 1 ? SlideOf(program, field) : 0;  // See AddOutputBuffer.

    is_taken[f] = true;
    if (field->is_active && !with_active) continue;
    if (field->mode == CEED_EVAL_WEIGHT) {
      places[f] = AddWeights(program, field->basis);
    } else if (IsLate(program, field)) {
      places[f] = AddNodalBuffer(program, &(Space){.field = field});
      AddGather(program, field->rstr, field->vector, places[f]);
    } else if (!IsDeferred(program, field)) {
      places[f]   = Shifted(ProgramAddBuffer(program, spare + program->num_slabs * SlabSize(program, field)), spare);
      is_taken[f] = false;
    } else if (program->width == 1) {
      AddLentStream(program, field->rstr, field->vector);
    }
  }
  // Point data comes last, so that the contractions can borrow its memory.
  for (int has_basis = true; has_basis >= false; has_basis--) {
    for (int f = 0; f < list->num_fields; f++) {
      if (is_taken[f] || (list->fields[f].basis != NULL) != has_basis) continue;
      const Space space = TakeSpace(list, f, places, is_taken);

      AddInputSpace(program, &space, coordinates);
    }
  }
  return program->err ? NULL : places;
}

Place *AddInputs(Program *program, bool with_active) { return AddInputsAt(program, with_active, (Place){0}); }

// Each slab of an output goes where the slab before it was in an input of the same size, which is still in cache.
static Place AddOutputBuffer(Program *program, const Field *field, const Place *in, bool *is_reused) {
  const FieldList *inputs = &program->problem->in;

  for (int f = 0; f < inputs->num_fields && program->num_slabs > 1; f++) {
    const Field *input = &inputs->fields[f];

    if (is_reused[f] || !input->rstr || !input->basis || IsLate(program, input) || input->size != field->size) continue;
    is_reused[f] = true;
    return Shifted(in[f], -SlideOf(program, field));
  }
  return AddFieldBuffer(program, field);
}

// The array of one slab of an input that AddInputsAt has given `place`.
static Place AddSlabInput(Program *program, const Field *field, CeedInt slab, Place place) {
  if (program->width == 1 || (place.buffer && !IsLate(program, field)))
    return Shifted(place, slab * SlabSize(program, field));
  const Place array = ProgramAddBuffer(program, SlabSize(program, field));

  if (place.buffer) AddLinearPlane(program, field, slab, place, array);
  else AddSlabGather(program, field->rstr, field->vector, slab, array);
  return array;
}

static void AddSlabCall(Program *program, CeedInt slab, const Place *in, const Place *out) {
  const FieldList *inputs = &program->problem->in, *outputs = &program->problem->out;
  Place           *slab_in  = PROGRAM_NEW(program, inputs->num_fields, Place);
  Place           *slab_out = PROGRAM_NEW(program, outputs->num_fields, Place);

  if (!slab_out) return;
  for (int f = 0; f < inputs->num_fields; f++) slab_in[f] = AddSlabInput(program, &inputs->fields[f], slab, in[f]);
  for (int f = 0; f < outputs->num_fields; f++)
    slab_out[f] = Shifted(out[f], slab * SlabSize(program, &outputs->fields[f]));
  AddCall(program, slab_in, slab_out);
}

void AddApply(Program *program) {
  const FieldList *list        = &program->problem->out;
  const Place      coordinates = program->problem->points ? AddCoordinates(program) : (Place){0};
  const Place     *in          = AddInputsAt(program, true, coordinates);
  Place           *out         = PROGRAM_NEW(program, list->num_fields, Place);
  bool            *is_reused   = PROGRAM_NEW(program, program->problem->in.num_fields, bool);
  bool            *is_taken    = PROGRAM_NEW(program, list->num_fields, bool);

  if (!is_taken) return;
  for (int f = 0; f < list->num_fields; f++) out[f] = AddOutputBuffer(program, &list->fields[f], in, is_reused);
  for (CeedInt slab = 0; slab < program->num_slabs; slab++) AddSlabCall(program, slab, in, out);
  for (int f = 0; f < list->num_fields && !program->err; f++) {
    if (is_taken[f]) continue;
    const Space space = TakeSpace(list, f, out, is_taken);

    AddOutputSpace(program, &space, coordinates);
  }
}
