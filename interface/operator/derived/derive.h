// What Jacobians and transposes share. Each is an ordinary operator, term for term, on the restrictions and bases of
// the given one. Its QFunction is a text that includes the source of the given QFunction, its *parent*, and runs with
// the parent's context.
#pragma once

#include "interface/operator/operator.h"

// Gives a derived term a field for each of some fields of the given term, in their order.
typedef struct {
  enum { ACTIVE_FIELDS, PASSIVE_FIELDS, ALL_FIELDS } which;
  SideIndex   from, to;
  CeedVector  active;  // What becomes of CEED_VECTOR_ACTIVE.
  const char *suffix;  // For the fields' names.
} FieldRule;

typedef struct {
  const char *kind;  // Such as "Jacobian", for the names of the operator and its function.
  // Appends the text that defines the function `name`, after the lines that all such texts share.
  void (*emit)(Text *text, CeedOperator term, const char *name);
  const FieldRule *rules;
  int              num_rules;
} Derivation;

#define DERIVED_PARAMETERS \
  "(void *jit_ctx, const CeedInt jit_Q, const CeedScalar *const *jit_in, CeedScalar *const *jit_out)"

// Makes a ready term. The caller releases `*result`, also after a failure.
int TermDerive(CeedOperator term, const Derivation *derivation, CeedOperator *result);

// Derives one term that has active inputs and outputs. The caller releases `*result`, also after a failure.
typedef int (*TermDeriver)(CeedOperator term, CeedVector state, CeedOperator *result);

// Derives a ready operator. A composite gives the composite of those terms that have active inputs and outputs.
int OperatorDerive(CeedOperator op, const char *kind, TermDeriver derive, CeedVector state, CeedOperator *result);
