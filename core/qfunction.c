#include "core/qfunction.h"

#include "core/ceed.h"
#include "core/source.h"

int QFunctionRaise(CeedQFunction qf, int result) {
  CEED_REQUIRE(CeedOf(qf), !result, result > 0 ? CEED_ERROR_BACKEND : result,
               "QFunction \"%s\" returned %d; anything but 0 is a failure", QFunctionName(qf), result);
  return CEED_ERROR_SUCCESS;
}

int QFunctionRequireHostFunction(CeedQFunction qf) {
  CEED_REQUIRE(CeedOf(qf), qf->user, CEED_ERROR_BACKEND,
               "QFunction \"%s\" was created with a NULL function; running it on the host needs one",
               QFunctionName(qf));
  return CEED_ERROR_SUCCESS;
}

int QFunctionSourcePath(CeedQFunction qf, const char **path) {
  if (!qf->source_path && *qf->file && !qf->gallery) CEED_CALL(FindSourceFile(CeedOf(qf), qf->file, &qf->source_path));
  *path = qf->gallery ? qf->file : qf->source_path;
  return CEED_ERROR_SUCCESS;
}
