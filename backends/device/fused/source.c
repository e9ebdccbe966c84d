#include "backends/device/fused/source.h"

#include "backends/device/fused/columns.h"
#include "backends/device/fused/context_sizes.h"
#include "backends/device/fused/point_data.h"
#include "backends/device/fused/scatter/sorted.h"
#include "backends/device/source/qfunction.h"

static int NodesPerGather(const FusedPlan *plan, const Evaluation *eval) {
  if (plan->config.gather == GATHER_NODE) return 1;
  return eval->basis->P * (plan->config.gather == GATHER_PLANE ? eval->basis->P : 1);
}

// The most nodes of an evaluation that one thread has.
static CeedSize CountThreadNodes(const FusedPlan *plan, const Evaluation *eval) {
  const CeedSize length    = NodesPerGather(plan, eval),
                 num_lines = (CeedSize)plan->config.batch_size * eval->rstr->num_comp * eval->rstr->elem_size / length;

  return length * DivideUp(num_lines, plan->config.num_threads);
}

void EmitNodes(const FusedPlan *plan, const Evaluation *eval, Text *source) {
  const int length = NodesPerGather(plan, eval);
  const int step   = plan->config.gather == GATHER_Z_LINE   ? length * length
                     : plan->config.gather == GATHER_Y_LINE ? length
                                                            : 1;

  Emit(source,
       "const Nodes nodes%d = {/*num_comp=*/%d, /*num_nodes=*/%d, /*length=*/%d, /*step=*/%d, /*is_interlaced=*/%d};",
       eval->number, eval->rstr->num_comp, eval->rstr->elem_size, length, step, RestrictionIsInterlaced(eval->rstr));
}

static void EmitEvaluations(const FusedPlan *plan, const FusedShape *shape, const FieldList *list, Text *source) {
  for (const Evaluation *eval = list->evaluations; eval < list->evaluations + list->num_with_basis; eval++) {
    EmitNodes(plan, eval, source);
    Emit(source, "int r_offsets%d[%td];", eval->number, CountThreadNodes(plan, eval));
    shape->emit_evaluation(plan, eval, source);
  }
}

static void EmitLookahead(const FusedPlan *plan, Text *source) {
  if (!plan->config.looks_ahead) return;
  Emit(source, "PrefetchOffsets(batch, rstr%d, %d);",
       SignatureRestrictionNumber(&plan->signature, plan->in->evaluations->rstr),
       plan->config.blocks_per_sm * FusedLimits(plan)->num_multiprocessors);
}

static bool MixesApart(const FusedShape *shape, const Evaluation *eval) {
  return shape->has_mix_nodes && RestrictionMixesNodes(eval->rstr);
}

static void EmitGather(const FusedPlan *plan, const FusedShape *shape, Text *source) {
  const Evaluation *end = plan->in->evaluations + plan->in->num_with_basis;

  for (const Evaluation *eval = plan->in->evaluations; eval < end; eval++) {
    Emit(source, "FindNodes(batch, nodes%d, rstr%d, r_offsets%d);", eval->number,
         SignatureRestrictionNumber(&plan->signature, eval->rstr), eval->number);
  }
  EmitPointPrefetches(plan, source);
  EmitLookahead(plan, source);
  EmitConstantShares(plan, source);
  for (const Evaluation *eval = plan->in->evaluations; eval < end; eval++) {
    const int number = eval->number;

    Emit(source, "CeedScalar r_nodes%d[%td];", number, CountThreadNodes(plan, eval));
    Emit(source, "GatherNodes(batch, nodes%d, %s(rstr%d), in%d, r_offsets%d, r_nodes%d);", number,
         MixesApart(shape, eval) ? "Unoriented" : "", SignatureRestrictionNumber(&plan->signature, eval->rstr),
         eval->vector, number, number);
  }
  for (const Evaluation *eval = plan->in->evaluations; eval < end; eval++) {
    if (MixesApart(shape, eval)) {
      Emit(source, "MixNodes(batch, eval%d, rstr%d, r_offsets%d, r_nodes%d);", eval->number,
           SignatureRestrictionNumber(&plan->signature, eval->rstr), eval->number, eval->number);
    }
    Emit(source, "ShareNodes(batch, eval%d, r_nodes%d);", eval->number, eval->number);
  }
}

// Issues the loads that the scatters will need, so that they overlap with the last contractions.
static void EmitNodeLookups(const FusedPlan *plan, Text *source) {
  for (int i = 0; i < plan->out->num_with_basis; i++) {
    const int n = plan->out->evaluations[i].number;

    if (!plan->outputs[i].num_pairs) Emit(source, "FindNodes(batch, nodes%d, scatter%d.r, r_offsets%d);", n, n, n);
  }
}

static void EmitScatters(const FusedPlan *plan, const FusedShape *shape, Text *source) {
  if (plan->zeroing.eval) Emit(source, "const unsigned first_look = PeekAtZeroing(zeroing, role);");
  EmitNodeLookups(plan, source);
  Emit(source, "JIT_BARRIER();");
  bool needs_barrier = shape->emit_stages(plan, plan->out, true, source);

  for (int i = 0; i < plan->out->num_with_basis; i++) {
    if (!plan->outputs[i].num_pairs || plan->out->evaluations[i].basis->dim == 1) continue;
    if (needs_barrier) Emit(source, "JIT_BARRIER();");
    Emit(source, "KeepNodes(batch, eval%d);", plan->out->evaluations[i].number);
    needs_barrier = false;
  }
  for (int i = 0; i < plan->out->num_with_basis; i++) {
    if (plan->outputs[i].num_pairs) EmitPairLookups(plan, i, source);
  }
  Emit(source, "%s;", plan->zeroing.eval ? "AwaitZeroing(zeroing, role, first_look)" : "JIT_BARRIER()");
  for (int i = 0; i < plan->out->num_with_basis; i++) {
    const int n = plan->out->evaluations[i].number;

    if (plan->outputs[i].num_pairs) {
      Emit(source,
           "ScatterPairs(batch, sorted%d, scatter%d, eval%d.s_start, eval%d.comp_stride, r_entries%d, "
           "r_pair_offsets%d);",
           n, n, n, n, n, n);
    } else {
      Emit(source, "ScatterNodes(batch, eval%d, scatter%d, r_offsets%d);", n, n, n);
    }
  }
}

// The input that zeroing blocks prefetch, or -1. It must be numbered as the output is.
static int PrefetchedInput(const FusedPlan *plan) {
  const Evaluation *first = plan->in->evaluations;

  return plan->config.prefetches_input && first->rstr == plan->zeroing.eval->rstr ? first->vector : -1;
}

void EmitBatch(const FusedPlan *plan, Text *source) {
  if (plan->zeroing.eval) EmitZeroing(source, &plan->zeroing, plan->config.num_threads, PrefetchedInput(plan));
  Emit(source,
       "const Mesh mesh = {/*first_elem=*/%s, /*num_elem=*/num_elem, /*is_reordered=*/%d, /*element_order=*/%s, "
       "/*is_streamed=*/%d};",
       plan->plan.problem->is_partial ? "first_elem" : "0", FusedIsReordered(plan),
       FusedIsReordered(plan) ? "element_order0" : "0", FusedIsStreamed(plan));
  Emit(source, "const Batch batch = %s, %d, %d, mesh);",
       plan->zeroing.eval ? "BatchOfRole(role" : "BatchOfBlock(JIT_BLOCK", plan->config.batch_size,
       plan->config.num_threads);
}

static void EmitDeclarations(const FusedPlan *plan, const FusedShape *shape, Text *source) {
  EmitBatch(plan, source);
  EmitPackedData(plan, source);
  EmitEvaluations(plan, shape, plan->in, source);
  EmitEvaluations(plan, shape, plan->out, source);
  for (int i = 0; i < plan->out->num_evaluations; i++)
    EmitScatter(source, &plan->signature, &plan->outputs[i], &plan->out->evaluations[i]);
}

static void EmitBody(const FusedPlan *plan, const FusedShape *shape, Text *source) {
  EmitDeclarations(plan, shape, source);
  if (plan->in->num_with_basis) {
    EmitGather(plan, shape, source);
    EmitEarlyReads(plan, source);
    Emit(source, "JIT_BARRIER();");
    const bool has_stages = shape->emit_stages(plan, plan->in, false, source);

    if (plan->config.constants_start) Emit(source, "JitAwaitCopies();");
    if (has_stages) Emit(source, "JIT_BARRIER();");
  }
  EmitColumns(plan, source);
  if (plan->out->num_with_basis) EmitScatters(plan, shape, source);
}

// With no QFunction, D is the identity.
static void EmitIdentity(const FusedPlan *plan, Text *source) {
  Emit(source, "JIT_INLINE void QFunction(JIT_GLOBAL void *context, const CeedScalar *r_in, CeedScalar *r_out) {");
  Emit(source, "JIT_UNROLL for (int i = 0; i < %d; i++) r_out[i] = r_in[i];", plan->in->size);
  Emit(source, "}");
}

int EmitFusedSource(const FusedPlan *plan, const FusedShape *shape, Text *source) {
  const Problem      *problem = plan->plan.problem;
  const LaunchConfig *config  = &plan->config;

  shape->emit_include(plan, source);
  if (plan->zeroing.eval) Emit(source, "#include \"jit-source/fused/zeroing.h\"");
  if (FusedReadsPacked(plan)) Emit(source, "#include \"jit-source/fused/packed_data.h\"");
  if (problem->qf) CEED_CALL(EmitQFunction(source, problem->qf, problem->context_size));
  else EmitIdentity(plan, source);
  if (plan->num_context_sizes) EmitSizedQFunction(plan, source);
  if (shape->emit_tables) shape->emit_tables(plan, source);
  EmitKernelHead(source, &plan->signature, shape->kernel_name, (Grid){0, config->num_threads, config->shared_bytes},
                 config->blocks_per_sm);
  if (shape->has_exact_occupancy) Emit(source, "JIT_EXACT_OCCUPANCY(%d);", config->blocks_per_sm);
  if (shape->emit_body) shape->emit_body(plan, source);
  else EmitBody(plan, shape, source);
  Emit(source, "}");
  return CEED_ERROR_SUCCESS;
}
