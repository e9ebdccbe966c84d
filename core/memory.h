// Host allocation, and arithmetic on sizes. Failure is raised through `ceed`, and `free` releases every allocation.
#pragma once

#include "core/error.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

// `result` is the address of a pointer, which is written only on success. A count of zero gives a valid pointer.
int AllocateZeroed(Ceed ceed, size_t count, size_t item_size, void *result);
int AllocateAligned(Ceed ceed, size_t count, size_t item_size, void *result);  // Uninitialised, on a cache line.
// Resizes `*result`. The new bytes are uninitialised, and an alignment to cache lines is lost.
int Reallocate(Ceed ceed, size_t count, size_t item_size, void *result);

#define CEED_NEW(ceed, count, result) AllocateZeroed((ceed), (size_t)(count), sizeof **(result), (result))
#define CEED_NEW_ALIGNED(ceed, count, result) AllocateAligned((ceed), (size_t)(count), sizeof **(result), (result))
#define CEED_RESIZE(ceed, count, result) Reallocate((ceed), (size_t)(count), sizeof **(result), (result))

int CopyString(Ceed ceed, const char *string, char **copy);

// A hash with which `memcheck` notices a change of read-only data.
uint64_t Fingerprint(const void *data, size_t bytes);

static inline bool RangesOverlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes) {
  return a_bytes && b_bytes && (uintptr_t)a < (uintptr_t)b + b_bytes && (uintptr_t)b < (uintptr_t)a + a_bytes;
}

static inline CeedSize SizeMin(CeedSize a, CeedSize b) { return a < b ? a : b; }
static inline CeedSize SizeMax(CeedSize a, CeedSize b) { return a > b ? a : b; }
static inline CeedSize DivideUp(CeedSize a, CeedSize b) { return (a + b - 1) / b; }
static inline CeedSize RoundUp(CeedSize a, CeedSize multiple) { return DivideUp(a, multiple) * multiple; }
static inline CeedSize Power(CeedSize base, int exponent) { return exponent ? base * Power(base, exponent - 1) : 1; }

// a * b for sizes that are not negative, saturating at PTRDIFF_MAX, so that a check of the product also catches
// overflow.
static inline CeedSize SizeProduct(CeedSize a, CeedSize b) { return b && a > PTRDIFF_MAX / b ? PTRDIFF_MAX : a * b; }
