#include "backends/cpu/steps/transfer.h"

#include <string.h>

#include "backends/cpu/prefetch/streams.h"
#include "backends/cpu/steps/runs.h"
#include "core/atomic.h"

// A gather or scatter. It moves runs or contiguous ranges if it can, and otherwise single values, as in a partly filled
// batch and for atomic additions.
typedef struct {
  CeedElemRestriction rstr;
  int                 vector;
  bool                is_output, is_store, is_point_block;
  CeedInt             width, first_comp, num_comp;
  CeedInt             first_node, num_nodes;  // Only a gather from contiguous ranges takes part of an element.
  bool                is_interlaced;          // Whether a single-element batch has interlaced components in scratch.

  CeedSize    lead;  // At points: how many points ahead a gather prefetches.
  const Runs *runs;
  Ranges      ranges;
} Transfer;

static bool IsAtPoints(const Transfer *transfer) { return transfer->rstr->type == CEED_RESTRICTION_POINTS; }

static CeedSize RangeStart(const Transfer *transfer, CeedInt e) {
  return e * transfer->ranges.elem_stride + (CeedSize)transfer->first_comp * transfer->rstr->elem_size +
         transfer->first_node;
}

// The kernels for ranges take a list of elements, or else start at the batch's first.
static const CeedInt *ElementsOf(const Batch *batch) { return batch->order ? batch->order + batch->first : NULL; }

static CeedSize BatchStart(const Transfer *transfer, const Batch *batch) {
  return RangeStart(transfer, batch->order ? 0 : batch->first);
}

static Strides ScratchStrides(const Transfer *transfer, const Batch *batch) {
  if (IsAtPoints(transfer)) return (Strides){1, batch->row_length, 0};
  if (transfer->is_interlaced) return (Strides){transfer->num_comp, 1, 0};
  return (Strides){transfer->width, (CeedSize)transfer->num_nodes * transfer->width, 1};
}

// If inlined, the slow paths would make each fast transfer save and restore their registers.
#define OUT_OF_LINE static __attribute__((noinline))

// Padding repeats the last element, so that the QFunction sees only real data.
OUT_OF_LINE void GatherValues(const Transfer *transfer, const Batch *batch, const CeedScalar *from, CeedScalar *to) {
  CeedElemRestriction rstr    = transfer->rstr;
  const Strides       strides = ScratchStrides(transfer, batch);

  for (CeedInt l = 0; l < transfer->width; l++) {
    const CeedInt e = BatchElement(batch, (CeedInt)SizeMin(l, batch->count - 1));

    for (CeedInt c = 0; c < transfer->num_comp; c++) {
      for (CeedInt n = 0; n < transfer->num_nodes; n++) {
        to[n * strides.node + c * strides.comp + l] =
            from[RestrictionIndex(rstr, e, transfer->first_comp + c, transfer->first_node + n)];
      }
    }
  }
}

OUT_OF_LINE void ScatterValues(const Transfer *transfer, const Batch *batch, const CeedScalar *from, CeedScalar *to) {
  CeedElemRestriction rstr      = transfer->rstr;
  const Strides       strides   = ScratchStrides(transfer, batch);
  const bool          at_points = IsAtPoints(transfer);
  const CeedInt first = at_points ? batch->first_point : 0, count = at_points ? batch->num_points : rstr->elem_size;

  for (CeedInt l = 0; l < batch->count; l++) {
    const CeedInt e = BatchElement(batch, l);

    for (CeedInt n = 0; n < count; n++) {
      const CeedSize block = transfer->is_point_block ? RestrictionPointBlockStart(rstr, e, first + n) : 0;

      for (CeedInt c = 0; c < transfer->num_comp; c++) {
        const CeedSize i =
            transfer->is_point_block ? block + c : RestrictionIndex(rstr, e, transfer->first_comp + c, first + n);
        const CeedScalar value = from[n * strides.node + c * strides.comp + l];

        if (transfer->is_store) to[i] = value;
        else AddTo(&to[i], value, batch->is_shared);
      }
    }
  }
}

static inline PointList PointsOf(const Transfer *transfer, const Batch *batch) {
  CeedElemRestriction rstr    = transfer->rstr;
  const CeedInt      *offsets = RestrictionOffsets(rstr);
  const CeedSize      first = (CeedSize)offsets[batch->first] + batch->first_point, end = first + batch->num_points;
  const CeedSize      lead = end + transfer->lead <= offsets[rstr->num_elem] ? transfer->lead : 0;

  return (PointList){offsets + first, batch->num_points, rstr->num_comp, transfer->num_comp, batch->row_length, lead};
}

// Padding repeats the last point.
static void GatherPoints(const Step *step, Batch *batch) {
  const Transfer *transfer = step->data;
  const PointList list     = PointsOf(transfer, batch);

  batch->kernels->gather_points(&list, SourceOf(batch->operands, transfer->vector) + transfer->first_comp,
                                StepOutput(step, batch));
}

static void Gather(const Step *step, Batch *batch) {
  const Transfer   *transfer = step->data;
  const Runs       *runs     = transfer->runs;
  const CeedScalar *from     = SourceOf(batch->operands, transfer->vector);
  CeedScalar       *to       = StepOutput(step, batch);

  if (runs) {
    for (CeedInt c = 0; c < runs->num_passes; c++) {
      batch->kernels->gather(&runs->pieces, RunsOffsets(runs, batch->index), from + c * runs->comp_stride,
                             to + c * step->inner, &batch->cursor);
    }
  } else if (!transfer->ranges.size || batch->count < transfer->width) {
    GatherValues(transfer, batch, from, to);
  } else if (transfer->width == 1) {
    memcpy(to, from + RangeStart(transfer, BatchElement(batch, 0)), transfer->ranges.size * sizeof *to);
  } else {
    batch->kernels->gather_ranges(&transfer->ranges, ElementsOf(batch), from + BatchStart(transfer, batch), to,
                                  batch->cursor);
  }
}

// Outputs are zeroed in multiples of ZEROING_STEP entries, so that a small batch seldom has to zero any. Beyond
// SHORT_ZEROING entries, memset's start-up cost no longer counts, and it may avoid reading the lines that it fills.
enum { ZEROING_STEP = 128, SHORT_ZEROING = 4096 };

void ZeroOutput(Batch *batch, int vector, CeedSize end) {
  const CeedSize start = batch->num_zeroed[vector];

  if (end <= start) return;
  const Target  *target = &batch->operands->outputs[vector];
  const CeedSize count  = SizeMin(RoundUp(end, ZEROING_STEP), target->length) - start;

  batch->num_zeroed[vector] = start + count;
  if (count <= SHORT_ZEROING) batch->kernels->zero(target->data + start, count);
  else memset(target->data + start, 0, count * sizeof *target->data);
}

// One more than the largest index that this batch touches.
static CeedSize Reach(const Transfer *transfer, const Batch *batch) {
  const Runs *runs = transfer->runs;

  if (runs) return runs->running_max[batch->index] + (runs->num_passes - 1) * runs->comp_stride + 1;
  if (!transfer->ranges.size || batch->order) return transfer->rstr->l_size;
  return RangeStart(transfer, batch->first + batch->count - 1) + transfer->ranges.size;
}

static void Scatter(const Step *step, Batch *batch) {
  const Transfer   *transfer = step->data;
  const Runs       *runs     = transfer->runs;
  const CeedScalar *from     = StepInput(step, batch);
  CeedScalar       *to       = TargetOf(batch->operands, transfer->vector);

  // Zeroing just ahead of the additions saves a trip to main memory.
  if (transfer->vector != VECTOR_RESULT) ZeroOutput(batch, transfer->vector, Reach(transfer, batch));
  if (batch->is_shared || batch->count < transfer->width || (!runs && !transfer->ranges.size)) {
    ScatterValues(transfer, batch, from, to);
  } else if (runs) {
    for (CeedInt c = 0; c < runs->num_passes; c++) {
      batch->kernels->scatter(&runs->pieces, RunsOffsets(runs, batch->index), from + c * step->inner,
                              to + c * runs->comp_stride, &batch->cursor);
    }
  } else {
    batch->kernels->scatter_ranges(&transfer->ranges, ElementsOf(batch), !transfer->is_store, from,
                                   to + BatchStart(transfer, batch));
  }
}

static void ScatterPoints(const Step *step, Batch *batch) {
  const Transfer *transfer = step->data;
  const PointList list     = PointsOf(transfer, batch);

  if (batch->is_shared) {
    Scatter(step, batch);
    return;
  }
  if (transfer->vector != VECTOR_RESULT) ZeroOutput(batch, transfer->vector, transfer->rstr->l_size);
  batch->kernels->scatter_points(&list, !transfer->is_store, StepInput(step, batch),
                                 TargetOf(batch->operands, transfer->vector) + transfer->first_comp);
}

static void AddStreams(Program *program, const Transfer *transfer) {
  const VectorName name = {transfer->vector, transfer->is_output};

  if (transfer->runs) {
    AddRunStreams(program, name, transfer->rstr, transfer->runs);
  } else if (transfer->ranges.size && !transfer->first_node &&
             (transfer->width == 1 || transfer->num_comp == transfer->rstr->num_comp)) {
    AddRangeStream(program, name, RangeStart(transfer, 0), transfer->ranges.elem_stride,
                   (CeedSize)transfer->rstr->elem_size * transfer->num_comp);
  }
}

static const Runs *FindRuns(Program *program, CeedElemRestriction rstr) {
  const Runs *runs = NULL;

  return !program->err && ProgramCheck(program, RunsOf(rstr, program, &runs)) ? runs : NULL;
}

// Chooses how to move the values that `description` names, and adds their prefetch streams. Returns NULL after an
// error.
static const Transfer *MakeTransfer(Program *program, Transfer description) {
  Transfer           *transfer = ProgramKeep(program, &description, sizeof description);
  CeedElemRestriction rstr     = description.rstr;

  if (!transfer) return NULL;
  transfer->width = program->width;
  if (!transfer->num_nodes) transfer->num_nodes = rstr->elem_size;
  if (IsAtPoints(transfer) && transfer->num_comp == rstr->num_comp)
    transfer->lead = program->tuning->prefetch.point_lead;
  if (transfer->is_point_block) return transfer;
  if (RestrictionHasContiguousElements(rstr)) {
    const CeedInt count = transfer->num_nodes < rstr->elem_size ? transfer->num_comp : 1;

    transfer->ranges = (Ranges){count, (CeedSize)transfer->num_comp / count * transfer->num_nodes, rstr->elem_size,
                                rstr->l_strides.elem, program->width};
  } else if (RestrictionHasRuns(rstr) && (transfer->runs = FindRuns(program, rstr))) {
    transfer->is_interlaced = program->width == 1 && transfer->runs->num_passes < rstr->num_comp;
  }
  AddStreams(program, transfer);
  return program->err ? NULL : transfer;
}

// A step that sees all of a transfer's components.
static Step StepOver(const Transfer *transfer, StepFunction run, Place in, Place out) {
  const CeedSize inner = (CeedSize)transfer->rstr->elem_size * transfer->width;

  return (Step){run, in, out, .outer = transfer->num_comp, .inner = inner, .data = transfer};
}

static Place AddBufferFor(Program *program, const Transfer *transfer) {
  return ProgramAddBuffer(program, (CeedSize)transfer->num_comp * transfer->rstr->elem_size * transfer->width);
}

static void AddOrientation(Program *program, const Transfer *transfer, bool is_squared, Place in, Place out) {
  const Runs *runs = FindRuns(program, transfer->rstr);
  Step        step = StepOver(transfer, program->kernels->orient, in, out);

  if (!runs) return;
  const Bands bands = {.bands         = runs->bands,
                       .num_bands     = runs->num_bands,
                       .width         = program->width,
                       .is_transposed = transfer->is_output,
                       .is_squared    = is_squared,
                       .is_unsigned   = transfer->rstr->orientation == ORIENTATION_TRIDIAGONAL_UNSIGNED};

  step.data = ProgramKeep(program, &bands, sizeof bands);
  ProgramAddStep(program, step);
}

// How many times the kernel of a transfer prefetches.
static CeedSize NumPrefetches(const Program *program, const Transfer *transfer) {
  const Runs    *runs        = transfer->runs;
  const CeedSize num_vectors = program->width / program->kernels->lanes;
  CeedSize       count       = 0;

  if (!runs) return transfer->is_output ? 0 : transfer->ranges.size / 4 * transfer->ranges.count * num_vectors;
  if (num_vectors)
    return num_vectors * (runs->num_pieces + runs->pieces.counts[NUM_PIECE_SIZES - 1]) * runs->num_passes;
  for (int s = 0; s < NUM_PIECE_SIZES; s++) count += runs->pieces.counts[s] / 2;
  return count * runs->num_passes;
}

static void AddInput(Program *program, Transfer description, Place out) {
  const Transfer *transfer = MakeTransfer(program, description);

  if (!transfer) return;
  const bool  is_oriented = transfer->rstr->orientation != ORIENTATION_NONE;
  const Place plain       = is_oriented ? AddBufferFor(program, transfer) : out;
  const Place raw         = transfer->is_interlaced ? AddBufferFor(program, transfer) : plain;
  Step        gather      = StepOver(transfer, IsAtPoints(transfer) ? GatherPoints : Gather, (Place){0}, raw);

  gather.num_prefetches = NumPrefetches(program, transfer);
  ProgramAddStep(program, gather);
  if (transfer->is_interlaced) ProgramAddStep(program, StepOver(transfer, program->kernels->deinterlace, raw, plain));
  if (is_oriented) AddOrientation(program, transfer, false, plain, out);
}

static void AddOutput(Program *program, Transfer description, bool is_diagonal, Place in) {
  description.is_output    = true;
  const Transfer *transfer = MakeTransfer(program, description);

  if (!transfer) return;
  const Orientation orientation = transfer->rstr->orientation;
  const bool        is_oriented = orientation != ORIENTATION_NONE && !(is_diagonal && orientation == ORIENTATION_SIGNS);
  const Place       plain       = is_oriented ? AddBufferFor(program, transfer) : in;
  const Place       raw         = transfer->is_interlaced ? AddBufferFor(program, transfer) : plain;

  if (is_oriented) AddOrientation(program, transfer, is_diagonal, in, plain);
  if (transfer->is_interlaced) ProgramAddStep(program, StepOver(transfer, program->kernels->interlace, plain, raw));
  Step scatter = StepOver(transfer, IsAtPoints(transfer) ? ScatterPoints : Scatter, raw, (Place){0});

  scatter.num_prefetches = NumPrefetches(program, transfer);
  ProgramAddStep(program, scatter);
}

void AddGather(Program *program, CeedElemRestriction rstr, int vector, Place out) {
  AddInput(program, (Transfer){rstr, vector, .num_comp = rstr->num_comp}, out);
}

void AddPlaneGather(Program *program, CeedElemRestriction rstr, int vector, CeedInt plane, Place out) {
  const CeedInt size = rstr->elem_size / program->num_planes;

  AddInput(program, (Transfer){rstr, vector, .num_comp = rstr->num_comp, .first_node = plane * size, .num_nodes = size},
           out);
}

void AddScatter(Program *program, CeedElemRestriction rstr, int vector, Place in) {
  AddOutput(program, (Transfer){rstr, vector, .num_comp = rstr->num_comp}, false, in);
}

void AddDiagonalScatter(Program *program, CeedElemRestriction rstr, Place in) {
  const bool    is_point_block = program->problem->action == ACTION_POINT_BLOCK;
  const CeedInt num_comp       = is_point_block ? rstr->num_comp * rstr->num_comp : rstr->num_comp;

  AddOutput(program, (Transfer){rstr, VECTOR_RESULT, .is_point_block = is_point_block, .num_comp = num_comp}, true, in);
}

void AddAssembledLoad(Program *program, CeedInt first, CeedInt count, Place out) {
  AddInput(program,
           (Transfer){program->problem->assembled_qf, VECTOR_ASSEMBLED_QF, .first_comp = first, .num_comp = count},
           out);
}

void AddAssembledStore(Program *program, CeedInt first, CeedInt count, Place in) {
  const Transfer description = {program->problem->assembled_qf, VECTOR_RESULT, .is_store = true, .first_comp = first,
                                .num_comp = count};

  AddOutput(program, description, false, in);
}

void AddInPlaceStream(Program *program, CeedElemRestriction rstr, int vector) {
  MakeTransfer(program, (Transfer){rstr, vector, .num_comp = rstr->num_comp});
}
