// The settings of ceed/ceed-env.h.
#include <ceed/ceed-env.h>
#include <stdlib.h>

#include "support/test.h"

#define FUNCTIONS(X) CeedGetEnv##X, CeedGet##X, CeedSet##X, CeedGetIsSet##X

static void TestFlags(Ceed shared) {
  static const struct {
    const char *variable;
    bool        fallback;
    int (*get_env)(bool *, bool *), (*get)(Ceed, bool *), (*set)(Ceed, bool), (*get_is_set)(Ceed, bool *);
  } rows[]                          = {{"CEED_JIT_ERROR_ON_FAILURE", false, FUNCTIONS(JitErrorOnFailure)},
                                       {"CEED_CUDA_ENABLE_GRAPH", true, FUNCTIONS(CudaEnableGraph)},
                                       {"CEED_ENABLE_CUDA_GRAPH", true, FUNCTIONS(CudaEnableGraph)},
                                       {"CEED_CUDA_USE_CLANG", false, FUNCTIONS(CudaUseClang)},
                                       {"CEED_USE_CLANG_CUDA", false, FUNCTIONS(CudaUseClang)}};
  static const char *const values[] = {"0", "false", "1", NULL};

  for (int i = 0; i < COUNT_OF(rows); i++) {
    for (int j = 0; j < COUNT_OF(values); j++) {
      const bool expected = values[j] ? *values[j] == '1' : rows[i].fallback;
      bool       value, is_set;

      SetCase("%s=%s", rows[i].variable, values[j] ? values[j] : "");
      if (values[j]) setenv(rows[i].variable, values[j], 1);
      Ceed ceed = Keep(OpenCeed(TestResource()));

      rows[i].get_env(&value, &is_set);
      EXPECT(value == expected && is_set == (values[j] != NULL));
      unsetenv(rows[i].variable);
      EXPECT(!rows[i].get(ceed, &value) && value == expected);
      EXPECT(!rows[i].get_is_set(ceed, &is_set) && is_set == (values[j] != NULL));
      rows[i].set(ceed, !expected);
      EXPECT(!rows[i].get(ceed, &value) && value != expected);
      EXPECT(!rows[i].get_is_set(ceed, &is_set) && is_set);
    }
  }
}

static void TestTexts(Ceed shared) {
  static const struct {
    const char *variable, *fallback;
    int (*get_env)(const char **, bool *), (*get)(Ceed, const char **), (*set)(Ceed, const char *),
        (*get_is_set)(Ceed, bool *);
  } rows[] = {{"CEED_CPU_JIT_CXX", "cc", FUNCTIONS(CpuJitCxx)},
              {"CEED_CPU_JIT_OPT", "-O3", FUNCTIONS(CpuJitOpt)},
              {"CEED_CUDA_CLANG_CXX", NULL, FUNCTIONS(CudaClangCxx)},
              {"CEED_CLANG_CUDA_CXX", NULL, FUNCTIONS(CudaClangCxx)},
              {"CEED_CUDA_RUSTUP_TOOLCHAIN", "nightly", FUNCTIONS(CudaRustupToolchain)},
              {"RUSTUP_TOOLCHAIN", "nightly", FUNCTIONS(CudaRustupToolchain)}};

  for (int i = 0; i < COUNT_OF(rows); i++) unsetenv(rows[i].variable);
  for (int i = 0; i < COUNT_OF(rows); i++) {
    const char *value;
    char        given[] = "given";
    bool        is_set;

    SetCase("%s", rows[i].variable);
    setenv(rows[i].variable, "inherited", 1);
    Ceed ceed = Keep(OpenCeed(TestResource()));

    EXPECT(!rows[i].get_env(NULL, &is_set) && is_set);
    setenv(rows[i].variable, "", 1);
    rows[i].get(ceed, &value);
    EXPECT_STRING(value, "inherited");
    rows[i].set(ceed, given);
    *given = '\0';
    rows[i].get(ceed, &value);
    EXPECT_STRING(value, "given");
    rows[i].set(ceed, NULL);
    rows[i].get(ceed, &value);
    if (rows[i].fallback) EXPECT_CONTAINS(value, rows[i].fallback);
    else EXPECT(!value);
    EXPECT(!rows[i].get_is_set(ceed, &is_set) && !is_set);
  }
}

static void TestThoseWithoutContext(Ceed shared) {
  const char *text;
  bool        flag;

  setenv("CEED_DEBUG", "0", 1);
  setenv("HSA_XNACK", "1", 1);
  unsetenv("CEED_ERROR_HANDLER");
  EXPECT(!CeedGetEnvEnableDebug(&flag, NULL) && flag);
  EXPECT(!CeedGetEnvHipHsaXnack(&flag, NULL) && flag);
  EXPECT(!CeedGetEnvErrorHandler(&text, &flag) && !flag);
  EXPECT_STRING(text, "abort");
  unsetenv("CEED_DEBUG");
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestFlags), TEST(TestTexts), TEST(TestThoseWithoutContext)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
