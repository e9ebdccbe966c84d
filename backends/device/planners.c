#include "backends/device/planners.h"

const Planner *const device_apply_planners[] = {
    &fused_tensor_planner,
    &fused_dense_planner,
    &staged_planner,
    NULL,
};

const Planner *const device_jacobian_planners[]    = {&staged_assembly_planner, NULL};
const Planner *const device_diagonal_planners[]    = {&fused_assembly_planner, &staged_assembly_planner, NULL};
const Planner *const device_point_block_planners[] = {&fused_assembly_planner, &staged_assembly_planner, NULL};
const Planner *const device_matrix_planners[]      = {&fused_assembly_planner, &staged_assembly_planner, NULL};
