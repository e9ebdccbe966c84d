// The estimate of an operator's work, by the API's fixed formula.
#include "interface/basis/flops.h"
#include "interface/operator/operator.h"
#include "interface/operator/ready.h"
#include "interface/restriction/apply.h"

// Adds to the estimate, saturating at PTRDIFF_MAX.
static void AddFlops(CeedSize *flops, CeedSize more) { *flops += SizeMin(more, PTRDIFF_MAX - *flops); }

// At points, a device pads every element to the largest count, and a host does not.
static CeedInt PointsPerElement(CeedOperator term) {
  if (!term->is_at_points || CeedOf(term)->backend->side == CEED_MEM_DEVICE) return term->num_points;
  return (CeedInt)DivideUp(term->points->num_points, term->num_elem);
}

static int AddSide(CeedOperator term, const FieldList *list, CeedTransposeMode t_mode, CeedSize *flops) {
  for (const Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    CeedSize basis_flops = 0;

    if (!field->is_active) continue;
    if (field->basis) {
      CEED_CALL(
          BasisFlops(field->basis, t_mode, field->mode, term->is_at_points, PointsPerElement(term), &basis_flops));
    }
    AddFlops(flops, RestrictionFlops(field->rstr, t_mode));
    AddFlops(flops, SizeProduct(term->num_elem, basis_flops));
  }
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorGetFlopsEstimate(CeedOperator op, CeedSize *flops) {
  CEED_ENTER(op);
  CeedSize sum = 0;

  CEED_CALL(OperatorMakeReady(op));
  for (int i = 0; i < op->num_terms; i++) {
    CeedOperator term = op->terms[i];

    if (!term->num_elem) continue;
    CEED_REQUIRE(CeedOf(op), term->qf->flops >= 0, CEED_ERROR_INCOMPLETE,
                 "The QFunction \"%s\" has no estimate; call CeedQFunctionSetUserFlopsEstimate",
                 QFunctionName(term->qf));
    CEED_CALL(AddSide(term, &term->sides[INPUTS].list, CEED_NOTRANSPOSE, &sum));
    AddFlops(&sum, SizeProduct(SizeProduct(term->num_elem, PointsPerElement(term)), term->qf->flops));
    CEED_CALL(AddSide(term, &term->sides[OUTPUTS].list, CEED_TRANSPOSE, &sum));
  }
  CEED_RETURN_VALUE(op, flops, sum);
}
