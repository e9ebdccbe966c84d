#include "interface/ceed/options.h"

#include <ceed/ceed-env.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/object.h"

// A Ceed owns its texts.
static int Store(Ceed ceed, OptionName name, Option option) {
  char *text = NULL;

  if (option.text) CEED_CALL(CopyString(ceed, option.text, &text));
  free((char *)ceed->options[name].text);
  ceed->options[name] = (Option){text, option.flag, option.is_set};
  return CEED_ERROR_SUCCESS;
}

int OptionsCreate(Ceed ceed) {
  for (OptionName name = 0; name < NUM_CEED_OPTIONS; name++) CEED_CALL(Store(ceed, name, OptionFromEnvironment(name)));
  ceed->options[OPTION_CUDA_USE_CLANG].flag |= ceed->options[OPTION_CUDA_CLANG_CXX].is_set;
  return CEED_ERROR_SUCCESS;
}

void OptionsClear(Ceed ceed) {
  for (OptionName name = 0; name < NUM_CEED_OPTIONS; name++) free((char *)ceed->options[name].text);
}

// The two kinds of setting, named after their members in Option.
typedef bool        flag;
typedef const char *text;

static int Set_flag(Ceed ceed, OptionName name, flag value) {
  return Store(ceed, name, (Option){.flag = value, .is_set = true});
}

static int Set_text(Ceed ceed, OptionName name, text value) {
  return Store(ceed, name, value ? (Option){.text = value, .is_set = true} : OptionFromEnvironment(name));
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_GET_ENV(X, kind, name)                  \
  int CeedGetEnv##X(kind *value, bool *is_set) {       \
    CEED_ENTER_FUNCTION();                             \
    const Option option = OptionFromEnvironment(name); \
                                                       \
    CEED_OFFER(value, option.kind);                    \
    CEED_OFFER(is_set, option.is_set);                 \
    return CEED_ERROR_SUCCESS;                         \
  }

#define DEFINE_ALL(X, kind, name)                                \
  DEFINE_GET_ENV(X, kind, name)                                  \
  int CeedGet##X(Ceed ceed, kind *value) {                       \
    CEED_ENTER(ceed);                                            \
    CEED_RETURN_VALUE(ceed, value, ceed->options[name].kind);    \
  }                                                              \
  int CeedGetIsSet##X(Ceed ceed, bool *is_set) {                 \
    CEED_ENTER(ceed);                                            \
    CEED_RETURN_VALUE(ceed, is_set, ceed->options[name].is_set); \
  }                                                              \
  int CeedSet##X(Ceed ceed, kind value) {                        \
    CEED_ENTER(ceed);                                            \
    return Set_##kind(ceed, name, value);                        \
  }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_GET_ENV(EnableDebug, flag, OPTION_ENABLE_DEBUG)
DEFINE_GET_ENV(ErrorHandler, text, OPTION_ERROR_HANDLER)
DEFINE_GET_ENV(HipHsaXnack, flag, OPTION_HIP_HSA_XNACK)
DEFINE_ALL(CpuJitCxx, text, OPTION_CPU_JIT_CXX)
DEFINE_ALL(CpuJitOpt, text, OPTION_CPU_JIT_OPT)
DEFINE_ALL(JitErrorOnFailure, flag, OPTION_JIT_ERROR_ON_FAILURE)
DEFINE_ALL(CudaEnableGraph, flag, OPTION_CUDA_ENABLE_GRAPH)
DEFINE_ALL(CudaUseClang, flag, OPTION_CUDA_USE_CLANG)
DEFINE_ALL(CudaClangCxx, text, OPTION_CUDA_CLANG_CXX)
DEFINE_ALL(CudaRustupToolchain, text, OPTION_CUDA_RUSTUP_TOOLCHAIN)

int CeedSetIsClang(Ceed ceed, bool isClang) {
  CEED_ENTER(ceed);
  return Set_flag(ceed, OPTION_CUDA_USE_CLANG, isClang);
}

int CeedGetIsClang(Ceed ceed, bool *isClang) {
  CEED_ENTER(ceed);
  CEED_RETURN_VALUE(ceed, isClang, ceed->options[OPTION_CUDA_USE_CLANG].flag);
}
