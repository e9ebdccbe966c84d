// What the three applies zero, read and refuse, also when vectors play two roles; and contexts through operators.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/operator_qfunctions.h"
#include "support/small_operator.h"

#define NOW CEED_REQUEST_IMMEDIATE
#define NONE CEED_VECTOR_NONE

static void TestWhatEachApplyZeroes(Ceed ceed) {
  CeedVector   scale = VECTOR(ceed, 2, 3), u = VECTOR(ceed, 1, 10, 99), passive = VECTOR(ceed, 7, 7, 7);
  CeedVector   v       = VECTOR(ceed, 5, 5, 5);
  CeedOperator op      = SUM(ceed, Pointwise(ceed, scale, NULL, NULL), Pointwise(ceed, scale, NULL, passive));
  CeedRequest  request = (CeedRequest)&request;
  bool         is_setup_done;

  CeedOperatorApplyAdd(op, u, v, &request);
  EXPECT(!request && !CeedOperatorIsSetupDone(op, &is_setup_done) && is_setup_done);
  EXPECT_VECTOR(v, SCALARS(7, 35, 5));
  EXPECT_VECTOR(passive, SCALARS(9, 37, 7));
  CeedOperatorApplyAddActive(op, u, v, NULL);
  EXPECT_VECTOR(v, SCALARS(9, 65, 5));
  EXPECT_VECTOR(passive, SCALARS(2, 30, 0));
  CeedVectorScale(scale, 2);
  CeedOperatorApply(op, u, v, NOW);
  EXPECT_VECTOR(v, SCALARS(4, 60, 0));
  EXPECT_VECTOR(passive, SCALARS(4, 60, 0));
}

static void TestUnusedArguments(Ceed ceed) {
  CeedVector   x = VECTOR(ceed, 1, 10), y = Blank(ceed, 2), unused = VECTOR(ceed, 5);
  CeedOperator op = Pointwise(ceed, VECTOR(ceed, 2, 3), x, y);

  CeedOperatorApply(op, NULL, NULL, NOW);
  CeedOperatorApplyAdd(op, Blank(ceed, 1), unused, NOW);
  EXPECT_VECTOR(y, SCALARS(4, 60));
  EXPECT_VECTOR(unused, SCALARS(5));
  CeedOperatorApply(op, unused, unused, NOW);
  EXPECT_VECTOR(unused, SCALARS(0));
}

static void TestNothingToSum(Ceed ceed) {
  CeedElemRestriction none = Listed(ceed, 0, 1, 1, 1, 2, INTS(0));
  CeedVector          v = VECTOR(ceed, 5, 5), passive = VECTOR(ceed, 7, 7);

  CeedOperatorApply(SumOf(ceed, 0, NULL), NONE, v, NOW);
  EXPECT_VECTOR(v, SCALARS(0, 0));
  v = Blank(ceed, 2);
  CeedOperatorApply(OPERATOR(ceed, .in = {{none}}, .out = {{none}, {none, .vec = passive}}), NONE, v, NOW);
  EXPECT_VECTOR(v, SCALARS(0, 0));
  EXPECT_VECTOR(passive, SCALARS(0, 0));
}

static void TestInputIsOutput(Ceed ceed) {
  CeedOperator op = Pointwise(ceed, VECTOR(ceed, 2, 3), NULL, NULL);
  CeedVector   u  = VECTOR(ceed, 1, 10);

  EXPECT_ERROR(CeedOperatorApply(op, u, u, NOW), CEED_ERROR_INCOMPATIBLE, "one vector");
  CeedOperatorApplyAdd(op, u, u, NOW);
  EXPECT_VECTOR(u, SCALARS(3, 40));
  CeedOperatorApplyAdd(SUM(ceed, op, op), u, u, NOW);  // Both terms read the old values.
  EXPECT_VECTOR(u, SCALARS(15, 280));
}

static void TestPassiveInputIsAnOutput(Ceed ceed) {
  CeedElemRestriction forward  = Listed(ceed, 2, 1, 1, 1, 2, INTS(0, 1)),
                      backward = Listed(ceed, 2, 1, 1, 1, 2, INTS(1, 0));
  CeedVector   x = VECTOR(ceed, 1, 10), scale = VECTOR(ceed, 2, 3);
  CeedOperator swap =
      OPERATOR(ceed, Gallery(ceed, "Identity"), .in = {{forward, .vec = x}}, .out = {{backward, .vec = x}});

  CeedOperatorApplyAdd(swap, NONE, NONE, NOW);
  EXPECT_VECTOR(x, SCALARS(11, 11));
  CeedOperatorApplyAdd(Pointwise(ceed, scale, NULL, NULL), x, scale, NOW);
  EXPECT_VECTOR(scale, SCALARS(24, 36));
  CeedOperatorApply(Pointwise(ceed, scale, NULL, NULL), x, scale, NOW);  // Zeroing comes before reading.
  EXPECT_VECTOR(scale, SCALARS(0, 0));
  CeedOperatorApply(swap, NONE, NONE, NOW);
  EXPECT_VECTOR(x, SCALARS(0, 0));
}

static void TestPassiveOutputIsTheActiveOne(Ceed ceed) {
  CeedElemRestriction rstr = Separate(ceed, 2, 1, 1);
  CeedVector          u = VECTOR(ceed, 1, 10), v = Blank(ceed, 2), expected = Blank(ceed, 2);
  CeedOperator        op = OPERATOR(ceed, .in = {{rstr}}, .out = {{rstr}, {rstr, .vec = v}});

  CeedOperatorApply(OPERATOR(ceed, .in = {{rstr}}, .out = {{rstr}, {rstr}}), u, expected, NOW);
  CeedOperatorApply(op, u, v, NOW);
  EXPECT_VECTOR(v, ValuesOf(expected));
  CeedOperatorApplyAddActive(op, u, v, NOW);
  EXPECT_VECTOR(v, ValuesOf(expected));
}

static void TestTermsRunInOrder(Ceed ceed) {
  CeedVector   scale = VECTOR(ceed, 2, 3), u = VECTOR(ceed, 1, 10), v = Blank(ceed, 2), between = Blank(ceed, 2);
  CeedOperator first = Pointwise(ceed, scale, NULL, between), second = Pointwise(ceed, scale, between, NULL);

  CeedOperatorApply(SUM(ceed, first, second), u, v, NOW);
  EXPECT_VECTOR(v, SCALARS(4, 90));
  CeedOperatorApply(SUM(ceed, second, first), u, v, NOW);
  EXPECT_VECTOR(v, SCALARS(0, 0));
}

static void TestNestedCompositeGrows(Ceed ceed) {
  CeedOperator term = Pointwise(ceed, VECTOR(ceed, 2, 3), NULL, NULL), inner = SUM(ceed, term);
  CeedOperator outer = SUM(ceed, inner, term, inner);
  CeedVector   u = VECTOR(ceed, 1, 10), v = Blank(ceed, 2);

  CeedOperatorApply(outer, u, v, NOW);
  EXPECT_VECTOR(v, SCALARS(6, 90));
  CeedOperatorCompositeAddSub(inner, term);
  CeedOperatorApply(outer, u, v, NOW);
  EXPECT_VECTOR(v, SCALARS(10, 150));
}

static void TestRefusalChangesNothing(Ceed ceed) {
  CeedVector scale = VECTOR(ceed, 2, 3), u = VECTOR(ceed, 1, 10), v = VECTOR(ceed, 5, 5), passive = VECTOR(ceed, 7, 7);
  CeedVector late        = Blank(ceed, 2);
  CeedOperator      good = SUM(ceed, Pointwise(ceed, scale, NULL, NULL), Pointwise(ceed, scale, NULL, passive));
  CeedOperator      op   = SUM(ceed, good, Pointwise(ceed, scale, late, NULL));
  const CeedScalar *loan;

  EXPECT_ERROR(CeedOperatorApply(op, u, v, NOW), CEED_ERROR_BACKEND, "valid data");
  CeedVectorSetValue(late, 1);
  EXPECT_ERROR(CeedOperatorApply(op, NONE, v, NOW), CEED_ERROR_DIMENSION, "\"in0\" has no active vector");
  EXPECT_ERROR(CeedOperatorApply(op, u, NULL, NOW), CEED_ERROR_DIMENSION, "\"out0\" has no active vector");
  EXPECT_ERROR(CeedOperatorApply(op, VECTOR(ceed, 1), v, NOW), CEED_ERROR_DIMENSION, "has length 1");
  EXPECT_ERROR(CeedOperatorApplyAddActive(op, u, Blank(ceed, 2), NOW), CEED_ERROR_BACKEND, "valid data");
  EXPECT_ERROR(CeedOperatorApply(SUM(ceed, good, Pointwise(ceed, scale, NONE, NULL)), u, v, NOW), CEED_ERROR_DIMENSION,
               "no passive vector");
  EXPECT_ERROR(CeedOperatorApply(SUM(ceed, good, Pointwise(ceed, scale, NULL, VECTOR(ceed, 1))), u, v, NOW),
               CEED_ERROR_DIMENSION, "passive vector of field \"out0\" has length 1");
  CeedVectorGetArrayRead(passive, CEED_MEM_HOST, &loan);
  EXPECT_ERROR(CeedOperatorApply(op, u, v, NOW), CEED_ERROR_ACCESS, "Cannot grant");
  CeedVectorRestoreArrayRead(passive, &loan);
  EXPECT_VECTOR(v, SCALARS(5, 5));
  EXPECT_VECTOR(passive, SCALARS(7, 7));
  CeedOperatorApply(op, u, v, NOW);
  EXPECT_VECTOR(v, SCALARS(4, 33));
}

static void TestBorrowedArraysOnFreshVectors(Ceed ceed) {
  CeedOperator op = Pointwise(ceed, VECTOR(ceed, 2, 3), NULL, NULL);

  for (int round = 1; round <= 2; round++) {
    CeedScalar x[] = {round, 10}, y[] = {5, 5};
    CeedVector u = Blank(ceed, 2), v = Blank(ceed, 2);

    CeedVectorSetArray(u, CEED_MEM_HOST, CEED_USE_POINTER, x);
    CeedVectorSetArray(v, CEED_MEM_HOST, CEED_USE_POINTER, y);
    CeedOperatorApply(op, u, v, NOW);
    CeedVectorTakeArray(u, CEED_MEM_HOST, NULL);
    CeedVectorTakeArray(v, CEED_MEM_HOST, NULL);
    EXPECT_ARRAY(2, y, SCALARS(2 * round, 30));
  }
}

static void TestPointsChangeBetweenApplies(Ceed ceed) {
  const Binding u = {Chain(ceed, 1, 2, 1), Lagrange(ceed, 1, 1, 2, 2), CEED_EVAL_INTERP, NULL};
  CeedVector    x = VECTOR(ceed, 1);
  CeedOperator op = OPERATOR(ceed, Gallery(ceed, "Identity"), .in = {u}, .out = {u}, Scattered(ceed, 1, INTS(1), 1), x);

  CeedOperatorSetQFunctionAssemblyReuse(op, true);
  EXPECT_ARRAY(4, AppliedMatrix(op), SCALARS(0, 0, 0, 1));
  CeedVectorSetValue(x, -1);
  EXPECT_ARRAY(4, AppliedMatrix(op), SCALARS(1, 0, 0, 0));
  CeedOperatorAtPointsSetPoints(op, Scattered(ceed, 1, INTS(2), 1), VECTOR(ceed, 0, 1));
  EXPECT_ARRAY(4, AppliedMatrix(op), SCALARS(0.25, 0.25, 0.25, 1.25));
  CeedOperatorAtPointsSetPoints(op, Scattered(ceed, 1, INTS(0), 1), Blank(ceed, 0));
  EXPECT_ARRAY(4, AppliedMatrix(op), SCALARS(0, 0, 0, 0));
  EXPECT_ARRAY(4, AssembledMatrix(op), SCALARS(0, 0, 0, 0));
}

static void TestPlanView(Ceed ceed) {
  CeedOperator op = SUM(ceed, Pointwise(ceed, VECTOR(ceed, 2), NULL, NULL), LineMass(ceed, 0, 2, 3, Blank(ceed, 0)));
  const char  *resource;

  SumacOperatorViewPlan(op, StartCapture());
  const char *view = EndCapture();

  CeedGetResource(ceed, &resource);
  EXPECT_CONTAINS(view, "Composite CeedOperator\n  SubOperator 0:\n    plan: ");
  EXPECT_CONTAINS(view, "  SubOperator 1:\n    plan: none, for want of elements\n");
  if (!strcmp(resource, "/cpu/self/ref/serial")) EXPECT_CONTAINS(view, "plan: reference\n");
}

static void TestDebugOutputShowsEachPlanOnce(Ceed ceed) {
  FILE     *log     = tmpfile();
  const int console = dup(STDOUT_FILENO);
  char     *text    = Scratch(1 << 16, 1);

  fflush(stdout);
  dup2(fileno(log), STDOUT_FILENO);
  setenv("CEED_DEBUG", "1", 1);
  Ceed talker = Keep(OpenCeed("/cpu/self/ref/serial"));

  unsetenv("CEED_DEBUG");
  AppliedMatrix(Pointwise(talker, VECTOR(talker, 2, 3), NULL, NULL));
  fflush(stdout);
  dup2(console, STDOUT_FILENO);
  close(console);
  rewind(log);
  EXPECT(fread(text, 1, 1 << 16, log) > 0);
  fclose(log);
  const char *first = strstr(text, "plan: reference\n");

  EXPECT(first && !strstr(first + 1, "plan: "));
}

static CeedQFunctionContext AmplifyContextOf(Ceed ceed, double gain, size_t num_steps) {
  CeedQFunctionContext ctx;

  CeedQFunctionContextCreate(ceed, &ctx);
  CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof(AmplifyContext),
                              &(AmplifyContext){.gain = gain});
  CeedQFunctionContextRegisterDouble(ctx, "gain", offsetof(AmplifyContext, gain), 1, "the factor");
  CeedQFunctionContextRegisterInt32(ctx, "steps", offsetof(AmplifyContext, steps), num_steps, "unused");
  CeedQFunctionContextRegisterBoolean(ctx, "negated", offsetof(AmplifyContext, is_negated), 1, "the sign");
  return Keep(ctx);
}

static CeedOperator Amplifier(Ceed ceed, CeedQFunctionContext ctx) {
  CeedElemRestriction rstr = Separate(ceed, 1, 1, 1);
  CeedQFunction       qf;

  CeedQFunctionCreateInterior(ceed, 1, Amplify, Amplify_loc, &qf);
  CeedQFunctionSetContext(qf, ctx);
  return OPERATOR(ceed, Keep(qf), .in = {{rstr}}, .out = {{rstr}});
}

static CeedContextFieldLabel LabelOf(CeedOperator op, const char *name) {
  CeedContextFieldLabel label;

  CeedOperatorGetContextFieldLabel(op, name, &label);
  return label;
}

static void TestContextIsReadAtEachApply(Ceed ceed) {
  CeedOperator         op  = Amplifier(ceed, NULL);
  CeedQFunctionContext ctx = AmplifyContextOf(ceed, 3, 2), found;
  CeedVector           u = VECTOR(ceed, 1), v = VECTOR(ceed, 5);
  CeedQFunction        qf;
  void                *loan;

  EXPECT_CLOSE(*AppliedMatrix(op), 1);
  EXPECT(!CeedOperatorGetContext(op, &found) && !found && !LabelOf(op, "gain"));
  CeedOperatorGetQFunction(op, &qf);
  CeedQFunctionSetContext(Keep(qf), ctx);
  EXPECT(!CeedOperatorGetContext(op, &found) && Keep(found) == ctx);
  EXPECT_CLOSE(*AppliedMatrix(op), 3);
  CeedOperatorSetContextBoolean(op, LabelOf(op, "negated"), &(bool){true});
  EXPECT_CLOSE(*AppliedMatrix(op), -3);
  CeedQFunctionContextGetData(ctx, CEED_MEM_HOST, &loan);
  EXPECT_ERROR(CeedOperatorApply(op, u, v, NOW), CEED_ERROR_MINOR, "CeedQFunctionContext");
  CeedQFunctionContextRestoreData(ctx, &loan);
  EXPECT_VECTOR(v, SCALARS(5));
  if (!IsHost()) return;  // A device drops the result of the QFunction.
  CeedOperatorSetContextDouble(op, LabelOf(op, "gain"), &(double){0});
  EXPECT_ERROR(CeedOperatorApply(op, u, v, NOW), CEED_ERROR_BACKEND, "Amplify");
  CeedOperatorSetContextDouble(op, LabelOf(op, "gain"), &(double){2});
  CeedOperatorApply(op, u, v, NOW);
  EXPECT_VECTOR(v, SCALARS(-2));
}

static void TestLabelsOfSingleOperators(Ceed ceed) {
  CeedQFunctionContext  ctx = AmplifyContextOf(ceed, 3, 2);
  CeedOperator          op = Amplifier(ceed, ctx), twin = Amplifier(ceed, ctx);
  CeedContextFieldLabel steps = LabelOf(op, "steps"), negated = LabelOf(op, "negated");
  const int32_t        *values;
  const bool           *flag;
  size_t                count;

  CeedOperatorSetContextInt32(twin, steps, (int32_t[]){4, 5});  // The label is the context's, whoever asked for it.
  CeedOperatorGetContextInt32Read(op, steps, &count, &values);
  EXPECT(count == 2 && values[0] == 4 && values[1] == 5);
  CeedOperatorRestoreContextInt32Read(op, steps, &values);
  CeedOperatorGetContextBooleanRead(op, negated, &count, &flag);
  EXPECT(count == 1 && !*flag);
  CeedOperatorRestoreContextBooleanRead(op, negated, &flag);
  EXPECT(!values && !flag && !LabelOf(op, "absent"));
  EXPECT_ERROR(CeedOperatorSetContextDouble(op, NULL, &(double){1}), CEED_ERROR_UNSUPPORTED, "is NULL");
  EXPECT_ERROR(CeedOperatorSetContextDouble(op, steps, &(double){1}), CEED_ERROR_UNSUPPORTED, "steps");
  EXPECT_ERROR(CeedOperatorSetContextBoolean(Amplifier(ceed, NULL), negated, &(bool){1}), CEED_ERROR_UNSUPPORTED,
               "no context");
  EXPECT_ERROR(CeedOperatorSetContextBoolean(Amplifier(ceed, AmplifyContextOf(ceed, 1, 2)), negated, &(bool){1}),
               CEED_ERROR_UNSUPPORTED, "another operator");
}

static void TestLabelsOfComposites(Ceed ceed) {
  CeedOperator          last  = Amplifier(ceed, AmplifyContextOf(ceed, 4, 2));
  CeedOperator          inner = SUM(ceed, Amplifier(ceed, NULL), Amplifier(ceed, AmplifyContextOf(ceed, 3, 2)));
  CeedOperator          op    = SUM(ceed, inner, last);
  CeedContextFieldLabel gain  = LabelOf(op, "gain");
  const char           *description;
  const double         *value;
  size_t                count;

  CeedContextFieldLabelGetDescription(gain, NULL, NULL, NULL, &description, NULL);
  EXPECT_STRING(description, "the factor");
  CeedOperatorGetContextDoubleRead(op, gain, &count, &value);
  EXPECT(count == 1 && *value == 3);
  CeedOperatorRestoreContextDoubleRead(op, gain, &value);

  CeedOperatorGetContextDoubleRead(last, LabelOf(last, "gain"), &count, &value);
  EXPECT_ERROR(CeedOperatorSetContextDouble(op, gain, &(double){10}), CEED_ERROR_MINOR, "read access");
  CeedOperatorRestoreContextDoubleRead(last, LabelOf(last, "gain"), &value);
  EXPECT_CLOSE(*AppliedMatrix(op), 1 + 3 + 4);
  CeedOperatorSetContextDouble(op, gain, &(double){10});
  EXPECT_CLOSE(*AppliedMatrix(op), 1 + 10 + 10);

  CeedOperatorCompositeAddSub(inner, Amplifier(ceed, AmplifyContextOf(ceed, 5, 1)));
  EXPECT_ERROR(CeedOperatorSetContextDouble(op, gain, &(double){2}), CEED_ERROR_UNSUPPORTED, "ask for it again");
  EXPECT(LabelOf(op, "gain") == gain);
  CeedOperatorSetContextDouble(op, gain, &(double){2});
  EXPECT_CLOSE(*AppliedMatrix(op), 1 + 2 + 2 + 2);
  EXPECT_ERROR(CeedOperatorSetContextDouble(inner, gain, &(double){2}), CEED_ERROR_UNSUPPORTED, "another operator");
  EXPECT_ERROR(CeedOperatorGetContextFieldLabel(op, "steps", &gain), CEED_ERROR_INCOMPATIBLE, "must agree");
  EXPECT_ERROR(CeedOperatorGetContext(op, &(CeedQFunctionContext){0}), CEED_ERROR_INCOMPATIBLE, "composite");
}

static void TestSettingAFieldOutdatesAssembly(Ceed ceed) {
  CeedQFunctionContext ctx = AmplifyContextOf(ceed, 3, 2);
  CeedOperator         op  = Amplifier(ceed, ctx);

  CeedOperatorSetQFunctionAssemblyReuse(op, true);
  EXPECT_CLOSE(*AssembledMatrix(op), 3);
  CeedQFunctionContextSetDouble(ctx, LabelOf(op, "gain"), &(double){4});
  EXPECT_CLOSE(*AssembledMatrix(op), 3);
  CeedOperatorSetContextDouble(op, LabelOf(op, "gain"), &(double){4});
  EXPECT_CLOSE(*AssembledMatrix(op), 4);
}

int main(int argc, char **argv) {
  static const Test tests[] = {
      TEST(TestWhatEachApplyZeroes),
      TEST(TestUnusedArguments),
      TEST(TestNothingToSum),
      TEST(TestInputIsOutput),
      TEST(TestPassiveInputIsAnOutput),
      TEST(TestPassiveOutputIsTheActiveOne),
      TEST(TestTermsRunInOrder),
      TEST(TestNestedCompositeGrows),
      TEST(TestRefusalChangesNothing),
      TEST(TestBorrowedArraysOnFreshVectors),
      TEST(TestPointsChangeBetweenApplies),
      TEST(TestPlanView),
      TEST(TestDebugOutputShowsEachPlanOnce),
      TEST(TestContextIsReadAtEachApply),
      TEST(TestLabelsOfSingleOperators),
      TEST(TestLabelsOfComposites),
      TEST(TestSettingAFieldOutdatesAssembly),
  };

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
