// A coarser level of an operator, with the transfers between the two spaces. All three are ordinary operators.
#include <math.h>

#include "interface/basis/create.h"
#include "interface/basis/projection.h"
#include "interface/operator/assembly/assemble.h"
#include "interface/operator/create.h"
#include "interface/operator/field.h"
#include "interface/operator/inspect.h"
#include "interface/operator/points.h"
#include "interface/operator/preconditioners/scaling.h"
#include "interface/operator/ready.h"
#include "interface/restriction/apply.h"
#include "interface/restriction/create.h"
#include "interface/vector/arithmetic.h"
#include "interface/vector/create.h"

// Where the interpolation from coarse nodes to fine nodes comes from.
typedef enum { INTERPOLATION_PROJECTED, INTERPOLATION_TENSOR, INTERPOLATION_DENSE } Interpolation;

typedef struct {
  CeedOperator      fine;
  CeedVector        multiplicity;
  Space             coarse;
  Interpolation     interpolation;
  const CeedScalar *matrix;  // The caller's interpolation; NULL for INTERPOLATION_PROJECTED.
} Level;

static int CopyFields(const Level *level, const Side *side, CeedOperator coarse) {
  for (int i = 0; i < side->num_fields; i++) {
    CeedOperatorField field = side->fields[i];
    const Space       space = FieldIsActive(field) ? level->coarse : (Space){field->rstr, field->basis};

    CEED_CALL(OperatorSetField(coarse, field->declared->name, space.rstr, space.basis, field->vec));
  }
  return CEED_ERROR_SUCCESS;
}

// Makes the fine operator's twin on the coarse space. The caller releases `*result`, also after a failure.
static int CreateCoarse(const Level *level, CeedOperator *result) {
  CeedOperator fine = level->fine;

  CEED_CALL(OperatorCreate(CeedOf(fine), fine->qf, fine->is_at_points, result));
  CeedOperator coarse = *result;

  coarse->point_settings = fine->point_settings;
  CEED_CALL(CopyFields(level, &fine->sides[INPUTS], coarse));
  CEED_CALL(CopyFields(level, &fine->sides[OUTPUTS], coarse));
  if (fine->is_at_points) CEED_CALL(OperatorSetPoints(coarse, fine->points, fine->coordinates));
  CEED_REQUIRE(CeedOf(fine), coarse->num_elem == fine->num_elem && coarse->num_points == fine->num_points,
               CEED_ERROR_DIMENSION,
               "The coarse space has %d elements of %d points and the fine one %d of %d; they must agree",
               coarse->num_elem, coarse->num_points, fine->num_elem, fine->num_points);
  CEED_CALL(OperatorSetName(coarse, fine->name));
  CEED_CALL(OperatorMakeReady(coarse));
  return TermShareAssembled(fine, coarse);
}

static int CreateInterpolation(const Level *level, CeedBasis fine, CeedBasis *basis) {
  const Ceed    ceed      = CeedOf(level->fine);
  const CeedInt num_nodes = level->coarse.rstr->elem_size;

  if (level->interpolation == INTERPOLATION_PROJECTED) return BasisCreateProjection(level->coarse.basis, fine, basis);
  CEED_REQUIRE(ceed, level->matrix, CEED_ERROR_INCOMPATIBLE, "interp_c_to_f is NULL; a transfer operator needs it");
  if (level->interpolation == INTERPOLATION_DENSE) {
    const BasisTables tables = {.P = num_nodes, .Q = fine->num_nodes, .interp = level->matrix};

    return BasisCreateDense(ceed, CEED_FE_SPACE_H1, fine->topology, fine->num_comp, tables, basis);
  }
  const BasisTables tables = {
      .P = (CeedInt)lround(pow(num_nodes, 1. / fine->dim)), .Q = fine->P, .interp = level->matrix};

  CEED_REQUIRE(ceed, fine->is_tensor, CEED_ERROR_MINOR,
               "The fine basis is not a tensor product; use CeedOperatorMultigridLevelCreateH1");
  return BasisCreateTensor(ceed, fine->dim, fine->num_comp, tables, basis);
}

// Gives each fine entry the weight one over the number of elements that hold it in all processes and terms.
static int CreateWeights(const Level *level, CeedElemRestriction unsigned_rstr, CeedVector *weights) {
  const Ceed ceed   = CeedOf(level->fine);
  int        err    = CEED_ERROR_SUCCESS;
  CeedVector copies = NULL;

  CEED_TRY(VectorCreate(ceed, unsigned_rstr->e_size, &copies));
  CEED_TRY(VectorCreate(ceed, unsigned_rstr->l_size, weights));
  CEED_TRY(VectorFill(*weights, 0));
  CEED_TRY(RestrictionApply(unsigned_rstr, CEED_NOTRANSPOSE, level->multiplicity, copies));
  CEED_TRY(RestrictionApply(unsigned_rstr, CEED_TRANSPOSE, copies, *weights));
  CEED_TRY(VectorReciprocal(*weights));
done:
  ObjectRelease(copies);
  return err;
}

static int NameTransfer(CeedOperator transfer, const char *kind, CeedOperator fine) {
  Text name = {0};
  int  err  = CEED_ERROR_SUCCESS;

  TextAppend(&name, "%s", kind);
  if (fine->name) TextAppend(&name, " for %s", fine->name);
  CEED_TRY(TextCheck(CeedOf(fine), &name));
  CEED_TRY(OperatorSetName(transfer, name.data));
done:
  TextFree(&name);
  return err;
}

// Makes the prolongation and the restriction. The caller releases both results, also after a failure.
static int CreateTransfers(const Level *level, CeedOperatorField field, CeedOperator *prolongation,
                           CeedOperator *restriction) {
  const Ceed          ceed          = CeedOf(level->fine);
  const Space         fine          = {field->rstr, CEED_BASIS_NONE};
  Space               coarse        = {level->coarse.rstr, NULL};
  CeedElemRestriction unsigned_rstr = NULL;
  CeedVector          weights       = NULL;
  int                 err           = CEED_ERROR_SUCCESS;

  CEED_REQUIRE_NAMED_OBJECT(ceed, level->multiplicity, "p_mult_fine");
  CEED_CALL(VectorCheckLength(ceed, level->multiplicity, "p_mult_fine", fine.rstr->l_size));
  CEED_REQUIRE(ceed, fine.rstr->orientation == ORIENTATION_NONE || fine.rstr->orientation == ORIENTATION_SIGNS,
               CEED_ERROR_UNSUPPORTED, "The fine restriction is curl-oriented; transfer operators allow only signs");
  CEED_REQUIRE(ceed, IsObject(field->basis), CEED_ERROR_MINOR,
               "The active input \"%s\" has no basis; transfer operators need one", field->declared->name);
  CEED_TRY(CreateInterpolation(level, field->basis, &coarse.basis));
  // Without signs, reusing the fine restriction means that a fused kernel reads its offsets once for both fields.
  if (fine.rstr->orientation == ORIENTATION_NONE) unsigned_rstr = ObjectRetain(fine.rstr);
  else CEED_TRY(RestrictionCreateUnsigned(fine.rstr, &unsigned_rstr));
  CEED_TRY(CreateWeights(level, unsigned_rstr, &weights));
  CEED_TRY(CreateScalingOperator(ceed, coarse, unsigned_rstr, weights, fine, prolongation));
  CEED_TRY(CreateScalingOperator(ceed, fine, unsigned_rstr, weights, coarse, restriction));
  CEED_TRY(NameTransfer(*prolongation, "prolongation", level->fine));
  CEED_TRY(NameTransfer(*restriction, "restriction", level->fine));
done:
  ObjectRelease(weights);
  ObjectRelease(unsigned_rstr);
  ObjectRelease(coarse.basis);
  return err;
}

static int CreateLevel(const Level *level, CeedOperator *op_coarse, CeedOperator *op_prolong,
                       CeedOperator *op_restrict) {
  const Ceed        ceed           = CeedOf(level->fine);
  const bool        has_transfers  = op_prolong || op_restrict;
  const bool        is_only_coarse = !has_transfers && level->interpolation == INTERPOLATION_PROJECTED;
  CeedOperatorField field          = NULL;
  CeedOperator      coarse = NULL, prolongation = NULL, restriction = NULL;
  int               err = CEED_ERROR_SUCCESS;

  CEED_CALL(OperatorMakeReady(level->fine));
  CEED_REQUIRE(ceed, !level->fine->is_composite, is_only_coarse ? CEED_ERROR_UNSUPPORTED : CEED_ERROR_MINOR,
               "op_fine is a composite; make a level for each of its terms");
  CEED_REQUIRE_NAMED_OBJECT(ceed, level->coarse.rstr, "rstr_coarse");
  CEED_REQUIRE(ceed, level->coarse.basis, CEED_ERROR_INCOMPATIBLE, "basis_coarse is NULL; it must not be");
  CEED_REQUIRE_POINTER(ceed, op_coarse);
  if (!is_only_coarse) CEED_CALL(TermActiveField(level->fine, INPUTS, PART_BASIS, &field));
  CEED_TRY(CreateCoarse(level, &coarse));
  if (has_transfers) CEED_TRY(CreateTransfers(level, field, &prolongation, &restriction));
  *op_coarse = ObjectRetain(coarse);
  CEED_OFFER(op_prolong, ObjectRetain(prolongation));
  CEED_OFFER(op_restrict, ObjectRetain(restriction));
done:
  ObjectRelease(coarse);
  ObjectRelease(prolongation);
  ObjectRelease(restriction);
  return err;
}

int CeedOperatorMultigridLevelCreate(CeedOperator op_fine, CeedVector p_mult_fine, CeedElemRestriction rstr_coarse,
                                     CeedBasis basis_coarse, CeedOperator *op_coarse, CeedOperator *op_prolong,
                                     CeedOperator *op_restrict) {
  CEED_ENTER(op_fine);
  const Level level = {op_fine, p_mult_fine, {rstr_coarse, basis_coarse}, INTERPOLATION_PROJECTED, NULL};

  return CreateLevel(&level, op_coarse, op_prolong, op_restrict);
}

int CeedOperatorMultigridLevelCreateTensorH1(CeedOperator op_fine, CeedVector p_mult_fine,
                                             CeedElemRestriction rstr_coarse, CeedBasis basis_coarse,
                                             const CeedScalar *interp_c_to_f, CeedOperator *op_coarse,
                                             CeedOperator *op_prolong, CeedOperator *op_restrict) {
  CEED_ENTER(op_fine);
  const Level level = {op_fine, p_mult_fine, {rstr_coarse, basis_coarse}, INTERPOLATION_TENSOR, interp_c_to_f};

  return CreateLevel(&level, op_coarse, op_prolong, op_restrict);
}

int CeedOperatorMultigridLevelCreateH1(CeedOperator op_fine, CeedVector p_mult_fine, CeedElemRestriction rstr_coarse,
                                       CeedBasis basis_coarse, const CeedScalar *interp_c_to_f, CeedOperator *op_coarse,
                                       CeedOperator *op_prolong, CeedOperator *op_restrict) {
  CEED_ENTER(op_fine);
  const Level level = {op_fine, p_mult_fine, {rstr_coarse, basis_coarse}, INTERPOLATION_DENSE, interp_c_to_f};

  return CreateLevel(&level, op_coarse, op_prolong, op_restrict);
}
