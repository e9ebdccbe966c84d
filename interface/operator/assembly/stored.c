#include "interface/operator/assembly/stored.h"

#include <stdlib.h>

int TermEnsureAssembledCache(CeedOperator term) {
  if (term->assembled_cache) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(CeedOf(term), 1, &term->assembled_cache));
  term->assembled_cache->num_users = 1;
  return CEED_ERROR_SUCCESS;
}

static void ReleaseCache(AssembledCache *cache) {
  if (!cache || --cache->num_users) return;
  ObjectRelease(cache->values);
  ObjectRelease(cache->layout);
  free(cache);
}

void TermDropAssembled(CeedOperator term) {
  ReleaseCache(term->assembled_cache);
  term->assembled_cache = NULL;
}

int TermDetachAssembled(CeedOperator term) {
  AssembledCache *old = term->assembled_cache;

  if (!old) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(CeedOf(term), 1, &term->assembled_cache));
  *term->assembled_cache = (AssembledCache){.num_users = 1, .is_reused = old->is_reused};
  ReleaseCache(old);
  return CEED_ERROR_SUCCESS;
}

void TermOutdateAssembled(CeedOperator term) {
  if (term->assembled_cache) term->assembled_cache->is_outdated = true;
}

int TermShareAssembled(CeedOperator owner, CeedOperator term) {
  CEED_CALL(TermEnsureAssembledCache(owner));
  term->assembled_cache = owner->assembled_cache;
  term->assembled_cache->num_users++;
  return CEED_ERROR_SUCCESS;
}

CeedVector TermAssembledValues(CeedOperator term) {
  return term->assembled_cache && !term->is_at_points ? term->assembled_cache->values : NULL;
}
