#include "backends/device/fused/tensor/shared_layout.h"

#include <float.h>

#include "backends/device/fused/banks.h"

static int ExtentOf(const SharedLayout *layout, int axis, int count) { return axis < layout->dim ? count : 1; }

// The arrays that a component needs once it has derivatives along `num_axes` axes.
static int NumArrays(const SharedLayout *layout, const Evaluation *eval, int num_axes) {
  if (!eval->derivative) return 1;
  return num_axes < layout->dim ? 1 + num_axes : layout->dim + (eval->values != NULL);
}

static int NumSharedArrays(const SharedLayout *layout, const Evaluation *eval) {
  return NumArrays(layout, eval, layout->shares_z ? 3 : 2);
}

CeedSize SharedLayoutComponentStride(const SharedLayout *layout, const Evaluation *eval) {
  return (CeedSize)layout->plane_stride *
             ExtentOf(layout, 2, layout->shares_z || IsZFirst(layout) ? layout->longest : eval->basis->P) +
         layout->comp_pad;
}

CeedSize SharedLayoutStart(const SharedLayout *layout, const FieldList *list, int index) {
  CeedSize start = 0;

  for (const Evaluation *eval = list->evaluations; eval < list->evaluations + index; eval++) {
    start += SharedLayoutComponentStride(layout, eval) * eval->basis->num_comp * NumSharedArrays(layout, eval);
  }
  return start;
}

size_t SharedLayoutBytes(const SharedLayout *layout, const FusedPlan *plan) {
  return sizeof(CeedScalar) * SizeMax(SharedLayoutStart(layout, plan->in, plan->in->num_with_basis),
                                      SharedLayoutStart(layout, plan->out, plan->out->num_with_basis));
}

static void SetStrides(SharedLayout *layout, int row_pad, int elem_pad, int plane_pad, int comp_pad) {
  layout->row_stride   = layout->longest + row_pad;
  layout->elem_stride  = layout->row_stride * ExtentOf(layout, 1, layout->num_rows) + elem_pad;
  layout->plane_stride = layout->elem_stride * layout->batch_size + plane_pad;
  layout->comp_pad     = comp_pad;
}

void SharedLayoutPack(SharedLayout *layout) { SetStrides(layout, 0, 0, 0, 0); }

// Where the threads put the nodes that they gather, in their own order, which coalescing dictates.
static Walk GathersOf(const SharedLayout *layout, const Evaluation *eval) {
  const int P = eval->basis->P, num_comp = eval->basis->num_comp, comp = (int)SharedLayoutComponentStride(layout, eval);
  const int width = layout->gather == GATHER_PLANE ? 1 : P, depth = ExtentOf(layout, 2, P);
  const int stride = IsZFirst(layout) ? layout->row_stride : layout->plane_stride;

  if (RestrictionIsInterlaced(eval->rstr))
    return (Walk){{num_comp, width, depth, layout->batch_size}, {comp, 1, stride, layout->elem_stride}};
  return (Walk){{width, depth, layout->batch_size, num_comp}, {1, stride, layout->elem_stride, comp}};
}

static Walk LinesOf(const SharedLayout *layout, const Evaluation *eval, Stage stage) {
  const int P = eval->basis->P, num_planes = IsZFirst(layout) ? layout->Q : ExtentOf(layout, 2, P),
            Qy = ExtentOf(layout, 1, layout->Q), size = layout->batch_size;
  const int num_comp = eval->basis->num_comp, comp = (int)SharedLayoutComponentStride(layout, eval);
  const int row = layout->row_stride, elem = layout->elem_stride, plane = layout->plane_stride;

  if (stage == STAGE_Y) return (Walk){{P, size, num_planes, num_comp}, {1, elem, plane, comp}};
  if (stage == STAGE_X) return (Walk){{Qy, size, num_planes, num_comp}, {row, elem, plane, comp}};
  return (Walk){{layout->Q, Qy, size, num_comp}, {1, row, elem, comp}};
}

static Walk ColumnsOf(const SharedLayout *layout) {
  return (Walk){{layout->Q, ExtentOf(layout, 1, layout->Q), layout->shares_z ? layout->Q : 1, layout->batch_size},
                {1, layout->row_stride, layout->plane_stride, layout->elem_stride}};
}

int SharedLayoutNumLines(const SharedLayout *layout, const Evaluation *eval, Stage stage) {
  return NumPlaces(LinesOf(layout, eval, stage));
}

void SharedLayoutListLines(const SharedLayout *layout, const Evaluation *eval, Stage stage, uint16_t *starts) {
  DealPlaces(LinesOf(layout, eval, stage), starts);
}

// The cycles that take an evaluation from the gather to the end of the x stage.
static double PlaneCycles(const SharedLayout *layout, const Evaluation *eval) {
  const int    P = eval->basis->P, Q = layout->Q;
  const int    after_y = NumArrays(layout, eval, layout->dim > 1), after_x = NumArrays(layout, eval, 2);
  const double gathers = CyclesInOrder(GathersOf(layout, eval)) * ExtentOf(layout, 1, Q);

  if (layout->gather == GATHER_PLANE) return gathers * after_x * Q;
  const double x = CyclesWhenDealt(LinesOf(layout, eval, STAGE_X)) *
                   (eval->basis->is_collocated ? 2 * P : after_y * P + after_x * Q);

  if (!IsZFirst(layout)) return gathers * after_y + x;
  return gathers + CyclesWhenDealt(LinesOf(layout, eval, STAGE_Y)) * (P + after_y * Q) + x;
}

static double EvaluationCycles(const SharedLayout *layout, const Evaluation *eval) {
  const int    P = eval->basis->P, Q = layout->Q, shared = NumSharedArrays(layout, eval);
  const double planes  = PlaneCycles(layout, eval),
               columns = CyclesInOrder(ColumnsOf(layout)) * eval->basis->num_comp * shared;

  if (!layout->shares_z) return planes + columns * (IsZFirst(layout) ? Q : ExtentOf(layout, 2, P));
  return planes + columns +
         CyclesWhenDealt(LinesOf(layout, eval, STAGE_Z)) *
             (eval->basis->is_collocated ? 2 * P : NumArrays(layout, eval, 2) * P + shared * Q);
}

static double TotalCycles(const SharedLayout *layout, const FusedPlan *plan) {
  double cycles = 0;

  for (int i = 0; i < plan->in->num_with_basis; i++) cycles += EvaluationCycles(layout, &plan->in->evaluations[i]);
  for (int i = 0; i < plan->out->num_with_basis; i++) cycles += EvaluationCycles(layout, &plan->out->evaluations[i]);
  return cycles;
}

// The length of a side's array number `index`, or zero if it has no such array.
static CeedSize ArrayLength(const SharedLayout *layout, const FieldList *list, int index) {
  for (const Evaluation *eval = list->evaluations; eval < list->evaluations + list->num_with_basis; eval++) {
    index -= eval->basis->num_comp * NumSharedArrays(layout, eval);
    if (index < 0) return SharedLayoutComponentStride(layout, eval);
  }
  return 0;
}

// Threads write their outputs over the inputs with no barrier, so a place must belong to the same column on both sides.
// Padding between arrays keeps that true only if the two sides' arrays end at the same places.
static bool MayPadArrays(const SharedLayout *layout, const FusedPlan *plan) {
  for (int index = 0;; index++) {
    const CeedSize in = ArrayLength(layout, plan->in, index), out = ArrayLength(layout, plan->out, index);

    if (!in || !out) return true;
    if (in != out) return false;
  }
}

void SharedLayoutPad(SharedLayout *layout, const FusedPlan *plan, size_t max_bytes) {
  const size_t packed_bytes = SharedLayoutBytes(layout, plan);
  const int    num_choices  = 4 * NUM_BANKS * (MayPadArrays(layout, plan) ? NUM_BANKS : 1);
  SharedLayout trial        = *layout;
  double       least        = DBL_MAX;

  for (int choice = 0; choice < num_choices; choice++) {
    SetStrides(&trial, choice % 2, choice / 2 % 2, choice / 4 % NUM_BANKS, choice / 4 / NUM_BANKS);
    const size_t bytes = SharedLayoutBytes(&trial, plan);

    if (bytes > max_bytes) continue;
    const double growth = (double)(bytes - packed_bytes) / (double)packed_bytes;
    const double cost   = TotalCycles(&trial, plan) * (1 + FusedTuningOf(plan)->tensor.padding_cost * growth);

    if (cost < least) *layout = trial, least = cost;
  }
}
