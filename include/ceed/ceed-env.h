/// @file
/// Settings that the environment can give. For each setting X:
///
/// - `CeedGetEnvX` reads the environment now, and gives the default if no variable is set. Either result may be NULL.
///   A flag is true unless its value is `0` or `false`, and an empty text counts as unset.
/// - `CeedGetX` and `CeedSetX`, where they exist, act on a context's own value, which CeedInit() takes from the
///   environment. A text is copied, and lent until it is next set; setting NULL reads the environment again.
/// - `CeedGetIsSetX` tells whether that value came from a variable or from `CeedSetX`.
///
/// A QFunction is compiled at its first use, with the values of that time.
#ifndef CEED_ENV_H
#define CEED_ENV_H

#include "ceed.h"

/// Whether `CEED_DEBUG` is set, to anything.
CEED_EXTERN int CeedGetEnvEnableDebug(bool *value, bool *is_set);

/// `CEED_ERROR_HANDLER`: the handler of a new context. The default is `abort`.
CEED_EXTERN int CeedGetEnvErrorHandler(const char **value, bool *is_set);

/// `HSA_XNACK`. It is only reported: host and device memory stay separate.
CEED_EXTERN int CeedGetEnvHipHsaXnack(bool *value, bool *is_set);

/// `CEED_CPU_JIT_CXX`: the path or name of the program that compiles QFunctions for the host. The default is `cc`.
CEED_EXTERN int CeedGetEnvCpuJitCxx(const char **value, bool *is_set);
CEED_EXTERN int CeedGetCpuJitCxx(Ceed ceed, const char **value);  ///< See CeedGetEnvCpuJitCxx().
CEED_EXTERN int CeedSetCpuJitCxx(Ceed ceed, const char *value);   ///< See CeedGetEnvCpuJitCxx().
CEED_EXTERN int CeedGetIsSetCpuJitCxx(Ceed ceed, bool *is_set);   ///< See CeedGetEnvCpuJitCxx().

/// `CEED_CPU_JIT_OPT`: that compiler's options, split at blanks outside quotes. The default is `-O3 -march=native` on
/// x86, and `-O3 -mcpu=native` elsewhere.
CEED_EXTERN int CeedGetEnvCpuJitOpt(const char **value, bool *is_set);
CEED_EXTERN int CeedGetCpuJitOpt(Ceed ceed, const char **value);  ///< See CeedGetEnvCpuJitOpt().
CEED_EXTERN int CeedSetCpuJitOpt(Ceed ceed, const char *value);   ///< See CeedGetEnvCpuJitOpt().
CEED_EXTERN int CeedGetIsSetCpuJitOpt(Ceed ceed, bool *is_set);   ///< See CeedGetEnvCpuJitOpt().

/// `CEED_JIT_ERROR_ON_FAILURE`: whether a QFunction that cannot be compiled is an error, where otherwise its pointer
/// would run, or the host in place of a device. The default is false.
CEED_EXTERN int CeedGetEnvJitErrorOnFailure(bool *value, bool *is_set);
CEED_EXTERN int CeedGetJitErrorOnFailure(Ceed ceed, bool *value);        ///< See CeedGetEnvJitErrorOnFailure().
CEED_EXTERN int CeedSetJitErrorOnFailure(Ceed ceed, bool value);         ///< See CeedGetEnvJitErrorOnFailure().
CEED_EXTERN int CeedGetIsSetJitErrorOnFailure(Ceed ceed, bool *is_set);  ///< See CeedGetEnvJitErrorOnFailure().

/// `CEED_CUDA_ENABLE_GRAPH`, or `CEED_ENABLE_CUDA_GRAPH`: whether a composite may run as a graph. The default is true.
CEED_EXTERN int CeedGetEnvCudaEnableGraph(bool *value, bool *is_set);
CEED_EXTERN int CeedGetCudaEnableGraph(Ceed ceed, bool *value);        ///< See CeedGetEnvCudaEnableGraph().
CEED_EXTERN int CeedSetCudaEnableGraph(Ceed ceed, bool value);         ///< See CeedGetEnvCudaEnableGraph().
CEED_EXTERN int CeedGetIsSetCudaEnableGraph(Ceed ceed, bool *is_set);  ///< See CeedGetEnvCudaEnableGraph().

/// `CEED_CUDA_USE_CLANG`, or `CEED_USE_CLANG_CUDA`: the flag of CeedSetIsClang(), which is only stored.
CEED_EXTERN int CeedGetEnvCudaUseClang(bool *value, bool *is_set);
CEED_EXTERN int CeedGetCudaUseClang(Ceed ceed, bool *value);        ///< See CeedGetEnvCudaUseClang().
CEED_EXTERN int CeedSetCudaUseClang(Ceed ceed, bool value);         ///< See CeedGetEnvCudaUseClang().
CEED_EXTERN int CeedGetIsSetCudaUseClang(Ceed ceed, bool *is_set);  ///< See CeedGetEnvCudaUseClang().

/// `CEED_CUDA_CLANG_CXX`, or `CEED_CLANG_CUDA_CXX`, which is only stored. The default is NULL.
CEED_EXTERN int CeedGetEnvCudaClangCxx(const char **value, bool *is_set);
CEED_EXTERN int CeedGetCudaClangCxx(Ceed ceed, const char **value);  ///< See CeedGetEnvCudaClangCxx().
CEED_EXTERN int CeedSetCudaClangCxx(Ceed ceed, const char *value);   ///< See CeedGetEnvCudaClangCxx().
CEED_EXTERN int CeedGetIsSetCudaClangCxx(Ceed ceed, bool *is_set);   ///< See CeedGetEnvCudaClangCxx().

/// `CEED_CUDA_RUSTUP_TOOLCHAIN`, or `RUSTUP_TOOLCHAIN`, which is only stored. The default is `nightly`.
CEED_EXTERN int CeedGetEnvCudaRustupToolchain(const char **value, bool *is_set);
CEED_EXTERN int CeedGetCudaRustupToolchain(Ceed ceed, const char **value);  ///< See CeedGetEnvCudaRustupToolchain().
CEED_EXTERN int CeedSetCudaRustupToolchain(Ceed ceed, const char *value);   ///< See CeedGetEnvCudaRustupToolchain().
CEED_EXTERN int CeedGetIsSetCudaRustupToolchain(Ceed ceed, bool *is_set);   ///< See CeedGetEnvCudaRustupToolchain().

#endif
