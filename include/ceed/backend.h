/// @file
/// The part of libCEED's backend interface that applications use: the state of objects, work vectors, dense algebra.
/// Sumac cannot load backends written for libCEED, so the calls that serve only those are absent.
#ifndef CEED_BACKEND_H
#define CEED_BACKEND_H

#include <limits.h>

#include "backend/data.h"
#include "backend/dense.h"
#include "backend/library.h"
#include "backend/operator.h"
#include "macros.h"

/// @name libCEED's limits
/// @{

/// Programs size arrays by these. Sumac itself allows any number of fields and terms.
#define CEED_MAX_RESOURCE_LEN 1024
#define CEED_MAX_BACKEND_PRIORITY UINT_MAX
#define CEED_COMPOSITE_MAX 16
#define CEED_FIELD_MAX 16
/// @}

/// The alignment, in bytes, that suits any vector instruction.
#define CEED_ALIGN 64

/// Spaces for each tab of a view.
#define CEED_TAB_WIDTH 2

/// Declares a symbol with C linkage that its shared library does not export.
#ifdef __cplusplus
#define CEED_INTERN extern "C" CEED_VISIBILITY(hidden)
#else
#define CEED_INTERN extern CEED_VISIBILITY(hidden)
#endif

/// Marks a declaration that may go unused.
#define CEED_UNUSED __attribute__((unused))

/// Exchanges two CeedScalar variables.
#define CeedScalarSwap(a, b)                    \
  do {                                          \
    const CeedScalar ceed_first_ = (a);         \
    (a)                          = (b);         \
    (b)                          = ceed_first_; \
  } while (0)

/// @name Brackets around functions to compile without optimisation
/// @{
#if defined(__clang__)
#define CeedPragmaOptimizeOff _Pragma("clang optimize off")
#define CeedPragmaOptimizeOn _Pragma("clang optimize on")
#elif defined(__GNUC__)
#define CeedPragmaOptimizeOff _Pragma("GCC push_options") _Pragma("GCC optimize 0")
#define CeedPragmaOptimizeOn _Pragma("GCC pop_options")
#else
#define CeedPragmaOptimizeOff
#define CeedPragmaOptimizeOn
#endif
/// @}

/// @name Other handles
/// @{

/// Programs may name these, although no call here takes them.
typedef struct CeedTensorContract_private        *CeedTensorContract;
typedef struct CeedQFunctionAssemblyData_private *CeedQFunctionAssemblyData;
/// @}

#endif
