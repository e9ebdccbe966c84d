// Which terms of a composite run side by side, as its plan shows. The dependencies come from the compiled kernels.
#include <stdlib.h>
#include <string.h>

#include "support/sum_of_terms.h"

enum { NUM_NODES = 1000 };

static void ExpectView(CeedOperator op, const char *on_cuda) {
  SumacOperatorViewPlan(op, StartCapture());
  EXPECT_CONTAINS(EndCapture(), strstr(TestResource(), "/cuda") ? on_cuda : "terms: in turn");
}

static void ExpectPlan(CeedOperator op, const Sum *sum, const char *on_cuda) {
  CeedOperatorApply(op, SumRandomVector(sum), SumRandomVector(sum), CEED_REQUEST_IMMEDIATE);
  ExpectView(op, on_cuda);
}

static Sum CreateThreeTerms(Ceed ceed, TermCase second, TermCase third) {
  const Sum sum = SumCreate(ceed, NUM_NODES, true);

  SumAddTerm(&sum, (TermCase){0, 1, NUM_NODES, .shares_nodes = true});
  SumAddTerm(&sum, second);
  SumAddTerm(&sum, third);
  return sum;
}

// The first launch of each graph zeroes the output.
static void TestDependencies(Ceed ceed) {
  static const struct {
    const char *why;
    TermCase    second, third;
    const char *plan;
  } rows[] = {
      {"a writable context that none writes",
       {0, 1, 9, .shares_nodes = true},
       {5, 1, 9, .shares_nodes = true},
       "4 launches, 2 deep"},
      {"pieces of a boundary",
       {0, 7, 9, .shares_nodes = false},
       {7, 1, 9, .shares_nodes = false},
       "4 launches, 2 deep"},
      {"plain stores",
       {0, 1, NUM_NODES / 2, .shares_nodes = false},
       {5, 1, 9, .shares_nodes = true},
       "4 launches, 4 deep"},
      {"a written context",
       {0, 1, 9, .shares_nodes = true, .writes_context = true},
       {5, 1, 9, .shares_nodes = true},
       "4 launches, 4 deep"},
      {"a shared passive input",
       {0, 1, 9, .shares_nodes = true, .in = 1},
       {5, 1, 9, .shares_nodes = true, .in = 1},
       "4 launches, 2 deep"},
      {"a write after a read",
       {0, 1, 9, .shares_nodes = true, .in = 1},
       {5, 1, 9, .shares_nodes = true, .out = 1},
       "5 launches, 3 deep"},
      {"a read after a write",
       {0, 1, 9, .shares_nodes = true, .out = 1},
       {5, 1, 9, .shares_nodes = true, .in = 1},
       "5 launches, 3 deep"},
  };

  for (int i = 0; i < COUNT_OF(rows); i++) {
    const Sum sum = CreateThreeTerms(ceed, rows[i].second, rows[i].third);

    SetCase("%s", rows[i].why);
    ExpectPlan(sum.op, &sum, rows[i].plan);
  }
}

static const TermCase small = {0, 1, 9, .shares_nodes = true};

static void TestHiddenWritesOfContext(Ceed ceed) {
  static const char *const names[] = {"InCall", "ThroughTable", "ThroughMember", "ThroughEither"};

  for (int i = 0; i < COUNT_OF(names); i++) {
    char     source[1024];
    TermCase writer = small;

    SetCase("%s", names[i]);
    snprintf(source, sizeof source, "%s/compile/hidden_writes.h:%s", TESTS_FOLDER, names[i]);
    writer.source = source;
    const Sum sum = CreateThreeTerms(ceed, writer, small);

    ExpectPlan(sum.op, &sum, "4 launches, 4 deep");
  }
}

// The second term's arguments share no array with the others', but the pointer in its context may lead to any.
static void TestPointerInContext(Ceed ceed) {
  const Sum sum = SumCreate(ceed, NUM_NODES, true), apart = SumCreate(ceed, NUM_NODES, true);

  SumAddTerm(&sum, small);
  SumAddTerm(&apart, (TermCase){0, 1, 9, .shares_nodes = true, .in = 1, .out = 2,
                                .source = TESTS_FOLDER "/compile/hidden_writes.h:ThroughMember"});
  CeedOperatorCompositeAddSub(sum.op, apart.op);
  SumAddTerm(&sum, small);
  CeedOperatorApplyAdd(sum.op, SumRandomVector(&sum), SumRandomVector(&sum), CEED_REQUEST_IMMEDIATE);
  ExpectView(sum.op, "3 launches, 3 deep");
}

static void TestSequentialWithin(Ceed ceed) {
  const Sum    sum = CreateThreeTerms(ceed, small, small);
  CeedOperator outer;

  CeedOperatorCreateComposite(ceed, &outer);
  CeedOperatorCompositeAddSub(Keep(outer), sum.op);
  ExpectPlan(outer, &sum, "a graph of");
  CeedOperatorCompositeSetSequential(sum.op, true);
  ExpectPlan(outer, &sum, "is sequential");
  CeedOperatorCompositeSetSequential(sum.op, false);
  ExpectPlan(outer, &sum, "a graph of");
}

// The first term zeroes a long output in its kernel, once its counters are reset, and the others wait for that.
static void TestLongOutput(Ceed ceed) {
  Sum        sum = SumCreate(ceed, 1, true);
  CeedVector u, v;

  sum.num_nodes = 1 << 24;
  for (int i = 0; i < 3; i++) SumAddTerm(&sum, small);
  CeedVectorCreate(ceed, 2 * (CeedSize)sum.num_nodes, &u);
  CeedVectorCreate(ceed, 2 * (CeedSize)sum.num_nodes, &v);
  CeedVectorSetValue(Keep(u), 0);
  CeedOperatorApply(sum.op, u, Keep(v), CEED_REQUEST_IMMEDIATE);
  ExpectView(sum.op, "4 launches, 3 deep");
}

static void TestSwitch(Ceed shared) {
  static const char *const names[] = {"CEED_CUDA_ENABLE_GRAPH", "CEED_ENABLE_CUDA_GRAPH"};

  for (int i = 0; i < COUNT_OF(names); i++) {
    setenv(names[i], "0", 1);
    const Sum sum = CreateThreeTerms(Keep(OpenCeed(TestResource())), small, small);

    unsetenv(names[i]);
    ExpectPlan(sum.op, &sum, "turned graphs off");
  }
}

static void TestSwitchOfOneOperator(Ceed ceed) {
  const Sum sum = CreateThreeTerms(ceed, small, small);

  CeedOperatorSetEnableCudaGraph(sum.op, false);
  ExpectPlan(sum.op, &sum, "has turned its graph off");
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestDependencies),       TEST(TestHiddenWritesOfContext),
                               TEST(TestPointerInContext),   TEST(TestSequentialWithin),
                               TEST(TestLongOutput),         TEST(TestSwitch),
                               TEST(TestSwitchOfOneOperator)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
