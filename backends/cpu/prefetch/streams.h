// Tells a program which memory its gathers and scatters will need, so that it is prefetched a batch ahead.
#pragma once

#include "backends/cpu/program/program.h"
#include "backends/cpu/steps/runs.h"

typedef enum { ARRAY_GIVEN, ARRAY_CONSTANTS, ARRAY_FLOATS } ArrayKind;

// A vector's own array, or else a packed one, for which `vector` is the number of the input evaluation.
typedef struct {
  int       vector;
  bool      is_output;
  ArrayKind kind;
} VectorName;

static inline const void *ArrayOf(const Operands *operands, VectorName name) {
  if (name.kind == ARRAY_CONSTANTS) return operands->packed[name.vector].constants;
  if (name.kind == ARRAY_FLOATS) return operands->packed[name.vector].floats;
  return name.is_output ? TargetOf(operands, name.vector) : SourceOf(operands, name.vector);
}

// Adds a stream in which element e needs `size` values from `first + e * elem_stride` on.
void AddRangeStream(Program *program, VectorName name, CeedSize first, CeedSize elem_stride, CeedSize size);

// Adds prefetching for the offsets of the runs, and for the L-vector entries that they name.
void AddRunStreams(Program *program, VectorName name, CeedElemRestriction rstr, const Runs *runs);
