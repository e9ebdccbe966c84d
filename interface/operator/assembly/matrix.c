// The whole matrix of an operator, as triples of row, column and value.
#include "core/profile/timer.h"
#include "interface/operator/assembly/assemble.h"

#include "core/analysis/index_map.h"
#include "core/analysis/matrix_blocks.h"
#include "interface/operator/ready.h"

static int CountEntries(CeedOperator op, CeedSize *count) {
  CEED_CALL(OperatorMakeReady(op));
  *count = 0;
  for (int i = 0; i < op->num_terms; i++) {
    CeedOperator term = op->terms[i];

    CEED_REQUIRE(
        CeedOf(op), !TermHasMatrix(term) || !TermIsActiveAtPoints(term), CEED_ERROR_UNSUPPORTED,
        "The operator \"%s\" has an active field on a restriction at points; a matrix needs each to have a basis",
        OperatorName(term));
    CEED_REQUIRE(CeedOf(op), TermCountEntries(term) < PTRDIFF_MAX - *count, CEED_ERROR_DIMENSION,
                 "The matrix has more entries than a CeedSize can count");
    *count += TermCountEntries(term);
  }
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorLinearAssembleGetNumEntries(CeedOperator op, CeedSize *num_entries) {
  CEED_ENTER(op);
  CeedSize count;

  CEED_CALL(CountEntries(op, &count));
  CEED_RETURN_VALUE(op, num_entries, count);
}

// The next position to fill in each array.
typedef struct {
  CeedInt *rows, *cols;
} Cursor;

enum { CHUNK = 4 };  // The indices that one vector instruction stores on any processor.

static inline void ListChunk(CeedInt *restrict rows, CeedInt *restrict cols, CeedInt row,
                             const CeedInt *restrict columns, CeedSize count) {
  for (CeedSize j = 0; j < count; j++) rows[j] = row;
  for (CeedSize j = 0; j < count; j++) cols[j] = columns[j];
}

// Rows are short, so the last chunk overlaps the one before, which is quicker than a loop for the rest.
static void ListRow(CeedInt *rows, CeedInt *cols, CeedInt row, const CeedInt *columns, CeedSize width) {
  const CeedSize last = width - CHUNK;

  for (CeedSize j = 0; j < last; j += CHUNK) ListChunk(rows + j, cols + j, row, columns + j, CHUNK);
  if (last >= 0) ListChunk(rows + last, cols + last, row, columns + last, CHUNK);
  for (CeedSize j = 0; j < width && last < 0; j++) ListChunk(rows + j, cols + j, row, columns + j, 1);
}

static void CopyShifted(CeedInt *restrict to, const CeedInt *restrict from, CeedSize shift, CeedSize count) {
  for (CeedSize i = 0; i < count; i++) to[i] = from[i] + (CeedInt)shift;
}

// Lists the entries that couple an element's first components. Without offsets to copy the columns from, the first row
// serves the others.
static void ListFirstComponents(CeedElemRestriction in, CeedElemRestriction out, CeedInt e, Cursor first) {
  const CeedSize width       = in->elem_size;
  const bool     has_offsets = RestrictionHasOffsets(in);
  const CeedInt *columns     = has_offsets ? RestrictionOffsets(in) + e * width : first.cols;

  for (CeedInt j = 0; j < width && !has_offsets; j++) {
    first.rows[j] = (CeedInt)RestrictionIndex(out, e, 0, 0);
    first.cols[j] = (CeedInt)RestrictionIndex(in, e, 0, j);
  }
  for (CeedInt i = !has_offsets; i < out->elem_size; i++) {
    ListRow(first.rows + i * width, first.cols + i * width, (CeedInt)RestrictionIndex(out, e, 0, i), columns, width);
  }
}

// The entries of other components are those of the first, shifted by the component strides.
static void ListBlock(CeedElemRestriction in, CeedElemRestriction out, Cursor *cursor) {
  const CeedSize size = (CeedSize)in->elem_size * out->elem_size;

  for (CeedInt e = 0; e < in->num_elem && size; e++) {
    const Cursor first = *cursor;

    ListFirstComponents(in, out, e, first);
    for (CeedInt c_in = 0; c_in < in->num_comp; c_in++) {
      for (CeedInt c_out = 0; c_out < out->num_comp; c_out++, cursor->rows += size, cursor->cols += size) {
        if (!c_in && !c_out) continue;
        CopyShifted(cursor->rows, first.rows, c_out * RestrictionComponentStride(out), size);
        CopyShifted(cursor->cols, first.cols, c_in * RestrictionComponentStride(in), size);
      }
    }
  }
}

int CeedOperatorLinearAssembleSymbolic(CeedOperator op, CeedSize *num_entries, CeedInt **rows, CeedInt **cols) {
  CEED_ENTER(op);
  CeedSize count;

  CEED_CALL(CountEntries(op, &count));
  CEED_CALL(RequireIntIndices(op));
  CEED_CALL(CreateIndexArrays(CeedOf(op), count, num_entries, rows, cols));
  Cursor cursor = {*rows, *cols};
  Timer  timer;

  TimerStart(&timer, CeedOf(op), (EventKey){EVENT_CALL, "CeedOperator", "symbolic", 0});
  timer.tally.bytes = 2. * (double)count * sizeof **rows;
  for (int i = 0; i < op->num_terms; i++) {
    const FieldList *in = &op->terms[i]->sides[INPUTS].list, *out = &op->terms[i]->sides[OUTPUTS].list;

    for (int in_group = 0; in_group < in->num_groups; in_group++) {
      for (int out_group = 0; out_group < out->num_groups; out_group++) {
        ListBlock(in->groups[in_group].rstr, out->groups[out_group].rstr, &cursor);
      }
    }
  }
  return TimerStop(&timer, CEED_ERROR_SUCCESS);
}

int CeedOperatorLinearAssemble(CeedOperator op, CeedVector values) {
  CEED_ENTER(op);
  CeedSize count;

  CEED_CALL(CountEntries(op, &count));
  CEED_CALL(VectorCheckLength(CeedOf(op), values, "values", count));
  return OperatorAssemble(op, ACTION_MATRIX, values, false);
}
