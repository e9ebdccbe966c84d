#include "backends/device/planners.h"

const Planner *const device_apply_planners[] = {
    &staged_planner,
    NULL,
};

const Planner *const device_jacobian_planners[]    = {&staged_assembly_planner, NULL};
const Planner *const device_diagonal_planners[]    = {&fused_assembly_planner, &staged_assembly_planner, NULL};
const Planner *const device_point_block_planners[] = {&fused_assembly_planner, &staged_assembly_planner, NULL};
const Planner *const device_matrix_planners[]      = {&fused_assembly_planner, &staged_assembly_planner, NULL};
