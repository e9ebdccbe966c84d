#include "backends/cpu/workers.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cpu/backlog.h"
#include "backends/cpu/threads.h"
#include "backends/cpu/transfer.h"
#include "core/atomic.h"

struct Worker {
  Batch   batch;
  Backlog backlog;
  // How many of its shares have been taken in this phase, by it or by others.
  _Alignas(CACHE_LINE) atomic_int num_taken;
};

static void RunBatch(const Program *program, Worker *worker, CeedInt index) {
  Batch         *batch   = &worker->batch;
  const Problem *problem = program->problem;
  const Step    *end     = program->steps + program->num_steps;

  batch->index = index;
  batch->first = index * program->width;
  batch->count = (CeedInt)SizeMin(program->width, problem->num_elem - batch->first);
  if (problem->points) {
    batch->row_length = (CeedInt)RoundUp(RestrictionElemSize(problem->points, index), program->point_multiple);
    if (!batch->row_length) return;
  }
  for (const Step *step = program->steps; step < end && !batch->failure; step++) {
    if (step->num_fetches) batch->ahead = BacklogTake(&worker->backlog, program, step->num_fetches, batch->scratch);
    step->run(step, batch);
  }
}

static void RunShare(const Team *team, Worker *worker, CeedSize share) {
  const Schedule *schedule = &team->schedule;
  const Target   *outputs  = worker->batch.operands->outputs;
  const CeedInt   end      = ScheduleStart(schedule, share + 1);
  CeedInt         index    = ScheduleNext(schedule, team->phase, ScheduleStart(schedule, share), end);

  for (CeedInt next; index < end; index = next) {
    next                     = ScheduleNext(schedule, team->phase, index + 1, end);
    worker->batch.next_index = next < end ? next : index;
    if (next < end) BacklogExtend(&worker->backlog, team->program, worker->batch.operands, next);
    for (int v = 0; v < schedule->num_zeroings; v++) {
      if (outputs[v].overwrite) ZeroForBatch(&schedule->zeroings[v], outputs[v], index);
    }
    RunBatch(team->program, worker, index);
  }
}

// Cores differ in speed from moment to moment, so a thread that has done its own shares helps the others.
static void RunPhase(void *argument, int thread) {
  const Team *team        = argument;
  const int   num_threads = team->schedule.num_threads, shares_each = team->schedule.shares_each;

  for (int turn = 0; turn < num_threads; turn++) {
    const int   owner     = (thread + turn) % num_threads;
    atomic_int *num_taken = &team->workers[owner]->num_taken;

    while (atomic_load_explicit(num_taken, memory_order_relaxed) < shares_each) {
      const int share = atomic_fetch_add_explicit(num_taken, 1, memory_order_relaxed);

      if (share < shares_each) RunShare(team, team->workers[thread], (CeedSize)owner * shares_each + share);
    }
  }
}

static void ZeroBeforePhases(void *argument, int thread) {
  const Team     *team     = argument;
  const Schedule *schedule = &team->schedule;
  const Target   *outputs  = team->workers[thread]->batch.operands->outputs;

  for (int v = 0; v < schedule->num_zeroings; v++) {
    if (outputs[v].overwrite) ZeroInAdvance(&schedule->zeroings[v], outputs[v], thread, schedule->num_threads);
  }
}

// Returns whether any output is to be overwritten.
static bool StartWorkers(const Team *team, const Operands *operands, int num_outputs) {
  const int  num_threads = team->schedule.num_threads;
  const bool is_shared   = IsInParallelRegion();
  bool       overwrites  = false;

  for (int t = 0; t < num_threads; t++) {
    Batch *batch = &team->workers[t]->batch;

    batch->operands  = operands;
    batch->is_shared = is_shared;
    for (int v = 0; v < num_outputs; v++) {
      overwrites |= operands->outputs[v].overwrite;
      batch->num_cleared[v] = num_threads == 1 && operands->outputs[v].overwrite ? 0 : operands->outputs[v].length;
    }
  }
  return overwrites;
}

// After a `failure` of the QFunction, workers only zero, so that no garbage is left. Returns the first failure so far.
static int ForkPhase(Team *team, const Threads *threads, int failure) {
  const int num_threads = team->schedule.num_threads;

  for (int t = 0; t < num_threads; t++) {
    team->workers[t]->batch.failure = failure;
    atomic_store_explicit(&team->workers[t]->num_taken, 0, memory_order_relaxed);
  }
  ForEachThread(threads, RunPhase, team);
  for (int t = 0; t < num_threads && !failure; t++) failure = team->workers[t]->batch.failure;
  return failure;
}

int TeamRun(Team *team, const Operands *operands) {
  const Problem *problem     = team->program->problem;
  const int      num_outputs = problem->action == ACTION_APPLY ? problem->out.num_vectors : 0;
  int            failure     = 0;
  Threads        threads;

  CEED_CALL(BorrowThreads(problem->ceed, team->schedule.num_threads, &threads));
  if (StartWorkers(team, operands, num_outputs)) ForEachThread(&threads, ZeroBeforePhases, team);
  for (team->phase = 0; team->phase < team->schedule.num_phases; team->phase++) {
    failure = ForkPhase(team, &threads, failure);
  }
  ReturnThreads(&threads);
  for (int v = 0; v < num_outputs; v++) ClearOutput(&team->workers[0]->batch, v, operands->outputs[v].length);
  return QFunctionRaise(problem->qf, failure);
}

// On the worker's own thread, so that its memory is placed near it.
static void PrepareScratch(void *argument, int thread) {
  const Team *team    = argument;
  CeedScalar *scratch = team->workers[thread]->batch.scratch;

  memset(scratch, 0, team->program->scratch_size * sizeof *scratch);
  for (const Constant *constant = team->program->constants; constant; constant = constant->next) {
    constant->fill(constant, scratch + constant->place.offset);
  }
}

// NULL after an error.
static Worker *CreateWorker(Program *program) {
  const Problem *problem = program->problem;
  Worker        *worker  = PROGRAM_NEW(program, 1, Worker);

  if (!worker) return NULL;
  worker->backlog.due = PROGRAM_NEW(program, program->num_streams, Span);
  worker->batch       = (Batch){.kernels     = program->kernels,
                                .row_length  = (CeedInt)program->row_length,
                                .num_cleared = PROGRAM_NEW(program, problem->out.num_vectors, CeedSize),
                                .in          = PROGRAM_NEW(program, problem->in.num_fields, const CeedScalar *),
                                .out         = PROGRAM_NEW(program, problem->out.num_fields, CeedScalar *)};
  if (program->err) return NULL;
  return ProgramCheck(program, CEED_NEW_ALIGNED(problem->ceed, program->scratch_size, &worker->batch.scratch)) ? worker
                                                                                                               : NULL;
}

int TeamCreate(Program *program, int num_threads, Team *team) {
  team->program = program;
  CEED_CALL(ScheduleCreate(program, num_threads, &team->schedule));
  team->workers = PROGRAM_NEW(program, team->schedule.num_threads, Worker *);
  for (int t = 0; t < team->schedule.num_threads && !program->err; t++) team->workers[t] = CreateWorker(program);
  CEED_CALL(program->err);
  return RunOnThreads(program->problem->ceed, team->schedule.num_threads, PrepareScratch, team);
}

void TeamClear(Team *team) {
  for (int t = 0; team->workers && t < team->schedule.num_threads && team->workers[t]; t++) {
    free(team->workers[t]->batch.scratch);
  }
  ScheduleFree(&team->schedule);
}
