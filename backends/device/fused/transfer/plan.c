#include "backends/device/fused/transfer/plan.h"

#include "backends/device/fused/build.h"

static void EmitInclude(const FusedPlan *plan, Text *source) {
  Emit(source, "#include \"jit-source/fused/transfer.h\"");
}

static CeedSize ValuesPerThread(const FusedPlan *plan) {
  return DivideUp((CeedSize)plan->config.batch_size * plan->in->size * plan->plan.problem->num_points,
                  plan->config.num_threads);
}

// Threads follow the order of the output, because scattered stores and sums cost more than scattered loads.
static void EmitBody(const FusedPlan *plan, Text *source) {
  const Evaluation *in = plan->in->evaluations, *out = plan->out->evaluations;

  EmitBatch(plan, source);
  EmitScatter(source, &plan->signature, &plan->outputs[0], out);
  Emit(source,
       "const Nodes nodes = {/*num_comp=*/%d, /*num_nodes=*/%d, /*length=*/1, /*step=*/1, /*is_interlaced=*/%d};",
       out->rstr->num_comp, out->rstr->elem_size, RestrictionIsInterlaced(out->rstr));
  Emit(source, "int r_offsets[2 * %td];", ValuesPerThread(plan));
  Emit(source, "CeedScalar r_values[%td];", ValuesPerThread(plan));
  Emit(source, "TransferNodes(batch, nodes, rstr%d, in%d, scatter%d, r_offsets, r_values);",
       SignatureRestrictionNumber(&plan->signature, in->rstr), in->vector, out->number);
}

static const FusedShape shape = {.kernel_name = "FusedTransfer", .emit_include = EmitInclude, .emit_body = EmitBody};

static bool IsTransfer(const Problem *problem) {
  return !problem->qf && problem->in.num_fields == 1 && problem->out.num_fields == 1 && !problem->in.fields->basis &&
         !problem->out.fields->basis;
}

static void ChooseConfig(FusedPlan *plan, Text *objection) {
  const TransferTuning *tuning      = &FusedTuningOf(plan)->transfer;
  const CeedSize        elem_values = (CeedSize)plan->in->size * plan->plan.problem->num_points;
  LaunchConfig         *config      = &plan->config;

  config->num_threads = FusedBlockSize(plan, tuning->block_threads);
  config->batch_size =
      (int)SizeMax((CeedSize)config->num_threads * tuning->values_per_thread / SizeMax(elem_values, 1), 1);
  config->column_length = config->blocks_per_sm = 1;
  if (!elem_values || ValuesPerThread(plan) > tuning->max_values_per_thread) {
    TextAppend(objection, "an element of %td values does not suit a block's registers", elem_values);
  }
}

static int Create(Plan *base, Text *objection) {
  FusedPlan *plan = (FusedPlan *)base;

  CEED_CALL(FusedBegin(plan, objection));
  if (!HasDeclined(objection) && !IsTransfer(base->problem)) TextAppend(objection, "it is more than a restriction");
  if (!HasDeclined(objection)) ChooseConfig(plan, objection);
  if (!HasDeclined(objection)) CEED_CALL(FusedDeclare(plan, objection));
  return HasDeclined(objection) ? CEED_ERROR_SUCCESS : FusedCompile(plan, &shape, objection);
}

const Planner fused_transfer_planner = {"fused transfer", sizeof(FusedPlan), Create,
                                        FusedRun,         FusedDescribe,     FusedClear};
