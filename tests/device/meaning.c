// A QFunction means on a device what it means to the host's compiler, or else runs on the host with one warning. On a
// resource that only compiles, the values go unchecked.
#include <dlfcn.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "device/sources/programs.h"
#include "support/jit.h"

extern char **environ;

// On the host, this stands for <ceed.h>.
#define HOST_PRELUDE                                                                                \
  "#ifndef CEED_RUNNING_JIT_PASS\n#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n" \
  "typedef int CeedInt;\ntypedef %s CeedScalar;\n#define CEED_QFUNCTION(name) int name\n#endif\n"

static const CeedScalar input = 2;

static char *Format(const char *format, int number) {
  char *text = Scratch(64, 1);

  snprintf(text, 64, format, number);
  return text;
}

// Writes the QFunction `Batch`, with an output for each program. Returns the path of its file.
static char *WriteBatch(const Program *batch, int count, const char *extension) {
  static int num_batches;
  char       name[64];

  snprintf(name, sizeof name, "batch_%d.%s", num_batches++, extension);
  FILE *stream = fopen(TemporaryPath(name), "w");

  if (!stream) abort();
  fprintf(stream, HOST_PRELUDE, sizeof input == sizeof(float) ? "float" : "double");
  for (int i = 0; i < count; i++) {
    const char *header = Format("program_%d.h", (int)(batch + i - programs));

    WriteFile(header, batch[i].declarations);
    fprintf(stream, "#include \"%s\"\n", header);
  }
  fprintf(stream, "CEED_QFUNCTION(Batch)" QFUNCTION_PARAMETERS " {\n  const CeedScalar x = in[0][0];\n");
  for (int i = 0; i < count; i++) fprintf(stream, "  out[0][%d] = %s;\n", i, batch[i].expression);
  fprintf(stream, "  return 0;\n}\n");
  if (fclose(stream)) abort();
  return TemporaryPath(name);
}

// The library stays loaded.
static CeedQFunctionUser CompileOnHost(char *path) {
  char             *library     = Scratch(strlen(path) + sizeof ".so", 1);
  char *const       arguments[] = {HOST_COMPILER, "-w", "-shared", "-fPIC", "-o", library, "-xc", path, "-lm", NULL};
  pid_t             compiler;
  int               status;
  CeedQFunctionUser function;

  sprintf(library, "%s.so", path);
  if (posix_spawn(&compiler, *arguments, NULL, NULL, arguments, environ) || waitpid(compiler, &status, 0) < 0) abort();
  void *handle = status ? NULL : dlopen(library, RTLD_NOW), *symbol = handle ? dlsym(handle, "Batch") : NULL;

  if (!symbol) abort();
  memcpy(&function, &symbol, sizeof function);
  return function;
}

// Plans two operators of the function, and returns the number of warnings on stderr.
static int CountWarnings(Ceed ceed, CeedQFunctionUser function, const char *locator, int count, bool *is_on_host) {
  FILE     *log   = tmpfile();
  const int saved = dup(STDERR_FILENO);
  char      line[1024];
  int       num_warnings = 0;

  if (!log || saved < 0 || dup2(fileno(log), STDERR_FILENO) < 0) abort();
  for (int i = 0; i < 2; i++) {
    SumacOperatorViewPlan(Keep(PointwiseOperator(ceed, function, locator, NULL, 1, count)), StartCapture());
    *is_on_host = strstr(EndCapture(), "the host function");
  }
  dup2(saved, STDERR_FILENO);
  close(saved);
  rewind(log);
  while (fgets(line, sizeof line, log))
    num_warnings += strstr(line, "runs on the host") && strstr(line, "jit_declined_");
  fclose(log);
  return num_warnings;
}

static void Compare(Ceed ceed, const Program *batch, int count, const char *extension, bool is_declined) {
  char                   *path     = WriteBatch(batch, count, extension);
  char                   *locator  = Scratch(strlen(path) + sizeof ":Batch", 1);
  const CeedQFunctionUser function = CompileOnHost(path);
  CeedScalar             *expected = Scratch((size_t)count, sizeof *expected);
  bool                    is_on_host;

  SetCase("%s", batch->why);
  sprintf(locator, "%s:Batch", path);
  function(NULL, 1, (const CeedScalar *[]){&input}, &expected);
  if (is_declined) {
    EXPECT_EQUAL(CountWarnings(ceed, function, locator, count, &is_on_host), 1);
    EXPECT(is_on_host);
  }
  // With no host function, a source that does not run on the device is an error.
  const CeedScalar *values =
      Evaluate(PointwiseOperator(ceed, is_declined ? function : NULL, locator, NULL, 1, count), input);

  for (int i = 0; i < count && ResourceRuns(); i++) {
    SetCase("%s", batch[i].why);
    EXPECT_CLOSE(values[i], expected[i]);
  }
}

static void CompareKind(Ceed ceed, Kind kind, const char *extension) {
  const Program *first = programs;
  int            count = 0;

  for (int i = 0; i < COUNT_OF(included_files); i++) WriteFile(included_files[i].name, included_files[i].text);
  while (first->kind != kind) first++;
  while (first[count].kind == kind) count++;
  Compare(ceed, first, count, extension, false);
}

// CUDA and HIP take a header for C++ first, so both kinds of file are tried where C and C++ agree.
static void TestPreprocessing(Ceed ceed) { CompareKind(ceed, PREPROCESSING, "h"); }
static void TestTypesAndLibrary(Ceed ceed) { CompareKind(ceed, TYPES, "c"); }
static void TestTypeGenericMath(Ceed ceed) { CompareKind(ceed, TYPE_GENERIC, "c"); }
static void TestUnusedCodeStaysOnTheDevice(Ceed ceed) { CompareKind(ceed, UNREACHABLE, "h"); }

static void TestNames(Ceed ceed) {
  CompareKind(ceed, NAMES, "h");
  if (!ResourceIsOpenCL()) CompareKind(ceed, NAMES, "c");
}

static bool HasStaticVariables(Ceed ceed) {
  if (!ResourceIsOpenCL()) return true;
  WriteFile("version.h",
            "CEED_QFUNCTION(Version)" QFUNCTION_PARAMETERS "{ out[0][0] = __OPENCL_C_VERSION__; return 0; }");
  return *Evaluate(PointwiseOperator(ceed, NULL, TemporaryPath("version.h:Version"), NULL, 1, 1), 0) >= 200;
}

static void TestWhatADeviceLacksRunsOnTheHost(Ceed ceed) {
  const bool is_declined[] = {
      [NEEDS_STATIC] = !HasStaticVariables(ceed), [NEEDS_LONG_LONG] = ResourceIsOpenCL(), [DECLINES] = true};

  for (const Program *program = programs; program < programs + COUNT_OF(programs); program++) {
    if (program->kind == NEEDS_WRITABLE_STATIC && !is_declined[NEEDS_STATIC]) Compare(ceed, program, 1, "h", false);
    if (program->kind >= NEEDS_STATIC) Compare(ceed, program, 1, "h", is_declined[program->kind]);
  }
}

static void TestAFileThatAppearsIsNoticed(Ceed ceed) {
  WriteFile("asks.h", "#if __has_include(\"late.h\")\n#error it is there\n#else\n#error it is absent\n#endif\n");
  for (int i = 0; i < 2; i++) {
    CeedOperator op = Keep(PointwiseOperator(ceed, NULL, TemporaryPath("asks.h:Asks"), NULL, 1, 1));

    EXPECT_ERROR(SumacOperatorViewPlan(op, StartCapture()), CEED_ERROR_BACKEND, i ? "it is there" : "it is absent");
    EndCapture();
    WriteFile("late.h", "");
  }
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestPreprocessing),
                               TEST(TestNames),
                               TEST(TestTypesAndLibrary),
                               TEST(TestTypeGenericMath),
                               TEST(TestUnusedCodeStaysOnTheDevice),
                               TEST(TestWhatADeviceLacksRunsOnTheHost),
                               TEST(TestAFileThatAppearsIsNoticed)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
