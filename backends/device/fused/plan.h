// What the fused planners share. Each runs an apply as one kernel, in which a block takes a batch of elements from the
// input vectors, through the QFunction, to the output vectors. They differ only in how nodes get to points and back.
#pragma once

#include "backends/device/fused/scatter/output.h"
#include "backends/device/fused/scatter/zeroing.h"
#include "core/analysis/factors.h"

// A scalar takes SCALAR_REGISTERS 32-bit registers, and a thread gets its registers in multiples of the granule.
enum { SCALAR_REGISTERS = sizeof(CeedScalar) / 4, REGISTER_GRANULE = 8 };

// The nodes that a thread gathers and scatters together, and contracts in its registers.
typedef enum { GATHER_NODE, GATHER_Y_LINE, GATHER_Z_LINE, GATHER_PLANE } Gather;

typedef struct {
  int    batch_size;  // The elements that a thread block takes.
  int    num_threads;
  int    blocks_per_sm;  // The occupancy to aim for, which bounds the compiler's use of registers.
  int    column_length;  // The points that a thread takes through the QFunction together.
  size_t shared_bytes;
  Gather gather;
  bool   has_bank_tables;  // The 1D matrices are in constant memory, and not literals.
  bool   prefetches;       // Point data is prefetched into L2 before the gather.
  bool   reads_early;      // Point data is loaded into registers after the gather, and arrives during the contractions.
  bool   looks_ahead;      // A block prefetches the offsets of the one that will take its place.
  bool   prefetches_input;  // A block that zeroes a piece of the output prefetches that piece of the input.
  int    constants_start;   // If not zero, where in shared memory the batch's constants of packed point data lie.
} LaunchConfig;

typedef struct {
  Plan                plan;
  const FieldList    *in, *out;
  Output             *outputs;  // One for each evaluation of `out`.
  KernelZeroing       zeroing;
  const ElementOrder *element_order;  // NULL if no restriction has offsets.
  LaunchConfig        config;
  int                 num_context_sizes;  // See context_sizes.h.
  Signature           signature;
  int range_position;  // The position of the kernel parameter for the number of elements, which the first element may
                       // follow.
  Kernel *kernel;
  void   *tables[MAX_KERNEL_ARGUMENTS];  // Constant arrays on the device.
  int     num_tables;
  size_t  table_bytes;
} FusedPlan;

static inline const DeviceLimits *FusedLimits(const FusedPlan *plan) {
  return DeviceLimitsOf(plan->plan.problem->ceed);
}

static inline const Tuning *FusedTuningOf(const FusedPlan *plan) { return DeviceTuningOf(plan->plan.problem->ceed); }

static inline int FusedChoose(const FusedPlan *plan, Choice choice, CeedSize by_rule) {
  return DeviceChoose(plan->plan.problem->ceed, choice, (int)by_rule);
}

// Whether every field is strided point data, so that the kernel only streams through memory.
bool FusedIsStreamed(const FusedPlan *plan);

// Whether the kernel takes the elements in another order than the mesh's.
static inline bool FusedIsReordered(const FusedPlan *plan) {
  return plan->element_order && plan->element_order->elements;
}

// These two count and index the evaluations that have a basis, inputs first.
static inline int FusedNumContracted(const FusedPlan *plan) {
  return plan->in->num_with_basis + plan->out->num_with_basis;
}

static inline const Evaluation *FusedContracted(const FusedPlan *plan, int index) {
  return index < plan->in->num_with_basis ? &plan->in->evaluations[index]
                                          : &plan->out->evaluations[index - plan->in->num_with_basis];
}

static inline const FieldList *FusedSideOf(const FusedPlan *plan, const Evaluation *eval) {
  return eval->number < plan->in->num_evaluations ? plan->in : plan->out;
}

// Where a field's values start in the QFunction's array; anywhere, if the evaluation lacks the field.
static inline CeedInt FirstOf(const Field *field) { return field ? field->first : 0; }

// The first evaluation with a basis, after which a kernel's tables for that basis are named.
static inline int BasisNumber(const FusedPlan *plan, CeedBasis basis) {
  int index = 0;

  while (FusedContracted(plan, index)->basis != basis) index++;
  return index;
}

// Whether a column evaluates this input point by point, because its few nodes take fewer registers than its values.
static inline bool IsEvaluatedLate(const FusedPlan *plan, const Evaluation *eval, int column_length) {
  // An active input's registers are needed for the outputs anyway.
  return plan->config.gather != GATHER_Z_LINE && eval->basis->P < column_length &&
         eval->basis->P <= FusedTuningOf(plan)->fused.max_late_nodes &&
         (!EvaluationField(eval)->is_active ||
          FusedTuningOf(plan)->fused.min_late_points_per_node * eval->basis->P <= column_length);
}

// The columns that a thread takes in turn.
static inline int FusedNumRounds(const FusedPlan *plan) {
  const LaunchConfig *config = &plan->config;

  return (int)DivideUp((CeedSize)config->batch_size * plan->plan.problem->num_points / config->column_length,
                       config->num_threads);
}

// Both decline what no fused apply can do, and set the plan's field lists. Only the second takes operators at points.
int FusedBegin(FusedPlan *plan, Text *objection);
int FusedBeginAtPoints(FusedPlan *plan, Text *objection);

// Gives the kernel its parameters for vectors, restrictions and weights. It may still decline.
int FusedDeclare(FusedPlan *plan, Text *objection);

// Uploads an array that the kernel sees as `<name><number>`.
int FusedAddTable(FusedPlan *plan, const char *type, const void *values, size_t bytes, const char *name, int number);

// The occupancy, in blocks per SM, of a kernel whose threads have `num_registers` each.
int FusedBlocksPerSm(const FusedPlan *plan, int num_threads, size_t shared_bytes, int num_registers);

// The most shared memory for a block whose kernel's tables index it with 16 bits.
size_t FusedMaxIndexedBytes(const FusedPlan *plan);

// Declines, and returns false, if one element needs more shared memory than `max_bytes`.
bool FusedElementFits(size_t elem_bytes, size_t max_bytes, Text *objection);

// The shared memory that a block can have at this occupancy.
size_t FusedSharedBytesEach(const FusedPlan *plan, int blocks_per_sm);

// The part of that memory which a kernel's tables can index.
CeedSize FusedIndexedBytesEach(const FusedPlan *plan, int blocks_per_sm);

// The smallest block of whole warps that has `num_threads`, or the largest that the device allows.
int FusedBlockSize(const FusedPlan *plan, CeedSize num_threads);

// Completes a plan whose kernel has been built. It may still decline.
int FusedFinish(FusedPlan *plan, Text *objection);

// A run starts by zeroing the outputs that the kernel only adds to, and ends with the ordered sums.
int FusedPrepareOutputs(FusedPlan *plan, const Operands *operands);
int FusedSumInOrder(FusedPlan *plan, const Operands *operands);

// Describes the kernel, the outputs and the device memory, of which the planner holds `own_bytes` more.
void FusedDescribeKernel(const FusedPlan *plan, Grid grid, size_t own_bytes, Text *description);

// The functions of a Planner whose blocks take even batches of elements.
int  FusedRun(Plan *plan, const Operands *operands);
void FusedDescribe(const Plan *plan, Text *description);
void FusedClear(Plan *plan);
