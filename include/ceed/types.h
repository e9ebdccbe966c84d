/// @file
/// Scalars, enumerations and the QFunction macros. QFunction sources include this header, on the host and on devices.
#ifndef CEED_TYPES_H
#define CEED_TYPES_H

#ifndef CEED_RUNNING_JIT_PASS
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

#include "ceed/precision.h"

/// Counts and indices within one process's part of a mesh.
typedef int32_t CeedInt;
#define CeedInt_FMT "d"  ///< The `printf` conversion of a CeedInt.

/// Vector lengths, which may pass 2^31.
typedef ptrdiff_t CeedSize;
#define CeedSize_FMT "td"  ///< The `printf` conversion of a CeedSize.

/// Entries of curl orientations.
typedef signed char CeedInt8;
#define CeedInt8_FMT "d"  ///< The `printf` conversion of a CeedInt8.

/// The precision of CeedScalar, fixed when the library is built.
typedef enum { CEED_SCALAR_FP32 = 0, CEED_SCALAR_FP64 = 1 } CeedScalarType;

/// What a function returns. After a positive code the objects are unchanged; a negative code promises nothing.
typedef enum {
  CEED_ERROR_SUCCESS      = 0,
  CEED_ERROR_MINOR        = 1,   ///< A bad argument that no other code describes
  CEED_ERROR_DIMENSION    = 2,   ///< A size is out of range, or two sizes disagree
  CEED_ERROR_INCOMPLETE   = 3,   ///< An object lacks a part
  CEED_ERROR_INCOMPATIBLE = 4,   ///< The arguments do not go together
  CEED_ERROR_ACCESS       = 5,   ///< An array is on loan, or was never lent
  CEED_ERROR_MAJOR        = -1,  ///< A failure that no other code describes
  CEED_ERROR_BACKEND      = -2,  ///< The backend, its driver or its compiler failed
  CEED_ERROR_UNSUPPORTED  = -3   ///< This build or backend lacks the feature
} CeedErrorType;

/// Where an array lives.
typedef enum { CEED_MEM_HOST = 0, CEED_MEM_DEVICE = 1 } CeedMemType;

/// What the library may do with an array that it is given.
typedef enum {
  CEED_COPY_VALUES = 0,  ///< Copy it before the call returns
  CEED_USE_POINTER = 1,  ///< Use it in place; the caller keeps it alive and frees it
  CEED_OWN_POINTER = 2   ///< Use it in place and release it, with `free` or the device's equivalent
} CeedCopyMode;

/// Vector norms.
typedef enum { CEED_NORM_1 = 0, CEED_NORM_2 = 1, CEED_NORM_MAX = 2 } CeedNormType;

/// The direction of a restriction or basis: towards the quadrature points, or back.
typedef enum { CEED_NOTRANSPOSE = 0, CEED_TRANSPOSE = 1 } CeedTransposeMode;

/// What a basis evaluates. The values are not flags: a call takes exactly one.
typedef enum {
  CEED_EVAL_NONE   = 0,  ///< Nothing: the data is already at the quadrature points
  CEED_EVAL_INTERP = 1,  ///< Values
  CEED_EVAL_GRAD   = 2,  ///< Gradients in reference coordinates
  CEED_EVAL_DIV    = 4,  ///< Divergence in reference coordinates
  CEED_EVAL_CURL   = 8,  ///< Curl in reference coordinates
  CEED_EVAL_WEIGHT = 16  ///< Quadrature weights; takes no input
} CeedEvalMode;

/// Quadrature rules on [-1, 1]. Gauss-Lobatto points include both ends.
typedef enum { CEED_GAUSS = 0, CEED_GAUSS_LOBATTO = 1 } CeedQuadMode;

/// Element shapes. A value shifted right by 16 is the shape's dimension.
typedef enum {
  CEED_TOPOLOGY_LINE     = 0x10000,
  CEED_TOPOLOGY_TRIANGLE = 0x20001,
  CEED_TOPOLOGY_QUAD     = 0x20002,
  CEED_TOPOLOGY_TET      = 0x30003,
  CEED_TOPOLOGY_PYRAMID  = 0x30004,
  CEED_TOPOLOGY_PRISM    = 0x30005,
  CEED_TOPOLOGY_HEX      = 0x30006
} CeedElemTopology;

/// The type of a named field in a QFunction context.
typedef enum {
  CEED_CONTEXT_FIELD_DOUBLE = 1,
  CEED_CONTEXT_FIELD_INT32  = 2,
  CEED_CONTEXT_FIELD_BOOL   = 3
} CeedContextFieldType;

/// Sets the visibility of a symbol, unless `CEED_SKIP_VISIBILITY` is defined.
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

// The macros below let one QFunction source compile for the host and for a device. An earlier definition of any of
// them wins, which is how device compilers get theirs.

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
