#include "interface/operator/terms.h"

#include <stdatomic.h>

static _Atomic uint64_t revision = 1;

uint64_t NextRevision(void) { return ++revision; }

static CeedSize CountLeaves(CeedOperator op, uint64_t now) {
  Composite *composite = &op->composite;
  CeedSize   count     = 0;

  if (!op->is_composite) return 1;
  if (composite->counted == now) return composite->num_leaves;
  for (CeedInt i = 0; i < op->composite.num_subs; i++) count += CountLeaves(op->composite.subs[i], now);
  composite->counted           = now;
  return composite->num_leaves = SizeMin(count, (CeedSize)INT32_MAX + 1);
}

// Returns the end of what it wrote.
static CeedOperator *ListLeaves(CeedOperator op, uint64_t now, CeedOperator *leaves) {
  if (!CountLeaves(op, now)) return leaves;
  if (!op->is_composite) *leaves++ = op;
  for (CeedInt i = 0; i < op->composite.num_subs; i++) leaves = ListLeaves(op->composite.subs[i], now, leaves);
  return leaves;
}

// Composites only ever grow, so the count of leaves tells whether the list is current.
int OperatorFlatten(CeedOperator op) {
  const uint64_t now   = revision;
  const CeedSize count = CountLeaves(op, now);

  if (count == op->num_leaves) return CEED_ERROR_SUCCESS;
  CEED_REQUIRE(CeedOf(op), count <= INT32_MAX, CEED_ERROR_DIMENSION,
               "The composite has %td terms or more in all; it may have at most %d", count, INT32_MAX);
  CEED_CALL(CEED_RESIZE(CeedOf(op), count, &op->leaves));
  ListLeaves(op, now, op->leaves);
  op->num_leaves = (int)count;
  op->is_ready = op->is_setup_done = false;
  return CEED_ERROR_SUCCESS;
}

static CeedSize ActiveLength(const Side *side) {
  for (int i = 0; i < side->num_fields; i++) {
    if (FieldIsActive(side->fields[i])) return side->fields[i]->rstr->l_size;
  }
  return -1;
}

static int MergeLeafLengths(Ceed ceed, CeedOperator term, CeedSize lengths[NUM_SIDES]) {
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

int MergeActiveLengths(Ceed ceed, CeedOperator term, CeedSize lengths[NUM_SIDES]) {
  CEED_CALL(OperatorFlatten(term));
  for (int i = 0; i < term->num_leaves; i++) CEED_CALL(MergeLeafLengths(ceed, term->leaves[i], lengths));
  return CEED_ERROR_SUCCESS;
}

int OperatorActiveLengths(CeedOperator op, CeedSize lengths[NUM_SIDES]) {
  lengths[INPUTS] = lengths[OUTPUTS] = -1;
  return MergeActiveLengths(CeedOf(op), op, lengths);
}
