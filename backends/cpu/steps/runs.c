#include "backends/cpu/steps/runs.h"

#include <stdlib.h>

#include "core/analysis/index_map.h"
#include "core/attachment.h"
#include "core/memory.h"

static void DestroyRuns(Attachment *attachment) {
  Runs *runs = (Runs *)attachment;

  free(runs->pieces.slots);
  free(runs->pieces.places);
  free(runs->offsets);
  free(runs->running_max);
  EvictedLinesFree(&runs->evicted);
  free(runs->bands);
  free(runs);
}

bool RestrictionHasRuns(CeedElemRestriction rstr) {
  if (rstr->type == CEED_RESTRICTION_STRIDED) return rstr->l_size <= UINT32_MAX;
  return rstr->type != CEED_RESTRICTION_POINTS;
}

// The number of components that one pass over the runs moves for each node.
static CeedInt ValuesPerNode(CeedElemRestriction rstr, const Runs *runs) { return rstr->num_comp / runs->num_passes; }

// Flags the nodes that start a run, and the end of the element.
static void FindStarts(CeedElemRestriction rstr, CeedInt per_node, bool *starts) {
  starts[0] = starts[rstr->elem_size] = true;
  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    for (CeedInt n = 1; n < rstr->elem_size; n++) {
      starts[n] |= RestrictionIndex(rstr, e, 0, n) != RestrictionIndex(rstr, e, 0, n - 1) + per_node;
    }
  }
}

// The size of the first piece of a run: the largest that the kernels take.
static int FirstPiece(const Runs *runs, CeedSize length) {
  const CeedInt width = runs->pieces.width;
  int           best  = 1;

  for (int s = 0; s < NUM_PIECE_SIZES; s++) {
    const int size = PieceSize(width, s);

    if (size > best && size <= length && (width == 1 || size <= runs->kernels->lanes)) best = size;
  }
  return best;
}

static void CutPieces(CeedElemRestriction rstr, const bool *starts, Runs *runs) {
  Pieces       *pieces   = &runs->pieces;
  const CeedInt per_node = ValuesPerNode(rstr, runs);

  for (int s = 0; s < NUM_PIECE_SIZES; s++) {
    for (CeedInt slot = 0, end = 1; end <= rstr->elem_size; end++) {
      for (int size; starts[end] && slot < end * per_node; slot += size) {
        size = FirstPiece(runs, end * per_node - slot);
        if (size != PieceSize(pieces->width, s)) continue;
        pieces->slots[runs->num_pieces++] = slot;
        pieces->counts[s]++;
      }
    }
  }
}

static int FindPieces(CeedElemRestriction rstr, Runs *runs) {
  Pieces       *pieces   = &runs->pieces;
  const CeedInt per_node = ValuesPerNode(rstr, runs), count = rstr->elem_size * per_node;
  bool         *starts;

  CEED_CALL(CEED_NEW(CeedOf(rstr), count, &pieces->slots));
  CEED_CALL(CEED_NEW(CeedOf(rstr), count, &pieces->places));
  CEED_CALL(CEED_NEW(CeedOf(rstr), rstr->elem_size + 1, &starts));
  FindStarts(rstr, per_node, starts);
  CutPieces(rstr, starts, runs);
  free(starts);

  uint32_t *place = pieces->places, *slot = pieces->slots;

  for (int s = 0; s < NUM_PIECE_SIZES; s++) {
    for (CeedInt p = 0; p < pieces->counts[s]; p++, slot++) {
      for (uint32_t k = *slot; k < *slot + PieceSize(pieces->width, s); k++) {
        *place++ = (k % per_node * rstr->elem_size + k / per_node) * pieces->width;
      }
    }
  }
  return CEED_ERROR_SUCCESS;
}

static CeedInt PaddedElement(CeedElemRestriction rstr, const CeedInt *order, CeedSize position) {
  return ElementAt(order, SizeMin(position, rstr->num_elem - 1));
}

// Lists the offsets of the pieces of one vector of elements: the `count` elements from `first` on.
static void ListVector(CeedElemRestriction rstr, const CeedInt *order, const Runs *runs, CeedSize first, CeedInt count,
                       uint32_t *offsets) {
  const CeedInt   per_node = ValuesPerNode(rstr, runs);
  const uint32_t *slot     = runs->pieces.slots;

  for (int s = 0; s < NUM_PIECE_SIZES; s++) {
    for (CeedInt p = 0; p < runs->pieces.counts[s]; p++, slot++) {
      const CeedInt comp = (CeedInt)*slot % per_node, node = (CeedInt)*slot / per_node;

      for (CeedInt l = 0; l < count; l++) {
        *offsets++ = (uint32_t)RestrictionIndex(rstr, PaddedElement(rstr, order, first + l), comp, node);
      }
    }
  }
}

static void ListOffsets(CeedElemRestriction rstr, const CeedInt *order, CeedSize num_padded, Runs *runs) {
  const CeedInt lanes = (CeedInt)SizeMin(runs->pieces.width, runs->kernels->lanes);

  for (CeedSize first = 0; first < num_padded; first += lanes) {
    ListVector(rstr, order, runs, first, lanes, runs->offsets + first * runs->num_pieces);
  }
}

static void FindRunningMax(CeedElemRestriction rstr, const CeedInt *order, CeedSize num_batches, Runs *runs) {
  RestrictionFindRunningMax(rstr, order, runs->pieces.width, runs->running_max);
  for (CeedSize b = 0; b < num_batches; b++) runs->running_max[b] += ValuesPerNode(rstr, runs) - 1;
}

static void ListBands(CeedElemRestriction rstr, const CeedInt *order, CeedSize num_batches, Runs *runs) {
  static const int shifts[] = {0, -1, 1};
  CeedInt8        *entry    = runs->bands;

  for (CeedSize b = 0; b < num_batches; b++) {
    for (CeedInt k = 0; k < runs->num_bands; k++) {
      for (CeedInt n = 0; n < rstr->elem_size; n++) {
        for (CeedInt l = 0; l < runs->pieces.width; l++) {
          *entry++ = (CeedInt8)RestrictionCoefficient(rstr, PaddedElement(rstr, order, b * runs->pieces.width + l), n,
                                                      n + shifts[k]);
        }
      }
    }
  }
}

static int FillRuns(CeedElemRestriction rstr, const Program *program, Runs *runs) {
  const CeedInt *order       = program->order.elements;
  Ceed           ceed        = CeedOf(rstr);
  const CeedSize num_batches = DivideUp(rstr->num_elem, runs->pieces.width),
                 num_padded  = num_batches * runs->pieces.width;

  runs->comp_stride = RestrictionComponentStride(rstr);
  runs->num_passes  = runs->comp_stride == 1 ? 1 : rstr->num_comp;
  CEED_CALL(FindPieces(rstr, runs));
  CEED_CALL(CEED_NEW_ALIGNED(ceed, SizeProduct(num_padded, runs->num_pieces), &runs->offsets));
  CEED_CALL(CEED_NEW(ceed, num_batches, &runs->running_max));
  ListOffsets(rstr, order, num_padded, runs);
  FindRunningMax(rstr, order, num_batches, runs);
  const PieceTable table = {&runs->pieces, runs->kernels->lanes, runs->offsets, runs->running_max};

  CEED_CALL(EvictedLinesCreate(rstr, &table, &program->tuning->prefetch, &runs->evicted));
  if (rstr->orientation == ORIENTATION_NONE) return CEED_ERROR_SUCCESS;
  runs->num_bands = rstr->orientation == ORIENTATION_SIGNS ? 1 : 3;
  CEED_CALL(CEED_NEW(ceed, SizeProduct(num_padded * runs->num_bands, rstr->elem_size), &runs->bands));
  ListBands(rstr, order, num_batches, runs);
  return CEED_ERROR_SUCCESS;
}

int RunsOf(CeedElemRestriction rstr, const Program *program, const Runs **runs) {
  Runs *fresh;

  for (*runs = AttachmentFirst(rstr, DestroyRuns); *runs; *runs = AttachmentNext(&(*runs)->attachment)) {
    const bool is_same_shape = (*runs)->kernels == program->kernels && (*runs)->pieces.width == program->width;

    if (is_same_shape && (*runs)->order_serial == program->order.serial) return CEED_ERROR_SUCCESS;
  }
  CEED_CALL(CEED_NEW(CeedOf(rstr), 1, &fresh));
  *fresh        = (Runs){.kernels      = program->kernels,
                         .order_serial = program->order.serial,
                         .pieces.width = program->width,
                         .elem_size    = rstr->elem_size};
  const int err = FillRuns(rstr, program, fresh);

  if (err) DestroyRuns(&fresh->attachment);
  else AttachmentPublish(rstr, &fresh->attachment, DestroyRuns);
  *runs = err ? NULL : fresh;
  return err;
}
