// A resource string is refused with a reason, or gives a resource that it starts to name and settings within range.
#include "interface/ceed/resource.h"
#include "fuzz/sandbox.h"

int __real_ResourceParse(const char *request, const Resource **resource, Settings *settings, Text *reason);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char           *request = StringOf(data, size);
  const Resource *resource;
  Settings        settings;
  Text            reason = {0};

  if (__real_ResourceParse(request, &resource, &settings, &reason)) {
    REQUIRE(reason.length);
  } else {
    REQUIRE(!reason.length && resource->backend && !strncmp(resource->name, request, strcspn(request, ":")));
    REQUIRE(settings.num_threads >= 0 && settings.num_threads <= 4096);
    REQUIRE(strnlen(settings.target, sizeof settings.target) < sizeof settings.target);
    REQUIRE(strstr(request, settings.target) &&
            !strpbrk(settings.target, " -\"\n"));  // The target becomes a compiler's option.
  }
  TextFree(&reason);
  free(request);
  return 0;
}
