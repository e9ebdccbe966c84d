#include "interface/basis/inspect.h"

#include <math.h>
#include <string.h>

#include "core/analysis/factors.h"
#include "core/analysis/tensor_basis.h"
#include "interface/enums.h"
#include "interface/object.h"

int CeedBasisGetDimension(CeedBasis basis, CeedInt *dim) {
  CEED_ENTER(basis);
  CEED_RETURN_VALUE(basis, dim, basis->dim);
}

int CeedBasisGetTopology(CeedBasis basis, CeedElemTopology *topo) {
  CEED_ENTER(basis);
  CEED_RETURN_VALUE(basis, topo, basis->topology);
}

int CeedBasisGetFESpace(CeedBasis basis, CeedFESpace *fe_space) {
  CEED_ENTER(basis);
  CEED_RETURN_VALUE(basis, fe_space, basis->space);
}

int CeedBasisGetNumComponents(CeedBasis basis, CeedInt *num_comp) {
  CEED_ENTER(basis);
  CEED_RETURN_VALUE(basis, num_comp, basis->num_comp);
}

int CeedBasisGetNumNodes(CeedBasis basis, CeedInt *P) {
  CEED_ENTER(basis);
  CEED_RETURN_VALUE(basis, P, basis->num_nodes);
}

int CeedBasisGetNumQuadraturePoints(CeedBasis basis, CeedInt *Q) {
  CEED_ENTER(basis);
  CEED_RETURN_VALUE(basis, Q, basis->num_points);
}

int CeedBasisIsTensor(CeedBasis basis, bool *is_tensor) {
  CEED_ENTER(basis);
  CEED_RETURN_VALUE(basis, is_tensor, basis->is_tensor);
}

int CeedBasisIsCollocated(CeedBasis basis, bool *is_collocated) {
  CEED_ENTER(basis);
  CEED_RETURN_VALUE(basis, is_collocated, basis->is_collocated);
}

int CeedBasisGetQRef(CeedBasis basis, const CeedScalar **q_ref) {
  CEED_ENTER(basis);
  CEED_RETURN_VALUE(basis, q_ref, basis->q_ref);
}

int CeedBasisGetQWeights(CeedBasis basis, const CeedScalar **q_weights) {
  CEED_ENTER(basis);
  CEED_RETURN_VALUE(basis, q_weights, basis->q_weight);
}

int CeedBasisGetNumNodes1D(CeedBasis basis, CeedInt *P_1d) {
  CEED_ENTER(basis);
  CEED_CALL(BasisRequireTensor(basis, CEED_ERROR_MINOR));
  CEED_RETURN_VALUE(basis, P_1d, basis->P);
}

int CeedBasisGetNumQuadraturePoints1D(CeedBasis basis, CeedInt *Q_1d) {
  CEED_ENTER(basis);
  CEED_CALL(BasisRequireTensor(basis, CEED_ERROR_MINOR));
  CEED_RETURN_VALUE(basis, Q_1d, basis->Q);
}

int CeedBasisGetInterp1D(CeedBasis basis, const CeedScalar **interp_1d) {
  CEED_ENTER(basis);
  CEED_CALL(BasisRequireTensor(basis, CEED_ERROR_MINOR));
  CEED_RETURN_VALUE(basis, interp_1d, basis->interp);
}

int CeedBasisGetGrad1D(CeedBasis basis, const CeedScalar **grad_1d) {
  CEED_ENTER(basis);
  CEED_CALL(BasisRequireTensor(basis, CEED_ERROR_MINOR));
  CEED_RETURN_VALUE(basis, grad_1d, basis->derivative);
}

int CeedBasisGetNumQuadratureComponents(CeedBasis basis, CeedEvalMode eval_mode, CeedInt *q_comp) {
  CEED_ENTER(basis);
  CEED_CALL(CheckEvalMode(CeedOf(basis), eval_mode));
  CEED_RETURN_VALUE(basis, q_comp, BasisNumDirections(basis, eval_mode));
}

static int GetMatrix(CeedBasis basis, CeedEvalMode mode, const CeedScalar **matrix) {
  CEED_REQUIRE_POINTER(CeedOf(basis), matrix);
  if (BasisHasMode(basis, mode)) return BasisDenseMatrix(basis, mode, matrix);
  *matrix = NULL;
  return CEED_ERROR_SUCCESS;
}

int CeedBasisGetInterp(CeedBasis basis, const CeedScalar **interp) {
  CEED_ENTER(basis);
  return GetMatrix(basis, CEED_EVAL_INTERP, interp);
}

int CeedBasisGetGrad(CeedBasis basis, const CeedScalar **grad) {
  CEED_ENTER(basis);
  return GetMatrix(basis, CEED_EVAL_GRAD, grad);
}

int CeedBasisGetDiv(CeedBasis basis, const CeedScalar **div) {
  CEED_ENTER(basis);
  return GetMatrix(basis, CEED_EVAL_DIV, div);
}

int CeedBasisGetCurl(CeedBasis basis, const CeedScalar **curl) {
  CEED_ENTER(basis);
  return GetMatrix(basis, CEED_EVAL_CURL, curl);
}

int CeedBasisGetCollocatedGrad(CeedBasis basis, CeedScalar *colo_grad_1d) {
  CEED_ENTER(basis);
  CEED_REQUIRE_POINTER(CeedOf(basis), colo_grad_1d);
  CEED_CALL(BasisRequireTensor(basis, CEED_ERROR_MINOR));
  CEED_REQUIRE(CeedOf(basis), basis->Q >= basis->P, CEED_ERROR_UNSUPPORTED,
               "The basis has P = %d and Q = %d; a collocated gradient needs Q >= P", basis->P, basis->Q);
  return FitCollocatedGrad(CeedOf(basis), LineMatrixOf(basis->interp, basis->Q, basis->P),
                           LineMatrixOf(basis->derivative, basis->Q, basis->P), colo_grad_1d, NULL);
}

int CeedBasisGetChebyshevInterp1D(CeedBasis basis, CeedScalar *chebyshev_interp_1d) {
  CEED_ENTER(basis);
  CEED_REQUIRE_POINTER(CeedOf(basis), chebyshev_interp_1d);
  CEED_CALL(BasisRequireEvaluableAtPoints(basis));
  memcpy(chebyshev_interp_1d, basis->chebyshev, (size_t)basis->Q * (size_t)basis->P * sizeof *basis->chebyshev);
  return CEED_ERROR_SUCCESS;
}

static void ViewRow(FILE *stream, CeedSize length, const CeedScalar *values) {
  for (CeedSize i = 0; i < length; i++) fprintf(stream, "\t% 12.8f", fabs(values[i]) <= 1e-14 ? 0.0 : values[i]);
  fputc('\n', stream);
}

static void ViewArray(CeedBasis basis, FILE *stream, const char *name, CeedSize num_rows, CeedSize num_columns,
                      const CeedScalar *values) {
  char label[16];

  snprintf(label, sizeof label, "%s%s:", name, basis->is_tensor ? "1d" : "");
  if (num_rows > 1) ViewLine(basis, stream, "  %s", label);
  for (CeedSize i = 0; i < num_rows; i++) {
    for (CeedInt tab = 0; tab < basis->object.num_tabs; tab++) fputs("  ", stream);
    if (num_rows > 1) fprintf(stream, "    [%td]", i);
    else fprintf(stream, "  %-10s", label);
    ViewRow(stream, num_columns, &values[i * num_columns]);
  }
}

int BasisView(CeedObject object, FILE *stream) {
  static const char *const derivative_names[] = {
      [CEED_FE_SPACE_H1] = "grad", [CEED_FE_SPACE_HDIV] = "div", [CEED_FE_SPACE_HCURL] = "curl"};
  CeedBasis      basis = (CeedBasis)object;
  const CeedSize P = basis->P, Q = basis->Q;

  ViewLine(basis, stream, "CeedBasis in a %s on a %s element", CeedFESpaces[basis->space],
           CeedElemTopologies[basis->topology]);
  ViewLine(basis, stream, "  P: %td", P);
  ViewLine(basis, stream, "  Q: %td", Q);
  ViewLine(basis, stream, "  dimension: %d", basis->dim);
  ViewLine(basis, stream, "  field components: %d", basis->num_comp);
  ViewArray(basis, stream, "qref", 1, basis->is_tensor ? Q : Q * basis->dim, basis->q_ref);
  ViewArray(basis, stream, "qweight", 1, Q, basis->q_weight);
  ViewArray(basis, stream, "interp", BasisTableRows(basis, CEED_EVAL_INTERP), P, basis->interp);
  ViewArray(basis, stream, derivative_names[basis->space], BasisTableRows(basis, BasisDerivativeMode(basis)), P,
            basis->derivative);
  return CEED_ERROR_SUCCESS;
}

int CeedBasisGetCeed(CeedBasis basis, Ceed *ceed) {
  CEED_ENTER(basis);
  return ObjectGetCeed(basis, ceed);
}

Ceed CeedBasisReturnCeed(CeedBasis basis) {
  CEED_ENTER_FUNCTION();
  return ObjectReturnCeed(basis);
}

int CeedBasisSetNumViewTabs(CeedBasis basis, CeedInt num_tabs) {
  CEED_ENTER(basis);
  return ObjectSetNumTabs(basis, num_tabs);
}

int CeedBasisGetNumViewTabs(CeedBasis basis, CeedInt *num_tabs) {
  CEED_ENTER(basis);
  return ObjectGetNumTabs(basis, num_tabs);
}

int CeedBasisView(CeedBasis basis, FILE *stream) {
  CEED_ENTER(basis);
  return ObjectView(basis, stream);
}
