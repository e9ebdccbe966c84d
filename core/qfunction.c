#include "core/qfunction.h"

#include "core/ceed.h"
#include "core/source.h"

int QFunctionRaise(CeedQFunction qf, int result) {
  CEED_REQUIRE(CeedOf(qf), !result, result > 0 ? CEED_ERROR_BACKEND : result,
               "QFunction \"%s\" returned %d; anything but 0 is a failure", QFunctionName(qf), result);
  return CEED_ERROR_SUCCESS;
}

int QFunctionSourcePath(CeedQFunction qf, const char **path) {
  QFunctionSource *source = &qf->source;

  if (source->kind == SOURCE_FILE && !source->found_path)
    CEED_CALL(FindSourceFile(CeedOf(qf), source->file, &source->found_path));
  *path = source->kind == SOURCE_EMBEDDED ? source->file : source->found_path;
  return CEED_ERROR_SUCCESS;
}
