// The values that a thread of a fused tensor kernel holds, the registers that they take, and what bounds its speed.
#pragma once

#include "backends/device/fused/tensor/shared_layout.h"

// The number of values at a point, by how they get there.
typedef struct {
  int    contracted;  // Through the column's z stage: the larger of the inputs' and the outputs' count.
  int    late;        // Evaluated point by point.
  int    direct;      // Straight from or to memory.
  int    in_plane;    // Of those that are contracted: the derivatives that a column does not hold, with z first.
  double stored;      // What the direct ones take from memory; less if they are packed.
  int    num_comp, num_nodes;  // The most of any basis; the nodes are along an axis.
  bool   has_derivative, is_collocated;
} PointSizes;

static inline const TensorTuning *TensorTuningOf(const FusedPlan *plan) { return &FusedTuningOf(plan)->tensor; }

PointSizes PointSizesOf(const FusedPlan *plan, const SharedLayout *layout);

// The registers that a thread needs for one point, and for a column of Q.
int PointRegisters(const TensorTuning *tuning, PointSizes sizes);
int ColumnRegisters(const TensorTuning *tuning, PointSizes sizes, int Q);

// The registers with which all the loads of a column are in flight at once.
int UnhinderedRegisters(const TensorTuning *tuning, PointSizes sizes, int Q);

// Whether each contraction has both an interpolation and a derivative.
bool HasHeavyLines(PointSizes sizes);

// Whether streaming the point data takes longer than the contractions.
bool IsBoundByData(const TensorTuning *tuning, PointSizes sizes);

// Whether the atomic sums take longer than both.
bool IsBoundBySums(const TensorTuning *tuning, PointSizes sizes, int Q);
