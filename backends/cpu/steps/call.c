#include "backends/cpu/steps/call.h"

#include <stdlib.h>

#include "core/ceed.h"

// A QFunction argument. Its sizes are copied from the problem, because pointer chasing slows small batches.
typedef struct {
  Place    place;
  CeedInt  num_rows;
  int      vector;  // With `elem_stride` and the place's offset, locates an input that is read in place.
  CeedSize elem_stride;
} Argument;

typedef struct {
  CeedQFunction       qf;
  CeedElemRestriction points;
  CeedInt             width;
  int                 num_in, num_out;
  CeedSize            num_spares;
  Place               packed;       // On a serial resource: room for all the arrays, without their padding.
  Argument            arguments[];  // The inputs, and then the outputs.
} Call;

static inline void LocateInputs(const Call *call, Batch *batch) {
  for (int f = 0; f < call->num_in; f++) {
    const Argument *in = &call->arguments[f];

    if (in->place.buffer) batch->in[f] = batch->scratch + in->place.offset;
    else
      batch->in[f] = batch->operands->inputs[in->vector] + BatchElement(batch, 0) * in->elem_stride + in->place.offset;
  }
}

// An output that the QFunction leaves unwritten reads as zero. Which entries it writes may depend on its inputs, so
// every call starts from zeros.
static inline void StartOutputs(const Call *call, Batch *batch) {
  const bool prefetches = call->num_spares && batch->cursor.uses_spares;

  for (int f = 0; f < call->num_out; f++) {
    const Argument *out   = &call->arguments[call->num_in + f];
    const CeedSize  count = (CeedSize)out->num_rows * batch->row_length;

    batch->out[f] = batch->scratch + out->place.offset;
    if (prefetches) batch->kernels->zero_and_prefetch(batch->out[f], count, &batch->cursor);
    else batch->kernels->zero(batch->out[f], count);
  }
}

// Maps a batch's padded rows to packed rows, which hold only the real points.
typedef struct {
  CeedSize row_length, width, num_elem;
  CeedSize num_real, Q;  // Q is num_real, rounded up to a multiple of the QFunction's vector length.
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

// Whether the QFunction fails on the points of one lane alone. `room` has space for all the arrays of a batch.
static bool FailsInLane(const Call *call, Batch *batch, CeedInt lane, CeedScalar *room) {
  const CeedSize num_points = batch->row_length / call->width;
  const Packing packing = {batch->row_length, call->width, 1, num_points, RoundUp(num_points, call->qf->vector_length)};

  LocateInputs(call, batch);
  for (int f = 0; f < call->num_in + call->num_out; room += call->arguments[f++].num_rows * packing.Q) {
    if (f < call->num_in) Pack(&packing, call->arguments[f].num_rows, batch->in[f] + lane, room), batch->in[f] = room;
    else batch->out[f - call->num_in] = room;
  }
  return QFunctionCall(call->qf, batch->operands->context, (CeedInt)packing.Q, batch->in, batch->out);
}

__attribute__((cold)) static CeedInt FindFailingElement(const Call *call, Batch *batch) {
  CeedSize num_rows = 0;
  CeedInt  lane     = 0;

  if (batch->count == 1) return BatchElement(batch, 0);
  for (int f = 0; f < call->num_in + call->num_out; f++) num_rows += call->arguments[f].num_rows;
  CeedScalar *room = calloc(num_rows * batch->row_length + 1, sizeof *room);

  if (!room) return -1;
  while (lane < batch->count && !FailsInLane(call, batch, lane, room)) lane++;
  free(room);
  return lane < batch->count ? BatchElement(batch, lane) : -1;
}

static inline void CallQFunction(const Call *call, Batch *batch, CeedInt Q) {
  const int result = QFunctionCall(call->qf, batch->operands->context, Q, batch->in, batch->out);

  if (result) batch->failure = (Failure){result, FindFailingElement(call, batch)};
}

static void RunCall(const Step *step, Batch *batch) {
  const Call *call = step->data;

  LocateInputs(call, batch);
  StartOutputs(call, batch);
  CallQFunction(call, batch, batch->row_length);
}

// A gallery function that takes its size from its context writes that many rows, whatever its inputs. Such functions
// only copy or scale, so zeroing would be much of their cost.
static void RunSizedCall(const Step *step, Batch *batch) {
  const Call     *call = step->data;
  const Argument *out  = &call->arguments[call->num_in];

  if (*(const CeedInt *)batch->operands->context != out->num_rows) {
    RunCall(step, batch);
    return;
  }
  LocateInputs(call, batch);
  batch->out[0] = batch->scratch + out->place.offset;
  CallQFunction(call, batch, batch->row_length);
}

static void CallPacked(const Call *call, Batch *batch, const Packing *packing) {
  const Argument *in = call->arguments, *out = in + call->num_in;
  CeedScalar     *packed = batch->scratch + call->packed.offset;

  LocateInputs(call, batch);
  StartOutputs(call, batch);  // Later steps also read the padding.
  for (int f = 0; f < call->num_in; packed += in[f++].num_rows * packing->Q) {
    Pack(packing, in[f].num_rows, batch->in[f], packed);
    batch->in[f] = packed;
  }
  for (int f = 0; f < call->num_out; packed += out[f++].num_rows * packing->Q) {
    batch->kernels->zero(packed, out[f].num_rows * packing->Q);
    batch->out[f] = packed;
  }
  CallQFunction(call, batch, (CeedInt)packing->Q);
  for (int f = 0; f < call->num_out && !batch->failure.result; f++) {
    Unpack(packing, out[f].num_rows, batch->out[f], batch->scratch + out[f].place.offset);
  }
}

// A QFunction that may write its context could count or sum over its points, so it must not see the padding.
static void RunSerialCall(const Step *step, Batch *batch) {
  const Call    *call     = step->data;
  const CeedSize num_real = call->points ? batch->num_points : (CeedSize)batch->row_length / call->width * batch->count;

  if (num_real == batch->row_length || !call->qf->is_context_writable) {
    RunCall(step, batch);
    return;
  }
  const CeedSize Q = RoundUp(num_real, call->qf->vector_length);

  CallPacked(call, batch, &(Packing){batch->row_length, call->width, batch->count, num_real, Q});
}

static void AddArguments(Program *program, const FieldList *list, const Place *places, Argument *arguments) {
  for (int f = 0; f < list->num_fields; f++) {
    const Field *field = &list->fields[f];

    arguments[f] = (Argument){places[f], field->size, field->vector, field->rstr ? field->rstr->l_strides.elem : 0};
    ProgramUse(program, &arguments[f].place);
  }
}

static StepFunction ChooseCall(const Problem *problem, bool packs) {
  if (packs) return RunSerialCall;
  return problem->qf->gallery_size && problem->out.num_fields == 1 ? RunSizedCall : RunCall;
}

// The spare prefetches of zeroing the outputs. In a large call they would push its inputs out of L1.
static CeedSize CountSpares(const Program *program) {
  const Problem *problem   = program->problem;
  const CeedSize row_bytes = program->row_length * (CeedSize)sizeof(CeedScalar);
  const CeedSize bytes     = ((CeedSize)problem->in.size + problem->out.size) * row_bytes;

  if (problem->qf->gallery_size || bytes > program->tuning->prefetch.max_spare_call_bytes) return 0;
  return problem->out.size * program->row_length / (4 * (CeedSize)program->kernels->lanes);
}

void AddCall(Program *program, const Place *in, const Place *out) {
  const Problem *problem = program->problem;
  const int      num_in = problem->in.num_fields, num_out = problem->out.num_fields;
  const bool     packs = problem->ceed->resource->is_serial && (problem->points || problem->num_elem % program->width);
  Call          *call  = ProgramAllocate(program, 1, sizeof *call + (num_in + num_out) * sizeof(Argument));

  if (!call) return;
  *call            = (Call){problem->qf, problem->points, program->width, num_in, .num_out = num_out};
  call->num_spares = CountSpares(program);
  if (packs) {
    call->packed = ProgramAddBuffer(program, ((CeedSize)problem->in.size + problem->out.size) * program->row_length);
  }
  ProgramAddStep(program, (Step){ChooseCall(problem, packs), .data = call, .calls_qfunction = true,
                                 .num_spares = call->num_spares});
  AddArguments(program, &problem->in, in, call->arguments);
  AddArguments(program, &problem->out, out, call->arguments + num_in);
  ProgramUse(program, &call->packed);
}
