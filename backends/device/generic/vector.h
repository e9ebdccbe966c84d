// Vector arithmetic on the device.
#pragma once

#include "backends/device/generic/kernels.h"

int DeviceUpdateVector(Ceed ceed, const VectorUpdate *update);

int DeviceReduceVector(Ceed ceed, Reduction kind, CeedSize length, const CeedScalar *x, const CeedScalar *y,
                       CeedScalar *result);

// CopyRows and FillRows need GENERIC_VECTOR. FillRows sets whole rows, up to their stride.
int CopyRows(Ceed ceed, CeedSize num_rows, CeedSize row_length, Rows from, Rows to);

int FillRows(Ceed ceed, CeedSize num_rows, CeedScalar value, Rows rows);
