#include "backends/device/fused/tensor/point_sizes.h"

#include "backends/device/fused/point_data.h"

PointSizes PointSizesOf(const FusedPlan *plan, const SharedLayout *layout) {
  const Problem *problem = plan->plan.problem;
  PointSizes     sizes   = {
            .direct = problem->in.size + problem->out.size, .stored = FusedStoredValues(plan), .is_collocated = true};
  int sides[2] = {0};

  for (int i = 0; i < FusedNumContracted(plan); i++) {
    const Evaluation *eval     = FusedContracted(plan, i);
    const bool        is_input = i < plan->in->num_with_basis;

    *(is_input && IsEvaluatedLate(plan, eval, layout->Q) ? &sizes.late : &sides[is_input]) += EvaluationSize(eval);
    sizes.direct -= EvaluationSize(eval);
    sizes.has_derivative |= eval->derivative != NULL;
    sizes.is_collocated &= eval->basis->is_collocated;
    sizes.num_nodes = (int)SizeMax(sizes.num_nodes, eval->basis->P);
    sizes.num_comp  = (int)SizeMax(sizes.num_comp, eval->basis->num_comp);
  }
  sizes.contracted = (int)SizeMax(sides[0], sides[1]);
  if (IsZFirst(layout) && sizes.has_derivative) sizes.in_plane = 2 * sizes.contracted / 3;
  return sizes;
}

int PointRegisters(const TensorTuning *tuning, PointSizes sizes) {
  return tuning->point_base_registers + SCALAR_REGISTERS * (tuning->stored_value_copies * sizes.direct + sizes.late);
}

int ColumnRegisters(const TensorTuning *tuning, PointSizes sizes, int Q) {
  return PointRegisters(tuning, sizes) + SCALAR_REGISTERS * ((sizes.contracted - sizes.in_plane) * Q + sizes.in_plane);
}

int UnhinderedRegisters(const TensorTuning *tuning, PointSizes sizes, int Q) {
  return tuning->column_base_registers + tuning->component_registers * sizes.num_comp +
         SCALAR_REGISTERS * (Q * (sizes.contracted + sizes.direct) + tuning->late_value_copies * sizes.late);
}

bool IsBoundByData(const TensorTuning *tuning, PointSizes sizes) {
  return sizes.stored >= tuning->bounding_data * sizes.contracted;
}

bool HasHeavyLines(PointSizes sizes) { return sizes.has_derivative && !sizes.is_collocated; }

bool IsBoundBySums(const TensorTuning *tuning, PointSizes sizes, int Q) {
  return sizes.is_collocated && sizes.has_derivative && sizes.num_comp > 1 && !IsBoundByData(tuning, sizes) &&
         Q <= tuning->max_small_block_column;
}
