#include "backends/ref/basis.h"

#include <stdlib.h>
#include <string.h>

#include "core/math/line_matrix.h"
#include "core/memory.h"

// v[a][o][b] += sum over i of m(o, i) u[a][i][b], for a < num_slow and b < num_fast.
static void ContractAdd(LineMatrix m, CeedSize num_slow, CeedSize num_fast, const CeedScalar *u, CeedScalar *v) {
  for (CeedSize a = 0; a < num_slow; a++) {
    for (CeedInt o = 0; o < m.num_out; o++) {
      for (CeedSize b = 0; b < num_fast; b++) {
        CeedScalar sum = 0;

        for (CeedInt i = 0; i < m.num_in; i++) sum += LineMatrixEntry(m, o, i) * u[(a * m.num_in + i) * num_fast + b];
        v[(a * m.num_out + o) * num_fast + b] += sum;
      }
    }
  }
}

static LineMatrix Directed(LineMatrix m, CeedTransposeMode t_mode) {
  return t_mode == CEED_TRANSPOSE ? LineMatrixTransposed(m) : m;
}

// The values at `x`, or the derivatives, of the shape functions along one axis, summed from their Chebyshev series.
static LineMatrix TabulateAt(CeedBasis basis, CeedScalar x, bool is_derivative, CeedScalar *row) {
  // T_0, and T_{-1} = T_1, from which the recurrence T_{k+1} = 2 x T_k - T_{k-1} can start.
  double value = 1, slope = 0, last_value = x, last_slope = 1;

  memset(row, 0, basis->P * sizeof *row);
  for (CeedSize k = 0; k < basis->Q; k++) {
    const double next_value = 2 * x * value - last_value, next_slope = 2 * value + 2 * x * slope - last_slope;

    for (CeedInt j = 0; j < basis->P; j++)
      row[j] += basis->chebyshev[k * basis->P + j] * (is_derivative ? slope : value);
    last_value = value, value = next_value;
    last_slope = slope, slope = next_slope;
  }
  return LineMatrixOf(row, 1, basis->P);
}

// No stage of a tensor contraction is larger than both of its ends.
static CeedSize StageSize(CeedBasis basis) { return SizeMax(basis->num_nodes, basis->num_points); }

CeedSize RefBasisWorkSize(CeedBasis basis) { return basis->is_tensor ? 2 * StageSize(basis) + basis->P : 0; }

// Sum factorisation: one contraction for each axis, with the derivative's matrix along `derivative_axis` if that axis
// is not negative. The points are the whole quadrature grid, or else the single point `p` of `points`.
static void TensorAdd(CeedBasis basis, CeedInt derivative_axis, CeedTransposeMode t_mode, ElementPoints points,
                      CeedInt p, const CeedScalar *u, CeedScalar *v, CeedScalar *work) {
  CeedScalar *row      = &work[2 * StageSize(basis)];
  CeedSize    num_fast = 1;
  CeedSize    num_slow = t_mode == CEED_NOTRANSPOSE ? basis->num_nodes : points.coordinates ? 1 : basis->num_points;

  for (CeedSize axis = 0; axis < basis->dim; axis++) {
    const bool is_derivative = axis == derivative_axis, is_last = axis == basis->dim - 1;
    LineMatrix m = LineMatrixOf(is_derivative ? basis->derivative : basis->interp, basis->Q, basis->P);

    if (points.coordinates) m = TabulateAt(basis, points.coordinates[axis * points.count + p], is_derivative, row);
    m = Directed(m, t_mode);
    num_slow /= m.num_in;
    CeedScalar *stage = is_last ? v : &work[axis % 2 * StageSize(basis)];

    if (!is_last) memset(stage, 0, num_slow * m.num_out * num_fast * sizeof *stage);
    ContractAdd(m, num_slow, num_fast, u, stage);
    num_fast *= m.num_out;
    u = stage;
  }
}

void RefBasisAdd(CeedBasis basis, CeedEvalMode mode, CeedInt direction, CeedTransposeMode t_mode, ElementPoints points,
                 const CeedScalar *u, CeedScalar *v, CeedScalar *work) {
  const CeedInt derivative_axis = mode == CEED_EVAL_GRAD ? direction : -1;

  if (!basis->is_tensor) {
    const CeedScalar *matrices = mode == CEED_EVAL_INTERP ? basis->interp : basis->derivative;
    const CeedScalar *matrix   = &matrices[(CeedSize)direction * basis->num_points * basis->num_nodes];

    ContractAdd(Directed(LineMatrixOf(matrix, basis->num_points, basis->num_nodes), t_mode), 1, 1, u, v);
  } else if (!points.coordinates) {
    TensorAdd(basis, derivative_axis, t_mode, points, 0, u, v, work);
  } else {
    for (CeedInt p = 0; p < points.count; p++) {
      if (t_mode == CEED_NOTRANSPOSE) TensorAdd(basis, derivative_axis, t_mode, points, p, u, &v[p], work);
      else TensorAdd(basis, derivative_axis, t_mode, points, p, &u[p], v, work);
    }
  }
}

CeedScalar RefBasisWeight(CeedBasis basis, CeedInt q) {
  if (!basis->is_tensor) return basis->q_weight[q];
  CeedScalar weight = 1;

  for (CeedInt axis = 0; axis < basis->dim; axis++, q /= basis->Q) weight *= basis->q_weight[q % basis->Q];
  return weight;
}

static void WriteWeights(CeedBasis basis, CeedSize num_elem, CeedScalar *v) {
  for (CeedInt q = 0; q < basis->num_points; q++) {
    for (CeedSize e = 0; e < num_elem; e++) v[q * num_elem + e] = RefBasisWeight(basis, q);
  }
}

// Adds one direction of one component, for all elements. The caller's arrays interleave the elements, so each is
// copied to and from the start of `work`.
static void AddInterleaved(const BasisApplication *application, CeedInt d, CeedInt c, ElementPoints points,
                           CeedScalar *work) {
  CeedBasis      basis      = application->basis;
  const bool     is_forward = application->t_mode == CEED_NOTRANSPOSE;
  const CeedSize num_elem   = application->num_elem;
  const CeedSize node_row   = (CeedSize)c * basis->num_nodes,
                 point_row  = ((CeedSize)d * basis->num_comp + c) * points.count;
  const CeedSize u_size = is_forward ? basis->num_nodes : points.count, u_row = is_forward ? node_row : point_row;
  const CeedSize v_size = is_forward ? points.count : basis->num_nodes, v_row = is_forward ? point_row : node_row;
  CeedScalar    *u = work, *v = &u[u_size];

  for (CeedSize e = 0; e < num_elem; e++) {
    for (CeedSize i = 0; i < u_size; i++) u[i] = application->u[(u_row + i) * num_elem + e];
    memset(v, 0, v_size * sizeof *v);
    RefBasisAdd(basis, application->mode, d, application->t_mode, points, u, v, &v[v_size]);
    for (CeedSize i = 0; i < v_size; i++) application->v[(v_row + i) * num_elem + e] += v[i];
  }
}

int RefApplyBasis(const BasisApplication *application) {
  CeedBasis basis = application->basis;

  if (application->mode == CEED_EVAL_WEIGHT) {
    WriteWeights(basis, application->num_elem, application->v);
    return CEED_ERROR_SUCCESS;
  }
  const ElementPoints points         = application->num_points
                                           ? (ElementPoints){*application->num_points, application->coordinates}
                                           : (ElementPoints){basis->num_points, NULL};
  const CeedInt       num_directions = BasisNumDirections(basis, application->mode);
  const CeedSize      v_size =
      application->t_mode == CEED_TRANSPOSE ? basis->num_nodes : (CeedSize)num_directions * points.count;
  CeedScalar *work;

  CEED_CALL(CEED_NEW(CeedOf(basis), RefBasisWorkSize(basis) + basis->num_nodes + points.count, &work));
  if (!application->add && v_size > 0)
    memset(application->v, 0, v_size * basis->num_comp * application->num_elem * sizeof *work);
  for (CeedInt d = 0; points.count > 0 && d < num_directions; d++) {
    for (CeedInt c = 0; c < basis->num_comp; c++) AddInterleaved(application, d, c, points, work);
  }
  free(work);
  return CEED_ERROR_SUCCESS;
}
