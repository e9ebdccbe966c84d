#include "backends/device/fused/kronecker/layout.h"

#include <float.h>

Block BlockOf(const FusedPlan *plan, const Evaluation *eval, int index) {
  const KroneckerBasis *factors = &MethodOf(plan, eval)->factors;

  return (Block){eval, &factors->blocks[index], BlockTermsOf(factors, index, eval->values, eval->derivative)};
}

int BlockNumSlots(Block block, int axis) {
  bool has_values = block.terms.value;
  int  count      = 0;

  for (int a = 0; a < MAX_AXES; a++) {
    if (a < axis) count += block.terms.slopes[a] != 0;
    else has_values |= block.terms.slopes[a] != 0;
  }
  return count + has_values;
}

CeedSize BlockWork(const FusedPlan *plan, Block block) {
  const KroneckerBasis *factors = &MethodOf(plan, block.eval)->factors;
  const CeedInt        *P       = block.nodes->P;
  CeedSize              length = (CeedSize)P[0] * P[1] * P[2], work = 0;

  for (int axis = 0; axis < factors->num_axes; axis++) {
    work += BlockNumSlots(block, axis + 1) * length * factors->Q[axis];
    length = length / P[axis] * factors->Q[axis];
  }
  return work * block.eval->basis->num_comp;
}

CeedSize BlockLayoutStart(const BlockLayout *layout, const FusedPlan *plan, const Evaluation *eval, int index) {
  CeedSize num_slots = 0;

  for (int b = 0; b < index; b++) num_slots += BlockNumSlots(BlockOf(plan, eval, b), layout->num_axes);
  return num_slots * BlockLayoutSlotStride(layout);
}

static CeedSize ComponentStride(const BlockLayout *layout, const FusedPlan *plan, const Evaluation *eval) {
  return BlockLayoutStart(layout, plan, eval, MethodOf(plan, eval)->factors.num_blocks);
}

// Where evaluation `index` of a list starts.
static CeedSize EvaluationStart(const BlockLayout *layout, const FusedPlan *plan, const FieldList *list, int index) {
  CeedSize start = plan->config.batch_size * ProductsElemStride(plan);

  for (const Evaluation *eval = list->evaluations; eval < list->evaluations + index; eval++) {
    start += eval->basis->num_comp * ComponentStride(layout, plan, eval);
  }
  return start;
}

Placement BlockLayoutPlacement(const BlockLayout *layout, const FusedPlan *plan, const Evaluation *eval) {
  const FieldList *side = FusedSideOf(plan, eval);

  return (Placement){EvaluationStart(layout, plan, side, (int)(eval - side->evaluations)), layout->elem_stride,
                     ComponentStride(layout, plan, eval)};
}

size_t BlockLayoutBytes(const BlockLayout *layout, const FusedPlan *plan) {
  return sizeof(CeedScalar) * SizeMax(EvaluationStart(layout, plan, plan->in, plan->in->num_with_basis),
                                      EvaluationStart(layout, plan, plan->out, plan->out->num_with_basis));
}

static void SetStrides(BlockLayout *layout, int batch_size, int row_pad, int elem_pad, int plane_pad) {
  layout->row_stride   = layout->extents[0] + row_pad;
  layout->elem_stride  = layout->row_stride * layout->extents[1] + elem_pad;
  layout->plane_stride = layout->elem_stride * batch_size + plane_pad;
}

void BlockLayoutPack(BlockLayout *layout, const FusedPlan *plan) {
  SetStrides(layout, plan->config.batch_size, 0, 0, 0);
}

// The axes before `axis` are at the points already, and those after it still at the nodes.
Walk BlockLayoutLines(const BlockLayout *layout, const FusedPlan *plan, Block block, int axis) {
  const int strides[MAX_AXES] = {1, layout->row_stride, layout->plane_stride};
  Walk      walk              = {{0, 0, plan->config.batch_size, block.eval->basis->num_comp},
                                 {0, 0, layout->elem_stride, (int)ComponentStride(layout, plan, block.eval)}};

  for (int i = 0; i < 2; i++) {
    const int other = i + (i >= axis);

    walk.counts[i]  = other < axis ? layout->Q[other] : block.nodes->P[other];
    walk.strides[i] = strides[other];
  }
  return walk;
}

static double BlockCycles(const BlockLayout *layout, const FusedPlan *plan, Block block) {
  const Walk points = {{layout->Q[0], layout->Q[1], layout->Q[2], plan->config.batch_size},
                       {1, layout->row_stride, layout->plane_stride, layout->elem_stride}};
  double     cycles = CyclesInOrder(points) * block.eval->basis->num_comp * BlockNumSlots(block, layout->num_axes);

  for (int axis = 0; axis < layout->num_axes; axis++) {
    cycles += CyclesWhenDealt(BlockLayoutLines(layout, plan, block, axis)) *
              (BlockNumSlots(block, axis) * block.nodes->P[axis] + BlockNumSlots(block, axis + 1) * layout->Q[axis]);
  }
  return cycles;
}

static double TotalCycles(const BlockLayout *layout, const FusedPlan *plan) {
  double cycles = 0;

  for (int i = 0; i < FusedNumContracted(plan); i++) {
    const Evaluation *eval = FusedContracted(plan, i);

    for (int b = 0; b < MethodOf(plan, eval)->factors.num_blocks; b++)
      cycles += BlockCycles(layout, plan, BlockOf(plan, eval, b));
  }
  return cycles;
}

void BlockLayoutPad(BlockLayout *layout, const FusedPlan *plan, size_t max_bytes) {
  const size_t packed_bytes = BlockLayoutBytes(layout, plan);
  BlockLayout  trial        = *layout;
  double       least        = DBL_MAX;

  for (int choice = 0; choice < 4 * (layout->num_axes == MAX_AXES ? NUM_BANKS : 1); choice++) {
    SetStrides(&trial, plan->config.batch_size, choice % 2, choice / 2 % 2, choice / 4);
    const size_t bytes = BlockLayoutBytes(&trial, plan);

    if (bytes > max_bytes) continue;
    const double growth = (double)(bytes - packed_bytes) / (double)packed_bytes;
    const double cost   = TotalCycles(&trial, plan) * (1 + FusedTuningOf(plan)->tensor.padding_cost * growth);

    if (cost < least) *layout = trial, least = cost;
  }
}
