#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

double Noise(uint64_t index) {
  uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15u;

  bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9u;
  return (double)((bits ^ bits >> 29) >> 11) / (double)(1ull << 52) - 1;
}

CeedInt Draw(uint64_t index, CeedInt limit) { return (CeedInt)((Noise(index) + 1) / 2 * limit); }

CeedScalar *NoiseArray(size_t length, uint64_t seed) {
  CeedScalar *values = Allocate(length, sizeof *values);

  for (size_t i = 0; i < length; i++) values[i] = Noise(((seed + 1) << 32) + i);
  return values;
}

void *Allocate(size_t count, size_t item_size) {
  void *data = calloc(count + 1, item_size);

  if (data) return data;
  fprintf(stderr, "No memory for %zu items of %zu bytes\n", count, item_size);
  exit(EXIT_FAILURE);
}

void *Duplicate(const void *data, size_t size) { return memcpy(Allocate(size, 1), data, size); }

double Now(void) {
  struct timespec time;

  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}
