// Other resources of the vendor under test.
#pragma once

#include <string.h>

#include "support/test.h"

// Opens, for example, /gpu/cuda/shared for the `variant` "shared" when /gpu/cuda is under test. The query is kept.
static inline Ceed OpenVariant(const char *variant) {
  const char *vendor = TestResource() + strlen("/gpu/");
  char        resource[256];

  snprintf(resource, sizeof resource, "/gpu/%.*s/%s%s", (int)strcspn(vendor, "/:"), vendor, variant,
           vendor + strcspn(vendor, ":"));
  return OpenCeed(resource);
}
