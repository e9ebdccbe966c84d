#include "backends/device/fused/columns.h"

#include "backends/device/fused/point_data.h"

static void EmitCallAndPointWrites(const FusedPlan *plan, const char *qfunction, Text *source) {
  Emit(source, "%s(context, r_point_in, r_point_out);", qfunction);
  for (const Evaluation *eval = plan->out->evaluations + plan->out->num_with_basis;
       eval < plan->out->evaluations + plan->out->num_evaluations; eval++) {
    Emit(source, "ScatterPoint(batch, column, k, scatter%d, r_point_out + %d);", eval->number, eval->values->first);
  }
}

static void EmitColumnReads(const FusedPlan *plan, bool is_late, Text *source) {
  for (const Evaluation *eval = plan->in->evaluations; eval < plan->in->evaluations + plan->in->num_with_basis;
       eval++) {
    if (IsEvaluatedLate(plan, eval, plan->config.column_length) != is_late) continue;
    Emit(source, "ReadColumn(eval%d, column, %s, r_in + %d, r_in + %d, %d);", eval->number,
         is_late ? "k, k + 1" : "0, column.length", FirstOf(eval->values), FirstOf(eval->derivative),
         plan->plan.problem->in.size);
  }
}

static CeedSize NumColumnInputs(const FusedPlan *plan) {
  return SizeMax((CeedSize)plan->config.column_length * plan->in->size, 1);
}

// A thread that has no column in some turn reads the first, since a branch would keep the turns' loads apart.
void EmitEarlyReads(const FusedPlan *plan, Text *source) {
  const int num_points = plan->plan.problem->num_points, length = plan->config.column_length;

  if (!plan->config.reads_early) return;
  Emit(source, "CeedScalar r_early[%d][%td];", FusedNumRounds(plan), NumColumnInputs(plan));
  Emit(source, "JIT_UNROLL for (int turn = 0; turn < %d; turn++) {", FusedNumRounds(plan));
  Emit(source, "const bool is_live = BatchItem(batch, turn) < batch.num_live * %d;", num_points / length);
  Emit(source, "const Column column = ColumnOf(is_live ? BatchItem(batch, turn) : 0, %d, %d);", length, num_points);
  EmitConstantReads(plan, source);
  Emit(source, "JIT_UNROLL for (int k = 0; k < column.length; k++) {");
  Emit(source, "CeedScalar *r_point_in = r_early[turn] + k * %d;", plan->in->size);
  EmitPointReads(plan, source);
  Emit(source, "}");
  Emit(source, "}");
}

// `function` moves the derivatives along x and y between shared memory and `array`.
static void EmitInPlane(const FusedPlan *plan, const FieldList *list, const char *function, const char *array,
                        Text *source) {
  for (const Evaluation *eval = list->evaluations; eval < list->evaluations + list->num_with_basis; eval++) {
    if (plan->config.gather == GATHER_Z_LINE && eval->derivative)
      Emit(source, "%s(eval%d, column, k, %s + %d);", function, eval->number, array, eval->derivative->first);
  }
}

static void EmitUnrolledColumn(const FusedPlan *plan, const char *qfunction, Text *source) {
  const Problem *problem = plan->plan.problem;

  if (plan->config.reads_early) Emit(source, "CeedScalar *r_in = r_early[turn];");
  else Emit(source, "CeedScalar r_in[%td];", NumColumnInputs(plan));
  Emit(source, "CeedScalar r_out[%td] = {0};", SizeMax((CeedSize)plan->config.column_length * problem->out.size, 1));
  EmitColumnReads(plan, false, source);
  Emit(source, "JIT_UNROLL for (int k = 0; k < column.length; k++) {");
  Emit(source, "CeedScalar *r_point_in = r_in + k * %d, *r_point_out = r_out + k * %d;", problem->in.size,
       problem->out.size);
  if (!plan->config.reads_early) EmitPointReads(plan, source);
  EmitColumnReads(plan, true, source);
  EmitInPlane(plan, plan->in, "ReadInPlane", "r_point_in", source);
  EmitCallAndPointWrites(plan, qfunction, source);
  EmitInPlane(plan, plan->out, "WriteInPlane", "r_point_out", source);
  Emit(source, "}");
  for (const Evaluation *eval = plan->out->evaluations; eval < plan->out->evaluations + plan->out->num_with_basis;
       eval++) {
    Emit(source, "WriteColumn(eval%d, column, r_out + %d, r_out + %d, %d);", eval->number, FirstOf(eval->values),
         FirstOf(eval->derivative), problem->out.size);
  }
}

// An operator that makes point data from linear fields, as most set-up does, holds nothing from one point of a column
// to the next. A rolled loop over the points compiles much sooner. The loop needs plain matrices, which EmitLineMatrix
// makes for lines of two nodes.
static bool RollsColumns(const FusedPlan *plan) {
  for (int i = 0; i < plan->in->num_with_basis; i++) {
    if (plan->in->evaluations[i].basis->P != 2) return false;
  }
  return !plan->out->num_with_basis && plan->config.gather != GATHER_NODE && plan->config.gather != GATHER_Z_LINE &&
         plan->config.column_length > FusedTuningOf(plan)->fused.max_unrolled_column;
}

static void EmitRolledColumn(const FusedPlan *plan, const char *qfunction, Text *source) {
  const Problem *problem = plan->plan.problem;

  Emit(source, "JIT_ROLLED");
  Emit(source, "for (int k = 0; k < column.length; k++) {");
  Emit(source, "CeedScalar r_point_in[%td], r_point_out[%td] = {0};", SizeMax(problem->in.size, 1),
       SizeMax(problem->out.size, 1));
  EmitPointReads(plan, source);
  for (const Evaluation *eval = plan->in->evaluations; eval < plan->in->evaluations + plan->in->num_with_basis;
       eval++) {
    Emit(source, "ReadColumnPoint(eval%d, column, k, r_point_in + %d, r_point_in + %d);", eval->number,
         FirstOf(eval->values), FirstOf(eval->derivative));
  }
  EmitCallAndPointWrites(plan, qfunction, source);
  Emit(source, "}");
}

static void EmitColumnLoop(const FusedPlan *plan, const char *qfunction, Text *source) {
  const FusedTuning *tuning  = &FusedTuningOf(plan)->fused;
  const Problem     *problem = plan->plan.problem;
  const int          length = plan->config.column_length, num_columns = problem->num_points / length;
  const bool         is_light = length == 1 && problem->in.size + problem->out.size <= tuning->max_unrolled_size;

  Emit(source, "#pragma unroll %d",
       plan->config.reads_early ? FusedNumRounds(plan)
       : is_light               ? tuning->unroll_factor
                                : 1);
  Emit(source, "for (int turn = 0; turn < BatchNumRounds(batch, batch.size * %d); turn++) {", num_columns);
  Emit(source, "if (BatchItem(batch, turn) >= batch.num_live * %d) break;", num_columns);
  Emit(source, "const Column column = ColumnOf(BatchItem(batch, turn), %d, %d);", length, problem->num_points);
  if (!plan->config.reads_early) EmitConstantReads(plan, source);
  if (RollsColumns(plan)) EmitRolledColumn(plan, qfunction, source);
  else EmitUnrolledColumn(plan, qfunction, source);
  Emit(source, "}");
}

void EmitColumns(const FusedPlan *plan, Text *source) {
  if (!plan->num_context_sizes) {
    EmitColumnLoop(plan, "QFunction", source);
    return;
  }
  // The second copy must not learn that the test failed: it has to keep every write, for MayChangeContextSizes.
  Emit(source, "if (JitOpaque(JIT_CONTEXT_HAS_SIZES)) {");
  EmitColumnLoop(plan, "SizedQFunction", source);
  Emit(source, "} else {");
  EmitColumnLoop(plan, "QFunction", source);
  Emit(source, "}");
}
