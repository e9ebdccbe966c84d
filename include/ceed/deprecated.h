/// @file
/// The names that the composite operator functions had before version 1.0 of the API.
#ifndef CEED_DEPRECATED_H
#define CEED_DEPRECATED_H

#include "api/operator.h"

/// Starts the definition of a function that is now called `name`.
#define CEED_RENAMED_TO(name) __attribute__((deprecated("use " #name))) static inline

/// The old name of CeedOperatorCreateComposite().
CEED_RENAMED_TO(CeedOperatorCreateComposite)
int CeedCompositeOperatorCreate(Ceed ceed, CeedOperator *op) { return CeedOperatorCreateComposite(ceed, op); }

/// The old name of CeedOperatorCompositeAddSub().
CEED_RENAMED_TO(CeedOperatorCompositeAddSub)
int CeedCompositeOperatorAddSub(CeedOperator op, CeedOperator sub) { return CeedOperatorCompositeAddSub(op, sub); }

/// The old name of CeedOperatorCompositeGetNumSub().
CEED_RENAMED_TO(CeedOperatorCompositeGetNumSub)
int CeedCompositeOperatorGetNumSub(CeedOperator op, CeedInt *count) {
  return CeedOperatorCompositeGetNumSub(op, count);
}

/// The old name of CeedOperatorCompositeGetSubList().
CEED_RENAMED_TO(CeedOperatorCompositeGetSubList)
int CeedCompositeOperatorGetSubList(CeedOperator op, CeedOperator **subs) {
  return CeedOperatorCompositeGetSubList(op, subs);
}

/// The old name of CeedOperatorCompositeGetSubByName().
CEED_RENAMED_TO(CeedOperatorCompositeGetSubByName)
int CeedCompositeOperatorGetSubByName(CeedOperator op, const char *name, CeedOperator *sub) {
  return CeedOperatorCompositeGetSubByName(op, name, sub);
}

/// The old name of CeedOperatorCompositeGetMultiplicity().
CEED_RENAMED_TO(CeedOperatorCompositeGetMultiplicity)
int CeedCompositeOperatorGetMultiplicity(CeedOperator op, CeedInt num_skip, CeedInt *skip, CeedVector mult) {
  return CeedOperatorCompositeGetMultiplicity(op, num_skip, skip, mult);
}

#undef CEED_RENAMED_TO

#endif
