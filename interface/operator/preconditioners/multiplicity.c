// How many terms of a composite touch each unknown. Multigrid levels that are built term by term need this count.
#include <stdlib.h>
#include <string.h>

#include "interface/operator/inspect.h"
#include "interface/operator/operator.h"
#include "interface/operator/ready.h"
#include "interface/vector/access.h"

typedef struct {
  CeedScalar *counts;
  int        *last_term;  // For each entry, the number of the last term that touched it, from 1.
  int         num_terms;
} Tally;

static void CountTerm(CeedElemRestriction rstr, Tally *tally) {
  const int term = ++tally->num_terms;

  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    for (CeedInt c = 0; c < rstr->num_comp; c++) {
      for (CeedInt n = 0; n < RestrictionElemSize(rstr, e); n++) {
        const CeedSize index = RestrictionIndex(rstr, e, c, n);

        tally->counts[index] += tally->last_term[index] != term;
        tally->last_term[index] = term;
      }
    }
  }
}

// Counts the terms of each sub-operator that is not skipped. With no `tally`, the terms are only checked.
static int CountTerms(CeedOperator op, const bool *is_skipped, Tally *tally) {
  for (CeedInt i = 0; i < op->composite.num_subs; i++) {
    CeedOperator sub = op->composite.subs[i];

    for (int k = 0; k < sub->num_terms && !is_skipped[i]; k++) {
      CeedOperatorField field;

      CEED_CALL(TermActiveField(sub->terms[k], INPUTS, PART_RESTRICTION, &field));
      if (tally) CountTerm(field->rstr, tally);
    }
  }
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorCompositeGetMultiplicity(CeedOperator op, CeedInt num_skip_indices, CeedInt *skip_indices,
                                         CeedVector mult) {
  CEED_ENTER(op);
  const Ceed ceed  = CeedOf(op);
  Tally      tally = {0};
  bool      *is_skipped;
  int        err = CEED_ERROR_SUCCESS;

  CEED_REQUIRE_COMPOSITE(op);
  CEED_CALL(OperatorMakeReady(op));
  CEED_REQUIRE(ceed, num_skip_indices >= 0, CEED_ERROR_DIMENSION, "num_skip_indices is %d; it must not be negative",
               num_skip_indices);
  if (num_skip_indices) CEED_REQUIRE_POINTER(ceed, skip_indices);
  for (CeedInt k = 0; k < num_skip_indices; k++) {
    CEED_REQUIRE(ceed, skip_indices[k] >= 0 && skip_indices[k] < op->composite.num_subs, CEED_ERROR_DIMENSION,
                 "skip_indices[%d] is %d; the composite has %d terms", k, skip_indices[k], op->composite.num_subs);
  }
  CEED_CALL(CEED_NEW(ceed, op->composite.num_subs, &is_skipped));
  for (CeedInt k = 0; k < num_skip_indices; k++) is_skipped[skip_indices[k]] = true;
  CEED_TRY(CountTerms(op, is_skipped, NULL));
  CEED_TRY(VectorCheckLength(ceed, mult, "mult", op->active_lengths[INPUTS]));
  CEED_TRY(CEED_NEW(ceed, mult->length, &tally.last_term));
  CEED_TRY(VectorAcquireOnHost(mult, ACCESS_WRITE, &tally.counts));
  if (mult->length) memset(tally.counts, 0, (size_t)mult->length * sizeof *tally.counts);
  CountTerms(op, is_skipped, &tally);
  err = VectorRelease(mult, ACCESS_WRITE);
done:
  free(is_skipped);
  free(tally.last_term);
  return err;
}
