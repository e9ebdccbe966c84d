#include "backends/device/tuner/trial.h"

#include <math.h>
#include <stdlib.h>

#include "backends/device/runtime/device.h"
#include "core/clock.h"
#include "core/memory.h"

// A batch is long against the wait that ends it, and the least of a few leaves out most disturbances.
static const double batch_seconds = 3e-3;
enum { NUM_BATCHES = 3, MAX_BATCH_RUNS = 256 };

static int CreateScratch(Ceed ceed, Target real, Target *scratch) {
  const size_t bytes = real.length * sizeof *real.data;
  void        *data;

  CEED_CALL(DeviceAllocate(ceed, bytes, &data));
  *scratch = (Target){data, real.length, real.overwrite};
  return DeviceZero(ceed, data, bytes);
}

int TrialCreate(const Problem *problem, const Operands *real, Trial *trial) {
  const Ceed ceed = problem->ceed;

  *trial                  = (Trial){.problem = problem, .real = real, .operands = *real};
  trial->operands.context = NULL;
  CEED_CALL(CEED_NEW(ceed, problem->out.num_vectors, &trial->outputs));
  trial->operands.outputs = trial->outputs;
  for (int i = 0; i < problem->out.num_vectors; i++)
    CEED_CALL(CreateScratch(ceed, real->outputs[i], &trial->outputs[i]));
  return DeviceAllocate(ceed, problem->context_size, &trial->operands.context);
}

void TrialFree(Trial *trial) {
  const Ceed ceed = trial->problem->ceed;

  for (int i = 0; trial->outputs && i < trial->problem->out.num_vectors; i++) DeviceFree(ceed, trial->outputs[i].data);
  DeviceFree(ceed, trial->operands.context);
  free(trial->outputs);
}

// Each batch starts from the caller's context, which the QFunction may change.
static int TimeBatch(Trial *trial, Plan *plan, int num_runs, double *seconds) {
  const Ceed ceed = trial->problem->ceed;

  CEED_CALL(DeviceCopy(ceed, trial->operands.context, CEED_MEM_DEVICE, trial->real->context, CEED_MEM_DEVICE,
                       trial->problem->context_size));
  CEED_CALL(DeviceWait(ceed));
  const double start = SecondsNow();

  for (int i = 0; i < num_runs; i++) CEED_CALL(PlanRun(plan, &trial->operands));
  CEED_CALL(DeviceWait(ceed));
  *seconds = (SecondsNow() - start) / num_runs;
  return CEED_ERROR_SUCCESS;
}

int TrialTime(Trial *trial, Plan *plan, double *seconds) {
  double once;

  // The first run may load the kernel.
  CEED_CALL(TimeBatch(trial, plan, 1, seconds));
  CEED_CALL(TimeBatch(trial, plan, 1, &once));
  const int num_runs = (int)fmin(ceil(batch_seconds / once), MAX_BATCH_RUNS);

  for (int i = 0; i < NUM_BATCHES; i++) {
    CEED_CALL(TimeBatch(trial, plan, num_runs, &once));
    *seconds = fmin(*seconds, once);
  }
  return CEED_ERROR_SUCCESS;
}
