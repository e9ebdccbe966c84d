#include "interface/vector/vector.h"

static struct CeedVector_private active, none;

const CeedVector CEED_VECTOR_ACTIVE = &active;
const CeedVector CEED_VECTOR_NONE   = &none;

int VectorCheckLength(Ceed ceed, CeedVector vec, const char *name, CeedSize length) {
  CEED_REQUIRE_NAMED_OBJECT(ceed, vec, name);
  CEED_REQUIRE(ceed, vec->length >= length, CEED_ERROR_DIMENSION, "%s has length %td; it needs at least %td", name,
               vec->length, length);
  return CEED_ERROR_SUCCESS;
}
