// The settings of ceed/ceed-env.h: what each one's variables are, and what it is without them.
#pragma once

#include <stdbool.h>

typedef enum {
  // A Ceed has its own value of these, which starts as the environment's.
  OPTION_CPU_JIT_CXX,
  OPTION_CPU_JIT_OPT,
  OPTION_JIT_ERROR_ON_FAILURE,
  OPTION_CUDA_ENABLE_GRAPH,
  OPTION_CUDA_USE_CLANG,
  OPTION_CUDA_CLANG_CXX,
  OPTION_CUDA_RUSTUP_TOOLCHAIN,
  NUM_CEED_OPTIONS,
  OPTION_ENABLE_DEBUG = NUM_CEED_OPTIONS,
  OPTION_ERROR_HANDLER,
  OPTION_HIP_HSA_XNACK,
} OptionName;

// Each option uses either `text` or `flag`.
typedef struct {
  const char *text;
  bool        flag;
  bool        is_set;  // Otherwise this is the default.
} Option;

// The text is borrowed from the environment, or is a constant.
Option OptionFromEnvironment(OptionName name);
