/// @file
/// The opaque handles, and the rules that all objects share.
///
/// **Errors.** A function that returns `int` gives 0 or a CeedErrorType, after calling the error handler of the
/// object's context once. The default handler aborts.
///
/// **References.** Objects are counted and may be destroyed in any order: each keeps alive its context and the objects
/// it was built from. A `Create` call gives one reference and ignores what the output held. `Destroy` releases one and
/// sets the handle to NULL; it accepts NULL and the sentinels. `ReferenceCopy` adds one to its first argument, releases
/// what the second held (so that must be NULL, a sentinel or a live handle) and stores the first there.
///
/// **Threads.** One thread at a time may use a context and its objects. Different contexts are independent. On
/// `/cpu/self`, threads may also share a basis or restriction in calls that apply it outside an operator.
#ifndef CEED_API_HANDLES_H
#define CEED_API_HANDLES_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#include "../types.h"

/// A context: one backend, with the error handler and compiler settings of every object made from it.
typedef struct Ceed_private *Ceed;

/// Any counted object. Cast its handle to this type.
typedef struct CeedObject_private *CeedObject;

/// Work that may still be in progress.
typedef struct CeedRequest_private *CeedRequest;

/// An array of scalars, kept on the host, the device or both.
typedef struct CeedVector_private *CeedVector;

/// The map E from a process's unknowns (an L-vector) to each element's own copy of them (an E-vector).
typedef struct CeedElemRestriction_private *CeedElemRestriction;

/// The map B from an element's nodes to its quadrature points.
typedef struct CeedBasis_private *CeedBasis;

/// The pointwise function D, which holds the physics.
typedef struct CeedQFunction_private *CeedQFunction;

/// An input or output of a QFunction, borrowed from it.
typedef struct CeedQFunctionField_private *CeedQFunctionField;

/// The bytes that a QFunction receives as its first argument.
typedef struct CeedQFunctionContext_private *CeedQFunctionContext;

/// A named part of a QFunction context, borrowed from the context or operator that gave it.
typedef struct CeedContextFieldLabel_private *CeedContextFieldLabel;

/// The chain E^T B^T D B E, or a sum of such chains.
typedef struct CeedOperator_private *CeedOperator;

/// The restriction, basis and vector of one QFunction field, borrowed from their operator.
typedef struct CeedOperatorField_private *CeedOperatorField;

#endif
