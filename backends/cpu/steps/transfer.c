#include "backends/cpu/steps/transfer.h"

#include <string.h>

#include "backends/cpu/prefetch/streams.h"
#include "backends/cpu/steps/bins.h"
#include "backends/cpu/steps/runs.h"
#include "core/atomic.h"

// A gather or scatter. It moves runs or contiguous ranges if it can, and otherwise single values, as in a partly filled
// batch and for atomic additions.
typedef struct {
  CeedElemRestriction rstr;
  int                 vector;
  bool                is_output, is_store, is_diagonal, is_point_block, is_binned;
  CeedInt             width, first_comp, num_comp;
  CeedInt             first_node, num_nodes;  // Only a gather from contiguous ranges takes part of an element.
  bool                is_interlaced;          // Whether a single-element batch has interlaced components in scratch.

  CeedSize    lead;  // At points: how many points ahead a gather prefetches.
  const Runs *runs;
  Pieces      pieces;  // Those of the runs, with the places that the nodes have in scratch memory.
  Ranges      ranges;

  // The nodes go into block order by a step of their own, or else as they move.
  const NodeOrder *order, *folded_order;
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

// The signs that the kernels apply as they move the values, or NULL.
static const CeedInt8 *FoldedSigns(const Transfer *transfer, const Batch *batch) {
  return transfer->pieces.factors ? RunsBands(transfer->runs, batch->index) : NULL;
}

static CeedScalar FoldedFactor(const Transfer *transfer, const CeedInt8 *signs, CeedInt node, CeedInt lane) {
  return signs ? ScaleOfNode(transfer->folded_order, node) * (CeedScalar)signs[node * transfer->width + lane] : 1;
}

// If inlined, the slow paths would make each fast transfer save and restore their registers.
#define OUT_OF_LINE static __attribute__((noinline))

// Padding repeats the last element, so that the QFunction sees only real data.
OUT_OF_LINE void GatherValues(const Transfer *transfer, const Batch *batch, const CeedScalar *from, CeedScalar *to) {
  CeedElemRestriction rstr    = transfer->rstr;
  const Strides       strides = ScratchStrides(transfer, batch);
  const CeedInt8     *signs   = FoldedSigns(transfer, batch);

  for (CeedInt l = 0; l < transfer->width; l++) {
    const CeedInt e = BatchElement(batch, (CeedInt)SizeMin(l, batch->count - 1));

    for (CeedInt c = 0; c < transfer->num_comp; c++) {
      for (CeedInt n = 0; n < transfer->num_nodes; n++) {
        to[PlaceOfNode(transfer->folded_order, n) * strides.node + c * strides.comp + l] =
            FoldedFactor(transfer, signs, n, l) *
            from[RestrictionIndex(rstr, e, transfer->first_comp + c, transfer->first_node + n)];
      }
    }
  }
}

// The entry to which an element adds, in an output or among the point blocks.
static inline CeedSize TargetIndex(const Transfer *transfer, CeedInt e, CeedInt comp, CeedInt node) {
  if (transfer->is_point_block) return RestrictionPointBlockStart(transfer->rstr, e, node) + comp;
  return RestrictionIndex(transfer->rstr, e, transfer->first_comp + comp, node);
}

OUT_OF_LINE void ScatterValues(const Transfer *transfer, const Batch *batch, const CeedScalar *from, CeedScalar *to) {
  CeedElemRestriction rstr      = transfer->rstr;
  const Strides       strides   = ScratchStrides(transfer, batch);
  const CeedInt8     *signs     = FoldedSigns(transfer, batch);
  const bool          at_points = IsAtPoints(transfer);
  const CeedInt first = at_points ? batch->first_point : 0, count = at_points ? batch->num_points : rstr->elem_size;

  for (CeedInt l = 0; l < batch->count; l++) {
    const CeedInt e = BatchElement(batch, l);

    for (CeedInt n = 0; n < count; n++) {
      for (CeedInt c = 0; c < transfer->num_comp; c++) {
        const CeedSize   i     = TargetIndex(transfer, e, c, first + n);
        const CeedScalar value = FoldedFactor(transfer, signs, n, l) *
                                 from[PlaceOfNode(transfer->folded_order, n) * strides.node + c * strides.comp + l];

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
      batch->kernels->gather(&transfer->pieces, RunsOffsets(runs, batch->index), FoldedSigns(transfer, batch),
                             from + c * runs->comp_stride, to + c * step->inner, &batch->cursor);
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
      batch->kernels->scatter(&transfer->pieces, RunsOffsets(runs, batch->index), FoldedSigns(transfer, batch),
                              from + c * step->inner, to + c * runs->comp_stride, &batch->cursor);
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
  const VectorName name = {transfer->vector, transfer->is_output, ARRAY_GIVEN};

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

// The orientation that is still to be applied. Signs cancel on a diagonal.
static Orientation OrientationOf(const Transfer *transfer) {
  const Orientation orientation  = transfer->rstr->orientation;
  const bool        has_no_signs = transfer->is_diagonal || transfer->pieces.factors;

  return has_no_signs && orientation == ORIENTATION_SIGNS ? ORIENTATION_NONE : orientation;
}

// With an element in each lane, each value of a run passes through a vector and has a place of its own. So a
// permutation alone costs nothing, and signs cost little.
static void FoldPasses(Program *program, Transfer *transfer) {
  const NodeOrder *order = transfer->order;
  const CeedInt    width = transfer->width, num_nodes = transfer->rstr->elem_size;
  const bool       has_signs     = OrientationOf(transfer) == ORIENTATION_SIGNS;
  const bool       only_permutes = OrientationOf(transfer) == ORIENTATION_NONE && order && !order->scales;

  if (width == 1 || !(has_signs || only_permutes)) return;
  const CeedSize count   = (CeedSize)num_nodes * (transfer->rstr->num_comp / transfer->runs->num_passes);
  PieceFactor   *factors = PROGRAM_NEW(program, count, PieceFactor);
  uint32_t      *places  = PROGRAM_NEW(program, count, uint32_t);

  for (CeedSize i = 0; places && i < count; i++) {
    const CeedInt row = (CeedInt)transfer->pieces.places[i] / width, node = row % num_nodes;

    places[i]  = (row - node + PlaceOfNode(order, node)) * width;
    factors[i] = (PieceFactor){ScaleOfNode(order, node), (CeedSize)node * width};
  }
  transfer->pieces.places  = places;
  transfer->pieces.factors = has_signs ? factors : NULL;
  transfer->folded_order   = order;
  transfer->order          = NULL;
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
  if (transfer->is_point_block || transfer->is_binned) return transfer;
  if (RestrictionHasContiguousElements(rstr)) {
    const CeedInt count = transfer->num_nodes < rstr->elem_size ? transfer->num_comp : 1;

    transfer->ranges = (Ranges){count, (CeedSize)transfer->num_comp / count * transfer->num_nodes, rstr->elem_size,
                                rstr->l_strides.elem, program->width};
  } else if (RestrictionHasRuns(rstr) && (transfer->runs = FindRuns(program, rstr))) {
    transfer->is_interlaced = program->width == 1 && transfer->runs->num_passes < rstr->num_comp;
    transfer->pieces        = transfer->runs->pieces;
    FoldPasses(program, transfer);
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

static void AddOrientation(Program *program, const Transfer *transfer, Place in, Place out) {
  const Runs *runs = FindRuns(program, transfer->rstr);
  Step        step = StepOver(transfer, program->kernels->orient, in, out);

  if (!runs) return;
  const Bands bands = {.bands         = runs->bands,
                       .num_bands     = runs->num_bands,
                       .width         = program->width,
                       .is_transposed = transfer->is_output,
                       .is_squared    = transfer->is_diagonal,
                       .is_unsigned   = transfer->rstr->orientation == ORIENTATION_TRIDIAGONAL_UNSIGNED};

  step.data = ProgramKeep(program, &bands, sizeof bands);
  ProgramAddStep(program, step);
}

void AddPermutation(Program *program, Permutation permutation, CeedInt num_comp, Place in, Place out) {
  ProgramAddStep(program,
                 (Step){program->kernels->permute, in, out, .outer = num_comp, .inner = program->width,
                        .data           = ProgramKeep(program, &permutation, sizeof permutation),
                        .num_prefetches = program->width > 1 ? (CeedSize)num_comp * permutation.order.num_nodes : 0});
}

// The step that changes the order applies signs too.
static void AddOrder(Program *program, const Transfer *transfer, Place in, Place out) {
  const Runs *runs = OrientationOf(transfer) == ORIENTATION_SIGNS ? FindRuns(program, transfer->rstr) : NULL;

  AddPermutation(program, (Permutation){*transfer->order, runs ? runs->bands : NULL, transfer->is_output},
                 transfer->num_comp, in, out);
}

static void AddInterlacing(Program *program, const Transfer *transfer, Place in, Place out) {
  const Kernels *kernels = program->kernels;

  ProgramAddStep(program, StepOver(transfer, transfer->is_output ? kernels->interlace : kernels->deinterlace, in, out));
}

// A pass over a transfer's values in scratch memory.
typedef void (*Pass)(Program *program, const Transfer *transfer, Place in, Place out);
enum { MAX_PASSES = 3 };

// Lists the passes that follow a gather, and counts them. Those before a scatter are the same in reverse.
static int ListPasses(const Transfer *transfer, Pass *passes) {
  const Orientation orientation = OrientationOf(transfer);
  int               count       = 0;

  if (transfer->is_interlaced) passes[count++] = AddInterlacing;
  if (orientation > (transfer->order ? ORIENTATION_SIGNS : ORIENTATION_NONE)) passes[count++] = AddOrientation;
  if (transfer->order) passes[count++] = AddOrder;
  return count;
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

static void CountPrefetches(const Program *program, const Transfer *transfer, Step *step) {
  step->num_prefetches = NumPrefetches(program, transfer);
  step->num_spares     = transfer->runs && program->width > 1 ? step->num_prefetches : 0;
}

static void AddInput(Program *program, Transfer description, Place out) {
  const Transfer *transfer = MakeTransfer(program, description);

  if (!transfer) return;
  Pass      passes[MAX_PASSES];
  const int count  = ListPasses(transfer, passes);
  Place     place  = count ? AddBufferFor(program, transfer) : out;
  Step      gather = StepOver(transfer, IsAtPoints(transfer) ? GatherPoints : Gather, (Place){0}, place);

  CountPrefetches(program, transfer, &gather);
  ProgramAddStep(program, gather);
  for (int p = 0; p < count; p++) {
    const Place next = p + 1 < count ? AddBufferFor(program, transfer) : out;

    passes[p](program, transfer, place, next);
    place = next;
  }
}

static void AddBinnedScatter(Program *program, const Transfer *transfer, Place in) {
  const CeedSize size    = (CeedSize)transfer->num_comp * transfer->num_nodes * program->width;
  uint32_t      *indices = PROGRAM_NEW(program, size * program->num_batches, uint32_t), *index = indices;

  if (!indices) return;
  for (CeedSize first = 0; first < program->problem->num_elem; first += program->width) {
    for (CeedInt c = 0; c < transfer->num_comp; c++) {
      for (CeedInt n = 0; n < transfer->num_nodes; n++) {
        for (CeedSize p = first; p < first + program->width; p++) {
          const bool is_padding = p >= program->problem->num_elem;

          *index++ =
              is_padding ? NO_ENTRY : (uint32_t)TargetIndex(transfer, ElementAt(program->order.elements, p), c, n);
        }
      }
    }
  }
  AddBins(program, transfer->vector, size, indices, in);
}

static bool IsBinned(const Program *program, const Transfer *transfer) {
  return program->num_bin_threads && ContestedLength(program->problem, transfer->vector);
}

static void AddOutput(Program *program, Transfer description, Place in) {
  description.is_output    = true;
  description.is_binned    = IsBinned(program, &description);
  const Transfer *transfer = MakeTransfer(program, description);

  if (!transfer) return;
  Pass passes[MAX_PASSES];

  for (int p = ListPasses(transfer, passes) - 1; p >= 0; p--) {
    const Place next = AddBufferFor(program, transfer);

    passes[p](program, transfer, in, next);
    in = next;
  }
  if (transfer->is_binned) {
    AddBinnedScatter(program, transfer, in);
    return;
  }
  Step scatter = StepOver(transfer, IsAtPoints(transfer) ? ScatterPoints : Scatter, in, (Place){0});

  CountPrefetches(program, transfer, &scatter);
  ProgramAddStep(program, scatter);
}

void AddGather(Program *program, CeedElemRestriction rstr, int vector, const NodeOrder *order, Place out) {
  AddInput(program, (Transfer){rstr, vector, .num_comp = rstr->num_comp, .order = order}, out);
}

void AddPlaneGather(Program *program, CeedElemRestriction rstr, int vector, CeedInt plane, Place out) {
  const CeedInt size = rstr->elem_size / program->num_planes;

  AddInput(program, (Transfer){rstr, vector, .num_comp = rstr->num_comp, .first_node = plane * size, .num_nodes = size},
           out);
}

void AddScatter(Program *program, CeedElemRestriction rstr, int vector, const NodeOrder *order, Place in) {
  AddOutput(program, (Transfer){rstr, vector, .num_comp = rstr->num_comp, .order = order}, in);
}

// An entry of a diagonal has its node's scale twice, so signs leave only a permutation.
static const NodeOrder *SquareScales(Program *program, const NodeOrder *order) {
  if (!order || !order->scales) return order;
  NodeOrder squared   = {order->num_nodes, order->places, PROGRAM_NEW(program, order->num_nodes, CeedScalar)};
  bool      is_scaled = false;

  for (CeedInt n = 0; squared.scales && n < order->num_nodes; n++) {
    squared.scales[n] = order->scales[n] * order->scales[n];
    is_scaled |= squared.scales[n] != 1;
  }
  if (!is_scaled) squared.scales = NULL;
  return ProgramKeep(program, &squared, sizeof squared);
}

void AddDiagonalScatter(Program *program, CeedElemRestriction rstr, const NodeOrder *order, Place in) {
  const bool    is_point_block = program->problem->action == ACTION_POINT_BLOCK;
  const CeedInt num_comp       = is_point_block ? rstr->num_comp * rstr->num_comp : rstr->num_comp;

  AddOutput(program,
            (Transfer){rstr, VECTOR_RESULT, .is_diagonal = true, .is_point_block = is_point_block, .num_comp = num_comp,
                       .order = SquareScales(program, order)},
            in);
}

void AddAssembledLoad(Program *program, CeedInt first, CeedInt count, Place out) {
  AddInput(program,
           (Transfer){program->problem->assembled_qf, VECTOR_ASSEMBLED_QF, .first_comp = first, .num_comp = count},
           out);
}

void AddAssembledStore(Program *program, CeedInt first, CeedInt count, Place in) {
  const Transfer description = {program->problem->assembled_qf, VECTOR_RESULT, .is_store = true, .first_comp = first,
                                .num_comp = count};

  AddOutput(program, description, in);
}

void AddInPlaceStream(Program *program, CeedElemRestriction rstr, int vector) {
  MakeTransfer(program, (Transfer){rstr, vector, .num_comp = rstr->num_comp});
}
