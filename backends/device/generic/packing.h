// The passes that pack point data on the device: the functions of a Packer.
#pragma once

#include "core/packing.h"

// A smaller field is read in less time than it takes to launch a kernel.
enum { LEAST_PACKED_BYTES = 16 << 20 };

const char *DevicePackingObjection(Ceed ceed);

int DeviceSample(Ceed ceed, const PointData *data, CeedInt step, CeedInt count, FitCounts *fits);
int DeviceCompress(Ceed ceed, const PointData *data, PointFormat *format, CeedScalar *constants);
int DeviceNarrow(Ceed ceed, const CeedScalar *values, CeedSize length, float *floats, bool *all_fit);
