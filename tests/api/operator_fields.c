// Building operators, the rules for their fields, and what their getters and views report.
#include "support/small_operator.h"

#define NO_RSTR CEED_ELEMRESTRICTION_NONE
#define NO_BASIS CEED_BASIS_NONE
#define ACTIVE CEED_VECTOR_ACTIVE

static CeedOperator Unbound(Ceed ceed, CeedQFunction qf) {
  CeedOperator op;

  CeedOperatorCreate(ceed, qf, CEED_QFUNCTION_NONE, NULL, &op);
  return Keep(op);
}

static CeedOperator UnboundAtPoints(Ceed ceed) {
  CeedOperator op;

  CeedOperatorCreateAtPoints(ceed, Gallery(ceed, "MassApply"), NULL, NULL, &op);
  return Keep(op);
}

static void TestCreationNeedsAQFunction(Ceed ceed) {
  CeedOperator op = NULL;

  EXPECT_ERROR(CeedOperatorCreate(ceed, NULL, NULL, NULL, &op), CEED_ERROR_MINOR, "qf is NULL");
  EXPECT_ERROR(CeedOperatorCreateAtPoints(ceed, CEED_QFUNCTION_NONE, NULL, NULL, &op), CEED_ERROR_MINOR, "_NONE");
  EXPECT_ERROR(CeedOperatorCreate(ceed, Gallery(ceed, "MassApply"), NULL, NULL, NULL), CEED_ERROR_INCOMPATIBLE,
               "op is");
  EXPECT(!op);
}

static void TestReferences(Ceed ceed) {
  CeedOperator op, copy = NULL;
  Ceed         owner;

  CeedOperatorCreateComposite(ceed, &op);
  CeedOperatorReferenceCopy(op, &copy);
  CeedOperatorReference(copy);
  CeedOperatorDestroy(&op);
  EXPECT(!op);
  CeedOperatorGetCeed(Keep(copy), &owner);
  EXPECT(Keep(owner) == ceed && CeedOperatorReturnCeed(copy) == ceed);
  CeedOperatorDestroy(&copy);
}

static void TestRefusedFields(Ceed ceed) {
  CeedElemRestriction nodes = Chain(ceed, 2, 2, 1), data = Separate(ceed, 2, 3, 1);
  CeedBasis           basis = Lagrange(ceed, 1, 1, 2, 3);
  CeedOperator        op    = Unbound(ceed, Gallery(ceed, "MassApply"));
  const struct {
    const char         *name;
    CeedElemRestriction rstr;
    CeedBasis           basis;
    int                 code;
    const char         *message;
  } cases[] = {
      {NULL, nodes, basis, CEED_ERROR_INCOMPATIBLE, "field_name is NULL"},
      {"v", NULL, basis, CEED_ERROR_INCOMPATIBLE, "rstr is NULL"},
      {"v", nodes, NULL, CEED_ERROR_INCOMPATIBLE, "basis is NULL"},
      {"v", Chain(ceed, 3, 2, 1), basis, CEED_ERROR_DIMENSION, "3 elements"},
      {"qdata", Scattered(ceed, 2, INTS(3, 3), 1), NO_BASIS, CEED_ERROR_UNSUPPORTED, "CeedOperatorCreateAtPoints"},
      {"v", nodes, Lagrange(ceed, 1, 1, 2, 4), CEED_ERROR_DIMENSION, "4 points"},
      {"qdata", nodes, NO_BASIS, CEED_ERROR_DIMENSION, "2 points"},
      {"w", nodes, basis, CEED_ERROR_INCOMPLETE, "no field \"w\""},
      {"v", NO_RSTR, basis, CEED_ERROR_INCOMPATIBLE, "CEED_ELEMRESTRICTION_NONE"},
      {"v", data, NO_BASIS, CEED_ERROR_INCOMPATIBLE, "CEED_BASIS_NONE"},
      {"qdata", nodes, basis, CEED_ERROR_INCOMPATIBLE, "CEED_BASIS_NONE"},
      {"v", Chain(ceed, 2, 2, 2), basis, CEED_ERROR_DIMENSION, "2 components"},
      {"v", Chain(ceed, 2, 3, 1), basis, CEED_ERROR_DIMENSION, "3 nodes"},
      {"v", Chain(ceed, 2, 2, 2), Lagrange(ceed, 1, 2, 2, 3), CEED_ERROR_DIMENSION, "has size 1"},
      {"qdata", data, NO_BASIS, CEED_ERROR_INCOMPATIBLE, "L-vector sizes 6 and 3"},
  };
  CeedInt num_set;

  CeedOperatorSetField(op, "u", nodes, basis, ACTIVE);
  for (int i = 0; i < COUNT_OF(cases); i++) {
    EXPECT_ERROR(CeedOperatorSetField(op, cases[i].name, cases[i].rstr, cases[i].basis, ACTIVE), cases[i].code,
                 cases[i].message);
  }
  EXPECT_ERROR(CeedOperatorSetField(op, "v", nodes, basis, NULL), CEED_ERROR_INCOMPATIBLE, "vec is NULL");
  EXPECT_ERROR(CeedOperatorSetField(SUM(ceed, op), "v", nodes, basis, ACTIVE), CEED_ERROR_INCOMPATIBLE, "composite");
  CeedOperatorGetNumArgs(op, &num_set);
  EXPECT_EQUAL(num_set, 1);
}

static void TestModeThatTheBasisLacks(Ceed ceed) {
  CeedQFunction qf;

  CeedQFunctionCreateIdentity(ceed, 1, CEED_EVAL_DIV, CEED_EVAL_NONE, &qf);
  EXPECT_ERROR(
      CeedOperatorSetField(Unbound(ceed, Keep(qf)), "input", Chain(ceed, 1, 2, 1), DenseLine(ceed, 2, 3), ACTIVE),
      CEED_ERROR_INCOMPATIBLE, "divergence");
}

static void TestObjectsOfAnotherCeed(Ceed ceed) {
  CeedOperator        op   = Unbound(ceed, Gallery(ceed, "MassApply"));
  Ceed                host = Keep(OpenCeed("/cpu/self/ref/serial"));
  CeedElemRestriction rstr = Separate(host, 2, 3, 1);

  if (IsHost()) EXPECT(!CeedOperatorSetField(op, "qdata", rstr, NO_BASIS, Blank(host, 6)));
  else EXPECT_ERROR(CeedOperatorSetField(op, "qdata", rstr, NO_BASIS, ACTIVE), CEED_ERROR_INCOMPATIBLE, "another Ceed");
}

static void TestSettingAFieldAgainReplacesIt(Ceed ceed) {
  CeedOperator        op    = Unbound(ceed, Gallery(ceed, "MassApply"));
  CeedElemRestriction nodes = Chain(ceed, 2, 2, 1), found;
  CeedBasis           basis = Lagrange(ceed, 1, 1, 2, 3);
  CeedInt             num_set, num_elem, num_points;

  CeedOperatorSetField(op, "u", Chain(ceed, 5, 3, 1), Lagrange(ceed, 1, 1, 3, 4), ACTIVE);
  CeedOperatorSetField(op, "u", nodes, basis, ACTIVE);
  CeedOperatorSetField(op, "v", nodes, basis, ACTIVE);
  CeedOperatorGetNumArgs(op, &num_set);
  CeedOperatorGetNumElements(op, &num_elem);
  CeedOperatorGetNumQuadraturePoints(op, &num_points);
  EXPECT(num_set == 2 && num_elem == 2 && num_points == 3);
  EXPECT_ERROR(CeedOperatorCheckReady(op), CEED_ERROR_INCOMPLETE, "\"qdata\"");
  CeedOperatorSetField(op, "qdata", Separate(ceed, 2, 3, 1), NO_BASIS, Blank(ceed, 6));
  CeedOperatorGetActiveElemRestriction(op, &found);
  EXPECT(Keep(found) == nodes);
}

static void TestReadiness(Ceed ceed) {
  CeedQFunction derivative = Gallery(ceed, "Scale"), qf = Gallery(ceed, "MassApply");
  CeedBasis     basis = Lagrange(ceed, 1, 1, 2, 3);
  CeedOperator  op;
  bool          flag;

  CeedOperatorCreate(ceed, qf, derivative, derivative, &op);
  EXPECT_ERROR(CeedOperatorCheckReady(SUM(ceed, Keep(op))), CEED_ERROR_INCOMPLETE, "No field");
  EXPECT_ERROR(CeedOperatorCheckReady(OPERATOR(ceed, .in = {{.basis = basis, CEED_EVAL_WEIGHT}})),
               CEED_ERROR_INCOMPLETE, "has a restriction");
  EXPECT(!CeedQFunctionIsImmutable(qf, &flag) && !flag);
  CeedOperatorSetField(op, "v", Chain(ceed, 2, 2, 1), basis, ACTIVE);
  EXPECT(!CeedQFunctionIsImmutable(qf, &flag) && flag);
  CeedOperatorSetField(op, "u", Chain(ceed, 2, 2, 1), basis, ACTIVE);
  CeedOperatorSetField(op, "qdata", Separate(ceed, 2, 3, 1), NO_BASIS, Blank(ceed, 6));
  EXPECT(!CeedOperatorIsImmutable(op, &flag) && !flag);
  CeedOperatorCheckReady(op);
  EXPECT(!CeedOperatorIsImmutable(op, &flag) && flag);
  EXPECT(!CeedQFunctionIsImmutable(derivative, &flag) && flag);
  EXPECT(!CeedOperatorIsSetupDone(op, &flag) && !flag);
  EXPECT_ERROR(CeedOperatorSetField(op, "u", Chain(ceed, 2, 2, 1), basis, ACTIVE), CEED_ERROR_MAJOR, "no longer");
}

static void TestRulesAtPoints(Ceed ceed) {
  CeedOperator        op = UnboundAtPoints(ceed), other = UnboundAtPoints(ceed);
  CeedElemRestriction nodes = Chain(ceed, 2, 2, 1), points = Scattered(ceed, 2, INTS(2, 1), 1);
  CeedElemRestriction swapped = Scattered(ceed, 2, INTS(1, 2), 1), found;
  CeedBasis           basis   = Lagrange(ceed, 1, 1, 2, 3);
  CeedVector          x       = Blank(ceed, 6), coordinates;
  CeedInt             num_points;
  bool                is_at_points;

  EXPECT_ERROR(CeedOperatorSetField(op, "u", points, basis, ACTIVE), CEED_ERROR_UNSUPPORTED, "CEED_BASIS_NONE");
  EXPECT_ERROR(CeedOperatorSetField(op, "u", nodes, DenseLine(ceed, 2, 3), ACTIVE), CEED_ERROR_MINOR, "tensor");
  CeedOperatorSetField(op, "u", nodes, basis, ACTIVE);
  CeedOperatorSetField(op, "v", nodes, Lagrange(ceed, 1, 1, 2, 2), ACTIVE);
  CeedOperatorSetField(op, "qdata", points, NO_BASIS, x);
  EXPECT_ERROR(CeedOperatorCheckReady(op), CEED_ERROR_INCOMPLETE, "has no points");
  EXPECT_ERROR(CeedOperatorAtPointsSetPoints(op, nodes, x), CEED_ERROR_INCOMPATIBLE, "another kind");
  EXPECT_ERROR(CeedOperatorAtPointsSetPoints(op, swapped, x), CEED_ERROR_INCOMPATIBLE, "other points");
  CeedOperatorAtPointsSetPoints(op, points, x);
  CeedOperatorAtPointsGetPoints(op, &found, &coordinates);
  EXPECT(Keep(found) == points && Keep(coordinates) == x);
  EXPECT(!CeedOperatorGetNumQuadraturePoints(op, &num_points) && !num_points);
  EXPECT(!CeedOperatorIsAtPoints(op, &is_at_points) && is_at_points);
  EXPECT(!CeedOperatorIsAtPoints(SUM(ceed, op), &is_at_points) && !is_at_points);
  EXPECT_ERROR(CeedOperatorAtPointsSetPoints(op, Scattered(ceed, 2, INTS(2, 1), 2), x), CEED_ERROR_DIMENSION,
               "2 coordinates");
  EXPECT_ERROR(CeedOperatorAtPointsSetPoints(SUM(ceed, op), points, x), CEED_ERROR_MINOR, "has no points");
  EXPECT_ERROR(CeedOperatorAtPointsGetPoints(SUM(ceed, op), NULL, NULL), CEED_ERROR_MINOR, "has no points");

  CeedOperatorAtPointsSetPoints(other, points, x);
  EXPECT_ERROR(CeedOperatorSetField(other, "qdata", swapped, NO_BASIS, x), CEED_ERROR_INCOMPATIBLE, "other points");
  CeedOperatorSetField(other, "u", nodes, basis, ACTIVE);
  CeedOperatorSetField(other, "v", nodes, basis, ACTIVE);
  CeedOperatorSetField(other, "qdata", Separate(ceed, 2, 2, 1), NO_BASIS, x);
  EXPECT_ERROR(CeedOperatorCheckReady(other), CEED_ERROR_INCOMPATIBLE, "1 to 2 points");
  CeedOperatorAtPointsSetPoints(other, Scattered(ceed, 1, INTS(2), 1), x);
  EXPECT_ERROR(CeedOperatorCheckReady(other), CEED_ERROR_DIMENSION, "the points have 1");
}

static void TestFieldGetters(Ceed ceed) {
  CeedElemRestriction nodes = Chain(ceed, 2, 2, 1), data = Separate(ceed, 2, 3, 1), rstr;
  CeedBasis           line   = Lagrange(ceed, 1, 1, 2, 3), basis;
  CeedVector          stored = Blank(ceed, 6), vec;
  CeedQFunction       scale  = Gallery(ceed, "Scale"), qf;
  CeedOperator op = OPERATOR(ceed, scale, .in = {{nodes, line, CEED_EVAL_GRAD}, {.basis = line, CEED_EVAL_WEIGHT}},
                             .out = {{data, .vec = stored}});
  CeedOperatorField *inputs, *outputs, field;
  CeedInt            num_inputs, num_outputs;
  CeedSize           in_length, out_length;
  const char        *name;

  CeedOperatorGetFields(op, &num_inputs, &inputs, &num_outputs, &outputs);
  EXPECT(num_inputs == 2 && num_outputs == 1);
  CeedOperatorFieldGetData(inputs[0], &name, &rstr, &basis, &vec);
  EXPECT(Keep(rstr) == nodes && Keep(basis) == line && Keep(vec) == ACTIVE);
  EXPECT_STRING(name, "in0");
  EXPECT(!CeedOperatorFieldGetElemRestriction(inputs[1], &rstr) && Keep(rstr) == NO_RSTR);
  EXPECT(!CeedOperatorFieldGetBasis(outputs[0], &basis) && Keep(basis) == NO_BASIS);
  EXPECT(!CeedOperatorFieldGetVector(outputs[0], &vec) && Keep(vec) == stored);
  EXPECT(!CeedOperatorGetFieldByName(op, "out0", &field) && field == outputs[0]);
  CeedOperatorFieldGetName(field, &name);
  EXPECT_STRING(name, "out0");
  EXPECT(!CeedOperatorGetFieldByName(op, "absent", &field) && !field);
  EXPECT(!CeedOperatorGetQFunction(op, &qf) && Keep(qf) == scale);
  EXPECT(!CeedOperatorGetActiveVectorLengths(op, &in_length, &out_length) && in_length == 3 && out_length == -1);
  EXPECT_ERROR(CeedOperatorGetActiveBases(op, NULL, &basis), CEED_ERROR_INCOMPLETE, "no active output");
  EXPECT_ERROR(CeedOperatorGetFields(SUM(ceed, op), NULL, NULL, NULL, NULL), CEED_ERROR_MINOR, "is a composite");
}

static void TestActiveObjects(Ceed ceed) {
  CeedElemRestriction nodes = Chain(ceed, 2, 2, 1), twin = Chain(ceed, 2, 2, 1), in_rstr, out_rstr;
  CeedBasis           line = Lagrange(ceed, 1, 1, 2, 3), dense = DenseLine(ceed, 2, 3), in_basis, out_basis;
  CeedOperator op = OPERATOR(ceed, .in = {{nodes, line, CEED_EVAL_INTERP}}, .out = {{twin, dense, CEED_EVAL_INTERP}});
  CeedOperator mixed =
      OPERATOR(ceed, .in = {{nodes, line, CEED_EVAL_INTERP}, {twin, Lagrange(ceed, 1, 1, 2, 3), CEED_EVAL_GRAD}});
  bool has_tensor_bases;

  CeedOperatorGetActiveBases(op, &in_basis, &out_basis);
  CeedOperatorGetActiveElemRestrictions(op, &in_rstr, &out_rstr);
  EXPECT(Keep(in_basis) == line && Keep(out_basis) == dense && Keep(in_rstr) == nodes && Keep(out_rstr) == twin);
  EXPECT(!CeedOperatorHasTensorBases(op, &has_tensor_bases) && !has_tensor_bases);
  EXPECT(!CeedOperatorHasTensorBases(mixed, &has_tensor_bases) && has_tensor_bases);
  EXPECT_ERROR(CeedOperatorGetActiveBasis(mixed, &in_basis), CEED_ERROR_MINOR, "different bases");
  EXPECT_ERROR(CeedOperatorGetActiveElemRestriction(mixed, &in_rstr), CEED_ERROR_MINOR, "different restrictions");
}

static void TestComposites(Ceed ceed) {
  CeedOperator late = Unbound(ceed, Gallery(ceed, "MassApply")), empty = SumOf(ceed, 0, NULL), *terms, found;
  CeedOperator inner = SUM(ceed, late), outer = SUM(ceed, empty, inner);
  CeedSize     length;
  CeedInt      count;
  bool         flag;

  EXPECT(!CeedOperatorIsComposite(outer, &flag) && flag);
  EXPECT(!CeedOperatorCompositeIsSequential(outer, &flag) && !flag);
  CeedOperatorCompositeSetSequential(outer, true);
  EXPECT(!CeedOperatorCompositeIsSequential(outer, &flag) && flag);
  EXPECT(!CeedOperatorCompositeGetNumSub(outer, &count) && count == 2);
  EXPECT(!CeedOperatorCompositeGetSubList(outer, &terms) && terms[0] == empty && terms[1] == inner);
  CeedOperatorSetName(inner, "inner");
  EXPECT(!CeedOperatorCompositeGetSubByName(outer, "inner", &found) && found == inner);
  EXPECT(!CeedOperatorCompositeGetSubByName(inner, "MassApply", &found) && !found);
  EXPECT_ERROR(CeedOperatorCompositeAddSub(late, empty), CEED_ERROR_MINOR, "must be a composite");
  EXPECT_ERROR(CeedOperatorCompositeAddSub(inner, outer), CEED_ERROR_INCOMPATIBLE, "term of itself");
  EXPECT_ERROR(CeedOperatorCompositeAddSub(inner, inner), CEED_ERROR_INCOMPATIBLE, "term of itself");

  EXPECT(!CeedOperatorGetActiveVectorLengths(empty, &length, NULL) && length == -1);
  CeedOperatorCheckReady(empty);
  EXPECT(!CeedOperatorGetActiveVectorLengths(empty, &length, NULL) && length == 0);

  // A term may get its active fields after it was added.
  CeedOperatorSetField(late, "u", Chain(ceed, 2, 2, 1), Lagrange(ceed, 1, 1, 2, 3), ACTIVE);
  EXPECT(!CeedOperatorGetActiveVectorLengths(outer, &length, NULL) && length == 3);
  CeedOperator longer = Pointwise(ceed, Blank(ceed, 4), NULL, NULL);

  EXPECT_ERROR(CeedOperatorCompositeAddSub(outer, longer), CEED_ERROR_MAJOR, "length 4");
  CeedOperatorCompositeAddSub(empty, longer);
  EXPECT_ERROR(CeedOperatorGetActiveVectorLengths(outer, &length, NULL), CEED_ERROR_MAJOR, "length 3");
}

static void TestNames(Ceed ceed) {
  CeedOperator op = Unbound(ceed, Gallery(ceed, "MassApply"));
  const char  *name;

  CeedOperatorSetName(op, "100%s");
  CeedOperatorGetName(op, &name);
  EXPECT_STRING(name, "100%s");
  CeedOperatorSetName(op, "");
  CeedOperatorGetName(op, &name);
  EXPECT_STRING(name, "MassApply");
  CeedOperatorGetName(SUM(ceed, op), &name);
  EXPECT_STRING(name, "");
}

static void TestViews(Ceed ceed) {
  CeedElemRestriction points = Scattered(ceed, 2, INTS(2, 1), 1);
  CeedOperator op  = OPERATOR(ceed, .in = {{.basis = Lagrange(ceed, 1, 1, 2, 3), CEED_EVAL_WEIGHT}}, .out = {{points}},
                              .points = points, .coordinates = Blank(ceed, 3));
  CeedOperator sum = SUM(ceed, SUM(ceed, op));
  CeedInt      num_tabs;

  CeedOperatorViewTerse(op, StartCapture());
  EXPECT_STRING(EndCapture(), "CeedOperator AtPoints - Mix\n");
  CeedOperatorSetName(op, "leaf");
  CeedOperatorSetNumViewTabs(sum, 1);
  EXPECT(!CeedOperatorGetNumViewTabs(sum, &num_tabs) && num_tabs == 1);
  CeedOperatorViewTerse(sum, StartCapture());
  EXPECT_STRING(EndCapture(), "  Composite CeedOperator\n    SubOperator 0\n      SubOperator 0 - leaf\n");
  CeedOperatorView(sum, StartCapture());
  EXPECT_STRING(EndCapture(),
                "  Composite CeedOperator\n"
                "    SubOperator 0:\n"
                "      SubOperator 0 - leaf:\n"
                "        2 elements with 2 max points each\n"
                "        2 fields\n"
                "        1 input field:\n"
                "          Input field 0:\n"
                "            Name: \"in0\"\n"
                "            Size: 1\n"
                "            EvalMode: quadrature weights\n"
                "            No vector\n"
                "        1 output field:\n"
                "          Output field 0:\n"
                "            Name: \"out0\"\n"
                "            Size: 1\n"
                "            EvalMode: none\n"
                "            No basis\n"
                "            Active vector\n");
}

static CeedSize FlopsOf(CeedOperator op) {
  CeedSize flops;

  CeedOperatorGetFlopsEstimate(op, &flops);
  return flops;
}

static void TestFlops(Ceed ceed) {
  CeedOperator        mass   = LineMass(ceed, 5, 2, 3, Blank(ceed, 15));
  CeedElemRestriction points = Scattered(ceed, 2, INTS(4, 1), 1);
  CeedQFunction       qf;

  EXPECT_ERROR(CeedOperatorGetFlopsEstimate(mass, &(CeedSize){0}), CEED_ERROR_INCOMPLETE, "no estimate");
  EXPECT_EQUAL(FlopsOf(LineMass(ceed, 0, 2, 3, Blank(ceed, 0))), 0);
  CeedOperatorGetQFunction(mass, &qf);
  CeedQFunctionSetUserFlopsEstimate(Keep(qf), 7);
  // For each element: interpolation, the QFunction, the transposed interpolation, and the sums of the restriction.
  EXPECT_EQUAL(FlopsOf(SUM(ceed, mass, mass)), 2 * 5 * (12 + 3 * 7 + 18 + 2));

  qf = Gallery(ceed, "Identity");
  CeedQFunctionSetUserFlopsEstimate(qf, 1);
  EXPECT_EQUAL(FlopsOf(OPERATOR(ceed, qf, .in = {{points}}, .out = {{points}}, points, Blank(ceed, 5))),
               IsHost() ? 2 * 3 : 2 * 4);
}

int main(int argc, char **argv) {
  static const Test tests[] = {
      TEST(TestCreationNeedsAQFunction),
      TEST(TestReferences),
      TEST(TestRefusedFields),
      TEST(TestModeThatTheBasisLacks),
      TEST(TestObjectsOfAnotherCeed),
      TEST(TestSettingAFieldAgainReplacesIt),
      TEST(TestReadiness),
      TEST(TestRulesAtPoints),
      TEST(TestFieldGetters),
      TEST(TestActiveObjects),
      TEST(TestComposites),
      TEST(TestNames),
      TEST(TestViews),
      TEST(TestFlops),
  };

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
