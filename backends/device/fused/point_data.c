#include "backends/device/fused/point_data.h"

#include <inttypes.h>

#include "core/analysis/index_map.h"

static const Evaluation *FirstInput(const FusedPlan *plan) { return plan->in->evaluations + plan->in->num_with_basis; }
static const Evaluation *EndOfInputs(const FusedPlan *plan) {
  return plan->in->evaluations + plan->in->num_evaluations;
}

static int RestrictionNumber(const FusedPlan *plan, const Evaluation *eval) {
  return SignatureRestrictionNumber(&plan->signature, eval->rstr);
}

double FusedStoredValues(const FusedPlan *plan) {
  double count = 0;

  for (const Evaluation *eval = FirstInput(plan); eval < EndOfInputs(plan); eval++) {
    const PointFormat format = FormatOf(plan->plan.problem, eval);

    count += (EvaluationSize(eval) - FormatNumConstants(format)) * (format.is_single ? 0.5 : 1);
  }
  for (int i = plan->out->num_with_basis; i < plan->out->num_evaluations; i++) {
    count += EvaluationSize(&plan->out->evaluations[i]);
  }
  return count;
}

bool FusedReadsPacked(const FusedPlan *plan) {
  for (const Evaluation *eval = FirstInput(plan); eval < EndOfInputs(plan); eval++) {
    if (!FormatIsPlain(FormatOf(plan->plan.problem, eval))) return true;
  }
  return false;
}

bool FusedHasExceptions(const FusedPlan *plan) {
  for (const Evaluation *eval = FirstInput(plan); eval < EndOfInputs(plan); eval++) {
    if (FormatOf(plan->plan.problem, eval).has_exceptions) return true;
  }
  return false;
}

static int ConstantsBefore(const FusedPlan *plan, const Evaluation *end) {
  int count = 0;

  for (const Evaluation *eval = FirstInput(plan); eval < end; eval++)
    count += FormatNumConstants(FormatOf(plan->plan.problem, eval));
  return count;
}

int FusedNumConstants(const FusedPlan *plan) { return ConstantsBefore(plan, EndOfInputs(plan)); }

// Where in shared memory an input's constants lie.
static int ConstantsStart(const FusedPlan *plan, const Evaluation *eval) {
  return plan->config.constants_start + plan->config.batch_size * ConstantsBefore(plan, eval);
}

// Appends a member of a PackedData that is the kernel's parameter `<name><number>`, if the kernel has that.
static void AppendArray(Text *source, bool is_used, const char *member, const char *name, int number) {
  if (is_used) TextAppend(source, ", /*%s=*/%s%d", member, name, number);
  else TextAppend(source, ", /*%s=*/0", member);
}

void EmitPackedData(const FusedPlan *plan, Text *source) {
  for (const Evaluation *eval = FirstInput(plan); eval < EndOfInputs(plan); eval++) {
    const PointFormat format = FormatOf(plan->plan.problem, eval);

    if (FormatIsPlain(format)) continue;
    TextAppend(source,
               "  const PackedData packed%d = {/*r=*/rstr%d, /*per_element=*/%#" PRIx64 ", /*weighted=*/%#" PRIx64
               ", /*has_exceptions=*/%d, /*is_single=*/%d, /*num_constants=*/%d",
               eval->number, RestrictionNumber(plan, eval), format.per_element, format.weighted, format.has_exceptions,
               format.is_single, FormatNumConstants(format));
    AppendArray(source, !format.is_single, "values", "in", eval->vector);
    AppendArray(source, format.is_single, "floats", "floats", eval->number);
    AppendArray(source, format.per_element, "constants", "constants", eval->number);
    AppendArray(source, format.weighted, "weights", "weights", eval->number);
    TextAppend(source, "};\n");
  }
}

static void EmitStoredPrefetch(const FusedPlan *plan, const Evaluation *eval, PointFormat format, Text *source) {
  const int num_ranges = eval->rstr ? RestrictionNumRanges(eval->rstr) : 0;

  // A range that holds several components would bring in those that have constants too.
  if (!num_ranges || (format.per_element && num_ranges < eval->rstr->num_comp)) return;
  Emit(source, "PrefetchPoints(batch, rstr%d, %s%d, %zu, %d, %#" PRIx64 ");", RestrictionNumber(plan, eval),
       format.is_single ? "floats" : "in", format.is_single ? eval->number : eval->vector,
       format.is_single ? sizeof(float) : sizeof(CeedScalar), num_ranges, format.per_element);
}

void EmitPointPrefetches(const FusedPlan *plan, Text *source) {
  for (const Evaluation *eval = FirstInput(plan); eval < EndOfInputs(plan); eval++) {
    const PointFormat format = FormatOf(plan->plan.problem, eval);

    if (plan->config.prefetches) EmitStoredPrefetch(plan, eval, format, source);
    if (format.has_exceptions && eval->rstr->l_strides.node == 1) {
      Emit(source, "PrefetchExceptions(batch, packed%d);", eval->number);
    } else if (format.per_element && !plan->config.constants_start) {
      Emit(source, "PrefetchConstants(batch, packed%d);", eval->number);
    }
  }
}

void EmitConstantShares(const FusedPlan *plan, Text *source) {
  for (const Evaluation *eval = FirstInput(plan); eval < EndOfInputs(plan); eval++) {
    if (plan->config.constants_start && FormatOf(plan->plan.problem, eval).per_element)
      Emit(source, "ShareConstants(batch, packed%d, s_memory + %d);", eval->number, ConstantsStart(plan, eval));
  }
}

void EmitConstantReads(const FusedPlan *plan, Text *source) {
  for (const Evaluation *eval = FirstInput(plan); eval < EndOfInputs(plan); eval++) {
    const PointFormat format = FormatOf(plan->plan.problem, eval);

    if (FormatIsPlain(format)) continue;
    Emit(source, "CeedScalar r_constants%d[%td];", eval->number, SizeMax(FormatNumConstants(format), 1));
    if (plan->config.constants_start) {
      Emit(source, "ReadSharedConstants(column, packed%d, s_memory + %d, r_constants%d);", eval->number,
           ConstantsStart(plan, eval), eval->number);
    } else {
      Emit(source, "ReadConstants(batch, column, packed%d, r_constants%d);", eval->number, eval->number);
    }
  }
}

void EmitPointReads(const FusedPlan *plan, Text *source) {
  for (const Evaluation *eval = FirstInput(plan); eval < EndOfInputs(plan); eval++) {
    const int number = eval->number, first = eval->values->first;

    if (!eval->rstr) {
      Emit(source, "r_point_in[%d] = weights%d[column.q + k * column.step];", first, number);
    } else if (FormatIsPlain(FormatOf(plan->plan.problem, eval))) {
      Emit(source, "ReadPoint(batch, column, k, rstr%d, in%d, r_point_in + %d);", RestrictionNumber(plan, eval),
           eval->vector, first);
    } else {
      Emit(source, "ReadPackedPoint(batch, column, k, packed%d, r_constants%d, r_point_in + %d);", number, number,
           first);
    }
  }
}
