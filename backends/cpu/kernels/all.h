// Every kernel, for the instruction set that the compiler has been told to use.
#pragma once

#include "backends/cpu/kernels/linear.h"
#include "backends/cpu/kernels/orientation.h"
#include "backends/cpu/kernels/packing.h"
#include "backends/cpu/kernels/point_data.h"
#include "backends/cpu/kernels/points.h"
#include "backends/cpu/kernels/product.h"
#include "backends/cpu/kernels/rows.h"
#include "backends/cpu/kernels/sizes.h"
#include "backends/cpu/kernels/transfer.h"

#define KERNEL_TABLE(set)                                                                                            \
  {                                                                                                                  \
    .name = (set), .lanes = LANES, .entry_lanes = sizeof(MatrixEntry) / sizeof(CeedScalar), .find_lines = FindLines, \
    .find_multi_axis = FindMultiAxis, .product = Multiply, .gather = GatherPieces, .scatter = ScatterPieces,         \
    .gather_ranges = GatherRanges, .scatter_ranges = ScatterRanges, .copy = Copy, .zero = Zero,                      \
    .interlace = Interlace, .deinterlace = Deinterlace, .orient = Orient, .permute = Permute,                        \
    .linear_plane = EvaluateLinearPlane, .scale_rows = ScaleRows, .gather_points = GatherPoints,                     \
    .scatter_points = ScatterPoints, .copy_rows = CopyRows, .find_point_kernels = FindPointKernels,                  \
    .square_shapes = SquareShapes, .expand_shapes = ExpandShapes, .find_constants = FindConstants, .narrow = Narrow, \
    .broadcast = Broadcast, .widen_ranges = WidenRanges, .has_nan = HasNan, .zero_and_prefetch = ZeroAndPrefetch,    \
    .prefetches_pairs = PREFETCHES_PAIRS,                                                                            \
  }
