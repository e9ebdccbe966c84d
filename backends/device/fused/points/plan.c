#include "backends/device/fused/points/plan.h"

#include <stdlib.h>
#include <string.h>

#include "backends/device/fused/build.h"
#include "backends/device/fused/points/diagonal.h"
#include "backends/device/fused/points/source.h"

// The shape functions of longer lines would fit in no thread's registers.
enum { MAX_LINE = 20 };

// The kernel's parameters for the batches, in order. Those for each output's carries follow.
enum { PARAMETER_ROWS, PARAMETER_SPLITS, PARAMETER_FIRST_BLOCK, PARAMETER_ADDS_CARRIES, PARAMETER_CARRIES };

typedef struct {
  PointsKernelPlan kernel;
  DiagonalFields   diagonal;  // If the action is not an apply.
  PointBatches     batches;
  int              first_position;  // The position of PARAMETER_ROWS.
  ReusedArray     *carries;         // For each output with a basis.
  // In a partial problem, what the batches were made for.
  PointCounts counts;
  CeedInt    *kept_counts;
} PointsPlan;

static size_t CarryBytes(const PointsPlan *plan, int output) {
  const FusedPlan  *fused = &plan->kernel.fused;
  const Evaluation *eval  = &fused->out->evaluations[output];

  return HasCarries(fused, output)
             ? plan->batches.num_carries * NumAtNode(fused, eval) * eval->basis->num_nodes * sizeof(CeedScalar)
             : 0;
}

static int MakeBatches(PointsPlan *plan, PointCounts counts) {
  FusedPlan *fused = &plan->kernel.fused;
  const Ceed ceed  = fused->plan.problem->ceed;

  CEED_CALL(PointBatchesMake(&plan->batches, ceed, plan->kernel.layout.rule, counts));
  SignatureSet(&fused->signature, plan->first_position + PARAMETER_ROWS, MemoryArgument(plan->batches.rows.data));
  SignatureSet(&fused->signature, plan->first_position + PARAMETER_SPLITS, MemoryArgument(plan->batches.splits.data));
  for (int i = 0, position = plan->first_position + PARAMETER_CARRIES; i < fused->out->num_with_basis; i++) {
    if (!HasCarries(fused, i)) continue;
    CEED_CALL(ReusedArraySet(&plan->carries[i], ceed, NULL, CarryBytes(plan, i)));
    SignatureSet(&fused->signature, position++, MemoryArgument(plan->carries[i].data));
  }
  return CEED_ERROR_SUCCESS;
}

static bool HasCounts(const PointsPlan *plan, PointCounts counts) {
  if (counts.offsets || counts.period || plan->counts.num_elem != counts.num_elem || plan->counts.count != counts.count)
    return false;
  return !counts.counts || !memcmp(plan->kept_counts, counts.counts, counts.num_elem * sizeof *counts.counts);
}

// A graph holds the tables that it was captured with, so a capture gets new ones, which outlive the next change.
int FusedPointsSetCounts(Plan *base, PointCounts counts) {
  PointsPlan *plan = (PointsPlan *)base;
  const Ceed  ceed = base->problem->ceed;

  if (HasCounts(plan, counts) && !DeviceIsRecording(ceed)) return CEED_ERROR_SUCCESS;
  plan->counts = (PointCounts){0};
  if (counts.counts) {
    CEED_CALL(CEED_RESIZE(ceed, counts.num_elem, &plan->kept_counts));
    memcpy(plan->kept_counts, counts.counts, counts.num_elem * sizeof *counts.counts);
  }
  CEED_CALL(MakeBatches(plan, counts));
  plan->counts = (PointCounts){.num_elem = counts.num_elem, .count = counts.count};
  return CEED_ERROR_SUCCESS;
}

static void CheckBases(const FusedPlan *plan, Text *objection) {
  for (int i = 0; i < FusedNumContracted(plan) && !HasDeclined(objection); i++) {
    const CeedBasis basis = FusedContracted(plan, i)->basis;

    if (basis->dim > MAX_AXES) {
      TextAppend(objection, "a basis has more than %d dimensions", MAX_AXES);
    } else if (basis->P > MAX_LINE || NumChebyshevTerms(basis) > MAX_LINE) {
      TextAppend(objection, "a basis has more than %d nodes or polynomial terms to a line", MAX_LINE);
    }
  }
}

static int Declare(PointsPlan *plan, Text *objection) {
  FusedPlan *fused     = &plan->kernel.fused;
  Signature *signature = &fused->signature;

  signature->points = fused->plan.problem->points;
  CEED_CALL(FusedDeclare(fused, objection));
  if (HasDeclined(objection)) return CEED_ERROR_SUCCESS;
  SignatureAddOperand(signature, BINDING_COORDINATES, 0);
  CEED_CALL(SignatureAddRestriction(signature, signature->points));
  plan->first_position = SignatureAdd(signature, MemoryArgument(NULL), "JIT_GLOBAL const int *JIT_RESTRICT rows");
  SignatureAdd(signature, MemoryArgument(NULL), "JIT_GLOBAL const int *JIT_RESTRICT splits");
  SignatureAdd(signature, SizeArgument(0), "JitSize first_block");
  SignatureAdd(signature, IntArgument(0), "int adds_carries");
  for (int i = 0; i < fused->out->num_with_basis; i++) {
    if (!HasCarries(fused, i)) continue;
    plan->kernel.layout.rule.stores_nodes = true;
    SignatureAdd(signature, MemoryArgument(NULL), "JIT_GLOBAL CeedScalar *JIT_RESTRICT carries%d",
                 fused->out->evaluations[i].number);
  }
  return CEED_ERROR_SUCCESS;
}

static int Create(Plan *base, Text *objection) {
  const Problem *problem = base->problem;
  PointsPlan    *plan    = (PointsPlan *)base;
  FusedPlan     *fused   = &plan->kernel.fused;
  PointsLayout  *layout  = &plan->kernel.layout;

  CEED_CALL(FusedBeginAtPoints(fused, objection));
  if (!HasDeclined(objection) && problem->action != ACTION_APPLY)
    CEED_CALL(DiagonalFieldsCreate(&plan->diagonal, fused, objection));
  if (!HasDeclined(objection)) CheckBases(fused, objection);
  if (HasDeclined(objection)) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(problem->ceed, fused->in->num_evaluations + fused->out->num_evaluations, &layout->placements));
  CEED_CALL(CEED_NEW(problem->ceed, fused->out->num_with_basis, &plan->carries));
  ChoosePointsLayout(fused, layout, objection);
  if (!HasDeclined(objection)) CEED_CALL(Declare(plan, objection));
  if (!HasDeclined(objection)) CEED_CALL(FusedCompile(fused, &points_shape, objection));
  if (HasDeclined(objection) || problem->is_partial) return CEED_ERROR_SUCCESS;
  return MakeBatches(plan, (PointCounts){problem->num_elem, .offsets = RestrictionOffsets(problem->points)});
}

static Grid GridOf(const FusedPlan *plan, CeedSize num_blocks) {
  return (Grid){num_blocks, plan->config.num_threads, plan->config.shared_bytes};
}

static int Launch(PointsPlan *plan, bool adds_carries, const Operands *operands) {
  FusedPlan       *fused   = &plan->kernel.fused;
  const Problem   *problem = fused->plan.problem;
  const TableRange range = PointBatchesOfElements(&plan->batches, adds_carries, problem->first_elem, problem->num_elem);

  if (problem->is_partial) SignatureSet(&fused->signature, fused->range_position + 1, IntArgument(range.first_elem));
  SignatureSet(&fused->signature, plan->first_position + PARAMETER_FIRST_BLOCK, SizeArgument(range.first));
  SignatureSet(&fused->signature, plan->first_position + PARAMETER_ADDS_CARRIES, IntArgument(adds_carries));
  return SignatureLaunch(&fused->signature, fused->kernel, GridOf(fused, range.count), operands);
}

static int Run(Plan *base, const Operands *given) {
  PointsPlan *plan     = (PointsPlan *)base;
  Operands    operands = *given;

  if (base->problem->action != ACTION_APPLY) operands.outputs = &given->result;
  CEED_CALL(FusedPrepareOutputs(&plan->kernel.fused, &operands));
  CEED_CALL(Launch(plan, false, &operands));
  CEED_CALL(Launch(plan, true, &operands));
  return FusedSumInOrder(&plan->kernel.fused, &operands);
}

static void Describe(const Plan *base, Text *description) {
  const PointsPlan *plan  = (const PointsPlan *)base;
  const FusedPlan  *fused = &plan->kernel.fused;
  size_t            bytes = plan->batches.bytes;

  for (int i = 0; i < fused->out->num_with_basis; i++) bytes += CarryBytes(plan, i);
  TextAppend(description, "batches of up to %d points from up to %d elements\n", plan->kernel.layout.rule.max_points,
             plan->kernel.layout.rule.num_slots);
  if (plan->batches.num_splits) {
    TextAppend(description, "elements that a second launch sums over several batches: %td\n", plan->batches.num_splits);
  }
  FusedDescribeKernel(fused, GridOf(fused, plan->batches.num_batches), bytes, description);
}

static void Clear(Plan *base) {
  PointsPlan *plan = (PointsPlan *)base;
  const Ceed  ceed = base->problem->ceed;

  for (int i = 0; plan->carries && i < plan->kernel.fused.out->num_with_basis; i++)
    ReusedArrayClear(&plan->carries[i], ceed);
  PointBatchesClear(&plan->batches, ceed);
  free(plan->carries);
  free(plan->kept_counts);
  free(plan->kernel.layout.placements);
  FusedClear(base);
  DiagonalFieldsClear(&plan->diagonal);
}

const Planner fused_points_planner = {"fused points", sizeof(PointsPlan), Create, Run, Describe, Clear};
