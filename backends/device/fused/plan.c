#include "backends/device/fused/plan.h"

#include <stdlib.h>

#include "backends/device/fused/fusable.h"

// Occupancy limits that devices do not report: the shared memory reserved for each block, the most blocks per SM, and
// the partitions of an SM's register file, of which each warp uses one.
enum { BLOCK_OVERHEAD_BYTES = 1024, MAX_BLOCKS_PER_SM = 32, REGISTER_FILES = 4 };

static int Begin(FusedPlan *plan, bool is_at_points, Text *objection) {
  const Problem *problem = plan->plan.problem;

  CEED_CALL(CheckFusable(problem, objection));
  if (!HasDeclined(objection) && is_at_points != (problem->points != NULL)) {
    TextAppend(objection, "the operator is %sat points", is_at_points ? "not " : "");
  }
  plan->in  = &problem->in;
  plan->out = &problem->out;
  return CEED_ERROR_SUCCESS;
}

int FusedBegin(FusedPlan *plan, Text *objection) { return Begin(plan, false, objection); }
int FusedBeginAtPoints(FusedPlan *plan, Text *objection) { return Begin(plan, true, objection); }

int FusedAddTable(FusedPlan *plan, const char *type, const void *values, size_t bytes, const char *name, int number) {
  const int position = SignatureAdd(&plan->signature, MemoryArgument(NULL), "JIT_GLOBAL const %s *JIT_RESTRICT %s%d",
                                    type, name, number);

  if (!SignatureFits(&plan->signature)) return CEED_ERROR_SUCCESS;
  CEED_CALL(DeviceUpload(plan->plan.problem->ceed, values, bytes, &plan->tables[plan->num_tables]));
  SignatureSet(&plan->signature, position, MemoryArgument(plan->tables[plan->num_tables++]));
  plan->table_bytes += bytes;
  return CEED_ERROR_SUCCESS;
}

static int AddWeights(FusedPlan *plan, CeedBasis basis, const Evaluation *eval) {
  const CeedScalar *weights;

  CEED_CALL(BasisDenseMatrix(basis, CEED_EVAL_WEIGHT, &weights));
  return FusedAddTable(plan, "CeedScalar", weights, plan->plan.problem->num_points * sizeof *weights, "weights",
                       eval->number);
}

static int DeclareInput(FusedPlan *plan, const Evaluation *eval) {
  const Problem    *problem = plan->plan.problem;
  const PointFormat format  = FormatOf(problem, eval);

  // Weights at points are 1.
  if (!eval->rstr) return problem->points ? CEED_ERROR_SUCCESS : AddWeights(plan, eval->values->basis, eval);
  SignatureAddOperand(&plan->signature, BINDING_INPUT, eval->vector);
  if (format.is_single) SignatureAddOperand(&plan->signature, BINDING_FLOATS, eval->number);
  if (format.per_element) SignatureAddOperand(&plan->signature, BINDING_CONSTANTS, eval->number);
  if (format.weighted) CEED_CALL(AddWeights(plan, problem->weights, eval));
  return SignatureAddRestriction(&plan->signature, eval->rstr);
}

// Whether the blocks take all elements in even batches, and so can take them in any order.
static bool TakesWholeMesh(const FusedPlan *plan) {
  return !plan->plan.problem->is_partial && !plan->plan.problem->points;
}

// Workers wait for the zeros at the barrier before the scatter, which only an output with a basis has.
static bool CanZeroInKernel(const FusedPlan *plan, int index) {
  const Evaluation *eval   = &plan->out->evaluations[index];
  const Output     *output = &plan->outputs[index];

  return TakesWholeMesh(plan) && KernelZeroingIsAvailable(plan->plan.problem->ceed) && output->is_only &&
         output->method == OUTPUT_ATOMIC && eval->basis && RestrictionHasOffsets(eval->rstr);
}

// Orders elements by an output's restriction if there is one: atomics gain more from locality than loads do.
static int DeclareElementOrder(FusedPlan *plan) {
  CeedElemRestriction guide = plan->zeroing.eval ? plan->zeroing.eval->rstr : ElementOrderGuide(plan->plan.problem);

  if (guide)
    CEED_CALL(ElementOrderOf(plan->plan.problem, guide, FusedTuningOf(plan)->element_order, &plan->element_order));
  if (!FusedIsReordered(plan)) return CEED_ERROR_SUCCESS;
  return FusedAddTable(plan, "int", plan->element_order->elements, plan->plan.problem->num_elem * sizeof(CeedInt),
                       "element_order", 0);
}

int FusedDeclare(FusedPlan *plan, Text *objection) {
  const Problem *problem = plan->plan.problem;

  plan->range_position = SignatureAdd(&plan->signature, IntArgument(0), "int num_elem");
  if (problem->is_partial) SignatureAdd(&plan->signature, IntArgument(0), "int first_elem");
  SignatureAddOperand(&plan->signature, BINDING_CONTEXT, 0);
  for (int i = 0; i < plan->in->num_evaluations; i++) CEED_CALL(DeclareInput(plan, &plan->in->evaluations[i]));
  CEED_CALL(CEED_NEW(problem->ceed, plan->out->num_evaluations, &plan->outputs));
  for (int i = 0; i < plan->out->num_evaluations && !HasDeclined(objection); i++) {
    const Evaluation *eval = &plan->out->evaluations[i];

    CEED_CALL(SignatureAddRestriction(&plan->signature, eval->rstr));
    CEED_CALL(OutputCreate(&plan->outputs[i], problem->ceed, plan->out, i, &plan->signature, objection));
    if (!plan->zeroing.eval && CanZeroInKernel(plan, i)) KernelZeroingDeclare(&plan->zeroing, eval, &plan->signature);
  }
  plan->plan.overwrites   = true;
  plan->plan.reads_packed = true;
  return HasDeclined(objection) || !TakesWholeMesh(plan) ? CEED_ERROR_SUCCESS : DeclareElementOrder(plan);
}

int FusedBlocksPerSm(const FusedPlan *plan, int num_threads, size_t shared_bytes, int num_registers) {
  const DeviceLimits *limits         = FusedLimits(plan);
  const CeedSize      num_warps      = DivideUp(num_threads, limits->warp_size);
  const CeedSize      warp_registers = limits->warp_size * RoundUp(SizeMax(num_registers, 1), REGISTER_GRANULE);
  const CeedSize      by_registers =
      limits->multiprocessor_registers / REGISTER_FILES / warp_registers * REGISTER_FILES / num_warps;
  const CeedSize by_threads = limits->max_multiprocessor_threads / limits->warp_size / num_warps;
  const CeedSize by_memory  = (CeedSize)(limits->multiprocessor_shared_bytes / (shared_bytes + BLOCK_OVERHEAD_BYTES));

  return (int)SizeMax(SizeMin(SizeMin(by_registers, by_threads), SizeMin(by_memory, MAX_BLOCKS_PER_SM)), 1);
}

size_t FusedMaxIndexedBytes(const FusedPlan *plan) {
  return SizeMin((CeedSize)FusedLimits(plan)->max_block_shared_bytes, UINT16_MAX * sizeof(CeedScalar));
}

bool FusedElementFits(size_t elem_bytes, size_t max_bytes, Text *objection) {
  if (elem_bytes <= max_bytes) return true;
  TextAppend(objection, "an element needs %zu bytes of shared memory, and a block has %zu", elem_bytes, max_bytes);
  return false;
}

size_t FusedSharedBytesEach(const FusedPlan *plan, int blocks_per_sm) {
  return SizeMax((CeedSize)FusedLimits(plan)->multiprocessor_shared_bytes / blocks_per_sm - BLOCK_OVERHEAD_BYTES, 0);
}

CeedSize FusedIndexedBytesEach(const FusedPlan *plan, int blocks_per_sm) {
  return SizeMin((CeedSize)FusedMaxIndexedBytes(plan), (CeedSize)FusedSharedBytesEach(plan, blocks_per_sm));
}

static bool IsStreamed(const FieldList *list) {
  for (int i = 0; i < list->num_evaluations; i++) {
    const Evaluation *eval = &list->evaluations[i];

    if (eval->basis || !eval->rstr || eval->rstr->type != CEED_RESTRICTION_STRIDED) return false;
  }
  return true;
}

bool FusedIsStreamed(const FusedPlan *plan) { return IsStreamed(plan->in) && IsStreamed(plan->out); }

int FusedBlockSize(const FusedPlan *plan, CeedSize num_threads) {
  const DeviceLimits *limits = FusedLimits(plan);

  return (int)SizeMin(RoundUp(num_threads, limits->warp_size), limits->max_block_threads);
}

static Grid WorkersOf(const FusedPlan *plan) {
  const LaunchConfig *config = &plan->config;

  return (Grid){DivideUp(plan->plan.problem->num_elem, config->batch_size), config->num_threads, config->shared_bytes};
}

int FusedFinish(FusedPlan *plan, Text *objection) {
  const LaunchConfig     *config     = &plan->config;
  const KernelAttributes *attributes = KernelAttributesOf(plan->kernel);

  if (attributes->max_threads < config->num_threads) {
    TextAppend(objection, "the kernel needs %d threads, but can run only %d", config->num_threads,
               attributes->max_threads);
    return CEED_ERROR_SUCCESS;
  }
  if (!plan->zeroing.eval) return CEED_ERROR_SUCCESS;
  const int blocks_per_sm =
      FusedBlocksPerSm(plan, config->num_threads, config->shared_bytes, attributes->num_registers);

  return KernelZeroingArrange(&plan->zeroing, plan->plan.problem->ceed, plan->element_order, &plan->signature,
                              config->batch_size, config->num_threads,
                              blocks_per_sm * FusedLimits(plan)->num_multiprocessors);
}

static bool ZeroesInKernel(const FusedPlan *plan, const Operands *operands) {
  const Evaluation *eval = plan->zeroing.eval;

  if (!eval || !operands->outputs[eval->vector].overwrite) return false;
  return operands->outputs[eval->vector].length == eval->rstr->l_size;
}

// The target as output evaluation `index` finds it, once FusedPrepareOutputs has zeroed what no evaluation overwrites.
static Target TargetOf(const FusedPlan *plan, const Operands *operands, int index) {
  Target target = operands->outputs[plan->out->evaluations[index].vector];

  target.overwrite &= plan->outputs[index].is_first && plan->outputs[index].covered_length == target.length;
  return target;
}

int FusedPrepareOutputs(FusedPlan *plan, const Operands *operands) {
  const Ceed ceed = plan->plan.problem->ceed;

  for (int i = 0; i < plan->out->num_evaluations; i++) {
    if (plan->outputs[i].method == OUTPUT_ATOMIC)
      CEED_CALL(DeviceCheckAtomicSums(ceed, operands->outputs[plan->out->evaluations[i].vector].data));
  }
  for (int i = 0; i < plan->out->num_evaluations; i++) {
    const Output *output = &plan->outputs[i];
    const Target *target = &operands->outputs[plan->out->evaluations[i].vector];

    if (output->method == OUTPUT_EXCLUSIVE) {
      SignatureSet(&plan->signature, output->overwrite_position, IntArgument(target->overwrite));
    }
    if (!target->overwrite || !output->is_first || TargetOf(plan, operands, i).overwrite) continue;
    if (plan->zeroing.eval == &plan->out->evaluations[i] && ZeroesInKernel(plan, operands)) continue;
    CEED_CALL(DeviceZero(ceed, target->data, target->length * sizeof *target->data));
  }
  return CEED_ERROR_SUCCESS;
}

static void BindElements(FusedPlan *plan) {
  const Problem *problem = plan->plan.problem;

  SignatureSet(&plan->signature, plan->range_position, IntArgument(problem->num_elem));
  if (problem->is_partial) SignatureSet(&plan->signature, plan->range_position + 1, IntArgument(problem->first_elem));
}

// An ordered sum needs the E-vector of all elements, so in a partial problem it follows the run that takes the last.
int FusedSumInOrder(FusedPlan *plan, const Operands *operands) {
  const Problem *problem = plan->plan.problem;

  for (int i = 0; i < plan->out->num_evaluations; i++) {
    if (plan->outputs[i].method != OUTPUT_ORDERED) continue;
    if (problem->first_elem + problem->num_elem < plan->out->evaluations[i].rstr->num_elem) continue;
    CEED_CALL(OrderedSumRun(&plan->outputs[i].sum, TargetOf(plan, operands, i)));
  }
  return CEED_ERROR_SUCCESS;
}

int FusedRun(Plan *base, const Operands *operands) {
  FusedPlan *plan   = (FusedPlan *)base;
  const bool zeroes = ZeroesInKernel(plan, operands);
  const Grid grid   = WorkersOf(plan);
  const Ceed ceed   = base->problem->ceed;

  CEED_CALL(FusedPrepareOutputs(plan, operands));
  BindElements(plan);
  CEED_CALL(plan->zeroing.eval
                ? KernelZeroingLaunch(&plan->zeroing, ceed, zeroes, &plan->signature, plan->kernel, grid, operands)
                : SignatureLaunch(&plan->signature, plan->kernel, grid, operands));
  return FusedSumInOrder(plan, operands);
}

void FusedDescribeKernel(const FusedPlan *plan, Grid grid, size_t own_bytes, Text *description) {
  static const char *const methods[] = {
      [OUTPUT_EXCLUSIVE] = "plain stores", [OUTPUT_ATOMIC] = "atomic sums", [OUTPUT_ORDERED] = "ordered sums"};
  size_t bytes = own_bytes + plan->table_bytes + plan->zeroing.counter_bytes;

  KernelDescribe(plan->kernel, grid, description);
  if (plan->num_context_sizes) TextAppend(description, "sizes known from the context: %d\n", plan->num_context_sizes);
  for (int i = 0; i < plan->out->num_evaluations; i++) {
    TextAppend(description, "output %d: %s%s%s\n", i, methods[plan->outputs[i].method],
               plan->outputs[i].num_pairs ? " in a pattern sorted by address" : "",
               plan->zeroing.eval == &plan->out->evaluations[i] ? ", zeroed in the kernel" : "");
    bytes += plan->outputs[i].sum.held_bytes;
  }
  TextAppend(description, "device memory held: %zu bytes\n", bytes);
}

static void DescribeLoads(const LaunchConfig *config, Text *description) {
  static const char *const gathers[] = {[GATHER_NODE]   = "single nodes",
                                        [GATHER_Y_LINE] = "lines along y",
                                        [GATHER_Z_LINE] = "lines along z",
                                        [GATHER_PLANE]  = "planes"};

  TextAppend(description, "threads gather %s%s%s%s%s%s\n", gathers[config->gather],
             config->has_bank_tables ? "; matrices in constant memory" : "",
             config->prefetches ? "; point data prefetched" : "", config->reads_early ? "; point data read early" : "",
             config->looks_ahead ? "; offsets prefetched" : "", config->prefetches_input ? "; input prefetched" : "");
}

void FusedDescribe(const Plan *base, Text *description) {
  const FusedPlan *plan = (const FusedPlan *)base;

  TextAppend(description, "elements %sin batches of %d, points in columns of %d\n",
             FusedIsReordered(plan) ? "sorted by their nodes, " : "", plan->config.batch_size,
             plan->config.column_length);
  if (FusedNumContracted(plan)) DescribeLoads(&plan->config, description);
  FusedDescribeKernel(plan, WorkersOf(plan), 0, description);
}

void FusedClear(Plan *base) {
  FusedPlan *plan = (FusedPlan *)base;
  const Ceed ceed = base->problem->ceed;

  for (int i = 0; plan->outputs && i < plan->out->num_evaluations; i++) OrderedSumClear(&plan->outputs[i].sum, ceed);
  for (int i = 0; i < plan->num_tables; i++) DeviceFree(ceed, plan->tables[i]);
  KernelZeroingFree(&plan->zeroing, ceed);
  SignatureFree(&plan->signature);
  free(plan->outputs);
}
