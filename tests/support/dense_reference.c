// What a random operator should give, from the definition and with dense matrices.
#include <string.h>

#include "support/random_operator.h"

typedef struct {
  const Space *space;
  CeedEvalMode mode;
  CeedInt      num_directions;
  double      *matrix;  // [direction][point][node], for the present element.
  double      *nodes;
  CeedScalar  *values;  // As the QFunction sees them.
} DenseField;

// The value or slope at `x` of the polynomial that is 1 at point `i` and 0 at the others.
static double Lagrange(CeedInt num_points, const CeedScalar *points, CeedInt i, double x, bool is_slope) {
  double value = 1, slope = 0;

  for (CeedInt k = 0; k < num_points; k++) {
    if (k == i) continue;
    slope = (slope * (x - points[k]) + value) / (points[i] - points[k]);
    value = value * (x - points[k]) / (points[i] - points[k]);
  }
  return is_slope ? slope : value;
}

// The value or slope along one axis of a tensor basis's shape function `n`, at point `q` of element `e`.
static double AxisFactor(const Space *space, CeedInt axis, bool is_slope, CeedInt e, CeedInt q, CeedInt n) {
  const Domain     *domain = space->domain;
  const CeedInt     P = space->spec.P, Q = domain->Q, j = n / IntegerPower(P, axis) % P;
  const CeedInt    *offsets = domain->point_offsets;
  const CeedScalar *matrix, *points;
  double            sum = 0;

  (is_slope && !offsets ? CeedBasisGetGrad1D : CeedBasisGetInterp1D)(space->basis, &matrix);
  if (!offsets) return matrix[q / IntegerPower(Q, axis) % Q * P + j];
  const double x = domain->coordinates[offsets[offsets[e] + q] * domain->dim + axis];

  CeedBasisGetQRef(space->basis, &points);
  for (CeedInt i = 0; i < Q; i++) sum += Lagrange(Q, points, i, x, is_slope) * matrix[i * P + j];
  return sum;
}

static double MatrixEntry(const DenseField *field, CeedInt e, CeedInt d, CeedInt q, CeedInt n) {
  const Space      *space = field->space;
  const CeedScalar *matrix;
  double            product = 1;

  if (field->mode == CEED_EVAL_NONE) return q == n;
  if (IsTensorKind(space->spec.basis)) {
    for (CeedInt axis = 0; axis < space->domain->dim; axis++) {
      product *= AxisFactor(space, axis, field->mode == CEED_EVAL_GRAD && axis == d, e, q, n);
    }
    return product;
  }
  if (field->mode == CEED_EVAL_INTERP) CeedBasisGetInterp(space->basis, &matrix);
  else if (field->mode == CEED_EVAL_GRAD) CeedBasisGetGrad(space->basis, &matrix);
  else if (field->mode == CEED_EVAL_DIV) CeedBasisGetDiv(space->basis, &matrix);
  else CeedBasisGetCurl(space->basis, &matrix);
  return matrix[(d * space->domain->num_points + q) * space->elem_size + n];
}

static double *MatrixRow(const DenseField *field, CeedInt d, CeedInt q) {
  return &field->matrix[(d * field->space->domain->num_points + q) * field->space->elem_size];
}

// Only at points does the matrix change from one element to the next.
static void Tabulate(const DenseField *field, CeedInt e) {
  if (e > 0 && !field->space->domain->point_offsets) return;
  for (CeedInt d = 0; d < field->num_directions; d++) {
    for (CeedInt q = 0; q < DomainNumPoints(field->space->domain, e); q++) {
      for (CeedInt n = 0; n < field->space->elem_size; n++) MatrixRow(field, d, q)[n] = MatrixEntry(field, e, d, q, n);
    }
  }
}

static double Weight(const Space *space, CeedInt q) {
  const CeedScalar *weights;
  double            product = 1;

  if (space->domain->point_offsets) return 1;
  CeedBasisGetQWeights(space->basis, &weights);
  if (!IsTensorKind(space->spec.basis)) return weights[q];
  for (CeedInt axis = 0; axis < space->domain->dim; axis++, q /= space->domain->Q)
    product *= weights[q % space->domain->Q];
  return product;
}

// nodes = T E l_vector for one component, or l_vector += E^T T^T nodes.
static void Restrict(const DenseField *field, CeedInt e, CeedInt c, CeedTransposeMode t_mode, CeedScalar *l_vector) {
  const Space  *space = field->space;
  const CeedInt size  = SpaceNumNodes(space, e);

  for (CeedInt n = 0; n < size; n++) {
    if (t_mode == CEED_NOTRANSPOSE) field->nodes[n] = 0;
    for (CeedInt m = n > 0 ? n - 1 : 0; m <= n + 1 && m < size; m++) {
      const double coefficient = space->transforms[3 * (e * space->elem_size + n) + 1 + m - n];
      CeedScalar  *entry       = &l_vector[SpaceIndex(space, e, c, m)];

      if (t_mode == CEED_NOTRANSPOSE) field->nodes[n] += coefficient * *entry;
      else *entry += coefficient * field->nodes[n];
    }
  }
}

// Takes a field from its L-vector to its values at the points, or back.
static void Transfer(const DenseField *field, CeedInt e, CeedTransposeMode t_mode, CeedInt row_length,
                     CeedScalar *l_vector) {
  const Space  *space    = field->space;
  const CeedInt num_comp = space->spec.num_comp, size = SpaceNumNodes(space, e);
  const bool    is_identity = field->mode == CEED_EVAL_NONE;

  Tabulate(field, e);
  for (CeedInt c = 0; c < num_comp; c++) {
    if (t_mode == CEED_NOTRANSPOSE) Restrict(field, e, c, t_mode, l_vector);
    else memset(field->nodes, 0, size * sizeof *field->nodes);
    for (CeedInt d = 0; d < field->num_directions; d++) {
      for (CeedInt q = 0; q < DomainNumPoints(space->domain, e); q++) {
        const double *row   = MatrixRow(field, d, q);
        CeedScalar   *value = &field->values[(d * num_comp + c) * row_length + q];
        double        sum   = 0;

        for (CeedInt n = is_identity ? q : 0; n < (is_identity ? q + 1 : size); n++) {
          if (t_mode == CEED_NOTRANSPOSE) sum += row[n] * field->nodes[n];
          else field->nodes[n] += row[n] * *value;
        }
        if (t_mode == CEED_NOTRANSPOSE) *value = sum;
      }
    }
    if (t_mode == CEED_TRANSPOSE) Restrict(field, e, c, t_mode, l_vector);
  }
}

static void PrepareSide(const RandomOperator *random, const OperatorSide *side, CeedInt row_length, DenseField *fields,
                        CeedScalar **values) {
  for (int f = 0; f < side->num_fields; f++) {
    DenseField *field = &fields[f];

    field->space          = &random->spaces[side->fields[f].space];
    field->mode           = side->fields[f].mode;
    field->num_directions = SpaceNumDirections(field->space, field->mode);
    field->nodes          = Scratch(field->space->elem_size, sizeof(double));
    field->matrix =
        Scratch((size_t)field->num_directions * random->domain.num_points * field->space->elem_size, sizeof(double));
    field->values = values[f] = Scratch(FieldSize(random, &side->fields[f]) * row_length, sizeof(CeedScalar));
  }
}

void AddDenseReference(const RandomOperator *random, const CeedScalar *u, CeedScalar *const outputs[NUM_VECTORS]) {
  const CeedInt multiple   = random->spec->vector_length ? random->spec->vector_length : 1;
  const CeedInt row_length = (random->domain.num_points + multiple - 1) / multiple * multiple;
  DenseField    in[MAX_CASE_FIELDS], out[MAX_CASE_FIELDS];
  CeedScalar   *in_values[MAX_CASE_FIELDS] = {0}, *out_values[MAX_CASE_FIELDS] = {0};
  CeedScalar   *inputs[NUM_VECTORS] = {[ACTIVE_VECTOR] = (CeedScalar *)u};

  for (int v = 0; v < ACTIVE_VECTOR; v++) inputs[v] = random->in.vectors[v] ? ValuesOf(random->in.vectors[v]) : NULL;
  PrepareSide(random, &random->in, row_length, in, in_values);
  PrepareSide(random, &random->out, row_length, out, out_values);
  for (CeedInt e = 0; e < random->domain.num_elem; e++) {
    for (int f = 0; f < random->in.num_fields; f++) {
      if (in[f].mode != CEED_EVAL_WEIGHT)
        Transfer(&in[f], e, CEED_NOTRANSPOSE, row_length, inputs[FieldVector(&random->in.fields[f])]);
      else
        for (CeedInt q = 0; q < random->domain.num_points; q++) in[f].values[q] = Weight(in[f].space, q);
    }
    EXPECT_EQUAL(random->function(random->context, row_length, (const CeedScalar *const *)in_values, out_values), 0);
    for (int f = 0; f < random->out.num_fields; f++) {
      CeedScalar *output = outputs[FieldVector(&random->out.fields[f])];

      if (output) Transfer(&out[f], e, CEED_TRANSPOSE, row_length, output);
    }
  }
}
