#include "interface/operator/composite.h"

#include <string.h>

#include "interface/operator/terms.h"

static bool Contains(CeedOperator op, CeedOperator part, uint64_t now) {
  if (op == part) return true;
  if (!op->is_composite || op->composite.searched == now || !part->composite.is_sub) return false;
  op->composite.searched = now;
  for (CeedInt i = 0; i < op->composite.num_subs; i++) {
    if (Contains(op->composite.subs[i], part, now)) return true;
  }
  return false;
}

static bool HasOtherLength(const CeedSize own[NUM_SIDES], const CeedSize known[NUM_SIDES]) {
  return (own[INPUTS] >= 0 && own[INPUTS] != known[INPUTS]) || (own[OUTPUTS] >= 0 && own[OUTPUTS] != known[OUTPUTS]);
}

// The terms are read again only if `sub` brings a length that the sum lacks, or seems to disagree. A disagreement
// that arises from later changes to terms is left to the readiness check.
static int LengthsWithSub(CeedOperator op, CeedOperator sub, CeedSize lengths[NUM_SIDES]) {
  CeedSize own[NUM_SIDES];

  memcpy(lengths, op->composite.lengths, sizeof own);
  if (sub->is_composite) memcpy(own, sub->composite.lengths, sizeof own);
  else CEED_CALL(OperatorActiveLengths(sub, own));
  if (HasOtherLength(own, lengths)) CEED_CALL(OperatorActiveLengths(op, lengths));
  for (SideIndex side = INPUTS; side < NUM_SIDES; side++) {
    if (lengths[side] < 0) lengths[side] = own[side];
  }
  if (!HasOtherLength(own, lengths)) return CEED_ERROR_SUCCESS;
  CEED_CALL(OperatorActiveLengths(op, lengths));
  return MergeActiveLengths(CeedOf(op), sub, lengths);
}

int CompositeAddSub(CeedOperator composite_op, CeedOperator sub_op) {
  const Ceed    ceed  = CeedOf(composite_op);
  const CeedInt count = composite_op->composite.num_subs;
  CeedSize      lengths[NUM_SIDES];

  CEED_REQUIRE(ceed, !Contains(sub_op, composite_op, NextRevision()), CEED_ERROR_INCOMPATIBLE,
               "sub_op is or contains composite_op; a sum cannot be a term of itself");
  CEED_CALL(LengthsWithSub(composite_op, sub_op, lengths));
  // The list doubles at each power of two.
  if (!(count & (count - 1)))
    CEED_CALL(CEED_RESIZE(ceed, SizeMax(2 * (CeedSize)count, 1), &composite_op->composite.subs));
  composite_op->composite.subs[composite_op->composite.num_subs++] = ObjectRetain(sub_op);
  composite_op->is_ready = composite_op->is_setup_done = false;
  composite_op->composite.checked                      = 0;
  memcpy(composite_op->composite.lengths, lengths, sizeof lengths);
  if (sub_op->is_composite) sub_op->composite.is_sub = true;
  NextRevision();
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorCompositeAddSub(CeedOperator composite_op, CeedOperator sub_op) {
  CEED_ENTER(composite_op);
  CEED_REQUIRE_COMPOSITE(composite_op);
  CEED_REQUIRE_OBJECT(CeedOf(composite_op), sub_op);
  CEED_CALL(RequireUsable(CeedOf(composite_op), sub_op, "sub_op"));
  return CompositeAddSub(composite_op, sub_op);
}

int CeedOperatorCompositeGetNumSub(CeedOperator op, CeedInt *num_suboperators) {
  CEED_ENTER(op);
  CEED_REQUIRE_COMPOSITE(op);
  CEED_RETURN_VALUE(op, num_suboperators, op->composite.num_subs);
}

int CeedOperatorCompositeGetSubList(CeedOperator op, CeedOperator **sub_operators) {
  CEED_ENTER(op);
  CEED_REQUIRE_COMPOSITE(op);
  CEED_RETURN_VALUE(op, sub_operators, op->composite.subs);
}

static CeedOperator FindSub(CeedOperator op, const char *name) {
  for (CeedInt i = 0; i < op->composite.num_subs; i++) {
    if (op->composite.subs[i]->name && !strcmp(op->composite.subs[i]->name, name)) return op->composite.subs[i];
  }
  return NULL;
}

int CeedOperatorCompositeGetSubByName(CeedOperator op, const char *op_name, CeedOperator *sub_op) {
  CEED_ENTER(op);
  CEED_REQUIRE_COMPOSITE(op);
  CEED_REQUIRE_POINTER(CeedOf(op), op_name);
  CEED_RETURN_VALUE(op, sub_op, FindSub(op, op_name));
}

int CeedOperatorCompositeSetSequential(CeedOperator op, bool is_sequential) {
  CEED_ENTER(op);
  CEED_REQUIRE_COMPOSITE(op);
  op->composite.is_sequential = is_sequential;
  NextRevision();
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorSetEnableCudaGraph(CeedOperator op, bool enable_graph) {
  CEED_ENTER(op);
  if (op->is_composite) op->composite.forbids_graph = !enable_graph;
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorCompositeIsSequential(CeedOperator op, bool *is_sequential) {
  CEED_ENTER(op);
  CEED_REQUIRE_COMPOSITE(op);
  CEED_RETURN_VALUE(op, is_sequential, op->composite.is_sequential);
}
