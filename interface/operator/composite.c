// Sums of operators.
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "interface/operator/operator.h"

// Counts the additions to all composites. A term does not know its sums, so any addition outdates every count.
static _Atomic uint64_t revision = 1;

// What a composite remembers of its terms, so that no walk visits a shared term twice and most additions need no walk.
typedef struct {
  Attachment attachment;
  bool       is_term;             // Of another composite, now or once.
  CeedSize   lengths[NUM_SIDES];  // The active ones when the terms were added. An unfinished term can change its own.
  CeedSize   num_leaves;          // Held just above the limit.
  uint64_t   counted, searched;   // The revisions of the last count, and of the last search for a cycle.
} Summary;

static void FreeSummary(Attachment *attachment) { free(attachment); }

// NULL for a leaf, and for a composite that has had no part in an addition.
static Summary *SummaryOf(CeedOperator op) { return op->is_composite ? ObjectFindAttachment(op, FreeSummary) : NULL; }

static int EnsureSummary(Ceed ceed, CeedOperator op) {
  Summary *summary;

  if (!op->is_composite || SummaryOf(op)) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(ceed, 1, &summary));
  summary->lengths[INPUTS] = summary->lengths[OUTPUTS] = -1;
  ObjectAttach(op, &summary->attachment, FreeSummary);
  return CEED_ERROR_SUCCESS;
}

static CeedSize CountLeaves(CeedOperator op, uint64_t now) {
  Summary *summary = SummaryOf(op);
  CeedSize count   = 0;

  if (!summary) return !op->is_composite;
  if (summary->counted == now) return summary->num_leaves;
  for (CeedInt i = 0; i < op->num_subs; i++) count += CountLeaves(op->subs[i], now);
  summary->counted           = now;
  return summary->num_leaves = SizeMin(count, (CeedSize)INT32_MAX + 1);
}

// Returns the end of what it wrote.
static CeedOperator *ListLeaves(CeedOperator op, uint64_t now, CeedOperator *leaves) {
  if (!CountLeaves(op, now)) return leaves;
  if (!op->is_composite) *leaves++ = op;
  for (CeedInt i = 0; i < op->num_subs; i++) leaves = ListLeaves(op->subs[i], now, leaves);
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

static bool Contains(CeedOperator op, CeedOperator part, uint64_t now) {
  Summary *summary = SummaryOf(op);

  if (op == part) return true;
  if (!summary || summary->searched == now || !SummaryOf(part)->is_term) return false;
  summary->searched = now;
  for (CeedInt i = 0; i < op->num_subs; i++) {
    if (Contains(op->subs[i], part, now)) return true;
  }
  return false;
}

static bool HasOtherLength(const CeedSize own[NUM_SIDES], const CeedSize known[NUM_SIDES]) {
  return (own[INPUTS] >= 0 && own[INPUTS] != known[INPUTS]) || (own[OUTPUTS] >= 0 && own[OUTPUTS] != known[OUTPUTS]);
}

// The leaves are read again only if a term brings a length that the sum lacks, or seems to disagree. A disagreement
// that arises from later changes to terms is left to the readiness check.
static int LengthsWithTerm(CeedOperator op, CeedOperator term, CeedSize lengths[NUM_SIDES]) {
  CeedSize own[NUM_SIDES];

  memcpy(lengths, SummaryOf(op)->lengths, sizeof own);
  if (term->is_composite) memcpy(own, SummaryOf(term)->lengths, sizeof own);
  else CEED_CALL(OperatorActiveLengths(term, own));
  if (HasOtherLength(own, lengths)) CEED_CALL(OperatorActiveLengths(op, lengths));
  for (SideIndex side = INPUTS; side < NUM_SIDES; side++) {
    if (lengths[side] < 0) lengths[side] = own[side];
  }
  if (!HasOtherLength(own, lengths)) return CEED_ERROR_SUCCESS;
  CEED_CALL(OperatorActiveLengths(op, lengths));
  return MergeActiveLengths(CeedOf(op), term, lengths);
}

int CeedOperatorCompositeAddSub(CeedOperator composite_op, CeedOperator sub_op) {
  CEED_ENTER(composite_op);
  const Ceed    ceed  = CeedOf(composite_op);
  const CeedInt count = composite_op->num_subs;
  CeedSize      lengths[NUM_SIDES];

  CEED_REQUIRE_COMPOSITE(composite_op);
  CEED_REQUIRE_OBJECT(ceed, sub_op);
  CEED_CALL(RequireUsable(ceed, sub_op, "sub_op"));
  CEED_CALL(EnsureSummary(ceed, composite_op));
  CEED_CALL(EnsureSummary(ceed, sub_op));
  CEED_REQUIRE(ceed, !Contains(sub_op, composite_op, ++revision), CEED_ERROR_INCOMPATIBLE,
               "sub_op is or contains composite_op; a sum cannot be a term of itself");
  CEED_CALL(LengthsWithTerm(composite_op, sub_op, lengths));
  // The list doubles at each power of two.
  if (!(count & (count - 1))) CEED_CALL(CEED_RESIZE(ceed, SizeMax(2 * (CeedSize)count, 1), &composite_op->subs));
  composite_op->subs[composite_op->num_subs++] = ObjectRetain(sub_op);
  composite_op->is_ready = composite_op->is_setup_done = false;
  memcpy(SummaryOf(composite_op)->lengths, lengths, sizeof lengths);
  if (sub_op->is_composite) SummaryOf(sub_op)->is_term = true;
  revision++;
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorCompositeGetNumSub(CeedOperator op, CeedInt *num_suboperators) {
  CEED_ENTER(op);
  CEED_REQUIRE_COMPOSITE(op);
  CEED_RETURN_VALUE(op, num_suboperators, op->num_subs);
}

int CeedOperatorCompositeGetSubList(CeedOperator op, CeedOperator **sub_operators) {
  CEED_ENTER(op);
  CEED_REQUIRE_COMPOSITE(op);
  CEED_RETURN_VALUE(op, sub_operators, op->subs);
}

static CeedOperator FindSub(CeedOperator op, const char *name) {
  for (CeedInt i = 0; i < op->num_subs; i++) {
    if (op->subs[i]->name && !strcmp(op->subs[i]->name, name)) return op->subs[i];
  }
  return NULL;
}

int CeedOperatorCompositeGetSubByName(CeedOperator op, const char *op_name, CeedOperator *sub_op) {
  CEED_ENTER(op);
  CEED_REQUIRE_COMPOSITE(op);
  CEED_REQUIRE_POINTER(CeedOf(op), op_name);
  CEED_RETURN_VALUE(op, sub_op, FindSub(op, op_name));
}

// Terms always run in order, so the flag changes nothing.
int CeedOperatorCompositeSetSequential(CeedOperator op, bool is_sequential) {
  CEED_ENTER(op);
  CEED_REQUIRE_COMPOSITE(op);
  op->is_sequential = is_sequential;
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorCompositeIsSequential(CeedOperator op, bool *is_sequential) {
  CEED_ENTER(op);
  CEED_REQUIRE_COMPOSITE(op);
  CEED_RETURN_VALUE(op, is_sequential, op->is_sequential);
}
