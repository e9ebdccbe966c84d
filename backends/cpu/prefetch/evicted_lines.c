#include "backends/cpu/prefetch/evicted_lines.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

// A model of the cache, run over all batches: a line is evicted `resident_batches` after its last use.
typedef struct {
  const PieceTable *table;
  CeedSize          num_batches, resident_batches, num_lines;
  uint32_t         *evicted_from;  // For each line, the first batch that would find it evicted.
  EvictedLines      list;          // The result, which has no arrays while the lines are only counted.
  CeedSize          count;
} Search;

static void VisitPiece(Search *search, CeedSize batch, uint32_t offset, int size) {
  const uint32_t first_new = batch ? search->table->running_max[batch - 1] / LINE_SCALARS : 0;

  for (uint32_t line = offset / LINE_SCALARS; line <= (offset + size - 1) / LINE_SCALARS; line++) {
    const bool is_evicted = line < first_new && batch >= search->evicted_from[line];

    if (is_evicted && search->list.lines)
      search->list.lines[search->count] = (uint32_t)SizeMax(offset, line * LINE_SCALARS);
    search->count += is_evicted;
    search->evicted_from[line] = (uint32_t)SizeMin(batch + search->resident_batches, search->num_batches);
  }
}

static void VisitBatches(Search *search) {
  const Pieces   *pieces = search->table->pieces;
  const CeedSize  lanes  = SizeMin(pieces->width, search->table->lanes);
  const uint32_t *offset = search->table->offsets;

  for (CeedSize batch = 0; batch < search->num_batches; batch++) {
    for (CeedSize e = 0; e < pieces->width; e += lanes) {
      for (int s = 0; s < NUM_PIECE_SIZES; s++) {
        for (CeedSize p = 0; p < pieces->counts[s] * lanes; p++)
          VisitPiece(search, batch, *offset++, PieceSize(pieces->width, s));
      }
    }
    if (search->list.starts) search->list.starts[batch + 1] = search->count;
  }
}

int EvictedLinesCreate(CeedElemRestriction rstr, const PieceTable *table, const PrefetchTuning *tuning,
                       EvictedLines *evicted) {
  int            err         = CEED_ERROR_SUCCESS;
  const CeedSize num_batches = DivideUp(rstr->num_elem, table->pieces->width);
  const CeedSize length      = (CeedSize)table->running_max[num_batches - 1] + 1;
  Search         search      = {table, num_batches, 2 + tuning->resident_values * num_batches / length,
                                .num_lines = DivideUp(length, LINE_SCALARS)};

  CEED_CALL(CEED_NEW(CeedOf(rstr), search.num_lines, &search.evicted_from));
  VisitBatches(&search);
  if (search.count / rstr->num_elem >= tuning->min_evicted_lines) {
    CEED_TRY(CEED_NEW(CeedOf(rstr), num_batches + 1, &evicted->starts));
    CEED_TRY(CEED_NEW_ALIGNED(CeedOf(rstr), search.count, &evicted->lines));
    memset(search.evicted_from, 0, search.num_lines * sizeof *search.evicted_from);
    search.list  = *evicted;
    search.count = 0;
    VisitBatches(&search);
  }
done:
  free(search.evicted_from);
  return err;
}

void EvictedLinesFree(EvictedLines *evicted) {
  free(evicted->starts);
  free(evicted->lines);
}
