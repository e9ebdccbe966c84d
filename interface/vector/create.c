#include "interface/vector/create.h"

#include "interface/object.h"
#include "interface/vector/view.h"

static int CheckRelease(CeedObject object) {
  CeedVector vec = (CeedVector)object;

  CEED_REQUIRE(object->ceed, !VectorHasWriter(vec), CEED_ERROR_ACCESS,
               "Cannot destroy CeedVector, the writable access lock is in use");
  CEED_REQUIRE(object->ceed, !vec->num_readers, CEED_ERROR_ACCESS, "Cannot destroy CeedVector, a reader holds it");
  return CEED_ERROR_SUCCESS;
}

static int Clear(CeedObject object) {
  MirrorClear(&((CeedVector)object)->values);
  return CEED_ERROR_SUCCESS;
}

static const ObjectType vector_type = {.name          = "CeedVector",
                                       .size          = sizeof(struct CeedVector_private),
                                       .view          = VectorView,
                                       .check_release = CheckRelease,
                                       .clear         = Clear};

int VectorCreate(Ceed ceed, CeedSize length, CeedVector *vec) {
  CEED_REQUIRE(ceed, length >= 0 && length <= MAX_VECTOR_LENGTH, CEED_ERROR_UNSUPPORTED,
               "The length of a vector is %td; it must be from 0 to %td", length, MAX_VECTOR_LENGTH);
  CEED_CALL(ObjectCreate(ceed, &vector_type, vec));
  (*vec)->length       = length;
  (*vec)->values.ceed  = ceed;
  (*vec)->values.bytes = (size_t)length * sizeof(CeedScalar);
  return CEED_ERROR_SUCCESS;
}

int CeedVectorCreate(Ceed ceed, CeedSize len, CeedVector *vec) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, vec);
  return VectorCreate(ceed, len, vec);
}

int CeedVectorReference(CeedVector vec) {
  CEED_ENTER_FUNCTION();
  CEED_REQUIRE_POINTER(NULL, vec);
  ObjectRetain(vec);
  return CEED_ERROR_SUCCESS;
}

int CeedVectorReferenceCopy(CeedVector vec, CeedVector *vec_copy) {
  CEED_ENTER_FUNCTION();
  return ObjectAssign(vec, vec_copy);
}

int CeedVectorDestroy(CeedVector *vec) {
  CEED_ENTER_FUNCTION();
  return ObjectDestroy(vec);
}

int CeedVectorGetLength(CeedVector vec, CeedSize *length) {
  CEED_ENTER_FUNCTION();
  CEED_REQUIRE_POINTER(NULL, vec);
  CEED_RETURN_VALUE(vec, length, vec->length);  // Zero for a sentinel, which programs that walk fields may pass.
}

int CeedVectorGetState(CeedVector vec, uint64_t *state) {
  CEED_ENTER(vec);
  CEED_RETURN_VALUE(vec, state, vec->state);
}

int CeedVectorHasValidArray(CeedVector vec, bool *has_valid_array) {
  CEED_ENTER(vec);
  CEED_RETURN_VALUE(vec, has_valid_array, VectorHasValues(vec));
}

int CeedVectorGetCeed(CeedVector vec, Ceed *ceed) {
  CEED_ENTER(vec);
  return ObjectGetCeed(vec, ceed);
}

Ceed CeedVectorReturnCeed(CeedVector vec) {
  CEED_ENTER_FUNCTION();
  return ObjectReturnCeed(vec);
}

int CeedVectorSetNumViewTabs(CeedVector vec, CeedInt num_tabs) {
  CEED_ENTER(vec);
  return ObjectSetNumTabs(vec, num_tabs);
}

int CeedVectorGetNumViewTabs(CeedVector vec, CeedInt *num_tabs) {
  CEED_ENTER(vec);
  return ObjectGetNumTabs(vec, num_tabs);
}
