#include "interface/operator/assembly/stored.h"

#include <stdlib.h>

int LeafEnsureJacobianCache(CeedOperator leaf) {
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
  CEED_CALL(LeafEnsureJacobianCache(owner));
  leaf->jacobian_cache = owner->jacobian_cache;
  leaf->jacobian_cache->num_users++;
  return CEED_ERROR_SUCCESS;
}

CeedVector LeafStoredJacobian(CeedOperator leaf) {
  return leaf->jacobian_cache && !leaf->is_at_points ? leaf->jacobian_cache->values : NULL;
}
