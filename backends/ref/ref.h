// The reference backend: plain loops, written to be read. Every other backend is tested against it.
#pragma once

#include "core/backend.h"

extern const Backend ref_backend;

// The entries of its table, which other host backends borrow for what is not hot.
int RefUpdateVector(Ceed ceed, const VectorUpdate *update);
int RefReduceVector(Ceed ceed, Reduction kind, CeedSize length, const CeedScalar *x, const CeedScalar *y,
                    CeedScalar *result);
int RefApplyRestriction(CeedElemRestriction rstr, BlockRange blocks, CeedTransposeMode t_mode, const CeedScalar *u,
                        CeedScalar *v);
int RefApplyBasis(const BasisApplication *application);
int RefApplyQFunction(CeedQFunction qf, Mirror *context, Access context_access, CeedInt Q, const CeedScalar *const *in,
                      CeedScalar *const *out);

extern const Planner ref_planner;  // Takes every problem and every action.
