// The QFunction as a matrix D at each point, and the cache that stores it for callers who ask.
#include <stdlib.h>

#include "interface/operator/assemble.h"
#include "interface/request.h"
#include "interface/restriction.h"

// The levels of a multigrid hierarchy share one.
struct JacobianCache {
  int                 num_users;
  bool                is_reused, is_outdated;
  CeedVector          values;  // NULL until first built.
  CeedElemRestriction layout;
};

static int EnsureCache(CeedOperator leaf) {
  if (leaf->jacobian_cache) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(CeedOf(leaf), 1, &leaf->jacobian_cache));
  leaf->jacobian_cache->num_users = 1;
  return CEED_ERROR_SUCCESS;
}

static void ReleaseCache(JacobianCache *cache) {
  if (!cache || --cache->num_users) return;
  ObjectRelease(cache->values);
  ObjectRelease(cache->layout);
  free(cache);
}

void LeafDropJacobian(CeedOperator leaf) {
  ReleaseCache(leaf->jacobian_cache);
  leaf->jacobian_cache = NULL;
}

int LeafDetachJacobian(CeedOperator leaf) {
  JacobianCache *old = leaf->jacobian_cache;

  if (!old) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(CeedOf(leaf), 1, &leaf->jacobian_cache));
  *leaf->jacobian_cache = (JacobianCache){.num_users = 1, .is_reused = old->is_reused};
  ReleaseCache(old);
  return CEED_ERROR_SUCCESS;
}

void LeafOutdateJacobian(CeedOperator leaf) {
  if (leaf->jacobian_cache) leaf->jacobian_cache->is_outdated = true;
}

int LeafShareJacobian(CeedOperator owner, CeedOperator leaf) {
  CEED_CALL(EnsureCache(owner));
  leaf->jacobian_cache = owner->jacobian_cache;
  leaf->jacobian_cache->num_users++;
  return CEED_ERROR_SUCCESS;
}

static int CreateLayout(CeedOperator leaf, CeedElemRestriction *layout) {
  const Ceed     ceed     = CeedOf(leaf);
  const CeedInt  in_size  = leaf->sides[INPUTS].list.active_size;
  const CeedInt  out_size = leaf->sides[OUTPUTS].list.active_size;
  const CeedSize size     = SizeProduct(in_size, out_size);

  CEED_REQUIRE(ceed, size > 0, CEED_ERROR_BACKEND, "The operator \"%s\" has no active %s; assembly needs one",
               OperatorName(leaf), SideName(in_size ? OUTPUTS : INPUTS));
  CEED_REQUIRE(ceed, size <= INT32_MAX, CEED_ERROR_DIMENSION,
               "The active inputs and outputs have sizes %d and %d; their product must fit a CeedInt", in_size,
               out_size);
  if (leaf->is_at_points) return RestrictionCreateAtSamePoints(leaf->points, (CeedInt)size, layout);
  return RestrictionCreateBackendStrided(ceed, leaf->num_elem, leaf->num_points, (CeedInt)size, layout);
}

static int EnsureLayout(CeedOperator leaf) {
  CEED_REQUIRE(CeedOf(leaf), !LeafIsActiveAtPoints(leaf), CEED_ERROR_BACKEND,
               "The operator \"%s\" has an active field on a restriction at points; each must have a basis",
               OperatorName(leaf));
  return leaf->jacobian_layout ? CEED_ERROR_SUCCESS : CreateLayout(leaf, &leaf->jacobian_layout);
}

int LeafEvaluateJacobian(CeedOperator leaf, CeedVector *values) {
  int        err   = CEED_ERROR_SUCCESS;
  CeedVector fresh = NULL;

  CEED_TRY(EnsureLayout(leaf));
  CEED_TRY(VectorCreate(CeedOf(leaf), leaf->jacobian_layout->l_size, &fresh));
  CEED_TRY(OperatorAssemble(leaf, ACTION_JACOBIAN, fresh, false));
  *values = ObjectRetain(fresh);
done:
  ObjectRelease(fresh);
  return err;
}

static int BuildOrUpdate(CeedOperator leaf) {
  CEED_CALL(EnsureLayout(leaf));
  CEED_CALL(EnsureCache(leaf));
  JacobianCache *cache = leaf->jacobian_cache;

  if (!cache->values) {
    CEED_CALL(LeafEvaluateJacobian(leaf, &cache->values));
    cache->layout = ObjectRetain(leaf->jacobian_layout);
  } else if (!cache->is_reused || cache->is_outdated) {
    cache->is_outdated = true;  // In case this fails half way.
    CEED_CALL(OperatorAssemble(leaf, ACTION_JACOBIAN, cache->values, false));
  }
  cache->is_outdated = false;
  return CEED_ERROR_SUCCESS;
}

// Points move without notice, so an operator at points is always assembled from its current data.
int LeafRefreshJacobian(CeedOperator leaf) {
  const JacobianCache *cache = leaf->jacobian_cache;

  return cache && !leaf->is_at_points && (cache->values || cache->is_reused) ? BuildOrUpdate(leaf) : CEED_ERROR_SUCCESS;
}

CeedVector LeafStoredJacobian(CeedOperator leaf) {
  return leaf->jacobian_cache && !leaf->is_at_points ? leaf->jacobian_cache->values : NULL;
}

static int CheckArguments(CeedOperator op, CeedVector *assembled, CeedElemRestriction *rstr) {
  CEED_REQUIRE_POINTER(CeedOf(op), assembled);
  CEED_REQUIRE_POINTER(CeedOf(op), rstr);
  CEED_CALL(OperatorMakeReady(op));
  CEED_REQUIRE(CeedOf(op), !op->is_composite, CEED_ERROR_UNSUPPORTED,
               "op is a composite; assemble the QFunction of each of its terms");
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorLinearAssembleQFunction(CeedOperator op, CeedVector *assembled, CeedElemRestriction *rstr,
                                        CeedRequest *request) {
  CEED_ENTER(op);
  int                 err    = CEED_ERROR_SUCCESS;
  CeedElemRestriction layout = NULL;

  CompleteRequest(request);
  CEED_TRY(CheckArguments(op, assembled, rstr));
  CEED_TRY(CreateLayout(op, &layout));
  CEED_TRY(LeafEvaluateJacobian(op, assembled));
  *rstr = ObjectRetain(layout);
done:
  ObjectRelease(layout);
  return err;
}

int CeedOperatorLinearAssembleQFunctionBuildOrUpdate(CeedOperator op, CeedVector *assembled, CeedElemRestriction *rstr,
                                                     CeedRequest *request) {
  CEED_ENTER(op);
  CompleteRequest(request);
  CEED_CALL(CheckArguments(op, assembled, rstr));
  CEED_CALL(BuildOrUpdate(op));
  if (!*assembled) *rstr = NULL;
  CEED_CALL(ObjectAssign(op->jacobian_cache->values, assembled));
  return ObjectAssign(op->jacobian_cache->layout, rstr);
}

static int EnsureCaches(CeedOperator op) {
  CEED_CALL(OperatorFlatten(op));
  for (int i = 0; i < op->num_leaves; i++) CEED_CALL(EnsureCache(op->leaves[i]));
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorSetQFunctionAssemblyReuse(CeedOperator op, bool reuse_assembly_data) {
  CEED_ENTER(op);
  CEED_CALL(EnsureCaches(op));
  for (int i = 0; i < op->num_leaves; i++) {
    op->leaves[i]->jacobian_cache->is_reused   = reuse_assembly_data;
    op->leaves[i]->jacobian_cache->is_outdated = true;
  }
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorSetQFunctionAssemblyDataUpdateNeeded(CeedOperator op, bool needs_data_update) {
  CEED_ENTER(op);
  CEED_CALL(EnsureCaches(op));
  for (int i = 0; i < op->num_leaves; i++) op->leaves[i]->jacobian_cache->is_outdated = needs_data_update;
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorAssemblyDataStrip(CeedOperator op) {
  CEED_ENTER(op);
  CEED_CALL(OperatorFlatten(op));
  for (int i = 0; i < op->num_leaves; i++) {
    LeafDropJacobian(op->leaves[i]);
    LeafDropAssemblyData(op->leaves[i]);
    for (Action action = ACTION_JACOBIAN; action < NUM_ACTIONS; action++) LeafDropPlan(op->leaves[i], action);
  }
  return CEED_ERROR_SUCCESS;
}
