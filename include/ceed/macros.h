/// @file
/// Linkage, and the macros that let one QFunction source compile for the host and for a device.
/// An earlier definition of a QFunction macro wins: device compilers get theirs that way.
#ifndef CEED_MACROS_H
#define CEED_MACROS_H

#if defined(CEED_SKIP_VISIBILITY) || defined(CEED_RUNNING_JIT_PASS)
#define CEED_VISIBILITY(mode)
#else
#define CEED_VISIBILITY(mode) __attribute__((visibility(#mode)))
#endif

/// Declares an exported symbol with C linkage.
#ifdef __cplusplus
#define CEED_EXTERN extern "C" CEED_VISIBILITY(default)
#else
#define CEED_EXTERN extern CEED_VISIBILITY(default)
#endif

/// Attributes of a QFunction: everything it calls is inlined, so that its loop can be vectorised.
#ifndef CEED_QFUNCTION_ATTR
#if defined(__GNUC__) && !defined(__NO_INLINE__) && !defined(CEED_RUNNING_JIT_PASS)
#define CEED_QFUNCTION_ATTR __attribute__((flatten))
#else
#define CEED_QFUNCTION_ATTR
#endif
#endif

/// Attributes of a function that QFunctions call.
#ifndef CEED_QFUNCTION_HELPER_ATTR
#if defined(__GNUC__) && !defined(CEED_RUNNING_JIT_PASS)
#define CEED_QFUNCTION_HELPER_ATTR CEED_QFUNCTION_ATTR __attribute__((always_inline))
#else
#define CEED_QFUNCTION_HELPER_ATTR
#endif
#endif

/// Opens the definition of the QFunction `name`; the parameters of CeedQFunctionUser and a body follow.
/// On the host it also defines `name_loc`, the `source` argument of CeedQFunctionCreateInterior().
#ifndef CEED_QFUNCTION
#define CEED_QFUNCTION(name)                                        \
  static const char              name##_loc[] = __FILE__ ":" #name; \
  CEED_QFUNCTION_ATTR static int name
#endif

/// Opens the definition of a function that QFunctions call; its return type follows.
#ifndef CEED_QFUNCTION_HELPER
#define CEED_QFUNCTION_HELPER CEED_QFUNCTION_HELPER_ATTR static inline
#endif

/// Defines the QFunction `name` as a call of the external function `name_rs`. It runs on the host only.
#ifndef CEED_QFUNCTION_RUST
#define CEED_QFUNCTION_RUST(name)                                                                             \
  CEED_EXTERN int name##_rs(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out); \
  CEED_QFUNCTION(name)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {     \
    return name##_rs(ctx, Q, in, out);                                                                        \
  }
#endif

/// The point count as an array extent, for casts such as `(const CeedScalar(*)[CEED_Q_VLA])in[0]`.
#ifndef CEED_Q_VLA
#define CEED_Q_VLA Q
#endif

/// Placed before a `for`, tells the compiler that the iterations are independent.
#ifndef CeedPragmaSIMD
#if defined(__INTEL_COMPILER)
#define CeedPragmaSIMD _Pragma("vector")
#elif defined(__GNUC__) && !defined(__clang__)
#define CeedPragmaSIMD _Pragma("GCC ivdep")
#elif defined(_OPENMP) && _OPENMP >= 201307
#define CeedPragmaSIMD _Pragma("omp simd")
#else
#define CeedPragmaSIMD
#endif
#endif

#endif
