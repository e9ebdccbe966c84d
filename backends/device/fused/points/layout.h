// The launch configuration of a kernel at points, and the layout of its shared memory. Both follow from the fields
// alone, so the kernel serves any points. Shared memory has three parts: the nodes of the inputs, whose place the sums
// of the outputs take later; a record for each point; and the batch's row of its table.
#pragma once

#include "backends/device/fused/plan.h"
#include "backends/device/fused/points/batches.h"

#define FOR_EACH_WITH_BASIS(eval, list) \
  for (const Evaluation *(eval) = (list)->evaluations; (eval) < (list)->evaluations + (list)->num_with_basis; (eval)++)
#define FOR_EACH_WITHOUT_BASIS(eval, list)                                      \
  for (const Evaluation *(eval) = (list)->evaluations + (list)->num_with_basis; \
       (eval) < (list)->evaluations + (list)->num_evaluations; (eval)++)

enum { NOT_IN_RECORD = -1 };

// Where one evaluation lies in shared memory. Lengths count scalars.
typedef struct {
  int in_record;  // Where a record has its point data or, for an output with a basis, its values and then its gradient.
  // The rest is for evaluations with a basis.
  int start, slot_stride;  // Of its nodes or sums.
  // An output's threads each sum a box of whole x lines. Outputs with one basis share its shape functions.
  int  box_rows, box_planes, num_modal_axes;
  int  shapes_in_record;
  bool keeps_shapes, keeps_slopes;
} Placement;

typedef struct {
  BatchRule  rule;
  int        coordinates_in_record, record_stride;
  int        records_start, row_start;
  Placement *placements;  // By the number of the evaluation.
} PointsLayout;

// The rows of a basis's Chebyshev coefficients up to the last that is more than rounding.
int NumChebyshevTerms(CeedBasis basis);

// The values that an evaluation has, or sums, at each node. A point block has one for each pair of components.
static inline CeedSize NumAtNode(const FusedPlan *plan, const Evaluation *eval) {
  const bool is_block = plan->plan.problem->action == ACTION_POINT_BLOCK && eval == plan->out->evaluations;

  return (CeedSize)eval->basis->num_comp * (is_block ? eval->basis->num_comp : 1);
}

// The pairs of directions that a diagonal sums, as jit-source/fused/points_diagonal.h counts them.
static inline int NumDiagonalTerms(const Evaluation *eval) {
  const int num_directions = EvaluationSize(eval) / eval->basis->num_comp;

  return num_directions * (num_directions + 1) / 2;
}

// The sums that a thread of the transpose holds.
static inline int BoxSize(const Evaluation *eval, const Placement *placement) {
  return eval->basis->P * placement->box_rows * placement->box_planes;
}

// Sets the plan's launch configuration, and fills in a layout that has zeroed placements. It may decline.
void ChoosePointsLayout(FusedPlan *plan, PointsLayout *layout, Text *objection);
