#include "backends/device/assembly/plan.h"

#include <stdlib.h>

#include "backends/device/assembly/source.h"
#include "backends/device/fused/fusable.h"
#include "backends/device/staged/entries.h"
#include "core/analysis/basis_view.h"
#include "core/analysis/couplings.h"

typedef struct {
  Plan              base;
  AssemblyWorkspace workspace;
  AssemblyPass     *passes;  // One for each input and output group that contribute together.
  int               num_passes;
} FusedAssemblyPlan;

static bool HasBases(const FieldList *list) {
  for (int group = 0; group < list->num_groups; group++) {
    if (!list->groups[group].basis) return false;
  }
  return true;
}

// A kernel finds the entries that couple each of an element's unknowns with itself, orientations included. These
// entries are all that the two groups add to the diagonal if their restrictions list the same entries, once each.
static int CheckCouplings(const Problem *problem, const Group *in, const Group *out, bool *contributes,
                          Text *objection) {
  struct CeedElemRestriction_private plain_in = *in->rstr, plain_out = *out->rstr;
  Couplings                          couplings;

  plain_in.orientation = plain_out.orientation = ORIENTATION_NONE;
  CEED_CALL(CouplingsFind(problem->action, &plain_in, in->rstr == out->rstr ? &plain_in : &plain_out, &couplings));
  free(couplings.list);
  *contributes = couplings.is_aligned;
  if (couplings.count) TextAppend(objection, "an element lists an unknown in two places");
  return CEED_ERROR_SUCCESS;
}

static int AddPass(FusedAssemblyPlan *plan, const Group *in, const Group *out, Text *objection) {
  const Problem *problem     = plan->base.problem;
  AssemblyPass  *pass        = &plan->passes[plan->num_passes];
  bool           contributes = true, fits;

  if (problem->action != ACTION_MATRIX) CEED_CALL(CheckCouplings(problem, in, out, &contributes, objection));
  if (!contributes || HasDeclined(objection)) return CEED_ERROR_SUCCESS;
  plan->num_passes++;
  CEED_CALL(ChooseAssemblyConfig(problem, in, out, &pass->config, &fits));
  if (!fits || AssemblyGrid(problem, pass, problem->num_elem).num_blocks > INT32_MAX) {
    TextAppend(objection, "it is too large for the device's shared memory or grid");
  }
  return CEED_ERROR_SUCCESS;
}

static int ClaimForPasses(FusedAssemblyPlan *plan) {
  const Problem *problem       = plan->base.problem;
  Pipeline      *pipeline      = &plan->workspace.inputs.pipeline;
  CeedSize       blocks_length = 0;

  for (AssemblyPass *pass = plan->passes; pass < plan->passes + plan->num_passes; pass++) {
    const Group *in = pass->config.in, *out = pass->config.out;

    CEED_CALL(problem->points ? BasisPrepare(problem->ceed, in->basis) : BasisUpload(in->basis));
    CEED_CALL(problem->points ? BasisPrepare(problem->ceed, out->basis) : BasisUpload(out->basis));
    if (problem->points) {
      pass->in_shapes = PipelineClaim(pipeline, BasisScratchLength(in->basis, problem->num_points));
      pass->out_shapes =
          PipelineClaim(pipeline, in->basis == out->basis ? 0 : BasisScratchLength(out->basis, problem->num_points));
    }
    if (CollectsInWorkspace(problem)) {
      blocks_length = SizeMax(blocks_length, (CeedSize)NumBlockRows(problem, out->first_field) * out->rstr->elem_size);
      CEED_CALL(RestrictionPrepare(problem->ceed, out->rstr, CEED_TRANSPOSE));
    }
  }
  plan->workspace.blocks = PipelineClaim(pipeline, blocks_length);
  return CEED_ERROR_SUCCESS;
}

static int LayOutWorkspace(FusedAssemblyPlan *plan) {
  CEED_CALL(PassiveInputsStart(&plan->workspace.inputs, plan->base.problem));
  CEED_CALL(ClaimForPasses(plan));
  return PipelineFinish(&plan->workspace.inputs.pipeline, 1);
}

// Atomic sums gain from neighbours that run together. A chunk in the workspace holds consecutive elements, and a matrix
// shares no entries, so neither is reordered.
static int OrderElements(FusedAssemblyPlan *plan) {
  const Problem      *problem = plan->base.problem;
  const ElementOrder *order;

  if (problem->action == ACTION_MATRIX || plan->workspace.inputs.pipeline.elem_length || !plan->num_passes)
    return CEED_ERROR_SUCCESS;
  const CeedElemRestriction guide = plan->passes[0].config.out->rstr;

  if (!RestrictionHasOffsets(guide)) return CEED_ERROR_SUCCESS;
  CEED_CALL(ElementOrderOf(problem, guide, DeviceTuningOf(problem->ceed)->element_order, &order));
  if (!order->elements) return CEED_ERROR_SUCCESS;
  return DeviceUpload(problem->ceed, order->elements, problem->num_elem * sizeof *order->elements,
                      &plan->workspace.element_order);
}

static int Create(Plan *base, Text *objection) {
  FusedAssemblyPlan *plan       = (FusedAssemblyPlan *)base;
  const Problem     *problem    = base->problem;
  const int          num_ins    = problem->in.num_groups;
  const CeedSize     num_passes = (CeedSize)num_ins * problem->out.num_groups;

  CEED_CALL(CheckFusable(problem, objection));
  if (!HasDeclined(objection) && !(HasBases(&problem->in) && HasBases(&problem->out))) {
    TextAppend(objection, "an active field has no basis");
  }
  CEED_CALL(CEED_NEW(problem->ceed, num_passes, &plan->passes));
  for (CeedSize i = 0; i < num_passes && !HasDeclined(objection); i++) {
    CEED_CALL(AddPass(plan, &problem->in.groups[i % num_ins], &problem->out.groups[i / num_ins], objection));
  }
  if (!HasDeclined(objection)) CEED_CALL(LayOutWorkspace(plan));
  if (!HasDeclined(objection)) CEED_CALL(OrderElements(plan));
  for (AssemblyPass *pass = plan->passes; pass < plan->passes + plan->num_passes && !HasDeclined(objection); pass++) {
    CEED_CALL(AssemblyPassBuild(&plan->workspace, pass, objection));
  }
  return CEED_ERROR_SUCCESS;
}

static int RunPass(const AssemblyWorkspace *workspace, AssemblyPass *pass, Chunk chunk, const Operands *operands) {
  const Pipeline *pipeline = &workspace->inputs.pipeline;
  const Problem  *problem  = pipeline->problem;
  const Group    *in = pass->config.in, *out = pass->config.out;

  if (problem->points) {
    CEED_CALL(PipelineTabulate(pipeline, chunk, in->basis, pass->in_shapes));
    if (out->basis != in->basis) CEED_CALL(PipelineTabulate(pipeline, chunk, out->basis, pass->out_shapes));
  }
  BindChunk(problem, &pass->signature, pass->chunk_position, chunk);
  CEED_CALL(SignatureLaunch(&pass->signature, pass->kernel, AssemblyGrid(problem, pass, chunk.count), operands));
  if (!CollectsInWorkspace(problem)) return CEED_ERROR_SUCCESS;
  return ScatterBlocks(problem, chunk, out->first_field,
                       PipelineRows(pipeline, workspace->blocks, chunk, out->rstr->elem_size), operands);
}

static int Run(Plan *base, const Operands *operands) {
  FusedAssemblyPlan *plan     = (FusedAssemblyPlan *)base;
  const Pipeline    *pipeline = &plan->workspace.inputs.pipeline;

  if (base->problem->action != ACTION_MATRIX && !CollectsInWorkspace(base->problem)) {
    CEED_CALL(DeviceCheckAtomicSums(base->problem->ceed, operands->result.data));
  }
  FOR_EACH_CHUNK(chunk, pipeline) {
    CEED_CALL(PassiveInputsEvaluate(&plan->workspace.inputs, chunk, operands));
    for (int i = 0; i < plan->num_passes; i++) CEED_CALL(RunPass(&plan->workspace, &plan->passes[i], chunk, operands));
  }
  return CEED_ERROR_SUCCESS;
}

static void DescribeFactors(const AssemblyConfig *config, Text *description) {
  DescribeFactorisedBasis(&config->in_factors, description);
  if (config->out->basis != config->in->basis) DescribeFactorisedBasis(&config->out_factors, description);
}

static void Describe(const Plan *base, Text *description) {
  const FusedAssemblyPlan *plan = (const FusedAssemblyPlan *)base;

  PipelineDescribe(&plan->workspace.inputs.pipeline, description);
  if (plan->workspace.element_order) Emit(description, "Elements: sorted by their nodes");
  for (const AssemblyPass *pass = plan->passes; pass < plan->passes + plan->num_passes; pass++) {
    const AssemblyConfig *config = &pass->config;

    Emit(description, "Input group %d to output group %d: %s%s", config->in->number, config->out->number,
         config->method == METHOD_DENSE ? "blocked products" : "sum-factorised",
         config->is_heavy ? ", for a heavy QFunction" : "");
    if (config->method == METHOD_KRONECKER) DescribeFactors(config, description);
    KernelDescribe(pass->kernel, AssemblyGrid(base->problem, pass, plan->workspace.inputs.pipeline.chunk_size),
                   description);
  }
}

static void Clear(Plan *base) {
  FusedAssemblyPlan *plan = (FusedAssemblyPlan *)base;

  for (int i = 0; i < plan->num_passes; i++) SignatureFree(&plan->passes[i].signature);
  free(plan->passes);
  DeviceFree(base->problem->ceed, plan->workspace.element_order);
  PassiveInputsClear(&plan->workspace.inputs);
}

const Planner fused_assembly_planner = {"fused assembly", sizeof(FusedAssemblyPlan), Create, Run, Describe, Clear};
