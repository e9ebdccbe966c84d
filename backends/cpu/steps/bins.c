#include "backends/cpu/steps/bins.h"

#include "core/analysis/index_map.h"
#include "core/atomic.h"

bool IsAdded(const Problem *problem, const Field *field) {
  if (problem->action == ACTION_APPLY) return true;
  return field->is_active && (problem->action == ACTION_DIAGONAL || problem->action == ACTION_POINT_BLOCK);
}

CeedSize ContestedLength(const Problem *problem, int vector) {
  CeedSize length     = 0;
  int      num_fields = 0;
  bool     is_apart   = true;

  for (const Field *field = problem->out.fields; field < problem->out.fields + problem->out.num_fields; field++) {
    if (field->vector != vector || !IsAdded(problem, field)) continue;
    CeedElemRestriction rstr = field->rstr;

    length = SizeMax(length, rstr->l_size);
    is_apart &= RestrictionHasNestedStrides(rstr);
    num_fields++;
  }
  return is_apart && num_fields == 1 ? 0 : length;
}

bool CanHaveBins(const Program *program) {
  const Problem *problem    = program->problem;
  const CeedSize num_padded = (CeedSize)program->num_batches * program->width;

  for (const Field *field = problem->out.fields; field < problem->out.fields + problem->out.num_fields; field++) {
    CeedElemRestriction rstr = field->rstr;

    if (rstr->type == CEED_RESTRICTION_POINTS) return false;
    if (SizeMax(rstr->l_size, SizeProduct(num_padded * rstr->num_comp, rstr->elem_size)) >= NO_ENTRY) return false;
  }
  return problem->action == ACTION_APPLY;
}

// An element with many points takes several batches, which add to the same slots.
static void FillBins(const Step *step, Batch *batch) {
  const Bins       *bins   = step->data;
  const uint32_t   *slots  = bins->slots + batch->index * step->inner;
  const CeedScalar *from   = StepInput(step, batch);
  CeedScalar       *values = bins->values;

  for (CeedSize i = 0; i < step->inner; i++) {
    PREFETCH_LINE((uintptr_t)(values + slots[i]) + 2 * CACHE_LINE);
    values[slots[i]] += from[i];
  }
}

static Span FindSlots(const Stream *stream, const Operands *operands, CeedInt batch) {
  const uintptr_t start = (uintptr_t)stream->data + batch * stream->bytes;

  return (Span){start, start + stream->bytes};
}

static CeedSize LengthOf(CeedSize count, const uint32_t *indices) {
  CeedSize length = 1;

  for (CeedSize i = 0; i < count; i++) length = SizeMax(length, indices[i] == NO_ENTRY ? 0 : indices[i] + 1);
  return length;
}

// A stable counting sort, which turns each index into a slot. Padding gets a last bin, which is never emptied.
static void SortIntoBins(CeedSize count, uint32_t range_length, int num_bins, Bins *bins) {
  CeedSize *ends = bins->starts + 1;

  for (CeedSize i = 0; i < count; i++) {
    if (bins->slots[i] != NO_ENTRY) ends[bins->slots[i] / range_length + 1]++;
  }
  for (int b = 0; b < num_bins; b++) ends[b + 1] += ends[b];
  for (CeedSize i = 0; i < count; i++) {
    const uint32_t index = bins->slots[i];

    bins->slots[i]                = (uint32_t)ends[index == NO_ENTRY ? (uint32_t)num_bins : index / range_length]++;
    bins->indices[bins->slots[i]] = index;
  }
}

void AddBins(Program *program, int vector, CeedSize size, uint32_t *indices, Place in) {
  const ThreadTuning *tuning      = &program->tuning->threads;
  const int           num_threads = program->num_bin_threads;
  const CeedSize      count = size * program->num_batches, length = LengthOf(count, indices);
  const CeedSize      wanted = DivideUp(length * (CeedSize)sizeof(CeedScalar) / num_threads, tuning->bin_range_bytes);
  const int           per_thread = (int)SizeMax(1, SizeMin(wanted, tuning->max_bins / num_threads));
  const int           num_bins   = per_thread * num_threads;
  const Bins          fresh      = {vector,
                                    per_thread,
                                    .starts  = PROGRAM_NEW(program, num_bins + 2, CeedSize),
                                    .slots   = indices,
                                    .indices = PROGRAM_NEW(program, count, uint32_t),
                                    .values  = PROGRAM_NEW(program, count, CeedScalar),
                                    .next    = program->bins};
  Bins               *bins       = ProgramKeep(program, &fresh, sizeof fresh);

  if (!bins) return;
  program->bins = bins;
  SortIntoBins(count, (uint32_t)RoundUp(DivideUp(length, num_bins), LINE_SCALARS), num_bins, bins);
  ProgramAddStream(program, (Stream){FindSlots, bins->slots, .bytes = size * (CeedSize)sizeof *bins->slots});
  ProgramAddStep(program, (Step){FillBins, in, .inner = size, .data = bins});
}

void EmptyBins(const Bins *bins, int thread, const Batch *batch) {
  const CeedSize *starts    = bins->starts + (CeedSize)thread * bins->per_thread;
  CeedScalar     *to        = TargetOf(batch->operands, bins->vector);
  const bool      is_shared = batch->is_shared;

  for (CeedSize slot = starts[0]; slot < starts[bins->per_thread]; slot++) {
    AddTo(&to[bins->indices[slot]], bins->values[slot], is_shared);
    bins->values[slot] = 0;
  }
}
