// One small operator for each way in which a fused apply kernel can be put together.
#pragma once

#include <string.h>

#include "support/random_operator.h"

#define STORED(size) \
  { NO_BASIS, .num_comp = (size), .layout = BACKEND_STRIDES }
#define THROUGH(mode) .in = {ACTIVE(mode, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(mode, 0)}

typedef struct {
  OperatorCase spec;
  const char  *detail;  // What the view of the plan shows for it, unless the resource is deterministic.
} ScheduleCase;

// clang-format off
static const ScheduleCase schedule_cases[] = {
    {{"columns in registers, with a late input", .dim = 3, .Q = 4, .num_elem = 9, .device_plan = "fused tensor",
      .spaces = {{GAUSS, .P = 3, .num_comp = 1}, {GAUSS, .P = 2, .num_comp = 2}},
      .in = {ACTIVE(GRAD, 0), PASSIVE(GRAD, 1), PASSIVE(WEIGHT, 1)}, .out = {ACTIVE(GRAD, 0)}},
     "columns of 4"},
    {{"a rolled column, from linear fields to point data", .dim = 3, .Q = 5, .num_elem = 7,
      .device_plan = "fused tensor", .spaces = {{ASYMMETRIC, .P = 2, .num_comp = 2}, STORED(2)},
      .in = {ACTIVE(GRAD, 0), ACTIVE(INTERP, 0), PASSIVE(WEIGHT, 0)}, .out = {ACTIVE(NONE, 1)}},
     "columns of 5"},
    {{"a z stage in shared memory", .dim = 3, .Q = 7, .num_elem = 6, .device_plan = "fused tensor",
      .spaces = {{GAUSS, .P = 3, .num_comp = 3}, STORED(4)}, THROUGH(GRAD)},
     "columns of 1"},
    {{"a heavy QFunction, with two rounds of points", .dim = 3, .Q = 3, .num_elem = 11, .device_plan = "fused tensor",
      .spaces = {{GAUSS, .P = 2, .num_comp = 2}, STORED(30)}, THROUGH(GRAD)},
     "batches of 9, points in columns of 1"},
    {{"a sorted scatter that fits every batch, and a last batch that is short", .dim = 3, .Q = 4, .num_elem = 37,
      .device_plan = "fused tensor", .spaces = {{GAUSS, .P = 3, .num_comp = 2}, STORED(1)}, THROUGH(INTERP)},
     "in a pattern"},
    {{"a sorted scatter that other batches do not fit", .dim = 2, .Q = 5, .num_elem = 90, .device_plan = "fused tensor",
      .spaces = {{GAUSS, .P = 3, .num_comp = 2, .layout = SEPARATE, .numbering = REPEATING}, STORED(1)},
      THROUGH(INTERP)},
     "in a pattern"},
    {{"matrices that fill no whole tile", .dim = 3, .Q = 7, .num_elem = 35, .device_plan = "fused dense",
      .spaces = {{DENSE_HCURL, .P = 9, .num_comp = 2, .orientation = TRIDIAGONAL}, STORED(2)}, THROUGH(CURL)},
     "atomic sums"},
    {{"no basis", .dim = 1, .Q = 2, .num_elem = 140, .device_plan = "fused dense",
      .spaces = {{NO_BASIS, .num_comp = 2, .layout = USER_STRIDES}, STORED(1)}, THROUGH(NONE)},
     "plain stores"},
    {{"at points, with an element in several batches", .dim = 3, .Q = 3, .num_elem = 4, .max_points = 150,
      .device_plan = "fused points",
      .spaces = {{GAUSS, .P = 3, .num_comp = 2}, {NO_BASIS, .num_comp = 2, .layout = AT_POINTS}}, THROUGH(GRAD)},
     "atomic sums"},
};
// clang-format on

// Returns the view of the plan, having checked that it is the expected one.
static inline const char *ExpectSchedule(Ceed ceed, const ScheduleCase *row, const RandomOperator *random) {
  bool is_deterministic;

  SetCase("%s", row->spec.why);
  SumacOperatorViewPlan(random->op, StartCapture());
  const char *view = EndCapture();

  CeedIsDeterministic(ceed, &is_deterministic);
  EXPECT_CONTAINS(view, row->spec.device_plan);
  EXPECT(!strstr(view, "plan: staged"));
  if (!is_deterministic) EXPECT_CONTAINS(view, row->detail);
  return view;
}
