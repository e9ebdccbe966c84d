/// @file
/// Everything that an application needs. ceed/api/handles.h gives the rules for errors, references and threads.
#ifndef CEED_CEED_H
#define CEED_CEED_H

#include "api/assembly.h"
#include "api/basis.h"
#include "api/error.h"
#include "api/library.h"
#include "api/operator.h"
#include "api/qfunction-context.h"
#include "api/qfunction.h"
#include "api/restriction.h"
#include "api/vector.h"
#include "deprecated.h"

/// @name Version
/// @{

/// The level of the libCEED API that this library implements.
#define CEED_VERSION_MAJOR 1
#define CEED_VERSION_MINOR 1
#define CEED_VERSION_PATCH 0
#define CEED_VERSION_RELEASE true
/// @}

/// True if the API level is at least the one given. Usable in `#if`.
#define CEED_VERSION_GE(major, minor, patch)                      \
  (CEED_VERSION_MAJOR != (major)   ? CEED_VERSION_MAJOR > (major) \
   : CEED_VERSION_MINOR != (minor) ? CEED_VERSION_MINOR > (minor) \
                                   : CEED_VERSION_PATCH >= (patch))

/// `base` to the `power`, which must not be negative. 0^0 is 1.
static inline CeedInt CeedIntPow(CeedInt base, CeedInt power) {
  CeedInt product = 1;
  for (CeedInt i = 0; i < power; i++) product *= base;
  return product;
}

/// The smaller of two integers.
static inline CeedInt CeedIntMin(CeedInt a, CeedInt b) { return b < a ? b : a; }

/// The larger of two integers.
static inline CeedInt CeedIntMax(CeedInt a, CeedInt b) { return b > a ? b : a; }

#endif
