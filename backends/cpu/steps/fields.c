#include "backends/cpu/steps/fields.h"

#include "backends/cpu/program/shape.h"
#include "backends/cpu/steps/basis.h"
#include "backends/cpu/steps/call.h"
#include "backends/cpu/steps/packed.h"
#include "backends/cpu/steps/points.h"
#include "backends/cpu/steps/transfer.h"

Place AddFieldBuffer(Program *program, const Field *field) {
  return ProgramAddBuffer(program, field->size * program->row_length * program->num_planes);
}

static void FillOnes(const Constant *constant, CeedScalar *values) {
  for (CeedSize i = 0; i < constant->count; i++) values[i] = 1;
}

Place AddOnes(Program *program, CeedSize before, CeedSize count, CeedSize after) {
  return ProgramAddConstant(program, before + count + after,
                            (Constant){FillOnes, .count = count, .place.offset = before});
}

static void FillWeights(const Constant *constant, CeedScalar *values) {
  const CeedScalar *weights = constant->data;

  for (CeedSize q = 0; q < constant->count; q++) {
    for (CeedInt l = 0; l < constant->width; l++) *values++ = weights[q];
  }
}

static Place AddWeights(Program *program, CeedBasis basis) {
  const CeedScalar *weights = NULL;

  if (program->problem->points) return AddOnes(program, 0, program->row_length, 0);
  if (!program->err) ProgramCheck(program, BasisDenseMatrix(basis, CEED_EVAL_WEIGHT, &weights));
  return ProgramAddConstant(program, program->row_length * program->num_planes,
                            (Constant){FillWeights, weights, .count = basis->num_points, .width = program->width});
}

// `places` has the array of each field of `list`.
static PointArrays ArraysOf(const FieldList *list, const Evaluation *eval, const Place *places) {
  return (PointArrays){eval, eval->values ? places[eval->values - list->fields] : (Place){0},
                       eval->derivative ? places[eval->derivative - list->fields] : (Place){0}};
}

static void AddEvaluation(Program *program, const PointArrays *arrays) {
  const Evaluation *eval  = arrays->eval;
  const Place       nodal = AddNodalBuffer(program, arrays);

  AddGather(program, eval->rstr, eval->vector, NodeOrderOf(eval->basis), nodal);
  if (!eval->basis) return;
  if (program->problem->points) AddBasisAtPoints(program, arrays, CEED_NOTRANSPOSE, nodal);
  else AddBasis(program, arrays, CEED_NOTRANSPOSE, nodal);
}

static void AddIntegration(Program *program, const PointArrays *arrays) {
  const Evaluation *eval  = arrays->eval;
  const Place       nodal = AddNodalBuffer(program, arrays);

  if (eval->basis && program->problem->points) AddBasisAtPoints(program, arrays, CEED_TRANSPOSE, nodal);
  else if (eval->basis) AddBasis(program, arrays, CEED_TRANSPOSE, nodal);
  AddScatter(program, eval->rstr, eval->vector, NodeOrderOf(eval->basis), nodal);
}

static CeedSize PlaneSize(const Program *program, const Field *field) { return field->size * program->row_length; }

// How far an output lies before the input whose memory it reuses. The extra cache line avoids 4K aliasing.
static CeedSize SlideOf(const Program *program, const Field *field) { return PlaneSize(program, field) + LINE_SCALARS; }

// Whether an input is point data that is unpacked, read in place, or gathered one plane at a time, when the QFunction
// is called.
static bool IsReadAtCall(const Program *program, const Field *field) {
  if (PackedEvaluation(program->problem, field)) return true;
  return !field->basis && (program->width == 1 || program->num_planes > 1) &&
         RestrictionHasContiguousElements(field->rstr);
}

// Whether an input's place holds its nodal values, from which each plane is evaluated just before its call.
static bool IsEvaluatedByPlane(const Program *program, const Field *field) {
  return program->num_planes > 1 && IsLinear(field);
}

// Whether the input's whole array is filled before the first call of the QFunction.
static bool IsEvaluatedAhead(const Program *program, const Field *field) {
  return field->rstr && !IsEvaluatedByPlane(program, field) && !IsReadAtCall(program, field);
}

static Place AddInputPlace(Program *program, const Evaluation *eval, const Field *field) {
  const CeedSize spare = program->num_planes > 1 ? SlideOf(program, field) : 0;  // See AddOutputBuffer.

  if (IsEvaluatedAhead(program, field)) {
    return Shifted(ProgramAddBuffer(program, spare + program->num_planes * PlaneSize(program, field)), spare);
  }
  if (PackedEvaluation(program->problem, field)) return AddPackedInput(program, eval);
  if (!field->rstr) return AddWeights(program, field->basis);
  if (!IsEvaluatedByPlane(program, field)) {
    if (program->width == 1) AddInPlaceStream(program, field->rstr, field->vector);
    return (Place){0};
  }
  const Place nodal = AddNodalBuffer(program, &(PointArrays){.eval = eval});

  AddGather(program, field->rstr, field->vector, NodeOrderOf(field->basis), nodal);
  return nodal;
}

Place *AddInputs(Program *program, bool with_active) {
  const FieldList  *list   = &program->problem->in;
  const Evaluation *end    = list->evaluations + list->num_evaluations;
  Place            *places = PROGRAM_NEW(program, list->num_fields, Place);

  for (const Evaluation *eval = list->evaluations; places && eval < end; eval++) {
    if (EvaluationField(eval)->is_active && !with_active) continue;
    const Place first = AddInputPlace(program, eval, EvaluationField(eval));

    places[EvaluationField(eval) - list->fields] = first;
    if (!eval->values || !eval->derivative) continue;
    places[eval->derivative - list->fields] =
        IsEvaluatedByPlane(program, eval->values) ? first : AddInputPlace(program, eval, eval->derivative);
  }
  // Point data comes last among the evaluations, so the contractions can use its memory first.
  for (const Evaluation *eval = list->evaluations; places && eval < end; eval++) {
    const PointArrays arrays     = ArraysOf(list, eval, places);
    const Field      *field      = EvaluationField(eval);
    const int         first_step = program->num_steps;

    if (IsEvaluatedAhead(program, field) && (with_active || !field->is_active)) AddEvaluation(program, &arrays);
    if (field == program->interleavable) ProgramRestrictSteps(program, first_step, FOR_PLAIN_ORDER);
  }
  return program->err ? NULL : places;
}

// To stay in cache, plane k of an output overwrites plane k - 1 of an input of the same size, if there is one.
static Place AddOutputBuffer(Program *program, const Field *field, const Place *in, bool *is_reused) {
  const FieldList *inputs = &program->problem->in;

  for (int f = 0; f < inputs->num_fields && program->num_planes > 1; f++) {
    const Field *input = &inputs->fields[f];

    if (is_reused[f] || !input->rstr || !input->basis || IsEvaluatedByPlane(program, input) ||
        input->size != field->size)
      continue;
    is_reused[f] = true;
    return Shifted(in[f], -SlideOf(program, field));
  }
  return AddFieldBuffer(program, field);
}

// Returns the array for one plane of an input, to which AddInputs has given `place`.
static Place AddPlaneInput(Program *program, const Field *field, CeedInt plane, Place place) {
  const Evaluation *packed = PackedEvaluation(program->problem, field);

  if (!packed && (program->width == 1 || (place.buffer && !IsEvaluatedByPlane(program, field)))) {
    return Shifted(place, plane * PlaneSize(program, field));
  }
  const Place array      = ProgramAddBuffer(program, PlaneSize(program, field));
  const int   first_step = program->num_steps;

  if (packed) AddUnpacking(program, packed, place, plane, array);
  else if (place.buffer) AddLinearPlane(program, field, plane, place, array);
  else AddPlaneGather(program, field->rstr, field->vector, plane, array);
  if (field == program->interleavable) ProgramRestrictSteps(program, first_step, FOR_PLAIN_ORDER);
  return array;
}

// An interleaved input is read in place, which takes a call of its own.
static void AddCalls(Program *program, CeedInt plane, Place *in, const Place *out) {
  const Field *field = program->interleavable;

  AddCall(program, in, out);
  if (!field) return;
  ProgramRestrictSteps(program, program->num_steps - 1, FOR_PLAIN_ORDER);
  in[field - program->problem->in.fields] = (Place){0, plane * PlaneSize(program, field)};
  AddCall(program, in, out);
  ProgramRestrictSteps(program, program->num_steps - 1, FOR_INTERLEAVED);
}

static void AddPlaneCall(Program *program, CeedInt plane, const Place *in, const Place *out) {
  const FieldList *inputs = &program->problem->in, *outputs = &program->problem->out;
  Place           *plane_in  = PROGRAM_NEW(program, inputs->num_fields, Place);
  Place           *plane_out = PROGRAM_NEW(program, outputs->num_fields, Place);

  if (!plane_out) return;
  for (int f = 0; f < inputs->num_fields; f++) plane_in[f] = AddPlaneInput(program, &inputs->fields[f], plane, in[f]);
  for (int f = 0; f < outputs->num_fields; f++)
    plane_out[f] = Shifted(out[f], plane * PlaneSize(program, &outputs->fields[f]));
  AddCalls(program, plane, plane_in, plane_out);
}

void AddApply(Program *program) {
  const FieldList *list      = &program->problem->out;
  const Place     *in        = AddInputs(program, true);
  Place           *out       = PROGRAM_NEW(program, list->num_fields, Place);
  bool            *is_reused = PROGRAM_NEW(program, program->problem->in.num_fields, bool);

  if (!is_reused) return;
  for (int f = 0; f < list->num_fields; f++) out[f] = AddOutputBuffer(program, &list->fields[f], in, is_reused);
  for (CeedInt plane = 0; plane < program->num_planes; plane++) AddPlaneCall(program, plane, in, out);
  for (int i = 0; i < list->num_evaluations; i++) {
    const PointArrays arrays = ArraysOf(list, &list->evaluations[i], out);

    AddIntegration(program, &arrays);
  }
}
