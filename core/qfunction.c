#include "core/qfunction.h"

#include "core/ceed.h"
#include "core/source.h"

int QFunctionRaise(CeedQFunction qf, const CallSite *site, int result) {
  if (!result) return CEED_ERROR_SUCCESS;
  char where[ERROR_MESSAGE_CAPACITY / 2] = "";

  if (site && site->element < 0) snprintf(where, sizeof where, " in operator \"%s\"", site->name);
  else if (site) snprintf(where, sizeof where, " in element %d of operator \"%s\"", site->element, site->name);
  CeedOf(qf)->qfunction_has_failed = true;
  return CEED_RAISE(CeedOf(qf), result > 0 ? CEED_ERROR_BACKEND : result,
                    "QFunction \"%s\" returned %d%s; anything but 0 is a failure", QFunctionName(qf), result, where);
}

int QFunctionSourcePath(CeedQFunction qf, const char **path) {
  QFunctionSource *source = &qf->source;

  if (source->kind == SOURCE_FILE && !source->found_path)
    CEED_CALL(FindSourceFile(CeedOf(qf), source->file, &source->found_path));
  *path = source->kind == SOURCE_EMBEDDED ? source->file : source->found_path;
  return CEED_ERROR_SUCCESS;
}
