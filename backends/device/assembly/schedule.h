// How the fused assembly kernel of one pair of groups divides its work. jit-source/pair.h explains the terms.
#pragma once

#include "backends/device/device.h"

// The active fields of one side that share a basis and a restriction.
typedef struct {
  const FieldList    *list;
  int                 number;
  CeedBasis           basis;
  CeedElemRestriction rstr;
  int                 num_values, num_directions;  // Of the modes that its fields use.
} Group;

Group GroupOf(const FieldList *list, int number);

static inline bool GroupHas(const Group *group, const Field *field) {
  return field->is_active && field->group == group->number;
}

// The group's first direction that belongs to the field.
static inline int FirstDirection(const Group *group, const Field *field) {
  return field->mode == CEED_EVAL_INTERP ? 0 : group->num_values;
}

typedef enum { SCHEDULE_DENSE, SCHEDULE_TENSOR_DIAGONAL, SCHEDULE_TENSOR_MATRIX } ScheduleKind;

typedef struct {
  Group        in, out;
  ScheduleKind kind;
  bool         is_symmetric;
  int          num_threads;
  int          num_probes, probe_items;  // A block has the product of these two as items.
  int          num_parts, in_tile, out_tile;
  int          batch, item_stride;  // The points in a batch, and the places in shared memory that they take.
  size_t       shared_bytes;
} PairSchedule;

// Chooses for two groups that have bases. Returns false if nothing fits the device.
bool ChoosePairSchedule(const Problem *problem, Group in, Group out, PairSchedule *schedule);

// The blocks that `num_elem` elements need.
CeedSize ScheduleNumBlocks(const Problem *problem, const PairSchedule *schedule, CeedSize num_elem);
