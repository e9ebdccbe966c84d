// Vector arithmetic on the backend's threads. Each thread always takes the same partition of a vector, so that it finds
// the pages that it touched first, and reductions are reproducible bit for bit.
#pragma once

#include "backends/cpu/cpu.h"

typedef struct {
  CeedSize length;
  int      num_threads;
} Partitions;

// Divides `length` entries among as many of the Ceed's threads as they can keep busy.
Partitions PartitionVector(Ceed ceed, CeedSize length);

// Partitions start at multiples of CACHE_LINE.
CeedSize PartitionStart(Partitions partitions, int thread);

int CpuUpdateVector(Ceed ceed, const VectorUpdate *update);

int CpuReduceVector(Ceed ceed, Reduction kind, CeedSize length, const CeedScalar *x, const CeedScalar *y,
                    CeedScalar *result);
