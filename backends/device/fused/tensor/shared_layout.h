// Where a batch of tensor elements lies in shared memory (jit-source/fused/tensor.h), arranged against bank conflicts.
#pragma once

#include "backends/device/fused/plan.h"

typedef enum { STAGE_Y, STAGE_X, STAGE_Z } Stage;

// Strides count scalars. All evaluations share them, so that a thread's column has the same place in each.
typedef struct {
  int    dim, Q, longest;  // `longest` is the longest line of any basis.
  int    num_rows;         // Of an element's plane: Q, or more to keep the nodes of a sorted scatter.
  int    batch_size;
  bool   shares_z;  // The z stage is done in shared memory, and columns are single points.
  Gather gather;
  int    row_stride, elem_stride, plane_stride;
  int    comp_pad;
} SharedLayout;

// Whether threads interpolate along z as they gather, so that all planes in shared memory lie at the points.
static inline bool IsZFirst(const SharedLayout *layout) { return layout->gather == GATHER_Z_LINE; }

// Whether each thread does the z stage of a column of points in its registers.
static inline bool HasColumns(const SharedLayout *layout) { return layout->dim == 3 && !layout->shares_z; }

// Sets the strides without padding, which is enough to compare launch configurations.
void SharedLayoutPack(SharedLayout *layout);

// Adds the padding that costs the fewest shared-memory cycles, within `max_bytes`.
void SharedLayoutPad(SharedLayout *layout, const FusedPlan *plan, size_t max_bytes);

size_t SharedLayoutBytes(const SharedLayout *layout, const FusedPlan *plan);

CeedSize SharedLayoutComponentStride(const SharedLayout *layout, const Evaluation *eval);

// Where evaluation `index` of a list starts.
CeedSize SharedLayoutStart(const SharedLayout *layout, const FieldList *list, int index);

// The number of lines in a stage that works in shared memory.
int SharedLayoutNumLines(const SharedLayout *layout, const Evaluation *eval, Stage stage);

// Lists where a stage's lines start, in an order that gives neighbouring threads different banks.
void SharedLayoutListLines(const SharedLayout *layout, const Evaluation *eval, Stage stage, uint16_t *starts);
