// Noise, memory and the clock.
#pragma once

#include <ceed.h>

// A fixed pseudo-random value in [-1, 1) for each index.
double Noise(uint64_t index);
// A fixed pseudo-random whole number below `limit` for each index.
CeedInt Draw(uint64_t index, CeedInt limit);
// Each seed gives other values.
CeedScalar *NoiseArray(size_t length, uint64_t seed);

// Zeroed memory, or a copy. The program ends if there is no room.
void *Allocate(size_t count, size_t item_size);
void *Duplicate(const void *data, size_t size);

// The size of `count` scalars.
static inline double Bytes(double count) { return count * sizeof(CeedScalar); }

// Seconds since a fixed moment.
double Now(void);
