// How the fused assembly kernel of one pair of groups divides its work. jit-source/pair.h explains the terms.
#pragma once

#include "backends/device/device.h"

// A kernel sees each mode of a group once, values first, however many fields use the mode.
static inline int NumKernelDirections(const Group *group) { return group->num_values + group->num_derivatives; }

// The group's first direction that belongs to the field.
static inline int FirstDirection(const Group *group, const Field *field) {
  return field->mode == CEED_EVAL_INTERP ? 0 : group->num_values;
}

typedef enum { SCHEDULE_DENSE, SCHEDULE_TENSOR_DIAGONAL, SCHEDULE_TENSOR_MATRIX } ScheduleKind;

typedef struct {
  const Group *in, *out;
  ScheduleKind kind;
  bool         is_symmetric;
  int          num_threads;
  int          num_probes, probe_items;  // A block has the product of these two as items.
  int          num_parts, in_tile, out_tile;
  int          batch, item_stride;  // The points in a batch, and the places in shared memory that they take.
  size_t       shared_bytes;
} PairSchedule;

// Chooses for two groups that have bases. Returns false if nothing fits the device.
bool ChoosePairSchedule(const Problem *problem, const Group *in, const Group *out, PairSchedule *schedule);

// The blocks that `num_elem` elements need.
CeedSize ScheduleNumBlocks(const Problem *problem, const PairSchedule *schedule, CeedSize num_elem);
