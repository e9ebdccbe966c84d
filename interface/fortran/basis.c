// The Fortran subroutines for bases and quadrature rules.
#include "interface/fortran/binding.h"

SUBROUTINE ceedbasiscreatetensorh1lagrange_(const int *ceed_id, const CeedInt *dim, const CeedInt *num_comp,
                                            const CeedInt *P, const CeedInt *Q, const CeedQuadMode *quad_mode,
                                            int *basis_id, int *err) {
  LOOK_UP(Ceed, ceed);
  CREATE(CeedBasis, basis, CeedBasisCreateTensorH1Lagrange(ceed, *dim, *num_comp, *P, *Q, *quad_mode, &basis));
}

// Defines a subroutine that makes a basis from its matrices. `Shape` is the type of the dimension or topology.
#define BASIS_CREATOR(name, Create, Shape)                                                                             \
  SUBROUTINE name(const int *ceed_id, const Shape *shape, const CeedInt *num_comp, const CeedInt *P, const CeedInt *Q, \
                  const CeedScalar *interp, const CeedScalar *derivative, const CeedScalar *q_ref,                     \
                  const CeedScalar *q_weights, int *basis_id, int *err) {                                              \
    LOOK_UP(Ceed, ceed);                                                                                               \
    CREATE(CeedBasis, basis, Create(ceed, *shape, *num_comp, *P, *Q, interp, derivative, q_ref, q_weights, &basis));   \
  }

BASIS_CREATOR(ceedbasiscreatetensorh1_, CeedBasisCreateTensorH1, CeedInt)
BASIS_CREATOR(ceedbasiscreateh1_, CeedBasisCreateH1, CeedElemTopology)
BASIS_CREATOR(ceedbasiscreatehdiv_, CeedBasisCreateHdiv, CeedElemTopology)
BASIS_CREATOR(ceedbasiscreatehcurl_, CeedBasisCreateHcurl, CeedElemTopology)

SUBROUTINE ceedbasisapply_(const int *basis_id, const CeedInt *num_elem, const CeedTransposeMode *t_mode,
                           const CeedEvalMode *eval_mode, const int *u_id, const int *v_id, int *err) {
  LOOK_UP(CeedBasis, basis);
  LOOK_UP(CeedVector, u);
  LOOK_UP(CeedVector, v);
  *err = CeedBasisApply(basis, *num_elem, *t_mode, *eval_mode, u, v);
}

SUBROUTINE ceedbasisgetnumnodes_(const int *basis_id, CeedInt *P, int *err) {
  LOOK_UP(CeedBasis, basis);
  *err = CeedBasisGetNumNodes(basis, P);
}

SUBROUTINE ceedbasisgetnumquadraturepoints_(const int *basis_id, CeedInt *Q, int *err) {
  LOOK_UP(CeedBasis, basis);
  *err = CeedBasisGetNumQuadraturePoints(basis, Q);
}

SUBROUTINE ceedbasisgetcollocatedgrad_(const int *basis_id, CeedScalar *matrix, int *err) {
  LOOK_UP(CeedBasis, basis);
  *err = CeedBasisGetCollocatedGrad(basis, matrix);
}

// Defines a subroutine that gives the offset of the table that `Get` lends.
#define TABLE_GETTER(name, Get)                                                              \
  SUBROUTINE name(const int *basis_id, const CeedScalar *array, int64_t *offset, int *err) { \
    const CeedScalar *table;                                                                 \
    LOOK_UP(CeedBasis, basis);                                                               \
    FORTRAN_CALL(Get(basis, &table));                                                        \
    *offset = OffsetOf(table, array);                                                        \
  }

TABLE_GETTER(ceedbasisgetinterp1d_, CeedBasisGetInterp1D)
TABLE_GETTER(ceedbasisgetgrad1d_, CeedBasisGetGrad1D)
TABLE_GETTER(ceedbasisgetqref_, CeedBasisGetQRef)

SUBROUTINE ceedgaussquadrature_(const CeedInt *Q, CeedScalar *points, CeedScalar *weights, int *err) {
  *err = CeedGaussQuadrature(*Q, points, weights);
}

SUBROUTINE ceedlobattoquadrature_(const CeedInt *Q, CeedScalar *points, CeedScalar *weights, int *err) {
  *err = CeedLobattoQuadrature(*Q, points, weights);
}
