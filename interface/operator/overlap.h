// Applying an operator to distinct vectors that have memory in common, with the outcome that one vector would give.
#pragma once

#include "interface/operator/operator.h"

// The vectors of an apply: the passive ones of `op`, and the active two, each NULL unless the call uses it.
typedef struct {
  CeedOperator op;
  CeedVector   in, out;
} ApplyVectors;

// Finds whether a vector that the apply writes overlaps another, and reconciles each such pair. No value changes.
int ReconcileOverlaps(const ApplyVectors *vectors, bool *has_overlaps);

// Runs an apply that has overlaps, and has been checked and planned.
int ApplyWithOverlaps(const ApplyVectors *vectors, bool zeroes_out, bool zeroes_passive);
