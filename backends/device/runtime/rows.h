// The layout in which separate kernels exchange values, and in which callers hold E-vectors and values at points.
#pragma once

#include <ceed/types.h>

// A two-dimensional array in device memory, whose row r starts at offset + r * stride. It has a row for each component,
// which holds the nodes or points of one element after another.
typedef struct {
  const CeedScalar *data;
  CeedSize          offset, stride;
} Rows;

static inline Rows RowsFrom(Rows rows, CeedSize first_row) {
  return (Rows){rows.data, rows.offset + first_row * rows.stride, rows.stride};
}
