// How the host's compiler is started, and when the cache spares it. A script stands in front of it and counts its runs.
#include <ceed/ceed-env.h>
#include <fcntl.h>
#include <float.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/cache_watch.h"
#include "support/small_operator.h"
#include "support/text.h"

#define SCRIPT "my \"tools\"; $HOME/cc"

static char *Format(const char *format, const char *text) {
  const size_t size   = strlen(format) + strlen(text);
  char        *result = Scratch(size, 1);

  snprintf(result, size, format, text);
  return result;
}

// `check` is a command that must succeed before the compiler runs.
static void WriteScript(const char *check) {
  const char *compiler;

  CeedGetEnvCpuJitCxx(&compiler, NULL);
  WriteFile(SCRIPT, Format(Format("#!/bin/sh\nprintf . >>\"$0.runs\"\n%%s && exec '%s' \"$@\"\n", compiler), check));
  chmod(TemporaryPath(SCRIPT), S_IRWXU);
}

// Whether the script has run since the last call.
static bool HasCompiled(void) { return !remove(TemporaryPath(SCRIPT ".runs")); }

static Ceed OpenWith(const char *resource, const char *options) {
  Ceed ceed = Keep(OpenCeed(resource));

  CeedSetCpuJitCxx(ceed, TemporaryPath(SCRIPT));
  CeedSetCpuJitOpt(ceed, options);
  return ceed;
}

static bool CompilesFor(const char *options, const char *source, CeedScalar slope) {
  ExpectLine(OperatorOn(FromText(OpenWith(TestResource(), options), source)), slope);
  return HasCompiled();
}

static void TestKeyCoversEverything(Ceed shared) {
  const char *source =
      Format("#include \"%s\"\n#include <far.h>\n" SOURCE_OF("NEAR * FAR * MORE * u"), TemporaryPath("near.h"));
  const char *options = Format("-O1  '-I%s' -DMORE=1", TemporaryPath("a b#$"));

  UseCache("keys");
  WriteScript("true");
  WriteFile("near.h", "#define NEAR 2\n");
  WriteFile("a b#$/far.h", "#define FAR 3\n");
  EXPECT(CompilesFor(options, source, 6));
  EXPECT(!CompilesFor(options, source, 6));
  WriteFile("near.h", "#define NEAR 4\n");
  EXPECT(CompilesFor(options, source, 12));
  WriteFile("a b#$/far.h", "#define FAR 10\n");
  EXPECT(CompilesFor(options, source, 40));
  EXPECT(CompilesFor(Format("%s0", options), source, 400));
  WriteScript("true  ");
  EXPECT(CompilesFor(options, source, 40));
  EXPECT(!CompilesFor(options, source, 40));
}

static void TestUnsafeCacheIsNotUsed(Ceed shared) {
  const char *cache = UseCache("unsafe"), *temporary = TemporaryPath("it's \"temporary\"");

  WriteScript("true");
  mkdir(temporary, S_IRWXU);
  setenv("TMPDIR", temporary, 1);
  EXPECT(CompilesFor(NULL, SOURCE_OF("2 * u"), 2));
  chmod(cache, S_IRWXU | S_IRWXG | S_IRWXO);
  Ceed ceed = OpenWith(TestResource(), NULL);

  for (int i = 0; i < 2; i++) {
    ExpectLine(OperatorOn(FromText(ceed, SOURCE_OF("2 * u"))), 2);
    EXPECT_EQUAL(HasCompiled(), !i);  // The Ceed keeps what it has loaded.
  }
  EXPECT_EQUAL(VisitFiles(temporary, NULL), 0);
  unsetenv("TMPDIR");
}

static int Twice(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) out[0][i] = 2 * in[0][i];
  return 0;
}

static void TestPlainResourceStartsNoCompiler(Ceed shared) {
  UseCache("plain");
  WriteScript("true");
  ExpectLine(OperatorOn(FromFile(OpenWith("/cpu/self", NULL), SOURCE_OF("2 * u"), Twice)), 2);
  EXPECT(!HasCompiled());
}

static void TestBadCompilers(Ceed shared) {
  static const char *const cases[][2] = {{"no-such-cc", "there is no compiler \"no-such-cc\""},
                                         {"false", "does not compile it"},
                                         {NULL, "does not start"}};

  WriteFile("garbage", "garbage");
  chmod(TemporaryPath("garbage"), S_IRWXU);
  for (int i = 0; i < COUNT_OF(cases); i++) {
    Ceed         ceed = Keep(OpenCeed(TestResource()));
    CeedOperator op   = OperatorOn(FromFile(ceed, SOURCE_OF("2 * u"), Twice)),
                 text = OperatorOn(FromText(ceed, SOURCE_OF("2 * u")));
    CeedVector result;

    CeedSetCpuJitCxx(ceed, cases[i][0] ? cases[i][0] : TemporaryPath("garbage"));
    ExpectLine(op, 2);
    EXPECT_CONTAINS(PlanViewOf(op), cases[i][1]);
    EXPECT_ERROR(ApplyToRamp(text, &result), CEED_ERROR_BACKEND, cases[i][1]);
    CeedSetCpuJitCxx(ceed, NULL);
    ExpectLine(text, 2);
  }
}

// The script refuses if it has inherited a descriptor, an ignored signal or a blocked one.
static void TestCompilerInheritsNothing(Ceed shared) {
  const int descriptor = fcntl(STDERR_FILENO, F_DUPFD, 70);
  sigset_t  signals;

  UseCache("signals");
  WriteScript("! test -e /proc/$$/fd/70 && ! grep '^Sig[IB].*[1-9a-f].\\{0,6\\}$' /proc/self/status");
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, NULL);
  signal(SIGCHLD, SIG_IGN);
  EXPECT(CompilesFor(NULL, SOURCE_OF("2 * u"), 2));
  signal(SIGCHLD, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
  close(descriptor);
}

static void TestDenormalsSurvive(Ceed shared) {
  volatile double least = DBL_MIN;

  WriteScript("true");
  CompilesFor("-Ofast", SOURCE_OF("2 * u"), 2);
  least /= 2;
  EXPECT(least * 2 == DBL_MIN);
}

typedef struct {
  CeedQFunction qf;
  CeedVector    u, v;
} Call;

static void *MakeCall(void *data) {
  Call *call = data;

  CeedQFunctionApply(call->qf, 1, &call->u, &call->v);
  return NULL;
}

static void TestThreadsCompileOnce(Ceed shared) {
  Call      calls[4];
  pthread_t threads[COUNT_OF(calls)];

  UseCache("threads");
  num_stores = 0;
  for (int i = 0; i < COUNT_OF(calls); i++) {
    Ceed ceed = Keep(OpenCeed(TestResource()));

    calls[i] = (Call){FromText(ceed, SOURCE_OF("2 * u")), VECTOR(ceed, 3), Blank(ceed, 1)};
    OperatorOn(calls[i].qf);
  }
  for (int i = 0; i < COUNT_OF(calls); i++) pthread_create(&threads[i], NULL, MakeCall, &calls[i]);
  for (int i = 0; i < COUNT_OF(calls); i++) pthread_join(threads[i], NULL);
  for (int i = 0; i < COUNT_OF(calls); i++) EXPECT_VECTOR(calls[i].v, SCALARS(6));
  EXPECT_EQUAL(num_stores, 1);
}

static void TestDump(Ceed ceed) {
  setenv("SUMAC_DUMP_DIR", TemporaryPath("dump"), 1);
  ExpectLine(OperatorOn(FromText(ceed, SOURCE_OF("2 * u"))), 2);
  unsetenv("SUMAC_DUMP_DIR");
  EXPECT_EQUAL(VisitFiles(TemporaryPath("dump"), NULL), 2);  // The generated source, and the text.
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestKeyCoversEverything),
                               TEST(TestUnsafeCacheIsNotUsed),
                               TEST(TestPlainResourceStartsNoCompiler),
                               TEST(TestBadCompilers),
                               TEST(TestCompilerInheritsNothing),
                               TEST(TestDenormalsSurvive),
                               TEST(TestThreadsCompileOnce),
                               TEST(TestDump)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
