#include "backends/cpu/prefetch/streams.h"

// How many bytes ahead the lists that steer the prefetches are themselves prefetched.
enum { LIST_LEAD = 4 * CACHE_LINE };

static Span SpanOf(const void *start, CeedSize bytes) { return (Span){(uintptr_t)start, (uintptr_t)start + bytes}; }

// A contiguous range of a vector for each batch, in bytes.
typedef struct {
  VectorName name;
  CeedSize   first, batch_stride;
} Range;

static Span FindRange(const Stream *stream, const Operands *operands, CeedInt batch) {
  const Range *range = stream->data;

  return SpanOf((const char *)ArrayOf(operands, range->name) + range->first + batch * range->batch_stride,
                stream->bytes);
}

// Reordered elements, and small parts of elements, have a range each and form no stream. One prefetch step covers part
// of each of some ranges. The stride and the part are in bytes.
typedef struct {
  VectorName     name;
  const Program *program;
  CeedSize       elem_stride, first_lane, num_lanes, first, end;
} RangesPart;

static void PrefetchRangesPart(const Step *step, Batch *batch) {
  const RangesPart *part  = step->data;
  const char       *array = ArrayOf(batch->operands, part->name);
  const CeedSize    first = (CeedSize)batch->next_index * part->program->width + part->first_lane;

  for (CeedSize p = first; p < SizeMin(first + part->num_lanes, part->program->problem->num_elem); p++) {
    const char *range = array + ElementAt(batch->order, p) * part->elem_stride;

    for (CeedSize i = part->first; i < part->end; i += CACHE_LINE) PREFETCH_LINE(range + i);
    PREFETCH_LINE(range + part->end - 1);
  }
}

static void AddRangesParts(Program *program, VectorName name, CeedSize first, CeedSize elem_stride, CeedSize size) {
  const PrefetchTuning *tuning = &program->tuning->prefetch;
  const CeedSize        length =
      SizeMax((CeedSize)tuning->lines_at_once * CACHE_LINE, DivideUp(size * program->width, tuning->max_list_parts));
  const CeedSize num_lanes = SizeMax(1, length / size);

  for (CeedSize lane = 0; lane < program->width; lane += num_lanes) {
    for (CeedSize i = 0; i < size; i += length) {
      const RangesPart part = {name,
                               program,
                               elem_stride,
                               lane,
                               SizeMin(num_lanes, program->width - lane),
                               first + i,
                               first + SizeMin(i + length, size)};

      ProgramAddPrefetchStep(program, (Step){PrefetchRangesPart, .data = ProgramKeep(program, &part, sizeof part)});
    }
  }
}

void AddRangeStream(Program *program, VectorName name, CeedSize first, CeedSize elem_stride, CeedSize size) {
  const CeedSize item_size = name.kind == ARRAY_FLOATS ? sizeof(float) : sizeof(CeedScalar);

  first *= item_size, elem_stride *= item_size, size *= item_size;
  // A stream has no gaps, so it takes whole elements unless most of their lines would be wasted.
  if (program->order.elements || 2 * (size + CACHE_LINE) <= elem_stride) {
    AddRangesParts(program, name, first, elem_stride, size);
    return;
  }
  const Range range = {name, first, elem_stride * program->width};

  ProgramAddStream(program,
                   (Stream){FindRange, ProgramKeep(program, &range, sizeof range), .bytes = range.batch_stride});
}

static Span FindOffsets(const Stream *stream, const Operands *operands, CeedInt batch) {
  return SpanOf(RunsOffsets(stream->data, batch), stream->bytes);
}

static Span FindBands(const Stream *stream, const Operands *operands, CeedInt batch) {
  return SpanOf(RunsBands(stream->data, batch), stream->bytes);
}

// The values that one pass over the runs moves.
typedef struct {
  VectorName  name;
  const Runs *runs;
  CeedSize    first;
} Pass;

// The nodes numbered above all nodes of earlier batches, which are the new ones if the numbering follows the elements.
// The span is capped at twice the typical size, in case it does not.
static Span FindNewNodes(const Stream *stream, const Operands *operands, CeedInt batch) {
  const Pass     *pass        = stream->data;
  const uint32_t *running_max = pass->runs->running_max;
  const CeedSize  start = batch ? running_max[batch - 1] : 0, bytes = (running_max[batch] - start) * sizeof(CeedScalar);

  PREFETCH_LINE((uintptr_t)&running_max[batch] + LIST_LEAD);
  return SpanOf((const CeedScalar *)ArrayOf(operands, pass->name) + pass->first + start,
                SizeMin(bytes, 2 * stream->bytes));
}

static void AddNewNodes(Program *program, VectorName name, CeedElemRestriction rstr, const Runs *runs) {
  const CeedSize most  = (CeedSize)rstr->elem_size * rstr->num_comp * program->width;
  const CeedSize bytes = SizeMin(most, DivideUp(rstr->l_size, program->num_batches)) * sizeof(CeedScalar);

  for (CeedInt c = 0; c < runs->num_passes; c++) {
    const Pass pass = {name, runs, c * runs->comp_stride};

    ProgramAddStream(
        program, (Stream){FindNewNodes, ProgramKeep(program, &pass, sizeof pass), .bytes = bytes / runs->num_passes});
  }
}

// The part of the next batch's evicted lines that one prefetch step covers, for every component.
typedef struct {
  VectorName  name;
  const Runs *runs;
  CeedSize    first, end;
} EvictedPart;

static void PrefetchEvictedPart(const Step *step, Batch *batch) {
  const EvictedPart *part   = step->data;
  const Runs        *runs   = part->runs;
  const CeedScalar  *array  = ArrayOf(batch->operands, part->name);
  const CeedSize    *starts = runs->evicted.starts + batch->next_index;
  const uint32_t    *lines  = runs->evicted.lines + starts[0];
  const CeedSize     end    = SizeMin(part->end, starts[1] - starts[0]);

  if (!part->first) PREFETCH_LINE((uintptr_t)starts + LIST_LEAD);
  PREFETCH_LINE((uintptr_t)lines + part->first * sizeof *lines + LIST_LEAD);
  for (CeedInt c = 0; c < runs->num_passes; c++) {
    for (CeedSize i = part->first; i < end; i++) PREFETCH_LINE(array + c * runs->comp_stride + lines[i]);
  }
}

// In a batch with more evicted lines than most, the last part takes the rest.
static void AddEvictedParts(Program *program, VectorName name, const Runs *runs) {
  const PrefetchTuning *tuning  = &program->tuning->prefetch;
  const CeedSize        typical = DivideUp(runs->evicted.starts[program->num_batches], program->num_batches);
  const CeedSize size = SizeMax(tuning->lines_at_once / runs->num_passes, DivideUp(typical, tuning->max_list_parts));

  for (CeedSize first = 0; first < typical; first += size) {
    const EvictedPart part = {name, runs, first, first + size < typical ? first + size : PTRDIFF_MAX};

    ProgramAddPrefetchStep(program, (Step){PrefetchEvictedPart, .data = ProgramKeep(program, &part, sizeof part)});
  }
}

void AddRunStreams(Program *program, VectorName name, CeedElemRestriction rstr, const Runs *runs) {
  const CeedSize num_offsets = (CeedSize)runs->num_pieces * runs->pieces.width;

  ProgramAddStream(program, (Stream){FindOffsets, runs, .bytes = num_offsets * (CeedSize)sizeof *runs->offsets});
  if (runs->bands) ProgramAddStream(program, (Stream){FindBands, runs, .bytes = RunsBandBytes(runs)});
  if (runs->num_passes <= program->tuning->prefetch.max_component_streams) AddNewNodes(program, name, rstr, runs);
  if (runs->evicted.lines) AddEvictedParts(program, name, runs);
}
