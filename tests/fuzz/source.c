// The gathering of includes and the source adapter take any user's file, and the adapter keeps the user's lines, and
// keeps them out of the kernel's. The input is a.h, the QFunction's file; what follows a form feed is b.h.
#include "backends/device/source/adapt.h"
#include "fuzz/sandbox.h"

static bool EndsWith(const Text *text, const char *end) {
  return text->length >= strlen(end) && !strcmp(text->data + text->length - strlen(end), end);
}

static int CountLines(const Text *text) {
  int count = 0;

  for (size_t i = 0; i < text->length; i++) count += text->data[i] == '\n';
  return count;
}

static void CheckAdapter(const Sources *sources) {
  const char *kernel = strstr(sources->main.data, USER_SOURCE_END);

  REQUIRE(kernel);
  for (const char *later; (later = strstr(kernel + 1, USER_SOURCE_END));) kernel = later;
  for (Reading reading = READING_CXX; reading <= READING_C_FOR_OPENCL_1; reading++) {
    Sources adapted = {0};

    REQUIRE(!AdaptSources(SharedCeed(), sources, reading, &adapted));
    REQUIRE(EndsWith(&adapted.main, kernel + strlen(USER_SOURCE_END)));
    for (int i = 0; i < sources->num_headers; i++) {
      REQUIRE(CountLines(&adapted.headers[i].text) == CountLines(&sources->headers[i].text));
    }
    SourcesFree(&adapted);
  }
}

static void CheckSource(const char *text) {
  const size_t  split   = strcspn(text, "\f");
  Sources       sources = {0};
  CeedQFunction qf;

  REQUIRE(WriteFile("a.h", text, split) && WriteFile("b.h", text + split, strlen(text + split)));
  REQUIRE(!CeedQFunctionCreateInterior(SharedCeed(), 1, NULL, "a.h:F", &qf));
  if (!GatherQFunction(qf, &sources)) CheckAdapter(&sources);
  SourcesFree(&sources);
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
