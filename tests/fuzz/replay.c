// Stands in for libFuzzer's `main`: runs the target once on each file.
#include "fuzz/sandbox.h"

int main(int argc, char **argv) {
  static uint8_t data[1 << 16];

  REQUIRE(argc > 1);
  for (int i = 1; i < argc; i++) {
    FILE *stream = fopen(argv[i], "rb");

    REQUIRE(stream);
    const size_t size = fread(data, 1, sizeof data, stream);

    REQUIRE(feof(stream) && !fclose(stream));
    fprintf(stderr, "%s\n", argv[i]);
    LLVMFuzzerTestOneInput(data, size);
  }
  return EXIT_SUCCESS;
}
