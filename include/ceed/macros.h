/// @file
/// Error propagation and OpenMP pragmas for host code.
#ifndef CEED_MACROS_H
#define CEED_MACROS_H

/// Evaluates a call and, if it fails, returns its code from the enclosing function.
#define CeedCall(...)                       \
  do {                                      \
    const int ceed_code_ = (__VA_ARGS__);   \
    if (ceed_code_ != 0) return ceed_code_; \
  } while (0)

/// Like CeedCall(), but returns a positive code as CEED_ERROR_BACKEND.
#define CeedCallBackend(...)                       \
  do {                                             \
    const int ceed_code_ = (__VA_ARGS__);          \
    if (ceed_code_ > 0) return CEED_ERROR_BACKEND; \
    if (ceed_code_ < 0) return ceed_code_;         \
  } while (0)

/// Unless `condition` holds, raises `code` with a `printf` message and returns it from the enclosing function.
#define CeedCheck(condition, ceed, code, ...)  \
  do {                                         \
    if (condition) break;                      \
    return CeedError(ceed, code, __VA_ARGS__); \
  } while (0)

/// Promises the optimiser that `condition` holds.
#define CEED_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())

/// `#pragma omp directive`, or nothing without OpenMP.
#ifndef CeedPragmaOMP
#ifdef _OPENMP
#define CEED_PRAGMA(text) _Pragma(#text)
#define CeedPragmaOMP(directive) CEED_PRAGMA(omp directive)
#else
#define CeedPragmaOMP(directive)
#endif
#endif

/// Makes the next update atomic among OpenMP threads.
#ifndef CeedPragmaAtomic
#define CeedPragmaAtomic CeedPragmaOMP(atomic update)
#endif

/// Lets one OpenMP thread at a time into the next statement.
#ifndef CeedPragmaCritical
#define CeedPragmaCritical(name) CeedPragmaOMP(critical(name))
#endif

#endif
