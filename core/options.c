#include "core/options.h"

#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__) || defined(__i386__)
#define NATIVE "-march=native"
#else
#define NATIVE "-mcpu=native"
#endif

static const struct {
  const char *variables[2];            // The first that is set counts. The second is libCEED's older name.
  enum { TEXT, FLAG, PRESENCE } kind;  // A flag is true unless "0" or "false"; a presence is true whatever its value.
  Option fallback;
} table[] = {
    [OPTION_CPU_JIT_CXX]           = {{"CEED_CPU_JIT_CXX"}, TEXT, {.text = "cc"}},
    [OPTION_CPU_JIT_OPT]           = {{"CEED_CPU_JIT_OPT"}, TEXT, {.text = "-O3 " NATIVE}},
    [OPTION_JIT_ERROR_ON_FAILURE]  = {{"CEED_JIT_ERROR_ON_FAILURE"}, FLAG, {.flag = false}},
    [OPTION_CUDA_ENABLE_GRAPH]     = {{"CEED_CUDA_ENABLE_GRAPH", "CEED_ENABLE_CUDA_GRAPH"}, FLAG, {.flag = true}},
    [OPTION_CUDA_USE_CLANG]        = {{"CEED_CUDA_USE_CLANG", "CEED_USE_CLANG_CUDA"}, FLAG, {.flag = false}},
    [OPTION_CUDA_CLANG_CXX]        = {{"CEED_CUDA_CLANG_CXX", "CEED_CLANG_CUDA_CXX"}, TEXT, {.text = NULL}},
    [OPTION_CUDA_RUSTUP_TOOLCHAIN] = {{"CEED_CUDA_RUSTUP_TOOLCHAIN", "RUSTUP_TOOLCHAIN"}, TEXT, {.text = "nightly"}},
    [OPTION_ENABLE_DEBUG]          = {{"CEED_DEBUG"}, PRESENCE, {.flag = false}},
    [OPTION_ERROR_HANDLER]         = {{"CEED_ERROR_HANDLER"}, TEXT, {.text = "abort"}},
    [OPTION_HIP_HSA_XNACK]         = {{"HSA_XNACK"}, FLAG, {.flag = false}},
};

Option OptionFromEnvironment(OptionName name) {
  for (int i = 0; i < 2 && table[name].variables[i]; i++) {
    const char *value = getenv(table[name].variables[i]);

    if (value && table[name].kind != TEXT)
      return (Option){.flag   = table[name].kind == PRESENCE || (strcmp(value, "0") && strcmp(value, "false")),
                      .is_set = true};
    if (value && *value) return (Option){.text = value, .is_set = true};
  }
  return table[name].fallback;
}
