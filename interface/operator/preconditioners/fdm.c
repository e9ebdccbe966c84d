// Approximate inverses of the element matrices, by fast diagonalisation. Each element is taken to be a multiple of the
// reference element's mass or stiffness matrix, or their sum. One tensor product V of 1D eigenvectors diagonalises
// both, so the inverse is V diag(scale) V^T: an ordinary operator with the tensor basis V^T.
#include <math.h>
#include <stdlib.h>

#include "core/analysis/factors.h"
#include "core/math/dense.h"
#include "interface/basis/create.h"
#include "interface/operator/assembly/assemble.h"
#include "interface/operator/preconditioners/scaling.h"
#include "interface/operator/ready.h"
#include "interface/request.h"
#include "interface/restriction/create.h"
#include "interface/vector/access.h"
#include "interface/vector/create.h"

// Fills the [P][P] matrix A^T W A + shift Id, for the [Q][P] matrix A and the basis's weights W.
static void FillGramMatrix(CeedBasis basis, const CeedScalar *A, double shift, CeedScalar *gram) {
  const CeedSize P = basis->P;

  for (CeedSize i = 0; i < P; i++) {
    for (CeedSize j = 0; j < P; j++) {
      double sum = i == j ? shift : 0;

      for (CeedSize q = 0; q < basis->Q; q++) sum += (double)A[q * P + i] * A[q * P + j] * basis->q_weight[q];
      gram[i * P + j] = (CeedScalar)sum;
    }
  }
}

// Makes the basis V^T, and fills in the P eigenvalues.
static int CreateEigenbasis(Ceed ceed, CeedBasis basis, CeedScalar *eigenvalues, CeedBasis *eigenbasis) {
  const CeedSize P = basis->P;
  CeedScalar    *matrices;
  int            err = CEED_ERROR_SUCCESS;

  CEED_CALL(CEED_NEW(ceed, SizeProduct(3 * P, P), &matrices));
  CeedScalar *mass = matrices, *stiffness = mass + P * P, *transposed = stiffness + P * P;

  FillGramMatrix(basis, basis->interp, 0, mass);
  FillGramMatrix(basis, basis->derivative, basis->dim > 2 ? 1e-6 : 1e-4, stiffness);  // Shifted to be invertible.
  CEED_TRY(DenseEigensystem(ceed, P, stiffness, mass, stiffness, eigenvalues));
  for (CeedSize i = 0; i < P * P; i++) transposed[i] = stiffness[i % P * P + i / P];
  CEED_TRY(BasisCreateTensor(ceed, basis->dim, basis->num_comp,
                             (BasisTables){.P = basis->P, .Q = basis->P, .interp = transposed}, eigenbasis));
done:
  free(matrices);
  return err;
}

static bool HasActiveMode(const FieldList *list, CeedEvalMode mode) {
  for (int i = 0; i < list->num_fields; i++) {
    if (list->fields[i].is_active && list->fields[i].mode == mode) return true;
  }
  return false;
}

// The eigenvalue of the reference element's matrix for each column of V.
static void FillSpectrum(const FieldList *inputs, CeedBasis basis, const CeedScalar *eigenvalues, double *spectrum) {
  const double least        = basis->num_nodes * CEED_EPSILON;
  const bool   has_gradient = HasActiveMode(inputs, CEED_EVAL_GRAD);

  for (CeedInt n = 0; n < basis->num_nodes; n++) {
    double sum = HasActiveMode(inputs, CEED_EVAL_INTERP);

    for (CeedInt d = 0, rest = n; d < basis->dim && has_gradient; d++, rest /= basis->P) {
      sum += eigenvalues[rest % basis->P];
    }
    spectrum[n] = fabs(sum) < least ? least : sum;
  }
}

// The mean of D over the quadrature weight, leaving out the entries that are only rounding.
static double MeanCoefficient(CeedElemRestriction layout, const CeedScalar *assembled_qf, const CeedScalar *weights,
                              double negligible, CeedInt e) {
  double   sum   = 0;
  CeedSize count = 0;

  for (CeedInt k = 0; k < layout->num_comp; k++) {
    for (CeedInt q = 0; q < layout->elem_size; q++) {
      const double entry = assembled_qf[RestrictionIndex(layout, e, k, q)];

      if (fabs(entry) <= negligible) continue;
      sum += entry / weights[q];
      count++;
    }
  }
  return count ? sum / (double)count : 1;
}

static int FindCoefficients(CeedOperator op, CeedBasis basis, double *coefficients) {
  const CeedScalar *weights, *entries;
  CeedVector        assembled_qf = NULL;
  double            largest      = 0;
  int               err          = CEED_ERROR_SUCCESS;

  CEED_CALL(BasisDenseMatrix(basis, CEED_EVAL_WEIGHT, &weights));
  CEED_CALL(TermRefreshAssembled(op));
  assembled_qf = ObjectRetain(TermAssembledValues(op));
  if (!assembled_qf) CEED_CALL(TermEvaluateAssembled(op, &assembled_qf));
  CEED_TRY(VectorAcquireOnHost(assembled_qf, ACCESS_READ, &entries));
  for (CeedSize i = 0; i < assembled_qf->length; i++) largest = fmax(largest, fabs(entries[i]));
  for (CeedInt e = 0; e < op->num_elem; e++) {
    coefficients[e] = MeanCoefficient(op->assembled_layout, entries, weights, 100 * CEED_EPSILON * largest, e);
  }
  err = VectorRelease(assembled_qf, ACCESS_READ);
done:
  ObjectRelease(assembled_qf);
  return err;
}

static int FillScale(CeedElemRestriction rstr, const double *coefficients, const double *spectrum, CeedVector scale) {
  CeedScalar *values;

  CEED_CALL(VectorAcquireOnHost(scale, ACCESS_WRITE, &values));
  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    for (CeedInt c = 0; c < rstr->num_comp; c++) {
      for (CeedInt n = 0; n < rstr->elem_size; n++) {
        values[RestrictionIndex(rstr, e, c, n)] = (CeedScalar)(1 / (coefficients[e] * spectrum[n]));
      }
    }
  }
  return VectorRelease(scale, ACCESS_WRITE);
}

static int CreateInverse(CeedOperator op, const Field *field, CeedOperator *inverse) {
  const Ceed          ceed        = CeedOf(op);
  CeedBasis           basis       = field->basis;
  Space               eigenspace  = {field->rstr, NULL};
  CeedScalar         *eigenvalues = NULL;
  double             *spectrum = NULL, *coefficients = NULL;
  CeedElemRestriction scale_rstr = NULL;
  CeedVector          scale      = NULL;
  int                 err        = CEED_ERROR_SUCCESS;

  CEED_TRY(CEED_NEW(ceed, basis->P, &eigenvalues));
  CEED_TRY(CEED_NEW(ceed, basis->num_nodes, &spectrum));
  CEED_TRY(CEED_NEW(ceed, op->num_elem, &coefficients));
  CEED_TRY(CreateEigenbasis(ceed, basis, eigenvalues, &eigenspace.basis));
  FillSpectrum(&op->sides[INPUTS].list, basis, eigenvalues, spectrum);
  CEED_TRY(FindCoefficients(op, basis, coefficients));
  CEED_TRY(RestrictionCreateBackendStrided(ceed, op->num_elem, basis->num_nodes, basis->num_comp, &scale_rstr));
  CEED_TRY(VectorCreate(ceed, scale_rstr->l_size, &scale));
  CEED_TRY(FillScale(scale_rstr, coefficients, spectrum, scale));
  CEED_TRY(CreateScalingOperator(ceed, eigenspace, scale_rstr, scale, eigenspace, inverse));
  (*inverse)->point_settings = op->point_settings;
done:
  ObjectRelease(scale);
  ObjectRelease(scale_rstr);
  ObjectRelease(eigenspace.basis);
  free(coefficients);
  free(spectrum);
  free(eigenvalues);
  return err;
}

int CeedOperatorCreateFDMElementInverse(CeedOperator op, CeedOperator *fdm_inv, CeedRequest *request) {
  CEED_ENTER(op);
  const Ceed ceed = CeedOf(op);

  CompleteRequest(request);
  CEED_REQUIRE_POINTER(ceed, fdm_inv);
  CEED_CALL(RequireReadySingle(op));
  CEED_REQUIRE(ceed, !op->is_at_points, CEED_ERROR_UNSUPPORTED,
               "op is at points; fast diagonalisation needs a tensor quadrature rule");
  CEED_REQUIRE(ceed, op->sides[INPUTS].list.num_groups, CEED_ERROR_BACKEND, "op has no active input; it needs one");
  const Field *field = op->sides[INPUTS].list.groups[0].first_field;

  CEED_REQUIRE(ceed, field->basis && field->basis->is_tensor, CEED_ERROR_MINOR,
               "The first active input has no tensor basis; fast diagonalisation needs one");
  return CreateInverse(op, field, fdm_inv);
}
