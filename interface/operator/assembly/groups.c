#include "interface/operator/assembly/groups.h"

#include <stdlib.h>

#include "core/analysis/factors.h"
#include "interface/operator/ready.h"

// The operator owns its assembly data, so `op` is not counted.
struct CeedOperatorAssemblyData_private {
  CeedOperator       op;
  CeedBasis         *bases[NUM_SIDES];
  const CeedScalar **matrices[NUM_SIDES];  // A matrix can be large, so it is built on request.
};

void TermDropAssemblyData(CeedOperator term) {
  CeedOperatorAssemblyData data = term->assembly_data;

  for (SideIndex side = INPUTS; side < NUM_SIDES && data; side++) {
    for (int group = 0; group < term->sides[side].list.num_groups && data->matrices[side]; group++) {
      free((void *)data->matrices[side][group]);
    }
    free(data->matrices[side]);
    free(data->bases[side]);
  }
  free(data);
  term->assembly_data = NULL;
}

static int CreateAssemblyData(CeedOperator term) {
  int err = CEED_ERROR_SUCCESS;

  CEED_CALL(CEED_NEW(CeedOf(term), 1, &term->assembly_data));
  CeedOperatorAssemblyData data = term->assembly_data;

  data->op = term;
  for (SideIndex side = INPUTS; side < NUM_SIDES; side++) {
    const FieldList *list = &term->sides[side].list;

    CEED_TRY(CEED_NEW(CeedOf(term), list->num_groups, &data->bases[side]));
    CEED_TRY(CEED_NEW(CeedOf(term), list->num_groups, &data->matrices[side]));
    for (int group = 0; group < list->num_groups; group++) {
      CeedBasis basis = list->groups[group].basis;

      data->bases[side][group] = basis ? basis : CEED_BASIS_NONE;
    }
  }
done:
  if (err) TermDropAssemblyData(term);
  return err;
}

int CeedOperatorGetOperatorAssemblyData(CeedOperator op, CeedOperatorAssemblyData *data) {
  CEED_ENTER(op);
  CEED_REQUIRE(CeedOf(op), !op->is_composite, CEED_ERROR_INCOMPATIBLE, "op is a composite; ask each of its terms");
  CEED_CALL(OperatorMakeReady(op));
  if (!op->assembly_data) CEED_CALL(CreateAssemblyData(op));
  CEED_RETURN_VALUE(op, data, op->assembly_data);
}

// Writes one direction into a [point][direction][node] matrix, whose rows for one point take `point_stride`.
static int FillDirection(Direction direction, CeedSize num_points, CeedSize point_stride, CeedScalar *matrix) {
  const Field      *field     = direction.field;
  const CeedSize    num_nodes = field->rstr->elem_size;
  const CeedScalar *dense     = NULL;

  if (field->basis) CEED_CALL(BasisDenseMatrix(field->basis, field->mode, &dense));
  for (CeedSize q = 0; q < num_points; q++) {
    for (CeedSize n = 0; n < num_nodes; n++) {
      matrix[q * point_stride + n] = dense ? dense[(direction.index * num_points + q) * num_nodes + n] : q == n;
    }
  }
  return CEED_ERROR_SUCCESS;
}

static int CreateGroupMatrix(Ceed ceed, const Group *group, const CeedScalar **result) {
  const CeedSize num_nodes = group->rstr->elem_size, num_points = group->basis ? group->basis->num_points : num_nodes;
  const CeedSize point_stride = group->num_directions * num_nodes;
  CeedScalar    *matrix       = NULL;
  int            err          = CEED_ERROR_SUCCESS;

  CEED_TRY(CEED_NEW(ceed, SizeProduct(num_points, point_stride), &matrix));
  for (int d = 0; d < group->num_directions; d++) {
    CEED_TRY(FillDirection(group->directions[d], num_points, point_stride, matrix + d * num_nodes));
  }
  *result = matrix;
  matrix  = NULL;
done:
  free(matrix);
  return err;
}

static int GetSide(CeedOperatorAssemblyData data, SideIndex side, CeedInt *num_groups, CeedBasis **bases,
                   const CeedScalar ***matrices) {
  const FieldList *list = &data->op->sides[side].list;

  for (int group = 0; group < list->num_groups && matrices; group++) {
    const CeedScalar **matrix = &data->matrices[side][group];

    if (!*matrix) CEED_CALL(CreateGroupMatrix(CeedOf(data->op), &list->groups[group], matrix));
  }
  CEED_OFFER(num_groups, list->num_groups);
  CEED_OFFER(bases, data->bases[side]);
  CEED_OFFER(matrices, data->matrices[side]);
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorAssemblyDataGetBases(CeedOperatorAssemblyData data, CeedInt *num_active_bases_in,
                                     CeedBasis **active_bases_in, const CeedScalar ***assembled_bases_in,
                                     CeedInt *num_active_bases_out, CeedBasis **active_bases_out,
                                     const CeedScalar ***assembled_bases_out) {
  CEED_ENTER_PART(data);
  CEED_CALL(GetSide(data, INPUTS, num_active_bases_in, active_bases_in, assembled_bases_in));
  return GetSide(data, OUTPUTS, num_active_bases_out, active_bases_out, assembled_bases_out);
}
