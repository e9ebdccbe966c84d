/// @file
/// Scalars of a single-precision build. Include ceed/types.h, which picks the precision of the library.
#ifndef CEED_F32_H
#define CEED_F32_H

/// Defined only in this precision.
#define CEED_SCALAR_IS_FP32

/// The CeedScalarType of this precision.
#define CEED_SCALAR_TYPE CEED_SCALAR_FP32

/// The order of the rounding error of one CeedScalar operation.
#define CEED_EPSILON 6e-08

/// The type of all real numbers in the API.
typedef float CeedScalar;

#endif
