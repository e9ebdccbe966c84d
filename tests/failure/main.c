#include <stdlib.h>

#include "failure/failure.h"

Errors errors;

int NoteError(Ceed ceed, const char *file, int line, const char *function, int code, const char *format,
              va_list *args) {
  errors = (Errors){errors.count + 1, code, function};
  return CeedErrorStore(ceed, file, line, function, code, format, args);
}

void ExpectHoldings(Holdings expected) {
  const Holdings held = CountHoldings();

  EXPECT_EQUAL(held.host_blocks, expected.host_blocks);
  EXPECT_EQUAL(held.host_bytes, expected.host_bytes);
  EXPECT_EQUAL(held.device_blocks, expected.device_blocks);
  EXPECT_EQUAL(held.modules, expected.modules);
  EXPECT_EQUAL(held.entries, 0);
}

int main(int argc, char **argv) {
  static const Test tests[] = {
      TEST(TestBadArguments),      TEST(TestRequestsThatCannotFit), TEST(TestFailedAllocations),
      TEST(TestFailedDriverCalls), TEST(TestMemoryStaysLevel),
  };
  const int      status = RunTests(argc, argv, tests, COUNT_OF(tests));
  const Holdings held   = CountHoldings();

  if (!held.host_blocks && !held.device_blocks && !held.modules) return status;
  fprintf(stderr, "%ld host blocks, %ld device blocks and %ld modules have leaked\n", held.host_blocks,
          held.device_blocks, held.modules);
  return EXIT_FAILURE;
}
