#include "interface/request.h"

#include "core/object.h"

static CeedRequest immediate, ordered;

CeedRequest *const CEED_REQUEST_IMMEDIATE = &immediate;
CeedRequest *const CEED_REQUEST_ORDERED   = &ordered;

int CeedRequestWait(CeedRequest *req) {
  CEED_ENTER_FUNCTION();
  CEED_REQUIRE(NULL, !req || !*req, CEED_ERROR_UNSUPPORTED, "*req is %p; no call has stored that request",
               (void *)*req);
  return CEED_ERROR_SUCCESS;
}
