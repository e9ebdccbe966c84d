// Contexts: resource strings, error handlers, compiler settings and facts about the build.
#include <ceed/jit-tools.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/test.h"

typedef struct {
  int  exit_code, signal;
  char output[4096];  // stdout and stderr together.
} Outcome;

// Runs `body` in a process of its own, where `handler` is the value of CEED_ERROR_HANDLER, or that is unset.
static Outcome RunApart(const char *handler, int (*body)(const char *), const char *argument) {
  Outcome outcome = {0};
  FILE   *log     = tmpfile();
  int     status;

  fflush(NULL);
  const pid_t child = fork();

  if (!child) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(fileno(log), STDOUT_FILENO);
    dup2(fileno(log), STDERR_FILENO);
    if (handler) setenv("CEED_ERROR_HANDLER", handler, 1);
    else unsetenv("CEED_ERROR_HANDLER");
    exit(body(argument));
  }
  EXPECT(waitpid(child, &status, 0) == child);
  outcome.exit_code = WIFEXITED(status) ? (signed char)WEXITSTATUS(status) : 0;
  outcome.signal    = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  rewind(log);
  outcome.output[fread(outcome.output, 1, sizeof outcome.output - 1, log)] = '\0';
  fclose(log);
  return outcome;
}

static int TryResource(const char *resource) {
  Ceed      ceed;
  const int err = CeedInit(resource, &ceed);

  CeedDestroy(&ceed);
  return err;
}

static void ExpectMatch(const char *request, const char *expected) {
  Ceed        ceed = OpenCeed(request);
  const char *name = NULL;

  SetCase("%s", request);
  CeedGetResource(ceed, &name);
  EXPECT_STRING(name, expected);
  CeedDestroy(&ceed);
}

static void TestShortNames(Ceed ceed) {
  ExpectMatch("/cpu", "/cpu/self/opt/blocked");
  ExpectMatch("/cpu/self", "/cpu/self/opt/blocked");
  ExpectMatch("/cpu/self/", "/cpu/self/opt/blocked");
  ExpectMatch("/cpu/self/xsmm", "/cpu/self/xsmm/blocked");
  ExpectMatch("/cpu/self/ref:device_id=3", "/cpu/self/ref/serial");
  ExpectMatch("/cpu/self/memcheck::device_id=-1,threads=2:platform_id=0:target=sm_90:", "/cpu/self/memcheck/serial");
}

static void TestRegistry(Ceed ceed) {
  size_t   count, count_again;
  char   **names, **names_again;
  CeedInt *priorities;

  EXPECT_EQUAL(CeedRegisterAll(), 0);
  CeedRegistryGetList(&count, &names, &priorities);
  CeedRegistryGetList(&count_again, &names_again, NULL);
  EXPECT(count >= 12 && count == count_again);
  for (size_t i = 0; i < count; i++) {
    EXPECT(priorities[i] > 0);
    if (!strncmp(names[i], "/cpu", 4)) ExpectMatch(names[i], names[i]);
  }
  free(names);
  free(names_again);
  free(priorities);
  EXPECT_ERROR(CeedRegister("/mine", NULL, 1), CEED_ERROR_UNSUPPORTED, "");
}

static void TestRefusedResources(Ceed ceed) {
  static const struct {
    const char *resource;
    int         code;
    const char *part;
  } cases[] = {
      {NULL, CEED_ERROR_MAJOR, "resource is NULL"},
      {"", CEED_ERROR_MAJOR, "No suitable backend: \nResources that work here: /cpu/self/opt /cpu/self/ref"},
      {"/cpu/self/ref/ser", CEED_ERROR_MAJOR, "in CeedInit(): No suitable backend: /cpu/self/ref/ser\n"},
      {"/cpu/slef", CEED_ERROR_MAJOR, "\nDid you mean /cpu/self?\n"},
      {"/cpu/self/%s%n", CEED_ERROR_MAJOR, "No suitable backend: /cpu/self/%s%n"},
      {"help", CEED_ERROR_MAJOR, "\nAvailable backend resources:\n  /cpu/self/opt/blocked\n"},
      {"help:/cpu/self", CEED_ERROR_SUCCESS, "version: 1.1.0\nAvailable backend resources:\n"},
      {"/gpu/sycl/ref", CEED_ERROR_UNSUPPORTED, "/gpu/opencl serves"},
      {"/cpu/self:thread=2", CEED_ERROR_BACKEND, "\"thread=2\"; the known ones are"},
      {"/cpu/self:threads=0", CEED_ERROR_BACKEND, "threads is \"0\"; it must be a whole number from 1"},
      {"/cpu/self:device_id", CEED_ERROR_BACKEND, "device_id is \"\""},
      {"/cpu/self:device_id=99999999999999999999", CEED_ERROR_BACKEND, "whole number"},
      {"/cpu/self:target=sm 90", CEED_ERROR_BACKEND, "target is \"sm 90\""},
  };

  for (int i = 0; i < COUNT_OF(cases); i++) {
    const Outcome outcome = RunApart("exit", TryResource, cases[i].resource);

    SetCase("case %d", i);
    EXPECT_EQUAL(outcome.exit_code, cases[i].code);
    EXPECT_CONTAINS(outcome.output, cases[i].part);
  }
}

// Whether the vendor was left out, or its driver or this device is missing, depends on the machine.
static void TestMissingDevices(Ceed ceed) {
  static const char *const resources[] = {"/gpu/cuda:device_id=999", "/gpu/hip:device_id=999",
                                          "/gpu/opencl:device_id=999"};

  for (int i = 0; i < COUNT_OF(resources); i++) {
    const Outcome outcome = RunApart("exit", TryResource, resources[i]);

    EXPECT(outcome.exit_code != 0 && !outcome.signal);
    EXPECT_CONTAINS(outcome.output, resources[i]);
    EXPECT_CONTAINS(outcome.output, "Resources that work here: /cpu/self");
  }
}

static int TryThreads(const char *value) {
  setenv("SUMAC_NUM_THREADS", value, 1);
  return TryResource("/cpu/self:threads=1") ? 99 : TryResource("/cpu/self");
}

static void TestThreadsFromEnvironment(Ceed ceed) {
  const Outcome bad = RunApart("exit", TryThreads, "many");

  EXPECT_CONTAINS(bad.output, "SUMAC_NUM_THREADS is \"many\"");
  EXPECT_EQUAL(RunApart("return", TryThreads, "-1").exit_code, CEED_ERROR_BACKEND);
  EXPECT_EQUAL(RunApart("exit", TryThreads, "2").exit_code, 0);
  EXPECT_EQUAL(RunApart("exit", TryThreads, "").exit_code, 0);
}

static int TryPointSetting(const char *name) {
  setenv(name, "half", 1);
  return TryResource("/cpu/self");
}

static void TestBadPointSettings(Ceed ceed) {
  EXPECT_CONTAINS(RunApart("exit", TryPointSetting, "SUMAC_POINT_PRECISION").output,
                  "SUMAC_POINT_PRECISION is \"half\"; it must be fp32 or fp64");
  EXPECT_CONTAINS(RunApart("exit", TryPointSetting, "SUMAC_POINT_COMPRESSION").output,
                  "SUMAC_POINT_COMPRESSION is \"half\"; it must be never, automatic or always");
}

// Returns 40 plus the code if the handler lets it. A NULL resource means no context.
static int Fail(const char *resource) {
  Ceed ceed = NULL;

  if (resource) CeedInit(resource, &ceed);
  const int code = CeedError(ceed, CEED_ERROR_DIMENSION, "size %d", 7);

  CeedDestroy(&ceed);
  return 40 + code;
}

static void TestHandlersFromEnvironment(Ceed ceed) {
  static const struct {
    const char *handler;
    int         exit_code, signal;
  } cases[] = {{NULL, 0, SIGABRT}, {"abort", 0, SIGABRT}, {"exit", 2, 0}, {"store", 42, 0}, {"return", 42, 0}};

  for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
    const Outcome outcome = RunApart(cases[i / 2].handler, Fail, i % 2 ? "/cpu/self" : NULL);

    SetCase("case %d, %s a context", i / 2, i % 2 ? "with" : "without");
    EXPECT(outcome.exit_code == cases[i / 2].exit_code && outcome.signal == cases[i / 2].signal);
    if (outcome.exit_code == 42) EXPECT_STRING(outcome.output, "");
    else EXPECT_CONTAINS(outcome.output, " in Fail(): size 7\n");
  }
}

static int StoreAndDeny(Ceed ceed, const char *file, int line, const char *function, int code, const char *format,
                        va_list *args) {
  CeedErrorStore(ceed, file, line, function, code, format, args);
  return CEED_ERROR_SUCCESS;
}

static void TestStoredMessages(Ceed shared) {
  Ceed        ceed = OpenCeed("/cpu/self");
  const char *message;

  CeedGetErrorMessage(ceed, &message);
  EXPECT_STRING(message, "No error message stored");
  CeedSetErrorHandler(ceed, StoreAndDeny);
  EXPECT_EQUAL(CeedSetNumViewTabs(ceed, -1), CEED_ERROR_MINOR);
  EXPECT_CONTAINS(message, " in CeedSetNumViewTabs(): num_tabs is -1");
  EXPECT_EQUAL(CeedErrorImpl(ceed, "f.c", 3, "g", CEED_ERROR_MAJOR, "after %s%2000d", message, 0), 0);
  EXPECT_CONTAINS(message, "f.c:3 in g(): after ");
  EXPECT_CONTAINS(message, "num_tabs is -1");
  EXPECT_EQUAL((int)strlen(message), 1023);
  CeedResetErrorMessage(ceed, &message);
  EXPECT(!message);
  CeedGetErrorMessage(ceed, &message);
  EXPECT_STRING(message, "No error message stored");
  CeedDestroy(&ceed);
}

static int PrintReason(const char *resource) {
  Ceed        ceed;
  const char *message;
  const int   err = CeedInit(resource, &ceed);

  CeedGetErrorMessage(ceed, &message);
  puts(message);
  CeedResetErrorMessage(ceed, &message);
  CeedGetErrorMessage(ceed, &message);
  puts(message);
  return err;
}

static void TestHandlerFromTheStart(Ceed shared) {
  Ceed        ceed;
  const char *message;

  EXPECT_EQUAL(SumacInitWithHandler("/cpu/other", CeedErrorStore, &ceed), CEED_ERROR_MAJOR);
  CeedGetErrorMessage(NULL, &message);
  EXPECT_CONTAINS(message, "No suitable backend: /cpu/other");
  EXPECT(!SumacInitWithHandler("/cpu/self", CeedErrorReturn, &ceed));
  EXPECT(CeedGetResource(Keep(ceed), NULL));
}

static void TestReasonForFailedInit(Ceed shared) {
  const Outcome stored   = RunApart("store", PrintReason, "/cpu/other");
  const Outcome returned = RunApart("return", PrintReason, "/cpu/self:threads=0");

  EXPECT(stored.exit_code && returned.exit_code);
  EXPECT_CONTAINS(stored.output, " in CeedInit(): No suitable backend: /cpu/other");
  EXPECT_CONTAINS(stored.output, "\nNo error message stored\n");
  EXPECT_CONTAINS(returned.output, "threads is \"0\"");
}

static int PrintDebug(const char *variable) {
  Ceed        ceed;
  CeedVector  vec;
  CeedScalar *array;
  bool        is_debug;

  unsetenv("CEED_DEBUG");
  setenv(variable, "0", 1);
  CeedInit("/cpu/self/memcheck", &ceed);
  CeedDebug256(ceed, CEED_DEBUG_COLOR_ERROR, "red %d", 1);
  CeedDebugEnv("plain");
  CeedVectorCreate(ceed, 2, &vec);
  CeedVectorGetArrayWrite(vec, CEED_MEM_HOST, &array);
  array[0] = 1;
  CeedVectorRestoreArray(vec, &array);
  CeedVectorDestroy(&vec);
  CeedIsDebug(ceed, &is_debug);
  CeedDestroy(&ceed);
  return is_debug;
}

static void TestDebugOutput(Ceed ceed) {
  const Outcome on = RunApart(NULL, PrintDebug, "CEED_DEBUG"), off = RunApart(NULL, PrintDebug, "DEBUG");

  EXPECT(on.exit_code == 1 && off.exit_code == 0);
  EXPECT_CONTAINS(on.output, "\033[38;5;196mred 1\033[m\nplain\n");
  EXPECT_CONTAINS(on.output, "entry 1 of 2 is unwritten");
  EXPECT_STRING(off.output, "");
  EXPECT_STRING(RunApart(NULL, PrintDebug, "DBG").output, "");
}

static void TestContextAsObject(Ceed shared) {
  Ceed    ceed = OpenCeed("/cpu/self/ref/serial"), copy = NULL, parent, owner;
  CeedInt num_tabs, same_tabs;
  bool    is_deterministic;

  CeedReferenceCopy(ceed, &copy);
  CeedGetParent(ceed, &parent);
  CeedObjectGetCeed((CeedObject)ceed, &owner);
  EXPECT(copy == ceed && parent == ceed && owner == ceed && CeedObjectReturnCeed((CeedObject)ceed) == ceed);
  CeedReference(ceed);
  for (int i = 0; i < 4; i++) CeedDestroy(&(Ceed){ceed});
  CeedObjectSetNumViewTabs((CeedObject)ceed, 1);
  CeedObjectGetNumViewTabs((CeedObject)ceed, &num_tabs);
  CeedGetNumViewTabs(ceed, &same_tabs);
  EXPECT(num_tabs == 1 && same_tabs == 1);
  CeedView(ceed, StartCapture());
  EXPECT_STRING(EndCapture(), "  Ceed\n    Ceed Resource: /cpu/self/ref/serial\n    Preferred MemType: host\n");
  CeedIsDeterministic(ceed, &is_deterministic);
  EXPECT(is_deterministic);
  EXPECT_ERROR(CeedSetStream(ceed, NULL), CEED_ERROR_INCOMPATIBLE, "handle is NULL");
  EXPECT_ERROR(CeedSetStream(ceed, &num_tabs), CEED_ERROR_UNSUPPORTED, "no stream");
  EXPECT_ERROR(CeedRequestWait(&(CeedRequest){(CeedRequest)&num_tabs}), CEED_ERROR_UNSUPPORTED, "");
  EXPECT(CEED_REQUEST_IMMEDIATE != CEED_REQUEST_ORDERED && !CeedRequestWait(CEED_REQUEST_IMMEDIATE));
  CeedDestroy(&ceed);
}

static void TestCompilerSettings(Ceed shared) {
  static const struct {
    int (*add)(Ceed, const char *);
    int (*get)(Ceed, CeedInt *, const char ***);
    int (*restore)(Ceed, const char ***);
    CeedInt num_initial;
  } lists[] = {
      {CeedAddJitSourceRoot, CeedGetJitSourceRoots, CeedRestoreJitSourceRoots, 1},
      {CeedAddJitDefine, CeedGetJitDefines, CeedRestoreJitDefines, 0},
      {CeedAddRustSourceRoot, CeedGetRustSourceRoots, CeedRestoreRustSourceRoots, 0},
  };

  for (int i = 0; i < COUNT_OF(lists); i++) {
    Ceed         ceed = OpenCeed("/cpu/self");
    const char **strings, **nested;
    CeedInt      count;
    bool         is_clang;

    SetCase("list %d", i);
    CeedSetIsClang(ceed, false);
    lists[i].add(ceed, "a");
    lists[i].add(ceed, "b");
    lists[i].get(ceed, &count, &strings);
    lists[i].get(ceed, &count, &nested);
    EXPECT_EQUAL(count, lists[i].num_initial + 2);
    EXPECT_STRING(strings[count - 1], "b");
    lists[i].restore(ceed, &nested);
    EXPECT_ERROR(lists[i].add(ceed, "c"), CEED_ERROR_ACCESS, "on loan");
    EXPECT_ERROR(CeedDestroy(&ceed), CEED_ERROR_ACCESS, "on loan");
    lists[i].restore(ceed, &strings);
    EXPECT(!strings);
    EXPECT_ERROR(lists[i].restore(ceed, &strings), CEED_ERROR_ACCESS, "not on loan");
    CeedGetIsClang(ceed, &is_clang);
    EXPECT_EQUAL(is_clang, lists[i].add == CeedAddRustSourceRoot);
    CeedDestroy(&ceed);
  }
}

static void TestFindingSources(Ceed ceed) {
  const char *path, *part;
  bool        is_valid;

  EXPECT_ERROR(CeedGetJitAbsolutePath(ceed, "types.h", &path), CEED_ERROR_MAJOR, "Cannot find types.h");
  CeedGetJitAbsolutePath(ceed, "ceed/types.h:f", &path);  // Under the library's own root.
  EXPECT_CONTAINS(path, "/include/ceed/types.h:f");
  CeedCheckFilePath(ceed, path, &is_valid);
  EXPECT(is_valid);
  char *folder = strndup(path, strlen(path) - strlen("/types.h:f"));

  CeedCheckFilePath(ceed, folder, &is_valid);
  EXPECT(!is_valid);
  CeedAddJitSourceRoot(ceed, folder);
  CeedGetJitAbsolutePath(ceed, "types.h:f", &part);
  EXPECT_STRING(part, path);
  free(folder);
  free((char *)path);
  free((char *)part);
  CeedGetJitRelativePath("/usr/include/ceed/jit-source/a.h", &part);
  EXPECT_STRING(part, "ceed/jit-source/a.h");
  EXPECT_ERROR(CeedGetJitRelativePath("/usr/include/a.h", &part), CEED_ERROR_MAJOR, "");
}

static void TestBuildFacts(Ceed ceed) {
  int            major, patch;
  bool           is_release;
  CeedScalarType type;
  const char    *text;

  CeedGetVersion(&major, NULL, &patch, &is_release);
  EXPECT(major == CEED_VERSION_MAJOR && patch == CEED_VERSION_PATCH && is_release == CEED_VERSION_RELEASE);
  CeedGetScalarType(&type);
  EXPECT_EQUAL(type, sizeof(CeedScalar) == sizeof(float) ? CEED_SCALAR_FP32 : CEED_SCALAR_FP64);
  SumacGetVersion(&text);
  EXPECT_STRING(text, SUMAC_VERSION);
  CeedGetGitVersion(&text);
  EXPECT(*text);
  CeedGetBuildConfiguration(&text);
  EXPECT_CONTAINS(text, "CC = ");
  EXPECT_STRING(CeedErrorTypes[CEED_ERROR_UNSUPPORTED], "operation unsupported by backend");
  EXPECT_STRING(CeedErrorTypes[CEED_ERROR_ACCESS], "access lock in use");
  EXPECT_STRING(CeedElemTopologies[CEED_TOPOLOGY_HEX], "hexahedron");
}

int main(int argc, char **argv) {
  const Test tests[] = {
      TEST(TestShortNames),
      TEST(TestRegistry),
      TEST(TestRefusedResources),
      TEST(TestMissingDevices),
      TEST(TestThreadsFromEnvironment),
      TEST(TestBadPointSettings),
      TEST(TestHandlersFromEnvironment),
      TEST(TestStoredMessages),
      TEST(TestReasonForFailedInit),
      TEST(TestHandlerFromTheStart),
      TEST(TestDebugOutput),
      TEST(TestContextAsObject),
      TEST(TestCompilerSettings),
      TEST(TestFindingSources),
      TEST(TestBuildFacts),
  };

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
