// How the values of one output eval reach its vector.
#pragma once

#include "backends/device/ordered/csr.h"
#include "core/analysis/index_map.h"

typedef enum {
  OUTPUT_EXCLUSIVE,  // Each entry has one writer, which needs no atomic.
  OUTPUT_ATOMIC,
  OUTPUT_ORDERED,  // The kernel stores an E-vector, and a second one sums it in a fixed order.
} OutputMethod;

typedef struct {
  OutputMethod method;
  bool         is_first, is_only;   // Of the list that write its vector.
  CeedSize     covered_length;      // The length of a vector that it can overwrite with no zeroing first, or -1.
  int          overwrite_position;  // If exclusive: that of the kernel's flag.
  int          num_pairs;           // If atomic: of its sorted (jit-source/fused/sorted_scatter.h), or zero.
  OrderedSum   sum;                 // If ordered.
} Output;

// Chooses the method for `list->evaluations[index]` and adds the parameters that it needs. It may decline.
int OutputCreate(Output *output, Ceed ceed, const FieldList *list, int index, Signature *signature, Text *objection);

// Declares `const Scatter scatter<eval number>` (jit-source/fused/scatter.h).
void EmitScatter(Text *source, const Signature *signature, const Output *output, const Evaluation *eval);
