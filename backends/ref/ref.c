#include "backends/ref/ref.h"

static const Planner *const planners[] = {&ref_planner, NULL};

const Backend ref_backend = {
    .side              = CEED_MEM_HOST,
    .vector            = {.update = RefUpdateVector, .reduce = RefReduceVector},
    .apply_restriction = RefApplyRestriction,
    .apply_basis       = RefApplyBasis,
    .apply_qfunction   = RefApplyQFunction,
    .planners          = {planners, planners, planners, planners, planners},
};
