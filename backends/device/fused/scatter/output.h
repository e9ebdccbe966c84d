// How the values of one output evaluation reach its vector.
#pragma once

#include "backends/device/ordered/csr.h"
#include "core/analysis/index_map.h"

typedef enum {
  OUTPUT_EXCLUSIVE,  // Each entry has one writer, which needs no atomic.
  OUTPUT_ATOMIC,
  OUTPUT_ORDERED,  // The kernel stores an E-vector, and a second kernel sums it in a fixed order.
} OutputMethod;

typedef struct {
  OutputMethod method;
  bool         is_first, is_only;   // Among the evaluations that write its vector.
  CeedSize     covered_length;      // The length of a vector that it can overwrite with no zeroing first, or -1.
  int          overwrite_position;  // If exclusive: the position of the kernel's overwrite argument.
  int          num_pairs;  // If atomic: the node pairs of its sorted scatter (sorted.h), or zero if it has none.
  OrderedSum   sum;        // If ordered.
} Output;

// Chooses the method for `list->evaluations[index]` and adds the parameters that it needs. It may decline.
int OutputCreate(Output *output, Ceed ceed, const FieldList *list, int index, Signature *signature, Text *objection);

// Declares `const Scatter scatter<evaluation number>` (jit-source/fused/scatter.h).
void EmitScatter(Text *source, const Signature *signature, const Output *output, const Evaluation *eval);
