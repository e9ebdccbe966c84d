// What the fused planners share. Each runs an apply as one kernel, in which a block takes a batch of elements from the
// input vectors, through the QFunction, to the output vectors. They differ only in how nodes get to points and back.
#pragma once

#include "backends/device/fused/scatter/output.h"
#include "backends/device/fused/scatter/zeroing.h"
#include "core/analysis/factors.h"

// A scalar takes so many 32-bit registers, and a thread gets its registers in multiples of the granule.
enum { SCALAR_REGISTERS = sizeof(CeedScalar) / 4, REGISTER_GRANULE = 8 };

typedef struct {
  int    batch_size;  // Elements to a block.
  int    num_threads;
  int    blocks_per_sm;  // The blocks that a multiprocessor should hold, which bounds the compiler's use of registers.
  int    column_length;  // The points that a thread takes through the QFunction together.
  size_t shared_bytes;
  bool   prefetches;  // Point data is asked for before the gather.
} LaunchConfig;

typedef struct {
  Plan                plan;
  const FieldList    *in, *out;
  Output             *outputs;  // For each of `out`.
  KernelZeroing       zeroing;
  const ElementOrder *element_order;  // NULL if no eval has offsets.
  LaunchConfig        config;
  Signature           signature;
  Kernel             *kernel;
  void               *tables[MAX_KERNEL_ARGUMENTS];  // Constant arrays on the device.
  int                 num_tables;
  size_t              table_bytes;
} FusedPlan;

static inline const DeviceLimits *FusedLimits(const FusedPlan *plan) {
  return DeviceLimitsOf(plan->plan.problem->ceed);
}

static inline const Tuning *FusedTuningOf(const FusedPlan *plan) { return DeviceTuningOf(plan->plan.problem->ceed); }

// Whether the kernel visits the elements in an order of its own.
static inline bool FusedIsReordered(const FusedPlan *plan) {
  return plan->element_order && plan->element_order->elements;
}

// The list that have a basis, inputs first.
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

// Whether a column evaluates this input point by point, because its few nodes take fewer registers than its values.
static inline bool IsEvaluatedLate(const FusedPlan *plan, const Evaluation *eval, int column_length) {
  // An active input's registers are needed for the outputs anyway.
  return eval->basis->P < column_length && eval->basis->P <= FusedTuningOf(plan)->fused.max_late_nodes &&
         (!EvaluationField(eval)->is_active || 2 * eval->basis->P <= column_length);
}

// Declines what no fused apply can do, and otherwise finds the list.
int FusedBegin(FusedPlan *plan, Text *objection);

// Gives the kernel its parameters for vectors, restrictions and weights. It may still decline.
int FusedDeclare(FusedPlan *plan, Text *objection);

// Uploads an array that the kernel sees as `<name><number>`.
int FusedAddTable(FusedPlan *plan, const char *type, const void *values, size_t bytes, const char *name, int number);

// The most blocks of this size that a multiprocessor can hold, if each thread has `num_registers`.
int FusedBlocksPerSm(const FusedPlan *plan, int num_threads, size_t shared_bytes, int num_registers);

// The shared memory that each of so many resident blocks can have.
size_t FusedSharedBytesEach(const FusedPlan *plan, int blocks_per_sm);

// The smallest block of whole warps that has `num_threads`, or the largest that the device allows.
int FusedBlockSize(const FusedPlan *plan, CeedSize num_threads);

// Completes a plan whose kernel has been built. It may still decline.
int FusedFinish(FusedPlan *plan, Text *objection);

// Entries for a Planner.
int  FusedRun(Plan *plan, const Operands *operands);
void FusedDescribe(const Plan *plan, Text *description);
void FusedClear(Plan *plan);
