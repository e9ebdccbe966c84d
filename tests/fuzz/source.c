// The expansion of includes and the source adapter take any user's file, and the adapter keeps the user's part out of
// the kernel's. The input is a.h, the QFunction's file; what follows a form feed is b.h.
#include "backends/device/jit/adapt.h"
#include "fuzz/sandbox.h"

static bool EndsWith(const Text *text, const char *end) {
  return text->length >= strlen(end) && !strcmp(text->data + text->length - strlen(end), end);
}

static void CheckAdapter(const Text *expanded) {
  const char *kernel = strstr(expanded->data, USER_SOURCE_END);

  REQUIRE(kernel);
  for (const char *later; (later = strstr(kernel + 1, USER_SOURCE_END));) kernel = later;
  for (Reading reading = READING_CXX; reading <= READING_C_FOR_OPENCL_1; reading++) {
    Text adapted = {0};

    REQUIRE(!AdaptSource(SharedCeed(), expanded->data, reading, &adapted));
    REQUIRE(EndsWith(&adapted, kernel + strlen(USER_SOURCE_END)));
    TextFree(&adapted);
  }
}

static void CheckSource(const char *text) {
  const size_t  split    = strcspn(text, "\f");
  Text          expanded = {0};
  CeedQFunction qf;

  REQUIRE(WriteFile("a.h", text, split) && WriteFile("b.h", text + split, strlen(text + split)));
  REQUIRE(!CeedQFunctionCreateInterior(SharedCeed(), 1, NULL, "a.h:F", &qf));
  if (!ExpandQFunction(qf, &expanded)) CheckAdapter(&expanded);
  TextFree(&expanded);
  CeedQFunctionDestroy(&qf);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char      *text         = StringOf(data, size);
  const bool stays_inside = !strstr(text, "\"/") && !strstr(text, "</") && !strstr(text, "..");

  EnterFolder();
  if (stays_inside) CheckSource(text);
  LeaveFolder();
  free(text);
  return 0;
}
