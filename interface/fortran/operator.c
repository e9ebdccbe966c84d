// The Fortran subroutines for operators, their assembly and their preconditioners.
#include "interface/fortran/binding.h"

SUBROUTINE ceedoperatorcreate_(const int *ceed_id, const int *qf_id, const int *dqf_id, const int *dqfT_id, int *op_id,
                               int *err) {
  LOOK_UP(Ceed, ceed);
  LOOK_UP(CeedQFunction, qf);
  LOOK_UP(CeedQFunction, dqf);
  LOOK_UP(CeedQFunction, dqfT);
  CREATE(CeedOperator, op, CeedOperatorCreate(ceed, qf, dqf, dqfT, &op));
}

SUBROUTINE ceedoperatorcreatecomposite_(const int *ceed_id, int *op_id, int *err) {
  LOOK_UP(Ceed, ceed);
  CREATE(CeedOperator, op, CeedOperatorCreateComposite(ceed, &op));
}

SUBROUTINE ceedoperatorcompositeaddsub_(const int *op_id, const int *sub_id, int *err) {
  LOOK_UP(CeedOperator, op);
  LOOK_UP(CeedOperator, sub);
  *err = CeedOperatorCompositeAddSub(op, sub);
}

SUBROUTINE ceedoperatorsetfield_(const int *op_id, const char *name_text, const int *rstr_id, const int *basis_id,
                                 const int *vec_id, int *err, size_t name_length) {
  LOOK_UP(CeedOperator, op);
  LOOK_UP(CeedElemRestriction, rstr);
  LOOK_UP(CeedBasis, basis);
  LOOK_UP(CeedVector, vec);
  WITH_STRING(name, CeedOperatorSetField(op, name, rstr, basis, vec));
}

SUBROUTINE ceedoperatorsetname_(const int *op_id, const char *name_text, int *err, size_t name_length) {
  LOOK_UP(CeedOperator, op);
  WITH_STRING(name, CeedOperatorSetName(op, name));
}

// Fortran programs also pass ceed_null for a vector that the operator does not use.
#define APPLIER(name, Apply)                                                                             \
  SUBROUTINE name(const int *op_id, const int *in_id, const int *out_id, int *request, int *err) {       \
    LOOK_UP(CeedOperator, op);                                                                           \
    LOOK_UP(CeedVector, in);                                                                             \
    LOOK_UP(CeedVector, out);                                                                            \
    *err = Apply(op, in ? in : CEED_VECTOR_NONE, out ? out : CEED_VECTOR_NONE, FortranRequest(request)); \
  }

APPLIER(ceedoperatorapply_, CeedOperatorApply)
APPLIER(ceedoperatorapplyadd_, CeedOperatorApplyAdd)

SUBROUTINE ceedoperatorlinearassembleqfunction_(const int *op_id, int *assembled_id, int *rstr_id, int *request,
                                                int *err) {
  CeedVector          assembled = NULL;
  CeedElemRestriction rstr      = NULL;

  LOOK_UP(CeedOperator, op);
  FORTRAN_CALL(CeedOperatorLinearAssembleQFunction(op, &assembled, &rstr, FortranRequest(request)));
  const NewObject results[] = {{KIND_CeedVector, assembled, assembled_id}, {KIND_CeedElemRestriction, rstr, rstr_id}};

  *err = FortranPublish(results, COUNT_OF(results));
}

SUBROUTINE ceedoperatorlinearassemblediagonal_(const int *op_id, const int *assembled_id, int *request, int *err) {
  LOOK_UP(CeedOperator, op);
  LOOK_UP(CeedVector, assembled);
  *err = CeedOperatorLinearAssembleDiagonal(op, assembled, FortranRequest(request));
}

// The body of the multigrid subroutines. `call` makes the coarse operator and the two transfers in `made`.
#define CREATE_LEVEL(call)            \
  CeedOperator made[3] = {NULL};      \
  LOOK_UP(CeedOperator, op);          \
  LOOK_UP(CeedVector, mult);          \
  LOOK_UP(CeedElemRestriction, rstr); \
  LOOK_UP(CeedBasis, basis);          \
  FORTRAN_CALL(call);                 \
  *err = PublishLevel(made, coarse_id, prolong_id, restrict_id)

static int PublishLevel(const CeedOperator *made, int *coarse_id, int *prolong_id, int *restrict_id) {
  const NewObject results[] = {{KIND_CeedOperator, made[0], coarse_id},
                               {KIND_CeedOperator, made[1], prolong_id},
                               {KIND_CeedOperator, made[2], restrict_id}};

  return FortranPublish(results, COUNT_OF(results));
}

SUBROUTINE ceedoperatormultigridlevelcreate_(const int *op_id, const int *mult_id, const int *rstr_id,
                                             const int *basis_id, int *coarse_id, int *prolong_id, int *restrict_id,
                                             int *err) {
  CREATE_LEVEL(CeedOperatorMultigridLevelCreate(op, mult, rstr, basis, &made[0], &made[1], &made[2]));
}

SUBROUTINE ceedoperatormultigridlevelcreatetensorh1_(const int *op_id, const int *mult_id, const int *rstr_id,
                                                     const int *basis_id, const CeedScalar *interp, int *coarse_id,
                                                     int *prolong_id, int *restrict_id, int *err) {
  CREATE_LEVEL(CeedOperatorMultigridLevelCreateTensorH1(op, mult, rstr, basis, interp, &made[0], &made[1], &made[2]));
}

SUBROUTINE ceedoperatormultigridlevelcreateh1_(const int *op_id, const int *mult_id, const int *rstr_id,
                                               const int *basis_id, const CeedScalar *interp, int *coarse_id,
                                               int *prolong_id, int *restrict_id, int *err) {
  CREATE_LEVEL(CeedOperatorMultigridLevelCreateH1(op, mult, rstr, basis, interp, &made[0], &made[1], &made[2]));
}

SUBROUTINE ceedoperatorcreatefdmelementinverse_(const int *op_id, int *inverse_id, int *request, int *err) {
  LOOK_UP(CeedOperator, op);
  CREATE(CeedOperator, inverse, CeedOperatorCreateFDMElementInverse(op, &inverse, FortranRequest(request)));
}
