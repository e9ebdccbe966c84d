// Allocation, the clock and fatal errors, for the examples.
#include "common/system.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void Quit(const char *format, ...) {
  va_list args;

  fflush(stdout);
  va_start(args, format);
  vfprintf(stderr, format, args);
  va_end(args);
  fputc('\n', stderr);
  exit(EXIT_FAILURE);
}

void *Allocate(size_t count, size_t item_size) {
  void *memory = calloc(count, item_size);

  if (!memory) Quit("Out of memory for %zu items of %zu bytes", count, item_size);
  return memory;
}

double Seconds(void) {
  struct timespec now;

  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
