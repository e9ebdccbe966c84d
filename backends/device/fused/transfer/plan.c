#include "backends/device/fused/transfer/plan.h"

#include "backends/device/fused/build.h"
#include "backends/device/fused/scatter/sorted.h"
#include "core/analysis/index_map.h"

static CeedSize ValuesPerThread(const FusedPlan *plan) {
  return DivideUp((CeedSize)plan->config.batch_size * plan->in->size * plan->plan.problem->num_points,
                  plan->config.num_threads);
}

static void EmitInclude(const FusedPlan *plan, Text *source) {
  Emit(source, "#define THREAD_VALUES %td", ValuesPerThread(plan));
  Emit(source, "#include \"jit-source/fused/transfer.h\"");
}

// A sorted scatter, and a gather that mixes nodes, pass the batch's values through shared memory.
static size_t SharedBytes(const FusedPlan *plan) {
  return ValuesPerThread(plan) * plan->config.num_threads * sizeof(CeedScalar);
}

// Without a sorted scatter, threads follow the order of the output, because scattered stores and sums cost more than
// scattered loads.
static void EmitBody(const FusedPlan *plan, Text *source) {
  const Evaluation *in = plan->in->evaluations, *out = plan->out->evaluations;
  const int         rstr = SignatureRestrictionNumber(&plan->signature, in->rstr), n = out->number;

  EmitBatch(plan, source);
  EmitScatter(source, &plan->signature, &plan->outputs[0], out);
  EmitNodes(plan, out, source);
  if (plan->outputs[0].num_pairs) {
    EmitPairLookups(plan, 0, source);
    Emit(source, "TransferPairs(batch, rstr%d, in%d, sorted%d, scatter%d, s_memory, r_entries%d, r_pair_offsets%d);",
         rstr, in->vector, n, n, n, n);
  } else {
    Emit(source, "TransferNodes(batch, nodes%d, rstr%d, in%d, scatter%d, %s);", n, rstr, in->vector, n,
         plan->config.shared_bytes ? "s_memory" : "0");
  }
}

static const FusedShape shape = {.kernel_name = "FusedTransfer", .emit_include = EmitInclude, .emit_body = EmitBody};

static bool IsTransfer(const Problem *problem) {
  return !problem->qf && problem->in.num_fields == 1 && problem->out.num_fields == 1 && !problem->in.fields->basis &&
         !problem->out.fields->basis && !problem->formats;
}

static void ChooseConfig(FusedPlan *plan, Text *objection) {
  const TransferTuning *tuning      = &FusedTuningOf(plan)->transfer;
  const CeedSize        elem_values = (CeedSize)plan->in->size * plan->plan.problem->num_points;
  const bool    mixes = RestrictionMixesNodes(plan->in->fields->rstr) || RestrictionMixesNodes(plan->out->fields->rstr);
  const int     wanted = mixes ? tuning->mixed_values_per_thread : tuning->values_per_thread;
  LaunchConfig *config = &plan->config;

  config->num_threads = FusedBlockSize(
      plan, SizeMin(SizeMax(DivideUp(elem_values, wanted), tuning->block_threads), tuning->max_block_threads));
  config->batch_size    = (int)SizeMax((CeedSize)config->num_threads * wanted / SizeMax(elem_values, 1), 1);
  config->column_length = config->blocks_per_sm = 1;
  if (!elem_values || ValuesPerThread(plan) > tuning->max_values_per_thread) {
    TextAppend(objection, "an element of %td values does not suit a block's registers", elem_values);
  } else if (RestrictionMixesNodes(plan->in->fields->rstr)) {
    config->shared_bytes = SharedBytes(plan);
    FusedElementFits(config->shared_bytes, FusedMaxIndexedBytes(plan), objection);
  }
}

// In shared memory, the values of each component are a row.
static int SortScatter(FusedPlan *plan) {
  const int elem_size = plan->out->evaluations->rstr->elem_size;

  if (SharedBytes(plan) > FusedMaxIndexedBytes(plan)) return CEED_ERROR_SUCCESS;
  CEED_CALL(FusedSortScatter(plan, 0, (NodePlaces){.row_length = elem_size, .elem_stride = elem_size}));
  if (plan->outputs[0].num_pairs) plan->config.shared_bytes = SharedBytes(plan);
  return CEED_ERROR_SUCCESS;
}

static int Create(Plan *base, Text *objection) {
  FusedPlan *plan = (FusedPlan *)base;

  CEED_CALL(FusedBegin(plan, objection));
  if (!HasDeclined(objection) && !IsTransfer(base->problem)) TextAppend(objection, "it is more than a restriction");
  if (!HasDeclined(objection)) ChooseConfig(plan, objection);
  if (!HasDeclined(objection)) CEED_CALL(FusedDeclare(plan, objection));
  if (!HasDeclined(objection)) CEED_CALL(SortScatter(plan));
  return HasDeclined(objection) ? CEED_ERROR_SUCCESS : FusedCompile(plan, &shape, objection);
}

const Planner fused_transfer_planner = {"fused transfer", sizeof(FusedPlan), Create,
                                        FusedRun,         FusedDescribe,     FusedClear};
