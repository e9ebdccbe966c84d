/// @file
/// Work vectors, compiler settings and debug output of a context.
#ifndef CEED_BACKEND_LIBRARY_H
#define CEED_BACKEND_LIBRARY_H

#include "../ceed.h"

/// Adds a reference.
CEED_EXTERN int CeedReference(Ceed ceed);

/// Gives a new reference to the context that the user made, which is `ceed` itself.
CEED_EXTERN int CeedGetParent(Ceed ceed, Ceed *parent);

/// Gives CEED_ERROR_UNSUPPORTED: backends written for libCEED cannot be loaded. Build systems test for this symbol.
CEED_EXTERN int CeedRegister(const char *prefix, int (*init)(const char *, Ceed), unsigned int priority);

/// @name Work vectors
/// @{

/// Lends a pooled vector of at least `len` entries, with unspecified contents.
CEED_EXTERN int CeedGetWorkVector(Ceed ceed, CeedSize len, CeedVector *vec);

/// Returns a vector to the pool and sets `*vec` to NULL.
CEED_EXTERN int CeedRestoreWorkVector(Ceed ceed, CeedVector *vec);

/// Frees the idle pooled vectors that are shorter than `min_len`.
CEED_EXTERN int CeedClearWorkVectors(Ceed ceed, CeedSize min_len);

/// Gives the size of all pooled vectors, lent or idle, in units of 10^6 bytes.
CEED_EXTERN int CeedGetWorkVectorMemoryUsage(Ceed ceed, CeedScalar *usage_mb);

/// @}

/// @name Compiler settings
/// A list cannot grow while it is on loan.
/// @{

/// Lends the source roots, oldest first.
CEED_EXTERN int CeedGetJitSourceRoots(Ceed ceed, CeedInt *num_source_roots, const char ***jit_source_roots);

/// Ends the loan of the source roots.
CEED_EXTERN int CeedRestoreJitSourceRoots(Ceed ceed, const char ***jit_source_roots);

/// Lends the macros of CeedAddJitDefine().
CEED_EXTERN int CeedGetJitDefines(Ceed ceed, CeedInt *num_defines, const char ***jit_defines);

/// Ends the loan of the macros.
CEED_EXTERN int CeedRestoreJitDefines(Ceed ceed, const char ***jit_defines);

/// Lends the crate directories of CeedAddRustSourceRoot().
CEED_EXTERN int CeedGetRustSourceRoots(Ceed ceed, CeedInt *num_source_roots, const char ***rust_source_roots);

/// Ends the loan of the crate directories.
CEED_EXTERN int CeedRestoreRustSourceRoots(Ceed ceed, const char ***rust_source_roots);

/// @}

/// @name Debug output
/// @{

/// Terminal colours of debug lines.
typedef enum {
  CEED_DEBUG_COLOR_SUCCESS = 108,
  CEED_DEBUG_COLOR_WARNING = 208,
  CEED_DEBUG_COLOR_ERROR   = 196,
  CEED_DEBUG_COLOR_NONE    = 255
} CeedDebugColor;

/// Says whether `CEED_DEBUG` was set when the context was made.
CEED_EXTERN int CeedIsDebug(Ceed ceed, bool *is_debug);

/// Returns what CeedIsDebug() gives.
CEED_EXTERN bool CeedDebugFlag(Ceed ceed);

/// Returns whether `CEED_DEBUG` is set now.
CEED_EXTERN bool CeedDebugFlagEnv(void);

/// Prints a line on stdout, from a `printf` format, in one of the terminal's 256 colours.
CEED_EXTERN void CeedDebugImpl256(unsigned char color, const char *format, ...);

/// Prints a coloured line if the context is in debug mode.
#define CeedDebug256(ceed, color, ...) (CeedDebugFlag(ceed) ? CeedDebugImpl256(color, __VA_ARGS__) : (void)0)

/// Prints a line if the context is in debug mode.
#define CeedDebug(ceed, ...) CeedDebug256(ceed, CEED_DEBUG_COLOR_NONE, __VA_ARGS__)

/// Prints a coloured line if `CEED_DEBUG` is set.
#define CeedDebugEnv256(color, ...) (CeedDebugFlagEnv() ? CeedDebugImpl256(color, __VA_ARGS__) : (void)0)

/// Prints a line if `CEED_DEBUG` is set.
#define CeedDebugEnv(...) CeedDebugEnv256(CEED_DEBUG_COLOR_NONE, __VA_ARGS__)

/// Always prints a line, in the colour of warnings.
#define CeedWarn(...) CeedDebugImpl256(CEED_DEBUG_COLOR_WARNING, __VA_ARGS__)

/// @}

#endif
