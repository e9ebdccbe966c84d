// Plans for an operator with parts left out. A stand-alone restriction, basis or QFunction call is such an operator,
// and so is each stage of a staged plan, so the fused planners can take nearly all of them. Where E or E^T is
// left out, the values lie in Rows. The elements and the arrays are given at each run, so one plan serves every call.
#pragma once

#include "backends/device/runtime/rows.h"
#include "core/plan.h"

typedef struct {
  Problem problem;
  PlanKey key;
  Plan   *plan;  // NULL if every planner declined.
  Text    refusals;
  // For each input and then each output, the restriction that stands for its Rows, if it has no other. The last
  // is that of the coordinates.
  struct CeedElemRestriction_private *rows;
  const CeedScalar                  **inputs;
  Target                             *outputs;
  Rows                               *arrays;  // Room for the caller to list the Rows of a run, inputs first.
} PartialPlan;

// `shape` has a Ceed, a number of points, the fields of both sides and perhaps a QFunction with its context's size.
// Only each field's size, mode, restriction and basis are copied, and each field has an array of its own. `partial`
// must start zeroed, and be cleared even if this fails.
int PartialPlanCreate(PartialPlan *partial, const Problem *shape, const Planner *const *planners);

// Plans one field alone: from its array to its values at `num_points` points in Rows, or with CEED_TRANSPOSE back.
int PartialPlanCreateForField(PartialPlan *partial, Ceed ceed, Field field, CeedInt num_points,
                              CeedTransposeMode t_mode);

// Plans a field with a basis alone, likewise, at points. FusedPointsSetCounts must give their numbers before a run.
int PartialPlanCreateAtPoints(PartialPlan *partial, Ceed ceed, Field field, CeedTransposeMode t_mode);

// What a run works on. A field with a restriction uses only the data of its array, and as an output it is added to.
typedef struct {
  CeedInt     first_elem, num_elem;  // Rows start with the first of these elements.
  const Rows *in, *out;              // For each field.
  bool        add;                   // Whether outputs in Rows are added to, not overwritten.
  void       *context;
  CeedInt     width;  // At points: the places that each element has in the Rows at points.
  Rows        coordinates;
} PartialOperands;

// Where an output is summed in order, successive calls must cover all elements of its restriction, in ascending order.
int PartialPlanRun(PartialPlan *partial, PartialOperands operands);

void PartialPlanClear(PartialPlan *partial);

// The plans that an object keeps for its stand-alone calls: `count` of them, which start zeroed.
int PartialPlansOf(void *object, int count, PartialPlan **plans);

// Whether PartialPlanCreate has succeeded, with or without a planner that accepts.
static inline bool PartialPlanIsMade(const PartialPlan *partial) { return partial->outputs != NULL; }
