// The stand-alone restriction, basis and QFunction calls. Each object keeps the plans for its own.
#pragma once

#include "core/backend.h"

int DeviceApplyRestriction(CeedElemRestriction rstr, BlockRange blocks, CeedTransposeMode t_mode, const CeedScalar *u,
                           CeedScalar *v);
int DeviceApplyBasis(const BasisApplication *application);
int DeviceApplyQFunction(CeedQFunction qf, Mirror *context, Access context_access, CeedInt Q,
                         const CeedScalar *const *in, CeedScalar *const *out);
