// Planners, and the plans with which they answer a problem. The interface keeps a plan for each action of an operator,
// and a planner may make child plans for parts of its own problem.
#pragma once

#include "core/interleaving.h"
#include "core/problem.h"
#include "core/text.h"

typedef struct Planner Planner;

// The first member of each planner's own plan.
typedef struct {
  const Problem *problem;
  const Planner *planner;
  bool           overwrites;         // The plan honours Target.overwrite. For other plans the caller zeroes first.
  bool           reads_packed;       // The plan honours Problem.formats, and so needs Operands.packed.
  bool           is_slow;            // It serves every problem, at a fraction of the speed of those before it.
  bool           runs_host_context;  // On a device backend, the plan wants Operands.context in host memory.
  // If it has any batches, the plan is faster, with the same result, where its input `interleaved_vector` has this
  // layout.
  Interleaving interleaving;
  int          interleaved_vector;
} Plan;

struct Planner {
  const char *name;
  size_t      plan_size;
  // Fills in a plan that is zero but for `problem` and `planner`. To decline, it writes why to `objection` and
  // succeeds.
  int (*create)(Plan *plan, Text *objection);
  // Runs the plan, without compiling or allocating.
  int (*run)(Plan *plan, const Operands *operands);
  // Appends lines that describe the plan, without indentation.
  void (*describe)(const Plan *plan, Text *description);
  // Frees what the plan owns, but not the plan. Also runs after `create` has failed or declined.
  void (*clear)(Plan *plan);
};

static inline bool HasDeclined(const Text *objection) { return objection->length > 0; }

// Asks the planners in order, up to a NULL, and appends a line to `refusals` for each that declines. If all do, `*plan`
// is NULL. The problem must outlive the plan.
int PlanCreate(const Problem *problem, const Planner *const *planners, Plan **plan, Text *refusals);

static inline int PlanRun(Plan *plan, const Operands *operands) { return plan->planner->run(plan, operands); }

// Appends the planner's name and, indented below it, the plan's description.
void PlanDescribe(const Plan *plan, Text *description);

// Frees a plan, which may be NULL.
void PlanDestroy(Plan *plan);

// All that can change in a problem once its operator is ready. A plan is stale when its key is not the current one.
typedef struct {
  size_t              context_size;
  CeedElemRestriction points, assembled_qf;
  void               *user_kernels[NUM_USER_KERNEL_KINDS];
  const PointFormat  *formats;  // The problem's own array, or NULL.
  int                 num_formats;
} PlanKey;

PlanKey PlanKeyOf(const Problem *problem);
bool    PlanKeysEqual(const PlanKey *a, const PlanKey *b);
