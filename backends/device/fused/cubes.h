// Where a batch of tensor elements lies in shared memory (jit-source/tensor.h), arranged against bank conflicts.
#pragma once

#include "backends/device/fused/plan.h"

typedef enum { STAGE_Y, STAGE_X, STAGE_Z } Stage;

// Strides count scalars. All channels share them, so that a thread's column has the same place in each.
typedef struct {
  int  dim, Q, longest;  // The longest line of any channel.
  int  batch_size;
  bool shares_z;  // The z stage is done in shared memory, and columns are single points.
  int  row_stride, elem_stride, plane_stride;
  int  comp_pad;
} Cubes;

// Sets the strides without padding, which is enough to compare schedules.
void CubesPack(Cubes *cubes);

// Adds the padding that costs the fewest shared-memory cycles, within `max_bytes`.
void CubesPad(Cubes *cubes, const FusedPlan *plan, size_t max_bytes);

size_t CubesBytes(const Cubes *cubes, const FusedPlan *plan);

CeedSize CubesComponentStride(const Cubes *cubes, const Evaluation *channel);

// Where channel `index` of a side starts.
CeedSize CubesStart(const Cubes *cubes, const FieldList *channels, int index);

// The lines of the x or the z stage.
int CubesNumLines(const Cubes *cubes, const Evaluation *channel, Stage stage);

// Lists where those lines start, in an order that gives neighbouring threads different banks.
void CubesListLines(const Cubes *cubes, const Evaluation *channel, Stage stage, uint16_t *starts);
