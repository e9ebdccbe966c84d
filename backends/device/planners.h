// The planners of the device backend, and the entries of its table.
#pragma once

#include "backends/device/device.h"

extern const Planner fused_tensor_planner;     // An apply with tensor bases, as one kernel.
extern const Planner fused_dense_planner;      // An apply with other bases, or with none, as one kernel.
extern const Planner staged_planner;           // Any apply, as separate kernels over chunks of elements.
extern const Planner fused_assembly_planner;   // Diagonals and matrices, with the QFunction probed in the same kernel.
extern const Planner staged_assembly_planner;  // Any action but an apply, as separate kernels over chunks.

// Declines what no fused kernel can do.
int CheckFusable(const Problem *problem, Text *objection);

// For each action, the planners to ask, in order, up to a NULL.
extern const Planner *const device_apply_planners[];
extern const Planner *const device_jacobian_planners[];
extern const Planner *const device_diagonal_planners[];
extern const Planner *const device_point_block_planners[];
extern const Planner *const device_matrix_planners[];

int DeviceUpdateVector(Ceed ceed, const VectorUpdate *update);
int DeviceReduceVector(Ceed ceed, Reduction kind, CeedSize length, const CeedScalar *x, const CeedScalar *y,
                       CeedScalar *result);
int DeviceApplyRestriction(CeedElemRestriction rstr, BlockRange blocks, CeedTransposeMode t_mode, const CeedScalar *u,
                           CeedScalar *v);
int DeviceApplyBasis(const BasisApplication *application);
int DeviceApplyQFunction(CeedQFunction qf, Mirror *context, Access context_access, CeedInt Q,
                         const CeedScalar *const *in, CeedScalar *const *out);
