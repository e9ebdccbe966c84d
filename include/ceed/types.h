/// @file
/// Scalars, enumerations and the QFunction macros. QFunction sources include this header, on the host and on devices.
#ifndef CEED_TYPES_H
#define CEED_TYPES_H

#ifndef CEED_RUNNING_JIT_PASS
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

#include "ceed/macros.h"
#include "ceed/precision.h"

/// Counts and indices within one process's part of a mesh.
typedef int32_t CeedInt;
#define CeedInt_FMT "d"

/// Vector lengths, which may pass 2^31.
typedef ptrdiff_t CeedSize;
#define CeedSize_FMT "td"

/// Entries of curl orientations.
typedef signed char CeedInt8;
#define CeedInt8_FMT "d"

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

#endif
