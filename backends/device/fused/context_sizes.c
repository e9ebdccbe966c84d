#include "backends/device/fused/context_sizes.h"

#include <string.h>

#include "backends/device/runtime/state.h"
#include "backends/device/source/qfunction.h"

static bool HasSize(const FieldList *list, int32_t value) {
  for (const Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    if (field->basis && value == field->basis->dim) return true;
    if (field->rstr && value == field->rstr->num_comp) return true;
  }
  return false;
}

// Only sizes count, and not every integer, so that operators that differ in a label or a counter share one kernel.
static bool IsSize(const Problem *problem, size_t word, int32_t *value) {
  memcpy(value, (const char *)problem->context_hint + word * sizeof *value, sizeof *value);
  return HasSize(&problem->in, *value) || HasSize(&problem->out, *value);
}

int CountContextSizes(const FusedPlan *plan) {
  const Problem *problem = plan->plan.problem;
  int            count   = 0;
  int32_t        value;

  if (!problem->context_hint || problem->context_size % sizeof value || !IsUsersSource(&problem->qf->source)) return 0;
  if (problem->qf->is_context_writable && !StateOf(problem->ceed)->driver->reports_uses) return 0;
  for (size_t word = 0; word < problem->context_size / sizeof value; word++) count += IsSize(problem, word, &value);
  return count <= FusedTuningOf(plan)->fused.max_context_sizes ? count : 0;
}

bool MayChangeContextSizes(const FusedPlan *plan) {
  const int position = SignatureFindOperand(&plan->signature, BINDING_CONTEXT, 0);

  return plan->kernel && plan->num_context_sizes && plan->plan.problem->qf->is_context_writable &&
         KernelAttributesOf(plan->kernel)->uses[position] != USE_READ;
}

void EmitSizedQFunction(const FusedPlan *plan, Text *source) {
  const Problem *problem = plan->plan.problem;
  int32_t        value;

  TextAppend(source, "#define JIT_CONTEXT_HAS_SIZES (1");
  for (size_t word = 0; word < problem->context_size / sizeof value; word++) {
    if (IsSize(problem, word, &value))
      TextAppend(source, " & (((JIT_GLOBAL const int *)context)[%zu] == %d)", word, value);
  }
  TextAppend(source, ")\n");
  EmitQFunctionWrapper(source, problem->qf, problem->context_size, "SizedQFunction", "JIT_CONTEXT_HAS_SIZES");
}
