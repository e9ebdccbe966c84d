/// @file
/// Scalars of a double-precision build. Include ceed/types.h, which picks the precision of the library.
#ifndef CEED_F64_H
#define CEED_F64_H

/// Defined only in this precision.
#define CEED_SCALAR_IS_FP64

/// The CeedScalarType of this precision.
#define CEED_SCALAR_TYPE CEED_SCALAR_FP64

/// The order of the rounding error of one CeedScalar operation.
#define CEED_EPSILON 1e-16

/// The type of all real numbers in the API.
typedef double CeedScalar;

#endif
