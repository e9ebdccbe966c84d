// Running a term's plan on vectors. A call checks all its terms before it runs any, so that a refusal changes nothing.
#pragma once

#include "interface/operator/operator.h"

// What the terms of one call share.
typedef struct {
  Action action;
  // The active input of an apply, and a copy of its values if the call also writes them.
  CeedVector        in;
  const CeedScalar *in_copy;
  // The active output of an apply, or the result of an assembly. The call holds it throughout, as `target`.
  CeedVector out;
  Target     target;
  CeedSize   offset;      // Becomes Operands.result_offset.
  double     share;       // Becomes Operands.share.
  bool       sums_apart;  // The call has no `out`: each term leaves its sums in `term->outputs`, and writes no vector.
} Call;

static inline bool SlotIsActive(const Slot *slot) { return slot->vec == CEED_VECTOR_ACTIVE; }

// Raises an error unless `vec` is a vector of sufficient length to serve in `slot`.
int SlotCheckVector(Ceed ceed, const Slot *slot, CeedVector vec);

// Raises an error, which names the field, unless `vec` has values.
int SlotCheckValues(CeedOperator term, const Slot *slot, CeedVector vec);

// Runs the term's current plan for the call's action. `assembled_qf` has the stored D, if the plan reads one. In an
// apply, the caller has set `overwrite` in each of `term->outputs`; the run resets it.
int TermRun(CeedOperator term, const Call *call, CeedVector assembled_qf);

// Zeroes the entries from `start` on of an array in the memory of the backend.
int ZeroTarget(Ceed ceed, Target target, CeedSize start);
int ZeroVector(Ceed ceed, CeedVector vec);

// Adds the entries of `addend` to the first entries of `sum`.
int AddTarget(Ceed ceed, Target addend, CeedScalar *sum);

// Copies `length` entries into the storage of `mirror`, and points `*copy` at them.
int CopyToMirror(Ceed ceed, const CeedScalar *values, CeedSize length, Mirror *mirror, const CeedScalar **copy);
