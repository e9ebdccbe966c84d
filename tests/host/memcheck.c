// Each fault of a QFunction that memcheck finds, and the element that every host backend names for an error code.
#include <math.h>

#include "support/child.h"

enum { NUM_ELEM = 43, NUM_POINTS = 5, LENGTH = NUM_ELEM * NUM_POINTS, BAD_ELEMENT = 29, BAD_POINT = 3 };

typedef enum {
  NONE,
  UNWRITTEN,
  ADDS_TO_OUTPUT,
  GIVES_NAN,
  GIVES_INFINITY,
  READS_PAST,
  READS_BEFORE,
  WRITES_PAST,
  WRITES_INPUT,
  UNDECLARED_OUTPUT,
  UNDECLARED_INPUT,
  WRITES_CONTEXT,
  RETURNS_CODE
} Fault;

typedef struct {
  Fault fault;
  int   count;
} Context;

// Copies its input, which is the number of each point, except at the bad one.
static int Faulty(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  Context *context = ctx;

  for (CeedInt i = 0; i < Q; i++) {
    const CeedScalar u     = in[0][i];
    const Fault      fault = u == BAD_ELEMENT * NUM_POINTS + BAD_POINT ? context->fault : NONE;

    if (fault == ADDS_TO_OUTPUT) out[0][i] += u;
    else if (fault != UNWRITTEN) out[0][i] = u;
    if (fault == GIVES_NAN) out[0][i] = (CeedScalar)log(-u);
    if (fault == GIVES_INFINITY) out[0][i] = (CeedScalar)log(0 * u);
    if (fault == READS_PAST) out[0][i] += 2 * in[0][3 * Q + i];
    if (fault == READS_BEFORE) out[0][i] -= in[0][i - Q];
    if (fault == WRITES_PAST) out[0][Q + i] = u;
    if (fault == WRITES_INPUT) ((CeedScalar *)in[0])[i] = 0;
    if (fault == UNDECLARED_OUTPUT) out[2][i] = u;
    if (fault == UNDECLARED_INPUT) out[0][i] *= in[1][i];
    if (fault == WRITES_CONTEXT) context->count++;
    if (fault == RETURNS_CODE) return 7;
  }
  return 0;
}

static CeedOperator OperatorWith(Ceed ceed, Fault fault) {
  CeedQFunction        qf;
  CeedQFunctionContext context;
  CeedElemRestriction  rstr;
  CeedOperator         op;

  CeedQFunctionContextCreate(ceed, &context);
  CeedQFunctionContextSetData(context, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof(Context), &(Context){fault, 0});
  CeedQFunctionCreateInterior(ceed, 1, Faulty, "none.h:Faulty", &qf);
  CeedQFunctionSetContext(Keep(qf), Keep(context));
  CeedQFunctionAddInput(qf, "u", 1, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "v", 1, CEED_EVAL_NONE);
  CeedElemRestrictionCreateStrided(ceed, NUM_ELEM, NUM_POINTS, 1, LENGTH, (CeedInt[]){1, 1, NUM_POINTS}, &rstr);
  CeedOperatorCreate(ceed, qf, NULL, NULL, &op);
  CeedOperatorSetField(op, "u", Keep(rstr), CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "v", rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorSetName(op, "beam");
  return Keep(op);
}

static int ApplyWith(Ceed ceed, Fault fault, CeedScalar first_value) {
  CeedScalar values[LENGTH] = {first_value};

  for (int i = 1; i < LENGTH; i++) values[i] = (CeedScalar)i;
  return CeedOperatorApply(OperatorWith(ceed, fault), Keep(VectorOf(ceed, LENGTH, values)),
                           Keep(RandomVector(ceed, LENGTH)), CEED_REQUEST_IMMEDIATE);
}

#define IN_ELEMENT "in element 29 of operator \"beam\" "
#define AT_POINT "QFunction \"Faulty\" at point 3 " IN_ELEMENT

static void TestFaults(Ceed ceed) {
  static const char *const messages[] = {
      [UNWRITTEN]         = AT_POINT "left entry 0 of output \"v\" unwritten",
      [ADDS_TO_OUTPUT]    = "or read an output before writing it",
      [GIVES_NAN]         = AT_POINT "gave NaN for entry 0 of output \"v\"\nIts inputs at that point:\n  u: 148",
      [GIVES_INFINITY]    = AT_POINT "gave infinity for entry 0",
      [READS_PAST]        = AT_POINT "read past its input \"u\", of size 1",
      [READS_BEFORE]      = AT_POINT "read past its input \"u\"",
      [WRITES_PAST]       = IN_ELEMENT "wrote past its output \"v\", at index 8",
      [WRITES_INPUT]      = IN_ELEMENT "wrote to its input \"u\"",
      [UNDECLARED_OUTPUT] = IN_ELEMENT "wrote to an undeclared output; it has only 1",
      [UNDECLARED_INPUT]  = AT_POINT "read an undeclared input"};

  for (Fault fault = UNWRITTEN; fault <= UNDECLARED_INPUT; fault++) {
    SetCase("fault %d", fault);
    EXPECT_ERROR(ApplyWith(ceed, fault, 0), CEED_ERROR_BACKEND, messages[fault]);
  }
}

static void TestInputsThatAreNotFinite(Ceed ceed) {
  EXPECT(!ApplyWith(ceed, NONE, INFINITY));
  EXPECT_ERROR(ApplyWith(ceed, NONE, NAN), CEED_ERROR_BACKEND, "from an input that is not finite");
}

static void WriteContextTwice(Ceed ceed) {
  EXPECT(!ApplyWith(ceed, WRITES_CONTEXT, 0) && !ApplyWith(ceed, WRITES_CONTEXT, 0));
}

static void TestWrittenContext(Ceed ceed) {
  EXPECT_EQUAL(CountOccurrences(STANDARD_ERROR_OF(WriteContextTwice), "\"beam\" writes its context"), 1);
  EXPECT_ERROR(ApplyWith(Keep(OpenCeed("/cpu/self/memcheck:threads=4")), WRITES_CONTEXT, 0), CEED_ERROR_BACKEND,
               IN_ELEMENT "wrote its context, on which 4 threads would race");
}

static void TestErrorCodes(Ceed ceed) {
  static const char *const resources[] = {"/cpu/self/memcheck", "/cpu/self/ref", "/cpu/self", "/cpu/self/opt/serial",
                                          "/cpu/self:threads=2"};

  for (int i = 0; i < COUNT_OF(resources); i++) {
    SetCase("%s", resources[i]);
    EXPECT_ERROR(ApplyWith(Keep(OpenCeed(resources[i])), RETURNS_CODE, 0), CEED_ERROR_BACKEND,
                 "returned 7 in element 29 of operator \"beam\"");
  }
}

static void TestArgumentsByName(Ceed ceed) {
  CeedVector          empty;
  CeedElemRestriction rstr;
  CeedQFunction       qf;

  CeedVectorCreate(ceed, LENGTH, &empty);
  EXPECT_ERROR(CeedOperatorApply(OperatorWith(ceed, NONE), Keep(empty), Keep(RandomVector(ceed, LENGTH)),
                                 CEED_REQUEST_IMMEDIATE),
               CEED_ERROR_BACKEND, "field \"u\" of operator \"beam\" has no valid data");
  EXPECT_ERROR(
      CeedElemRestrictionCreate(ceed, 1, 2, 3, 6, 6, CEED_MEM_HOST, CEED_COPY_VALUES, (CeedInt[]){0, 1}, &rstr),
      CEED_ERROR_BACKEND, "comp_stride is 6");
  EXPECT_ERROR(CeedQFunctionCreateInteriorByName(ceed, "Mass", &qf), CEED_ERROR_UNSUPPORTED, "\"Poisson3DApply\", ");
}

int main(int argc, char **argv) {
  static const Test works[] = {TEST(WriteContextTwice)};
  static const Test tests[] = {TEST(TestFaults), TEST(TestInputsThatAreNotFinite), TEST(TestWrittenContext),
                               TEST(TestErrorCodes), TEST(TestArgumentsByName)};

  RunIfChild(argc, argv, works, COUNT_OF(works));
  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
