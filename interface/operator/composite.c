// Sums of operators.
#include <string.h>

#include "interface/operator/operator.h"

static CeedSize CountLeaves(CeedOperator op) {
  CeedSize count = !op->is_composite;

  for (CeedInt i = 0; i < op->num_subs; i++) count += CountLeaves(op->subs[i]);
  return count;
}

// Returns the end of what it wrote.
static CeedOperator *ListLeaves(CeedOperator op, CeedOperator *leaves) {
  if (!op->is_composite) *leaves++ = op;
  for (CeedInt i = 0; i < op->num_subs; i++) leaves = ListLeaves(op->subs[i], leaves);
  return leaves;
}

// Composites only ever grow, so the count of leaves tells whether the list is current.
int OperatorFlatten(CeedOperator op) {
  const CeedSize count = CountLeaves(op);

  if (count == op->num_leaves) return CEED_ERROR_SUCCESS;
  CEED_REQUIRE(CeedOf(op), count <= INT32_MAX, CEED_ERROR_DIMENSION,
               "The composite has %td terms in all; it may have at most %d", count, INT32_MAX);
  CEED_CALL(CEED_RESIZE(CeedOf(op), count, &op->leaves));
  ListLeaves(op, op->leaves);
  op->num_leaves = (int)count;
  op->is_ready = op->is_setup_done = false;
  return CEED_ERROR_SUCCESS;
}

static bool Contains(CeedOperator op, CeedOperator part) {
  for (CeedInt i = 0; i < op->num_subs; i++) {
    if (Contains(op->subs[i], part)) return true;
  }
  return op == part;
}

int CeedOperatorCompositeAddSub(CeedOperator composite_op, CeedOperator sub_op) {
  CEED_ENTER(composite_op);
  const Ceed ceed = CeedOf(composite_op);
  CeedSize   lengths[NUM_SIDES];

  CEED_REQUIRE_COMPOSITE(composite_op);
  CEED_REQUIRE_OBJECT(ceed, sub_op);
  CEED_CALL(RequireUsable(ceed, sub_op, "sub_op"));
  CEED_REQUIRE(ceed, !Contains(sub_op, composite_op), CEED_ERROR_INCOMPATIBLE,
               "sub_op is or contains composite_op; a sum cannot be a term of itself");
  CEED_CALL(OperatorActiveLengths(composite_op, lengths));
  CEED_CALL(MergeActiveLengths(ceed, sub_op, lengths));
  CEED_CALL(CEED_RESIZE(ceed, composite_op->num_subs + 1, &composite_op->subs));
  composite_op->subs[composite_op->num_subs++] = ObjectRetain(sub_op);
  composite_op->is_ready = composite_op->is_setup_done = false;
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
