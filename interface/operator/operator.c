#include "interface/operator/operator.h"

#include <stdlib.h>

#include "interface/vector/access.h"

static int RequireReach(Ceed ceed, const void *handle, const char *name, bool is_in_reach) {
  CEED_REQUIRE(ceed, is_in_reach, CEED_ERROR_INCOMPATIBLE,
               "%s belongs to another Ceed (%s), whose memory the operator's (%s) cannot use", name,
               CeedOf(handle)->resource->name, ceed->resource->name);
  return CEED_ERROR_SUCCESS;
}

int RequireUsable(Ceed ceed, const void *handle, const char *name) {
  return RequireReach(ceed, handle, name, !IsObject(handle) || SharesDeviceMemory(ceed, CeedOf(handle)));
}

int RequireUsableVector(Ceed ceed, CeedVector vec, const char *name) {
  return RequireReach(ceed, vec, name, !IsObject(vec) || VectorIsInReach(ceed, vec));
}

int OperatorSetName(CeedOperator op, const char *name) {
  char *copy = NULL;

  if (name && *name) CEED_CALL(CopyString(CeedOf(op), name, &copy));
  free(op->name);
  op->name = copy;
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorSetName(CeedOperator op, const char *name) {
  CEED_ENTER(op);
  return OperatorSetName(op, name);
}

const char *OperatorName(CeedOperator op) {
  if (op->name) return op->name;
  return op->is_composite ? "" : QFunctionName(op->qf);
}

int CeedOperatorGetName(CeedOperator op, const char **name) {
  CEED_ENTER(op);
  CEED_RETURN_VALUE(op, name, OperatorName(op));
}
