// Diagonals, point blocks and element matrices with one kernel for each pair of groups. The kernel probes the
// QFunction and contracts its derivative at once, so that the derivative never reaches main memory.
#include <stdlib.h>

#include "backends/device/assembly/source.h"
#include "backends/device/planners.h"
#include "backends/device/staged/entries.h"
#include "core/analysis/couplings.h"

typedef struct {
  Plan          base;
  PairWorkspace workspace;
  PairKernel   *pairs;  // Those that contribute.
  int           num_pairs;
} PairsPlan;

static bool HasBases(const FieldList *list) {
  for (int group = 0; group < list->num_groups; group++) {
    if (!list->groups[group].basis) return false;
  }
  return true;
}

// A kernel finds the entries that couple each of an element's unknowns with itself, orientations included. Those are
// the pair's whole share of the diagonal if its two restrictions list the same entries, once each.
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

static int AddPair(PairsPlan *plan, const Group *in, const Group *out, Text *objection) {
  const Problem *problem     = plan->base.problem;
  PairKernel    *pair        = &plan->pairs[plan->num_pairs];
  bool           contributes = true;

  if (problem->action != ACTION_MATRIX) CEED_CALL(CheckCouplings(problem, in, out, &contributes, objection));
  if (!contributes || HasDeclined(objection)) return CEED_ERROR_SUCCESS;
  plan->num_pairs++;
  if (!ChoosePairSchedule(problem, in, out, &pair->schedule) ||
      PairGrid(problem, pair, problem->num_elem).num_blocks > INT32_MAX) {
    TextAppend(objection, "it is too large for the device's shared memory or grid");
  }
  return CEED_ERROR_SUCCESS;
}

static int ClaimForPairs(PairsPlan *plan) {
  const Problem *problem       = plan->base.problem;
  Pipeline      *pipeline      = &plan->workspace.pipeline;
  CeedSize       blocks_length = 0;

  for (PairKernel *pair = plan->pairs; pair < plan->pairs + plan->num_pairs; pair++) {
    const Group *in = pair->schedule.in, *out = pair->schedule.out;

    CEED_CALL(problem->points ? BasisPrepare(problem->ceed, in->basis) : BasisUpload(in->basis));
    CEED_CALL(problem->points ? BasisPrepare(problem->ceed, out->basis) : BasisUpload(out->basis));
    if (problem->points) {
      pair->in_shapes = PipelineClaim(pipeline, BasisScratchLength(in->basis, problem->num_points));
      pair->out_shapes =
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

static int LayOutWorkspace(PairsPlan *plan) {
  const Problem *problem  = plan->base.problem;
  Pipeline      *pipeline = &plan->workspace.pipeline;

  CEED_CALL(PipelineStart(pipeline, problem));
  CEED_CALL(CEED_NEW(problem->ceed, problem->in.num_fields, &plan->workspace.inputs));
  for (int i = 0; i < problem->in.num_fields; i++) {
    const Field *field = &problem->in.fields[i];

    if (!IsStagedInput(problem, field)) continue;
    plan->workspace.inputs[i] = PipelineClaim(pipeline, (CeedSize)field->size * problem->num_points);
    CEED_CALL(PipelineAddField(pipeline, field, CEED_NOTRANSPOSE));
  }
  CEED_CALL(ClaimForPairs(plan));
  return PipelineFinish(pipeline, 1);
}

static int Create(Plan *base, Text *objection) {
  PairsPlan     *plan      = (PairsPlan *)base;
  const Problem *problem   = base->problem;
  const int      num_ins   = problem->in.num_groups;
  const CeedSize num_pairs = (CeedSize)num_ins * problem->out.num_groups;

  CEED_CALL(CheckFusable(problem, objection));
  if (!HasDeclined(objection) && !(HasBases(&problem->in) && HasBases(&problem->out))) {
    TextAppend(objection, "an active field has no basis");
  }
  CEED_CALL(CEED_NEW(problem->ceed, num_pairs, &plan->pairs));
  for (CeedSize i = 0; i < num_pairs && !HasDeclined(objection); i++) {
    CEED_CALL(AddPair(plan, &problem->in.groups[i % num_ins], &problem->out.groups[i / num_ins], objection));
  }
  if (!HasDeclined(objection)) CEED_CALL(LayOutWorkspace(plan));
  for (PairKernel *pair = plan->pairs; pair < plan->pairs + plan->num_pairs && !HasDeclined(objection); pair++) {
    CEED_CALL(PairKernelBuild(&plan->workspace, pair, objection));
    if (pair->kernel && KernelAttributesOf(pair->kernel)->max_threads < pair->schedule.num_threads) {
      TextAppend(objection, "its kernel cannot run with %d threads in a block", pair->schedule.num_threads);
    }
  }
  return CEED_ERROR_SUCCESS;
}

static int RunPair(const PairWorkspace *workspace, PairKernel *pair, Chunk chunk, const Operands *operands) {
  const Pipeline *pipeline = &workspace->pipeline;
  const Problem  *problem  = pipeline->problem;
  const Group    *in = pair->schedule.in, *out = pair->schedule.out;

  if (problem->points) {
    CEED_CALL(PipelineTabulate(pipeline, chunk, in->basis, pair->in_shapes));
    if (out->basis != in->basis) CEED_CALL(PipelineTabulate(pipeline, chunk, out->basis, pair->out_shapes));
  }
  SignatureSet(&pair->signature, pair->first_argument, IntArgument(chunk.first));
  SignatureSet(&pair->signature, pair->first_argument + 1, IntArgument(chunk.count));
  SignatureSet(&pair->signature, pair->first_argument + 2, MemoryArgument(Workspace(problem->ceed)));
  CEED_CALL(SignatureLaunch(&pair->signature, pair->kernel, PairGrid(problem, pair, chunk.count), operands));
  if (!CollectsInWorkspace(problem)) return CEED_ERROR_SUCCESS;
  return ScatterBlocks(problem, chunk, out->first_field,
                       PipelineRows(pipeline, workspace->blocks, chunk, out->rstr->elem_size), operands);
}

static int Run(Plan *base, const Operands *operands) {
  PairsPlan       *plan     = (PairsPlan *)base;
  const Pipeline  *pipeline = &plan->workspace.pipeline;
  const FieldList *in       = &base->problem->in;

  FOR_EACH_CHUNK(chunk, pipeline) {
    CEED_CALL(PipelineEnter(pipeline, chunk, operands));
    for (int i = 0; i < in->num_fields; i++) {
      if (!IsStagedInput(base->problem, &in->fields[i])) continue;
      CEED_CALL(PipelineRead(pipeline, chunk, &in->fields[i], operands,
                             PipelinePoints(pipeline, plan->workspace.inputs[i], chunk)));
    }
    for (int i = 0; i < plan->num_pairs; i++) CEED_CALL(RunPair(&plan->workspace, &plan->pairs[i], chunk, operands));
  }
  return CEED_ERROR_SUCCESS;
}

static void Describe(const Plan *base, Text *description) {
  const PairsPlan *plan = (const PairsPlan *)base;

  PipelineDescribe(&plan->workspace.pipeline, description);
  for (const PairKernel *pair = plan->pairs; pair < plan->pairs + plan->num_pairs; pair++) {
    const PairSchedule *s = &pair->schedule;

    Emit(description, "Input group %d to output group %d: %s", s->in->number, s->out->number,
         s->kind == SCHEDULE_DENSE ? "blocked products" : "sum-factorised");
    KernelDescribe(pair->kernel, PairGrid(base->problem, pair, plan->workspace.pipeline.chunk_size), description);
  }
}

static void Clear(Plan *base) {
  PairsPlan *plan = (PairsPlan *)base;

  for (int i = 0; i < plan->num_pairs; i++) SignatureFree(&plan->pairs[i].signature);
  free(plan->pairs);
  free(plan->workspace.inputs);
}

const Planner fused_assembly_planner = {"fused assembly", sizeof(PairsPlan), Create, Run, Describe, Clear};
