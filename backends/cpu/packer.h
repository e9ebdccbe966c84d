// The passes that find the constants of point data, or round it to floats, on the Ceed's threads.
#pragma once

#include "core/packing.h"

// A smaller field stays in a core's L2 cache, from which it is read as fast as it would be unpacked.
enum { LEAST_PACKED_BYTES = 512 << 10 };

int CpuSample(Ceed ceed, const PointData *data, CeedInt step, CeedInt count, FitCounts *fits);
int CpuCompress(Ceed ceed, const PointData *data, PointFormat *format, CeedScalar *constants);
int CpuNarrow(Ceed ceed, const CeedScalar *values, CeedSize length, float *floats, bool *all_fit);
