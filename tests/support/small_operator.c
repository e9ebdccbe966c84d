#include "support/small_operator.h"

#include <stdlib.h>

#include "support/random_qfunction.h"

CeedQFunction Gallery(Ceed ceed, const char *name) {
  CeedQFunction qf;

  CeedQFunctionCreateInteriorByName(ceed, name, &qf);
  return Keep(qf);
}

CeedBasis Lagrange(Ceed ceed, CeedInt dim, CeedInt num_comp, CeedInt P, CeedInt Q) {
  CeedBasis basis;

  CeedBasisCreateTensorH1Lagrange(ceed, dim, num_comp, P, Q, CEED_GAUSS, &basis);
  return Keep(basis);
}

CeedBasis DenseLine(Ceed ceed, CeedInt P, CeedInt Q) {
  CeedBasis basis;

  CeedBasisCreateH1(ceed, CEED_TOPOLOGY_LINE, 1, P, Q, RandomArray(P * Q), NULL, NULL, NULL, &basis);
  return Keep(basis);
}

CeedVector Blank(Ceed ceed, CeedSize length) {
  CeedVector vec;

  CeedVectorCreate(ceed, length, &vec);
  return Keep(vec);
}

CeedVector Filled(Ceed ceed, CeedSize length, CeedScalar value) {
  CeedVector vec = Blank(ceed, length);

  CeedVectorSetValue(vec, value);
  return vec;
}

CeedVector Noise(Ceed ceed, CeedSize length) { return Keep(RandomVector(ceed, length)); }

CeedElemRestriction Listed(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp, CeedInt comp_stride,
                           CeedSize l_size, const CeedInt *offsets) {
  CeedElemRestriction rstr;

  CeedElemRestrictionCreate(ceed, num_elem, elem_size, num_comp, comp_stride, l_size, CEED_MEM_HOST, CEED_COPY_VALUES,
                            offsets, &rstr);
  return Keep(rstr);
}

CeedElemRestriction Chain(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp) {
  CeedInt *offsets = Scratch(num_elem * elem_size, sizeof *offsets);

  for (CeedInt i = 0; i < num_elem * elem_size; i++) offsets[i] = (i - i / elem_size) * num_comp;
  return Listed(ceed, num_elem, elem_size, num_comp, 1, (num_elem * (elem_size - 1) + 1) * num_comp, offsets);
}

CeedElemRestriction Separate(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp) {
  CeedElemRestriction rstr;

  CeedElemRestrictionCreateStrided(ceed, num_elem, elem_size, num_comp, num_elem * elem_size * num_comp,
                                   INTS(1, elem_size, elem_size * num_comp), &rstr);
  return Keep(rstr);
}

CeedElemRestriction Scattered(Ceed ceed, CeedInt num_elem, const CeedInt *counts, CeedInt num_comp) {
  CeedElemRestriction rstr;
  CeedInt             num_points = 0;

  for (CeedInt e = 0; e < num_elem; e++) num_points += counts[e];
  CeedInt *offsets = Scratch(num_elem + 1 + num_points, sizeof *offsets);

  offsets[0] = num_elem + 1;
  for (CeedInt e = 0; e < num_elem; e++) offsets[e + 1] = offsets[e] + counts[e];
  for (CeedInt p = 0; p < num_points; p++) offsets[num_elem + 1 + p] = num_points - 1 - p;
  CeedElemRestrictionCreateAtPoints(ceed, num_elem, num_points, num_comp, num_points * num_comp, CEED_MEM_HOST,
                                    CEED_COPY_VALUES, offsets, &rstr);
  return Keep(rstr);
}

static bool IsGiven(const Binding *binding) { return binding->rstr || binding->basis; }

static CeedInt SizeOf(const Binding *binding) {
  CeedInt num_comp = 1, num_directions = 1;

  if (binding->rstr) CeedElemRestrictionGetNumComponents(binding->rstr, &num_comp);
  if (binding->basis) CeedBasisGetNumQuadratureComponents(binding->basis, binding->mode, &num_directions);
  return num_comp * num_directions;
}

static const char *FieldName(const char *side, int i) {
  enum { CAPACITY = 16 };
  char *name = Scratch(CAPACITY, 1);

  snprintf(name, CAPACITY, "%s%d", side, i);
  return name;
}

static void Bind(CeedOperator op, const char *name, const Binding *binding) {
  CeedVector absent = binding->rstr ? CEED_VECTOR_ACTIVE : CEED_VECTOR_NONE;

  CeedOperatorSetField(op, name, binding->rstr ? binding->rstr : CEED_ELEMRESTRICTION_NONE,
                       binding->basis ? binding->basis : CEED_BASIS_NONE, binding->vec ? binding->vec : absent);
}

static CeedQFunction Declare(Ceed ceed, const Sketch *sketch, MixContext *mix) {
  CeedQFunction        qf = sketch->qf;
  CeedQFunctionContext ctx;

  if (!qf) CeedQFunctionCreateInterior(ceed, 1, Mix, Mix_loc, &qf);
  for (int i = 0; i < COUNT_OF(sketch->in) && IsGiven(&sketch->in[i]); i++, mix->num_inputs++) {
    mix->input_sizes[i] = SizeOf(&sketch->in[i]);
    mix->is_active[i]   = sketch->in[i].rstr && !sketch->in[i].vec;
    mix->has_active_input |= mix->is_active[i];
    CeedQFunctionAddInput(qf, FieldName("in", i), mix->input_sizes[i], sketch->in[i].mode);
  }
  for (int i = 0; i < COUNT_OF(sketch->out) && IsGiven(&sketch->out[i]); i++, mix->num_outputs++) {
    mix->output_sizes[i] = SizeOf(&sketch->out[i]);
    CeedQFunctionAddOutput(qf, FieldName("out", i), mix->output_sizes[i], sketch->out[i].mode);
  }
  if (sketch->qf) return qf;
  CeedQFunctionContextCreate(ceed, &ctx);
  CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof *mix, mix);
  CeedQFunctionSetContext(qf, Keep(ctx));
  return Keep(qf);
}

CeedOperator OperatorOf(Ceed ceed, const Sketch *sketch) {
  MixContext    mix = {.vector_length = 1};
  CeedQFunction qf  = Declare(ceed, sketch, &mix);
  CeedOperator  op;

  (sketch->points ? CeedOperatorCreateAtPoints : CeedOperatorCreate)(ceed, qf, NULL, NULL, &op);
  for (int i = 0; i < mix.num_inputs; i++) Bind(op, FieldName("in", i), &sketch->in[i]);
  for (int i = 0; i < mix.num_outputs; i++) Bind(op, FieldName("out", i), &sketch->out[i]);
  if (sketch->coordinates) CeedOperatorAtPointsSetPoints(op, sketch->points, sketch->coordinates);
  return Keep(op);
}

CeedOperator SumOf(Ceed ceed, int num_terms, const CeedOperator *terms) {
  CeedOperator op;

  CeedOperatorCreateComposite(ceed, &op);
  for (int i = 0; i < num_terms; i++) CeedOperatorCompositeAddSub(op, terms[i]);
  return Keep(op);
}

CeedOperator Pointwise(Ceed ceed, CeedVector scale, CeedVector x, CeedVector y) {
  CeedSize length;

  CeedVectorGetLength(scale, &length);
  CeedElemRestriction rstr = Separate(ceed, (CeedInt)length, 1, 1);

  return OPERATOR(ceed, Gallery(ceed, "Scale"), .in = {{rstr, .vec = x}, {rstr, .vec = scale}},
                  .out = {{rstr, .vec = y}});
}

CeedOperator LineMass(Ceed ceed, CeedInt num_elem, CeedInt P, CeedInt Q, CeedVector density) {
  const Binding u = {Chain(ceed, num_elem, P, 1), Lagrange(ceed, 1, 1, P, Q), CEED_EVAL_INTERP, NULL};

  return OPERATOR(ceed, Gallery(ceed, "Scale"), .in = {u, {Separate(ceed, num_elem, Q, 1), .vec = density}},
                  .out = {u});
}

typedef struct {
  CeedSize num_rows, num_cols;
} Shape;

static Shape ShapeOf(CeedOperator op) {
  Shape shape;

  CeedOperatorGetActiveVectorLengths(op, &shape.num_cols, &shape.num_rows);
  return shape;
}

CeedScalar *AppliedMatrix(CeedOperator op) {
  const Ceed  ceed   = CeedOperatorReturnCeed(op);
  const Shape shape  = ShapeOf(op);
  CeedScalar *matrix = Scratch(shape.num_rows * shape.num_cols, sizeof *matrix);
  CeedVector  column = Blank(ceed, shape.num_rows);

  for (CeedSize j = 0; j < shape.num_cols; j++) {
    CeedScalar *unit = Scratch(shape.num_cols, sizeof *unit);

    unit[j] = 1;
    CeedOperatorApply(op, Keep(VectorOf(ceed, shape.num_cols, unit)), column, CEED_REQUEST_IMMEDIATE);
    const CeedScalar *values = ValuesOf(column);

    for (CeedSize i = 0; i < shape.num_rows; i++) matrix[i * shape.num_cols + j] = values[i];
  }
  return matrix;
}

// Frees the index arrays.
static CeedScalar *SumTriples(Shape shape, CeedSize count, CeedInt *rows, CeedInt *cols, CeedVector values) {
  CeedScalar       *matrix  = Scratch(shape.num_rows * shape.num_cols, sizeof *matrix);
  const CeedScalar *entries = ValuesOf(values);

  for (CeedSize k = 0; k < count; k++) matrix[rows[k] * shape.num_cols + cols[k]] += entries[k];
  free(rows);
  free(cols);
  return matrix;
}

CeedScalar *AssembledMatrix(CeedOperator op) {
  CeedSize count;
  CeedInt *rows, *cols;

  CeedOperatorLinearAssembleSymbolic(op, &count, &rows, &cols);
  CeedVector values = Noise(CeedOperatorReturnCeed(op), count);

  CeedOperatorLinearAssemble(op, values);
  return SumTriples(ShapeOf(op), count, rows, cols, values);
}

void ExpectExactMatrix(CeedOperator op) {
  EXPECT_ARRAY(ShapeOf(op).num_rows * ShapeOf(op).num_cols, AssembledMatrix(op), AppliedMatrix(op));
}

void ExpectExactDiagonal(CeedOperator op) {
  const CeedSize length   = ShapeOf(op).num_rows;
  CeedScalar    *expected = AppliedMatrix(op);
  CeedVector     diagonal = Noise(CeedOperatorReturnCeed(op), length);

  for (CeedSize i = 0; i < length; i++) expected[i] = expected[i * length + i];
  CeedOperatorLinearAssembleDiagonal(op, diagonal, CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(diagonal, expected);
  for (CeedSize i = 0; i < length; i++) expected[i] *= 2;
  CeedOperatorLinearAssembleAddDiagonal(op, diagonal, CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(diagonal, expected);
}

// Every node must be in some element, because the blocks of others are listed as entry (0, 0).
void ExpectExactPointBlocks(CeedOperator op) {
  const CeedScalar *matrix = AppliedMatrix(op);
  CeedSize          count;
  CeedInt          *rows, *cols;

  CeedOperatorLinearAssemblePointBlockDiagonalSymbolic(op, &count, &rows, &cols);
  CeedScalar *expected = Scratch(count, sizeof *expected);
  CeedVector  blocks   = Noise(CeedOperatorReturnCeed(op), count);

  for (CeedSize k = 0; k < count; k++) expected[k] = matrix[rows[k] * ShapeOf(op).num_cols + cols[k]];
  CeedOperatorLinearAssemblePointBlockDiagonal(op, blocks, CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(blocks, expected);
  for (CeedSize k = 0; k < count; k++) expected[k] *= 2;
  CeedOperatorLinearAssembleAddPointBlockDiagonal(op, blocks, CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(blocks, expected);
  free(rows);
  free(cols);
}
