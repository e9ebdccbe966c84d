// Where the blocks of a batch's factorised evaluations lie in shared memory (jit-source/fused/kronecker.h), arranged
// against bank conflicts. They follow the products.
#pragma once

#include "backends/device/fused/banks.h"
#include "backends/device/fused/dense/products.h"
#include "backends/device/source/blocks.h"

// Strides count scalars. All blocks share them, so that a thread's point has the same place in each.
typedef struct {
  int num_axes;
  int Q[MAX_AXES], extents[MAX_AXES];  // An extent is the longest line along its axis, of nodes or points.
  int row_stride, elem_stride, plane_stride;
} BlockLayout;

// One block of a factorised evaluation.
typedef struct {
  const Evaluation *eval;
  const NodeBlock  *nodes;
  BlockTerms        terms;
} Block;

// `index` counts the blocks of the evaluation's basis.
Block BlockOf(const FusedPlan *plan, const Evaluation *eval, int index);

// The slots that are in use before the contraction along `axis`.
int BlockNumSlots(Block block, int axis);

// The multiply-adds that take a block to the points.
CeedSize BlockWork(const FusedPlan *plan, Block block);

// Sets the strides for the plan's batch without padding, which is enough to compare launch configurations.
void BlockLayoutPack(BlockLayout *layout, const FusedPlan *plan);

// Adds the padding that costs the fewest shared-memory cycles, within `max_bytes`.
void BlockLayoutPad(BlockLayout *layout, const FusedPlan *plan, size_t max_bytes);

// All the shared memory of a thread block, that of the products too.
size_t BlockLayoutBytes(const BlockLayout *layout, const FusedPlan *plan);

// Threads write their outputs over the inputs with no barrier, so a place must belong to the same point on both sides.
// That takes slots of one depth.
static inline CeedSize BlockLayoutSlotStride(const BlockLayout *layout) {
  return (CeedSize)layout->plane_stride * layout->extents[2];
}

// Where block `index` starts within a component.
CeedSize BlockLayoutStart(const BlockLayout *layout, const FusedPlan *plan, const Evaluation *eval, int index);

Placement BlockLayoutPlacement(const BlockLayout *layout, const FusedPlan *plan, const Evaluation *eval);

// Where a block's lines along `axis` start.
Walk BlockLayoutLines(const BlockLayout *layout, const FusedPlan *plan, Block block, int axis);
