#include "backends/ref/ref.h"

#include "backends/ref/basis.h"
#include "backends/ref/plan.h"
#include "backends/ref/qfunction.h"
#include "backends/ref/restriction.h"
#include "backends/ref/vector.h"

static const Planner *const planners[] = {&ref_planner, NULL};

const Backend ref_backend = {
    .side              = CEED_MEM_HOST,
    .vector            = {.update = RefUpdateVector, .reduce = RefReduceVector},
    .apply_restriction = RefApplyRestriction,
    .apply_basis       = RefApplyBasis,
    .apply_qfunction   = RefApplyQFunction,
    .planners          = {planners, planners, planners, planners, planners},
};
