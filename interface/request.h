// Requests. Work is always ordered before any later call, so a request has nothing to wait for.
#pragma once

#include <ceed/ceed.h>

static inline void CompleteRequest(CeedRequest *request) {
  if (request && request != CEED_REQUEST_IMMEDIATE && request != CEED_REQUEST_ORDERED) *request = NULL;
}
