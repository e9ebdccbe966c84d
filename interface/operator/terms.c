#include "interface/operator/terms.h"

#include <stdatomic.h>

static _Atomic uint64_t revision = 1;

uint64_t NextRevision(void) { return ++revision; }

static CeedSize CountTerms(CeedOperator op, uint64_t now) {
  Composite *composite = &op->composite;
  CeedSize   count     = 0;

  if (!op->is_composite) return 1;
  if (composite->counted == now) return composite->num_terms;
  composite->has_sequential = composite->is_sequential;
  for (CeedInt i = 0; i < composite->num_subs; i++) {
    count += CountTerms(composite->subs[i], now);
    composite->has_sequential |= composite->subs[i]->composite.has_sequential;
  }
  composite->counted          = now;
  return composite->num_terms = SizeMin(count, (CeedSize)INT32_MAX + 1);
}

// Writes the operator's terms in order, and returns the end of the list.
static CeedOperator *ListTerms(CeedOperator op, uint64_t now, CeedOperator *terms) {
  if (!CountTerms(op, now)) return terms;
  if (!op->is_composite) *terms++ = op;
  for (CeedInt i = 0; i < op->composite.num_subs; i++) terms = ListTerms(op->composite.subs[i], now, terms);
  return terms;
}

// Composites only ever grow, so the count of terms tells whether the list is current.
int OperatorFlatten(CeedOperator op) {
  const uint64_t now   = revision;
  const CeedSize count = CountTerms(op, now);

  if (count == op->num_terms) return CEED_ERROR_SUCCESS;
  CEED_REQUIRE(CeedOf(op), count <= INT32_MAX, CEED_ERROR_DIMENSION,
               "The composite has %td terms or more in all; it may have at most %d", count, INT32_MAX);
  CEED_CALL(CEED_RESIZE(CeedOf(op), count, &op->terms));
  ListTerms(op, now, op->terms);
  op->num_terms = (int)count;
  op->is_ready = op->is_setup_done = false;
  return CEED_ERROR_SUCCESS;
}

static CeedSize ActiveLength(const Side *side) {
  for (int i = 0; i < side->num_fields; i++) {
    if (FieldIsActive(side->fields[i])) return side->fields[i]->rstr->l_size;
  }
  return -1;
}

static int MergeTermLengths(Ceed ceed, CeedOperator term, CeedSize lengths[NUM_SIDES]) {
  for (SideIndex side = INPUTS; side < NUM_SIDES; side++) {
    const CeedSize length = ActiveLength(&term->sides[side]);

    if (length < 0) continue;
    CEED_REQUIRE(ceed, lengths[side] < 0 || lengths[side] == length, CEED_ERROR_MAJOR,
                 "The term \"%s\" has an active %s of length %td and earlier terms have %td; they must agree",
                 OperatorName(term), SideName(side), length, lengths[side]);
    lengths[side] = length;
  }
  return CEED_ERROR_SUCCESS;
}

int MergeActiveLengths(Ceed ceed, CeedOperator op, CeedSize lengths[NUM_SIDES]) {
  CEED_CALL(OperatorFlatten(op));
  for (int i = 0; i < op->num_terms; i++) CEED_CALL(MergeTermLengths(ceed, op->terms[i], lengths));
  return CEED_ERROR_SUCCESS;
}

int OperatorActiveLengths(CeedOperator op, CeedSize lengths[NUM_SIDES]) {
  lengths[INPUTS] = lengths[OUTPUTS] = -1;
  return MergeActiveLengths(CeedOf(op), op, lengths);
}
