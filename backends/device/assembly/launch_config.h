// The launch configuration of the fused assembly kernel for one input and one output group.
// jit-source/assembly/assembly.h explains items, probes, parts and batches.
#pragma once

#include "backends/device/runtime/kernel.h"
#include "backends/device/source/blocks.h"

// A kernel sees each mode of a group once, values first, however many fields use the mode.
static inline int NumKernelDirections(const Group *group) { return group->num_values + group->num_derivatives; }

// The group's first direction that belongs to the field.
static inline int FirstDirection(const Group *group, const Field *field) {
  return field->mode == CEED_EVAL_INTERP ? 0 : group->num_values;
}

// The terms of a block, in which directions count through the group's values and then its derivatives.
static inline BlockTerms GroupTerms(const Group *group, const KroneckerBasis *factors, int block) {
  BlockTerms terms = BlockTermsOf(factors, block, group->num_values, group->num_derivatives);

  for (int *term = terms.slopes; term < terms.slopes + MAX_AXES; term++)
    *term += ((*term > 0) - (*term < 0)) * group->num_values;
  return terms;
}

typedef enum { METHOD_DENSE, METHOD_TENSOR_DIAGONAL, METHOD_TENSOR_MATRIX, METHOD_KRONECKER } AssemblyMethod;

typedef struct {
  const Group   *in, *out;
  KroneckerBasis in_factors, out_factors;
  AssemblyMethod method;
  bool           is_symmetric;
  bool   is_heavy;  // The block is laid out for the QFunction's sake: every thread probes, with ample registers.
  int    num_threads;
  int    blocks_per_sm;            // The occupancy to aim for, which bounds the compiler's use of registers.
  int    num_probes, probe_items;  // A thread block takes num_probes * probe_items items.
  int    num_parts, num_turns, in_tile, out_tile;
  int    batch, item_stride;  // The points in a batch, and the places in shared memory that they take.
  size_t shared_bytes;
} AssemblyConfig;

// Chooses the configuration for two groups that have bases. `*fits` is false if nothing fits the device.
int ChooseAssemblyConfig(const Problem *problem, const Group *in, const Group *out, AssemblyConfig *config, bool *fits);

// The thread blocks that `num_elem` elements need.
CeedSize AssemblyNumBlocks(const Problem *problem, const AssemblyConfig *config, CeedSize num_elem);
