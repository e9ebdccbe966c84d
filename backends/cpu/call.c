#include "backends/cpu/call.h"

#include "core/ceed.h"

typedef struct {
  const Problem *problem;
  Place         *in, *out;
  CeedInt        width;
  Place          packed;  // On a serial resource: room for all the arrays, without their padding.
} Call;

static inline void LocateFields(const Call *call, Batch *batch) {
  const Problem *problem = call->problem;

  for (int f = 0; f < problem->in.num_fields; f++) {
    const Field *field = &problem->in.fields[f];

    if (call->in[f].buffer) batch->in[f] = batch->scratch + call->in[f].offset;
    else batch->in[f] = batch->operands->inputs[field->vector] + batch->first * field->rstr->l_strides.elem;
  }
  for (int f = 0; f < problem->out.num_fields; f++) batch->out[f] = batch->scratch + call->out[f].offset;
}

// An output that the function leaves unwritten reads as zero. Which entries it writes may depend on its inputs, so
// every call starts from zeros.
static inline void CallOnZeros(const Problem *problem, Batch *batch, CeedInt Q) {
  for (int f = 0; f < problem->out.num_fields; f++) {
    batch->kernels->zero(batch->out[f], (CeedSize)problem->out.fields[f].size * Q);
  }
  batch->failure = QFunctionCall(problem->qf, batch->operands->context, Q, batch->in, batch->out);
}

static void RunCall(const Step *step, Batch *batch) {
  const Call *call = step->data;

  LocateFields(call, batch);
  CallOnZeros(call->problem, batch, batch->row_length);
}

// A batch's rows, and the same rows with only their real points.
typedef struct {
  CeedSize row_length, width, num_elem;
  CeedSize num_real, Q;  // They differ only to reach a multiple of the QFunction's vector length.
} Packing;

static CeedSize PaddedIndex(const Packing *packing, CeedSize row, CeedSize q) {
  return row * packing->row_length + q / packing->num_elem * packing->width + q % packing->num_elem;
}

static void Pack(const Packing *packing, CeedInt num_rows, const CeedScalar *padded, CeedScalar *packed) {
  for (CeedInt row = 0; row < num_rows; row++) {
    for (CeedSize q = 0; q < packing->Q; q++) {
      *packed++ = padded[PaddedIndex(packing, row, SizeMin(q, packing->num_real - 1))];
    }
  }
}

static void Unpack(const Packing *packing, CeedInt num_rows, const CeedScalar *packed, CeedScalar *padded) {
  for (CeedInt row = 0; row < num_rows; row++, packed += packing->Q) {
    for (CeedSize q = 0; q < packing->num_real; q++) padded[PaddedIndex(packing, row, q)] = packed[q];
  }
}

static void CallPacked(const Call *call, Batch *batch, const Packing *packing) {
  const FieldList *in = &call->problem->in, *out = &call->problem->out;
  CeedScalar      *packed_in = batch->scratch + call->packed.offset, *packed_out = packed_in + in->size * packing->Q;

  for (int f = 0; f < in->num_fields; f++) {
    CeedScalar *packed = packed_in + in->fields[f].first * packing->Q;

    Pack(packing, in->fields[f].size, batch->in[f], packed);
    batch->in[f] = packed;
  }
  for (int f = 0; f < out->num_fields; f++) batch->out[f] = packed_out + out->fields[f].first * packing->Q;
  CallOnZeros(call->problem, batch, (CeedInt)packing->Q);
  for (int f = 0; f < out->num_fields; f++) {
    CeedScalar *padded = batch->scratch + call->out[f].offset;

    batch->kernels->zero(padded, out->fields[f].size * packing->row_length);
    Unpack(packing, out->fields[f].size, batch->out[f], padded);
  }
}

// A function that may write its context could count or sum over its points, so it gets each of them once.
static void RunSerialCall(const Step *step, Batch *batch) {
  const Call    *call     = step->data;
  const Problem *problem  = call->problem;
  const CeedSize num_real = problem->points ? RestrictionElemSize(problem->points, batch->first)
                                            : (CeedSize)batch->row_length / call->width * batch->count;

  LocateFields(call, batch);
  if (num_real == batch->row_length || !problem->qf->is_context_writable) {
    CallOnZeros(problem, batch, batch->row_length);
    return;
  }
  const CeedSize Q = RoundUp(num_real, problem->qf->vector_length);

  CallPacked(call, batch, &(Packing){batch->row_length, call->width, batch->count, num_real, Q});
}

void AddCall(Program *program, const Place *in, const Place *out) {
  const Problem *problem = program->problem;
  const int      num_in = problem->in.num_fields, num_out = problem->out.num_fields;
  const bool     packs = problem->ceed->resource->is_serial && (problem->points || problem->num_elem % program->width);
  Call          *call  = PROGRAM_NEW(program, 1, Call);

  if (!call) return;
  *call = (Call){problem, ProgramKeep(program, in, num_in * sizeof *in),
                 ProgramKeep(program, out, num_out * sizeof *out), .width = program->width};
  if (packs)
    call->packed = ProgramAddBuffer(program, ((CeedSize)problem->in.size + problem->out.size) * program->row_length);
  ProgramAddStep(program, (Step){packs ? RunSerialCall : RunCall, .data = call});
  if (program->err) return;
  for (int f = 0; f < num_in; f++) ProgramUse(program, &call->in[f]);
  for (int f = 0; f < num_out; f++) ProgramUse(program, &call->out[f]);
  ProgramUse(program, &call->packed);
}
