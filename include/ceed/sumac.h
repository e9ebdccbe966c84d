/// @file
/// Sumac's additions to the libCEED API.
#ifndef CEED_SUMAC_H
#define CEED_SUMAC_H

#include "ceed.h"

/// Sumac's own version: the year and month of its release, and a count of later mends. `CEED_VERSION_MAJOR` and its
/// kin give the level of the API.
#define SUMAC_VERSION "2026.12.0"

/// Lends the `SUMAC_VERSION` of the library that is loaded.
CEED_EXTERN int SumacGetVersion(const char **version);

/// As CeedInit(), but `handler` takes the errors of this call, with a NULL context, and then those of the new context.
/// After a failure under CeedErrorStore(), `CeedGetErrorMessage(NULL, &message)` has the reason.
CEED_EXTERN int SumacInitWithHandler(const char *resource, CeedErrorHandler handler, Ceed *ceed);

/// Lends the name of the device that the context computes on, such as `NVIDIA H100 80GB HBM3`, or `host`.
CEED_EXTERN int SumacGetDeviceName(Ceed ceed, const char **name);

/// Gives the `device_id` of the context's CUDA or HIP device, also where the resource left the choice open. Gives -1 on
/// other backends, and where the context only compiles.
CEED_EXTERN int SumacGetDeviceId(Ceed ceed, int *device_id);

/// Waits until the context's device has done all its work. On the host there is none to wait for.
CEED_EXTERN int SumacSynchronize(Ceed ceed);

/// Computes the dot product of two vectors of one length and one context, where their data is.
CEED_EXTERN int SumacVectorDot(CeedVector x, CeedVector y, CeedScalar *result);

/// Creates a QFunction from the text `source`, which is copied, and which defines the function `name` as a QFunction's
/// file would. The text is compiled when the QFunction is first used: on a CPU backend, by the machine's own compiler.
/// That use fails if the text does not compile, with the compiler's message, in which the text is called `<name>`.
CEED_EXTERN int SumacQFunctionCreateFromSource(Ceed ceed, const char *source, const char *name, CeedQFunction *qf);

/// Creates the exact derivative of `residual` by its active input, at whatever `state` holds when it is used. The
/// result is an ordinary linear operator. It shares the residual's contexts and passive inputs, and writes no passive
/// output. The QFunctions' sources are differentiated, and compiled as C++ at first use; a `dqf` is ignored.
CEED_EXTERN int SumacOperatorCreateJacobian(CeedOperator residual, CeedVector state, CeedOperator *jacobian);

/// Creates the transpose of an operator that is linear in its active input. It shares the operator's contexts and
/// passive inputs, and writes no passive output. On the host it needs no source and no compiler.
CEED_EXTERN int SumacOperatorCreateTranspose(CeedOperator op, CeedOperator *transpose);

/// Compares the product of `jacobian` and a fixed direction with central differences of `residual` about `state`, and
/// gives the relative error in the maximum norm. For a right Jacobian that is below about the square root of
/// `CEED_EPSILON`. The residual is applied at `state` before the Jacobian, and again last.
CEED_EXTERN int SumacOperatorCheckJacobian(CeedOperator residual, CeedOperator jacobian, CeedVector state,
                                           CeedScalar *error);

/// Prints how the backend applies the operator: the plan it chose, why it passed over faster ones, and on a device the
/// kernel's registers and shared memory. The same follows for each kind of assembly that has been done. The text is for
/// people, and may change between releases.
CEED_EXTERN int SumacOperatorViewPlan(CeedOperator op, FILE *stream);

/// When an operator keeps passive point data once for each element, where it is a constant or a constant times the
/// quadrature weights. No entry then moves by more than 1e-13 of itself.
typedef enum {
  SUMAC_COMPRESSION_NEVER     = 0,  ///< Reads the data at each point.
  SUMAC_COMPRESSION_AUTOMATIC = 1,  ///< The default: where the library owns the array, and it is large enough to gain.
  /// Also for small arrays, and for those lent with `CEED_USE_POINTER`. The caller promises to change a lent array only
  /// through its vector, or to call CeedVectorSetArray() again after each change.
  SUMAC_COMPRESSION_ALWAYS = 2,
} SumacCompression;

/// Sets when applies compress the operator's point data. A composite passes the setting to its present terms. A coarse
/// level or an FDM inverse starts with its operator's setting, and other operators with `SUMAC_POINT_COMPRESSION`.
CEED_EXTERN int SumacOperatorSetPointCompression(CeedOperator op, SumacCompression compression);

/// With `CEED_SCALAR_FP32`, lets applies read passive point data from a copy in single precision, as suits smoothers
/// and preconditioners. Vectors, arithmetic and assembly keep their precision. So does a field with a value that a
/// float cannot hold, and a lent array without `SUMAC_COMPRESSION_ALWAYS`. The setting passes on as that of
/// SumacOperatorSetPointCompression() does, and its default is `SUMAC_POINT_PRECISION`.
CEED_EXTERN int SumacOperatorSetPointPrecision(CeedOperator op, CeedScalarType precision);

#endif
