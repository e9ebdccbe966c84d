#include "backends/device/fused/source.h"

static void EmitPointPrefetches(const FusedPlan *plan, Text *source) {
  for (int i = plan->in->num_with_basis; i < plan->in->num_evaluations; i++) {
    const Evaluation *channel = &plan->in->evaluations[i];

    if (!channel->rstr || !RestrictionNumRanges(channel->rstr)) continue;
    Emit(source, "PrefetchPoints(batch, rstr%d, in%d, %d);",
         SignatureRestrictionNumber(&plan->signature, channel->rstr), channel->vector,
         RestrictionNumRanges(channel->rstr));
  }
}

static int LineLength(const FusedShape *shape, CeedBasis basis) {
  return shape->gathers_lines && basis->dim > 1 ? basis->P : 1;
}

// The most nodes of a channel that one thread has.
static CeedSize CountThreadNodes(const FusedPlan *plan, const FusedShape *shape, CeedBasis basis) {
  const CeedSize length    = LineLength(shape, basis),
                 num_lines = (CeedSize)plan->schedule.batch_size * basis->num_comp * basis->num_nodes / length;

  return length * DivideUp(num_lines, plan->schedule.num_threads);
}

static void EmitChannels(const FusedPlan *plan, const FusedShape *shape, const FieldList *channels, Text *source) {
  for (const Evaluation *channel = channels->evaluations; channel < channels->evaluations + channels->num_with_basis;
       channel++) {
    const CeedBasis basis = channel->basis;

    Emit(source, "const Nodes nodes%d = {%d, %d, %d, %d, %d};", channel->number, basis->num_comp, basis->num_nodes,
         LineLength(shape, basis), LineLength(shape, basis), RestrictionIsInterlaced(channel->rstr));
    Emit(source, "int r_offsets%d[%td];", channel->number, CountThreadNodes(plan, shape, basis));
    shape->emit_channel(plan, channel, source);
  }
}

static void EmitGather(const FusedPlan *plan, const FusedShape *shape, Text *source) {
  const Evaluation *end = plan->in->evaluations + plan->in->num_with_basis;

  for (const Evaluation *channel = plan->in->evaluations; channel < end; channel++) {
    Emit(source, "FindNodes(batch, nodes%d, rstr%d, r_offsets%d);", channel->number,
         SignatureRestrictionNumber(&plan->signature, channel->rstr), channel->number);
  }
  if (plan->schedule.prefetches) EmitPointPrefetches(plan, source);
  for (const Evaluation *channel = plan->in->evaluations; channel < end; channel++) {
    const int number = channel->number;

    Emit(source, "CeedScalar r_nodes%d[%td];", number, CountThreadNodes(plan, shape, channel->basis));
    Emit(source, "GatherNodes(batch, nodes%d, rstr%d, in%d, r_offsets%d, r_nodes%d);", number,
         SignatureRestrictionNumber(&plan->signature, channel->rstr), channel->vector, number, number);
  }
  for (const Evaluation *channel = plan->in->evaluations; channel < end; channel++) {
    Emit(source, "ShareNodes(batch, channel%d, r_nodes%d);", channel->number, channel->number);
  }
}

// This and the next issue the loads that a scatter will need, so that they overlap with the last contractions.
static void EmitNodeLookups(const FusedPlan *plan, Text *source) {
  for (int i = 0; i < plan->out->num_with_basis; i++) {
    const int n = plan->out->evaluations[i].number;

    if (!plan->outputs[i].num_pairs) Emit(source, "FindNodes(batch, nodes%d, scatter%d.r, r_offsets%d);", n, n, n);
  }
}

static void EmitPairLookups(const FusedPlan *plan, Text *source) {
  for (int i = 0; i < plan->out->num_with_basis; i++) {
    const int      n = plan->out->evaluations[i].number, num_pairs = plan->outputs[i].num_pairs;
    const CeedSize count =
        2 * DivideUp(num_pairs * plan->out->evaluations[i].basis->num_comp, plan->schedule.num_threads);

    if (!num_pairs) continue;
    Emit(source, "const Pattern pattern%d = {nodes%d, pairs%d, %d};", n, n, n, num_pairs);
    Emit(source, "unsigned r_entries%d[%td];", n, count);
    Emit(source, "int r_pair_offsets%d[%td];", n, count);
    Emit(source, "FindPairs(batch, pattern%d, scatter%d.r, r_entries%d, r_pair_offsets%d);", n, n, n, n);
  }
}

static void EmitScatters(const FusedPlan *plan, const FusedShape *shape, Text *source) {
  bool has_kept = false;

  if (plan->clearing.channel) Emit(source, "const unsigned first_look = PeekAtClearing(clearing, role);");
  EmitNodeLookups(plan, source);
  Emit(source, "JIT_BARRIER();");
  shape->emit_stages(plan, plan->out, true, source);
  for (int i = 0; i < plan->out->num_with_basis; i++) {
    if (!plan->outputs[i].num_pairs || plan->out->evaluations[i].basis->dim == 1) continue;
    if (!has_kept) Emit(source, "JIT_BARRIER();");
    Emit(source, "KeepNodes(batch, channel%d);", plan->out->evaluations[i].number);
    has_kept = true;
  }
  EmitPairLookups(plan, source);
  Emit(source, "%s;", plan->clearing.channel ? "AwaitClearing(clearing, role, first_look)" : "JIT_BARRIER()");
  for (int i = 0; i < plan->out->num_with_basis; i++) {
    const int n = plan->out->evaluations[i].number;

    if (plan->outputs[i].num_pairs) {
      Emit(source,
           "ScatterPairs(batch, pattern%d, scatter%d, channel%d.s_start, channel%d.comp_stride, r_entries%d, "
           "r_pair_offsets%d);",
           n, n, n, n, n, n);
    } else {
      Emit(source, "ScatterNodes(batch, channel%d, scatter%d, r_offsets%d);", n, n, n);
    }
  }
}

static CeedInt FirstOf(const Field *field) { return field ? field->first : 0; }

static void EmitPointReads(const FusedPlan *plan, Text *source) {
  for (const Evaluation *channel = plan->in->evaluations + plan->in->num_with_basis;
       channel < plan->in->evaluations + plan->in->num_evaluations; channel++) {
    if (channel->rstr) {
      Emit(source, "ReadPoint(batch, column, k, rstr%d, in%d, r_point_in + %d);",
           SignatureRestrictionNumber(&plan->signature, channel->rstr), channel->vector, channel->values->first);
    } else {
      Emit(source, "r_point_in[%d] = weights%d[column.q + k * column.step];", channel->values->first, channel->number);
    }
  }
}

static void EmitCallAndPointWrites(const FusedPlan *plan, Text *source) {
  Emit(source, "QFunction(context, r_point_in, r_point_out);");
  for (const Evaluation *channel = plan->out->evaluations + plan->out->num_with_basis;
       channel < plan->out->evaluations + plan->out->num_evaluations; channel++) {
    Emit(source, "ScatterPoint(batch, column, k, scatter%d, r_point_out + %d);", channel->number,
         channel->values->first);
  }
}

static void EmitColumnReads(const FusedPlan *plan, bool is_late, Text *source) {
  for (const Evaluation *channel = plan->in->evaluations; channel < plan->in->evaluations + plan->in->num_with_basis;
       channel++) {
    if (IsEvaluatedLate(plan, channel, plan->schedule.column_length) != is_late) continue;
    Emit(source, "ReadColumn(channel%d, column, %s, r_in + %d, r_in + %d, %d);", channel->number,
         is_late ? "k, k + 1" : "0, column.length", FirstOf(channel->values), FirstOf(channel->derivative),
         plan->plan.problem->in.size);
  }
}

static void EmitUnrolledColumn(const FusedPlan *plan, Text *source) {
  const Problem *problem = plan->plan.problem;
  const int      length  = plan->schedule.column_length;

  Emit(source, "CeedScalar r_in[%td], r_out[%td] = {0};", SizeMax(length * problem->in.size, 1),
       SizeMax(length * problem->out.size, 1));
  EmitColumnReads(plan, false, source);
  Emit(source, "JIT_UNROLL for (int k = 0; k < column.length; k++) {");
  Emit(source, "CeedScalar *r_point_in = r_in + k * %d, *r_point_out = r_out + k * %d;", problem->in.size,
       problem->out.size);
  EmitPointReads(plan, source);
  EmitColumnReads(plan, true, source);
  EmitCallAndPointWrites(plan, source);
  Emit(source, "}");
  for (const Evaluation *channel = plan->out->evaluations; channel < plan->out->evaluations + plan->out->num_with_basis;
       channel++) {
    Emit(source, "WriteColumn(channel%d, column, r_out + %d, r_out + %d, %d);", channel->number,
         FirstOf(channel->values), FirstOf(channel->derivative), problem->out.size);
  }
}

// An operator that makes point data from linear fields, as most set-up does, holds nothing from one point of a column
// to the next. A rolled loop over them compiles much sooner. It needs plain matrices, which EmitLineMatrix makes for
// lines of two nodes.
static bool RollsColumns(const FusedPlan *plan) {
  for (int i = 0; i < plan->in->num_with_basis; i++) {
    if (plan->in->evaluations[i].basis->P != 2) return false;
  }
  return !plan->out->num_with_basis && plan->schedule.column_length > FusedTuningOf(plan)->fused.max_unrolled_column;
}

static void EmitRolledColumn(const FusedPlan *plan, Text *source) {
  const Problem *problem = plan->plan.problem;

  Emit(source, "#pragma unroll 1");
  Emit(source, "for (int k = 0; k < column.length; k++) {");
  Emit(source, "CeedScalar r_point_in[%td], r_point_out[%td] = {0};", SizeMax(problem->in.size, 1),
       SizeMax(problem->out.size, 1));
  EmitPointReads(plan, source);
  for (const Evaluation *channel = plan->in->evaluations; channel < plan->in->evaluations + plan->in->num_with_basis;
       channel++) {
    Emit(source, "ReadColumnPoint(channel%d, column, k, r_point_in + %d, r_point_in + %d);", channel->number,
         FirstOf(channel->values), FirstOf(channel->derivative));
  }
  EmitCallAndPointWrites(plan, source);
  Emit(source, "}");
}

static void EmitColumns(const FusedPlan *plan, Text *source) {
  const FusedTuning *tuning  = &FusedTuningOf(plan)->fused;
  const Problem     *problem = plan->plan.problem;
  const int          length = plan->schedule.column_length, num_columns = problem->num_points / length;

  Emit(source, "#pragma unroll %d",
       length == 1 && problem->in.size + problem->out.size <= tuning->max_unrolled_size ? tuning->unroll_factor : 1);
  Emit(source, "for (int turn = 0; turn < BatchNumRounds(batch, batch.size * %d); turn++) {", num_columns);
  Emit(source, "if (BatchItem(batch, turn) >= batch.num_live * %d) break;", num_columns);
  Emit(source, "const Column column = ColumnOf(BatchItem(batch, turn), %d, %d);", length, problem->num_points);
  if (RollsColumns(plan)) EmitRolledColumn(plan, source);
  else EmitUnrolledColumn(plan, source);
  Emit(source, "}");
}

static void EmitDeclarations(const FusedPlan *plan, const FusedShape *shape, Text *source) {
  if (plan->clearing.channel) EmitClearing(source, &plan->clearing, plan->schedule.num_threads);
  Emit(source, "const Mesh mesh = {num_elem, %s};", FusedIsRouted(plan) ? "true, route0" : "false, 0");
  Emit(source, "const Batch batch = %s, %d, %d, mesh);",
       plan->clearing.channel ? "BatchOfRole(role" : "BatchOfBlock(JIT_BLOCK", plan->schedule.batch_size,
       plan->schedule.num_threads);
  EmitChannels(plan, shape, plan->in, source);
  EmitChannels(plan, shape, plan->out, source);
  for (int i = 0; i < plan->out->num_evaluations; i++)
    EmitScatter(source, &plan->signature, &plan->outputs[i], &plan->out->evaluations[i]);
}

static void EmitBody(const FusedPlan *plan, const FusedShape *shape, Text *source) {
  EmitDeclarations(plan, shape, source);
  if (plan->in->num_with_basis) {
    EmitGather(plan, shape, source);
    Emit(source, "JIT_BARRIER();");
    shape->emit_stages(plan, plan->in, false, source);
    Emit(source, "JIT_BARRIER();");
  }
  EmitColumns(plan, source);
  if (plan->out->num_with_basis) EmitScatters(plan, shape, source);
}

static int BuildKernel(FusedPlan *plan, const FusedShape *shape, Text *objection) {
  const Problem  *problem  = plan->plan.problem;
  const Schedule *schedule = &plan->schedule;
  Text            source   = {0};
  int             err      = CEED_ERROR_SUCCESS;

  shape->emit_include(plan, &source);
  if (plan->clearing.channel) Emit(&source, "#include \"jit-source/clearing.h\"");
  CEED_TRY(EmitQFunction(&source, problem->qf, problem->context_size));
  if (shape->emit_tables) shape->emit_tables(plan, &source);
  EmitKernelHead(&source, &plan->signature, shape->kernel_name,
                 (Grid){0, schedule->num_threads, schedule->shared_bytes}, schedule->num_resident);
  EmitBody(plan, shape, &source);
  Emit(&source, "}");
  CEED_TRY(KernelBuild(problem->ceed, problem->qf, &source, shape->kernel_name, &plan->kernel, objection));
done:
  TextFree(&source);
  return err;
}

int FusedCompile(FusedPlan *plan, const FusedShape *shape, Text *objection) {
  if (!SignatureFits(&plan->signature)) {
    TextAppend(objection, "the kernel would take %d arguments, of at most %d", plan->signature.count,
               MAX_KERNEL_ARGUMENTS);
    return CEED_ERROR_SUCCESS;
  }
  CEED_CALL(BuildKernel(plan, shape, objection));
  // The schedule saw only the QFunction's sizes. If it is hungrier than they suggest, it gets the registers.
  while (plan->kernel &&
         KernelAttributesOf(plan->kernel)->spilled_bytes > (size_t)FusedTuningOf(plan)->fused.max_spilled_bytes &&
         plan->schedule.num_resident > 1) {
    const int num_registers = KernelAttributesOf(plan->kernel)->num_registers;

    if (num_registers + REGISTER_GRANULE > FusedLimits(plan)->max_thread_registers) break;
    plan->schedule.num_resident /= 2;
    CEED_CALL(BuildKernel(plan, shape, objection));
    if (plan->kernel && KernelAttributesOf(plan->kernel)->num_registers == num_registers) break;
  }
  return plan->kernel ? FusedFinish(plan, objection) : CEED_ERROR_SUCCESS;
}
