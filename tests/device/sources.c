// QFunction sources as users write them. On a resource that only compiles, the values go unchecked.
#define _XOPEN_SOURCE 700  // For M_PI.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "device/sources/plain_c.h"
#include "support/jit.h"

static CeedQFunctionContext ContextOf(Ceed ceed, void *data, size_t size) {
  CeedQFunctionContext context;

  CeedQFunctionContextCreate(ceed, &context);
  CeedQFunctionContextSetData(context, CEED_MEM_HOST, CEED_COPY_VALUES, size, data);
  return context;
}

static void ExpectValue(CeedOperator op, CeedScalar input, CeedScalar expected) {
  const CeedScalar *values = Evaluate(op, input);

  if (ResourceRuns()) EXPECT_CLOSE(values[0], expected);
}

static CeedOperator OperatorOf(Ceed ceed, const char *locator) {
  return PointwiseOperator(ceed, NULL, TemporaryPath(locator), NULL, 1, 1);
}

static void ExpectRejection(CeedOperator op, const char *part) {
  EXPECT_ERROR(SumacOperatorViewPlan(op, StartCapture()), CEED_ERROR_BACKEND, part);
  EndCapture();
  CeedOperatorDestroy(&op);
}

static void TestPlainCMeansWhatItDoesOnTheHost(Ceed ceed) {
  PlainContext         data    = {.before = 11, .count = -3, .is_set = true, .wide = 200};
  CeedQFunctionContext context = ContextOf(ceed, &data, sizeof data);
  const CeedScalar     input   = 0.25;
  CeedScalar           expected[NUM_PLAIN_C_OUTPUTS];
  const PlainContext  *after;

  PlainC(&data, 1, (const CeedScalar *[]){&input}, (CeedScalar *[]){expected});
  const CeedScalar *values = Evaluate(PointwiseOperator(ceed, NULL, PlainC_loc, context, 1, COUNT_OF(expected)), input);

  CeedQFunctionContextGetDataRead(context, CEED_MEM_HOST, &after);
  if (ResourceRuns()) {
    EXPECT_ARRAY(NUM_PLAIN_C_OUTPUTS, values, expected);
    EXPECT_CLOSE(after->written, 42);
  }
  CeedQFunctionContextRestoreDataRead(context, &after);
  CeedQFunctionContextDestroy(&context);
}

// Every way of naming a file, from a folder whose name is no friend of a compiler's options or of a string literal.
static void TestIncludesDefinesAndPaths(Ceed shared) {
#define FOLDER "it's \"a\" fol\\der?\?/ %s\n:é"
  Ceed  ceed     = OpenCeed(TestResource());
  char *previous = getcwd(Scratch(PATH_MAX, 1), PATH_MAX);

  WriteFile(FOLDER "/once.h", "\xef\xbb\xbf#pragma once\r\nenum { ONCE = 1 };\r\n#include \"sub/guarded.h\"");
  WriteFile(FOLDER "/sub/guarded.h", "#ifndef G\n#define G\n#include \"../once.h\"\nenum { GUARDED = 20 };\n#endif\n");
  WriteFile(FOLDER "/repeated.h", "+ 150 // \\\n + 9");
  WriteFile(FOLDER "/late.h", "#pragma once\nenum { LATE = 4000 };\n");
  WriteFile("a root/rooted.h", "#define ROOTED 50000\n");
  WriteFile("a root/named.h", "#define NAMED 600000\n");
  WriteFile(
      FOLDER "/main.h",
      "#  include \"once.h\" /* a comment\n that goes on */\n#include \"./sub/../once.h\"\n#include \\\n <rooted.h>\n"
      "/*\n#include \"absent.h\"\n*/\n#if 0\n#include <absent.h>\n#include \"late.h\"\nit's prose\n#endif\n"
      "#include \"late.h\"\n#include HEADER\n#include <ceed/ceed.h>\n"
      "struct Tagged { int value; };\n"
      "CEED_QFUNCTION(Main)" QFUNCTION_PARAMETERS
      "{\n"
      "  const Tagged tagged = {FLAG * TWICE(ONCE) + GUARDED + LATE + ROOTED + NAMED};\n"
      "  out[0][0] = tagged.value\n#include \"repeated.h\"\n#include \"repeated.h\"\n;\n  return 0;\n}\n");
  CeedAddJitSourceRoot(ceed, TemporaryPath("a root"));
  CeedAddJitDefine(ceed, "FLAG");
  CeedAddJitDefine(ceed, "TWICE(x)=(2 * (x))");
  CeedAddJitDefine(ceed, "HEADER=\"named.h\"");
  EXPECT(!chdir(TemporaryPath("")));
  ExpectValue(PointwiseOperator(ceed, NULL, FOLDER "/main.h:Main", NULL, 1, 1), 0, 654322);
  EXPECT(!chdir(previous));
  CeedDestroy(&ceed);
}

// The include is found although the operator's Ceed has no roots.
static void TestRootsAreThoseOfTheQFunctionsCeed(Ceed ceed) {
  Ceed                author = Keep(OpenCeed(TestResource()));
  CeedQFunction       qf;
  CeedElemRestriction rstr;
  CeedOperator        op;

  if (!ResourceRuns()) return;  // With no device, two Ceeds share nothing.
  WriteFile("library/part.h", "#error found the part\n");
  WriteFile("whole.h", "#include <part.h>\n");
  CeedAddJitSourceRoot(author, TemporaryPath("library"));
  CeedQFunctionCreateInterior(author, 1, NULL, TemporaryPath("whole.h:Whole"), &qf);
  CeedQFunctionAddOutput(Keep(qf), "v", 1, CEED_EVAL_NONE);
  CeedElemRestrictionCreateStrided(ceed, 1, 1, 1, 1, CEED_STRIDES_BACKEND, &rstr);
  CeedOperatorCreate(ceed, qf, NULL, NULL, &op);
  CeedOperatorSetField(op, "v", Keep(rstr), CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  ExpectRejection(op, "found the part");
}

// Each header includes all before it, so copying every include would make 2^40 copies.
static void TestSharedIncludesAreNotRepeated(Ceed ceed) {
  char text[2048] = "#pragma once\n", name[16];

  for (int i = 0; i < 40; i++) {
    snprintf(name, sizeof name, "%d.h", i);
    WriteFile(name, text);
    snprintf(text + strlen(text), sizeof text - strlen(text), "#include \"%s\"\n", name);
  }
  WriteFile("top.h", "#include \"39.h\"\n#error reached the top\n");
  ExpectRejection(OperatorOf(ceed, "top.h:Top"), "reached the top");
}

static int HostTriple(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) out[0][i] = 3 * in[0][i];
  return 0;
}

static void TestTemplatesCompileOrRunOnTheHost(Ceed ceed) {
  WriteFile("templates.h",
            "template <class T, int N = 3> CEED_QFUNCTION_HELPER T Times(const T &x) { return N * x; }\n"
            "struct Dual { CeedScalar value; CeedScalar Get() const { return this->value; } };\n"
            "inline Dual sqrt(Dual x) { return {sqrt(x.value)}; }\n"
            "CEED_QFUNCTION(Triple)" QFUNCTION_PARAMETERS
            "{ out[0][0] = Times(sqrt(Dual{in[0][0] * in[0][0]}).Get()); return 0; }\n");
  CeedOperator op = PointwiseOperator(ceed, HostTriple, TemporaryPath("templates.h:Triple"), NULL, 1, 1);

  SumacOperatorViewPlan(op, StartCapture());
  EXPECT_EQUAL(strstr(EndCapture(), "the host function") != NULL, ResourceIsOpenCL());
  ExpectValue(op, 5, 15);
}

static void TestLargeContextAndEditedSource(Ceed ceed) {
  enum { LENGTH = 40000 };
  CeedScalar          *table   = RandomArray(LENGTH);
  CeedQFunctionContext context = ContextOf(ceed, table, LENGTH * sizeof *table);
  const char          *name;

  SumacGetDeviceName(ceed, &name);
  for (int shift = 0; shift < 2; shift++) {
    char text[256];

    snprintf(text, sizeof text,
             "CEED_QFUNCTION(Look)%s{ out[0][0] = ((CeedScalar *)ctx)[(int)in[0][0] + %d]; return 0; }",
             QFUNCTION_PARAMETERS, shift);
    WriteFile("table.h", text);
    CeedOperator op = PointwiseOperator(ceed, NULL, TemporaryPath("table.h:Look"), context, 1, 1);

    // There the context is copied to each thread, so a large one is left to the host function.
    if (strstr(name, "Oclgrind")) ExpectRejection(op, "copies the context");
    else ExpectValue(op, LENGTH - 2, table[LENGTH - 2 + shift]);
  }
  CeedQFunctionContextDestroy(&context);
}

static void TestErrorsNameTheUsersFileAndLine(Ceed shared) {
  Ceed ceed = OpenCeed(TestResource());

  WriteFile("fine.h", "// One.\n// Two.\n");
  WriteFile("wrong.h",
            "#include \"fine.h\"\n#ifdef ABSENT\n#include \"fine.h\"\n#endif\n/* Five,\n   six. */\n"
            "CEED_QFUNCTION(Wrong)" QFUNCTION_PARAMETERS "{\n  return undeclared;\n}\n");
  CeedOperator op = OperatorOf(ceed, "wrong.h:Wrong");
  const char  *message;

  CeedSetErrorHandler(ceed, CeedErrorStore);
  EXPECT_EQUAL(SumacOperatorViewPlan(op, StartCapture()), CEED_ERROR_BACKEND);
  EndCapture();
  CeedGetErrorMessage(ceed, &message);
  EXPECT_CONTAINS(message, "undeclared");
  EXPECT(strstr(message, "wrong.h(8)") || strstr(message, "wrong.h:8:"));
  CeedOperatorDestroy(&op);
  CeedDestroy(&ceed);
}

static void TestBadIncludesAndNamesAreErrors(Ceed ceed) {
  WriteFile("fine.h", "");
  WriteFile("lacking.h", "#include <nowhere/absent.h>\n");
  ExpectRejection(OperatorOf(ceed, "lacking.h:Lacking"), "Cannot find the included file \"nowhere/absent.h\"");
  ExpectRejection(OperatorOf(ceed, "fine.h:Misspelt"), "Misspelt");
  ExpectRejection(OperatorOf(ceed, "fine.h:Name(); /*"), "must end in the name of a function");
  WriteFile("cycle.h", "#include \"cycle.h\"\n#include \"cycle.h\"\n");
  ExpectRejection(OperatorOf(ceed, "cycle.h:Cycle"), "nested too deeply");
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestPlainCMeansWhatItDoesOnTheHost), TEST(TestIncludesDefinesAndPaths),
                               TEST(TestSharedIncludesAreNotRepeated),   TEST(TestTemplatesCompileOrRunOnTheHost),
                               TEST(TestLargeContextAndEditedSource),    TEST(TestErrorsNameTheUsersFileAndLine),
                               TEST(TestBadIncludesAndNamesAreErrors),   TEST(TestRootsAreThoseOfTheQFunctionsCeed)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
