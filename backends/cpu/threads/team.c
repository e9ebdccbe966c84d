#include "backends/cpu/threads/team.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cpu/prefetch/queue.h"
#include "backends/cpu/steps/bins.h"
#include "backends/cpu/steps/transfer.h"
#include "backends/cpu/threads/threads.h"
#include "core/atomic.h"
#include "core/clock.h"
#include "core/profile/timer.h"

enum { SAMPLE_PERIOD = 23 };  // The profile times the steps of so few batches that reading the clock costs under 1%.

struct Worker {
  Batch         batch;
  PrefetchQueue queue;
  Tally        *sample;  // The profile's, in the caller's own thread; otherwise NULL.
  // How many of this worker's partitions have been taken in the current colour, by any worker.
  _Alignas(CACHE_LINE) atomic_int num_taken;
};

static inline void RunStep(const Program *program, Worker *worker, const Step *step) {
  Batch *batch = &worker->batch;

  if (step->num_prefetches)
    batch->cursor = PrefetchQueueTake(&worker->queue, program, step->num_prefetches, batch->scratch);
  step->run(step, batch);
}

__attribute__((cold)) static void TimeSteps(const Program *program, Worker *worker) {
  const Step  *end   = program->steps + program->num_steps;
  const double start = SecondsNow();

  for (const Step *step = program->steps; step < end && !worker->batch.failure.result; step++) {
    if (step->calls_qfunction) worker->sample->qfunction_seconds -= SecondsNow() - start;
    RunStep(program, worker, step);
    if (step->calls_qfunction) worker->sample->qfunction_seconds += SecondsNow() - start;
  }
  worker->sample->sampled_seconds += SecondsNow() - start;
}

static inline void RunSteps(const Program *program, Worker *worker) {
  const Step *end = program->steps + program->num_steps;

  if (worker->sample && worker->batch.index % SAMPLE_PERIOD == 0) {
    TimeSteps(program, worker);
    return;
  }
  for (const Step *step = program->steps; step < end && !worker->batch.failure.result; step++)
    RunStep(program, worker, step);
}

// A crowded element goes through the program several times, so that no size depends on the fullest element.
static void RunPoints(const Program *program, Worker *worker) {
  Batch        *batch = &worker->batch;
  const CeedInt count = RestrictionElemSize(program->problem->points, batch->first);

  for (batch->first_point = 0; batch->first_point < count; batch->first_point += batch->num_points) {
    batch->num_points = (CeedInt)SizeMin(count - batch->first_point, program->row_length);
    batch->row_length = (CeedInt)RoundUp(batch->num_points, program->point_multiple);
    RunSteps(program, worker);
  }
  if (count) return;
  batch->num_points = batch->row_length = 0;
  for (int s = 0; s < program->num_steps; s++) {
    if (program->steps[s].runs_without_points) program->steps[s].run(&program->steps[s], batch);
  }
}

static void RunBatch(const Program *program, Worker *worker, CeedInt index) {
  Batch *batch = &worker->batch;

  batch->index = index;
  batch->first = index * program->width;
  batch->count = (CeedInt)SizeMin(program->width, program->problem->num_elem - batch->first);
  if (program->problem->points) RunPoints(program, worker);
  else
    RunSteps(batch->operands->is_interleaved && batch->count == program->width ? program->interleaved : program,
             worker);
}

static void RunPartition(const Team *team, Worker *worker, CeedSize partition) {
  const Colouring *colouring = &team->colouring;
  const Target    *outputs   = worker->batch.operands->outputs;
  const CeedInt    end       = ColouringStart(colouring, partition + 1);
  CeedInt          index     = ColouringNext(colouring, team->colour, ColouringStart(colouring, partition), end);

  for (CeedInt next; index < end; index = next) {
    next                     = ColouringNext(colouring, team->colour, index + 1, end);
    worker->batch.next_index = next < end ? next : index;
    if (next < end) PrefetchQueueExtend(&worker->queue, team->program, worker->batch.operands, next);
    for (int v = 0; v < colouring->num_zeroings; v++) {
      if (outputs[v].overwrite) ZeroForBatch(&colouring->zeroings[v], outputs[v], index);
    }
    RunBatch(team->program, worker, index);
  }
}

// Cores differ in speed from moment to moment, so a thread that has done its own partitions steals from the others.
static void RunColour(void *argument, int thread) {
  const Team *team        = argument;
  const int   num_threads = team->colouring.num_threads, partitions_per_thread = team->colouring.partitions_per_thread;

  for (int turn = 0; turn < num_threads; turn++) {
    const int   home      = (thread + turn) % num_threads;
    atomic_int *num_taken = &team->workers[home]->num_taken;

    while (atomic_load_explicit(num_taken, memory_order_relaxed) < partitions_per_thread) {
      const int partition = atomic_fetch_add_explicit(num_taken, 1, memory_order_relaxed);

      if (partition < partitions_per_thread)
        RunPartition(team, team->workers[thread], (CeedSize)home * partitions_per_thread + partition);
    }
  }
}

static void ZeroBeforeColours(void *argument, int thread) {
  const Team      *team      = argument;
  const Colouring *colouring = &team->colouring;
  const Target    *outputs   = team->workers[thread]->batch.operands->outputs;

  for (int v = 0; v < colouring->num_zeroings; v++) {
    if (outputs[v].overwrite) ZeroInAdvance(&colouring->zeroings[v], outputs[v], thread, colouring->num_threads);
  }
}

static void EmptyShareOfBins(void *argument, int thread) {
  const Team *team = argument;

  EmptyBins(team->bins, thread, &team->workers[thread]->batch);
}

// Returns whether any output is to be overwritten.
static bool StartWorkers(const Team *team, const Operands *operands, int num_outputs) {
  const int  num_threads = team->colouring.num_threads;
  const bool is_shared   = IsInParallelRegion();
  bool       overwrites  = false;

  for (int t = 0; t < num_threads; t++) {
    Batch *batch = &team->workers[t]->batch;

    batch->operands  = operands;
    batch->is_shared = is_shared;
    for (int v = 0; v < num_outputs; v++) {
      overwrites |= operands->outputs[v].overwrite;
      batch->num_zeroed[v] = num_threads == 1 && operands->outputs[v].overwrite ? 0 : operands->outputs[v].length;
    }
  }
  return overwrites;
}

// Runs one colour on all threads, and returns the QFunction's first failure so far. After a failure, workers only zero
// the outputs, so that no garbage is left.
static Failure ForkColour(Team *team, const Threads *threads, Failure failure) {
  const int num_threads = team->colouring.num_threads;

  for (int t = 0; t < num_threads; t++) {
    team->workers[t]->batch.failure = failure;
    atomic_store_explicit(&team->workers[t]->num_taken, 0, memory_order_relaxed);
  }
  ForEachThread(threads, RunColour, team);
  for (int t = 0; t < num_threads && !failure.result; t++) failure = team->workers[t]->batch.failure;
  return failure;
}

int TeamRun(Team *team, const Operands *operands) {
  const Problem *problem     = team->program->problem;
  const int      num_outputs = problem->action == ACTION_APPLY ? problem->out.num_vectors : 0;
  Timer         *timer       = RunningTimer(problem->ceed);
  Failure        failure     = {0};
  Threads        threads;

  team->workers[0]->sample = timer ? &timer->tally : NULL;
  CEED_CALL(BorrowThreads(problem->ceed, team->colouring.num_threads, &threads));
  if (StartWorkers(team, operands, num_outputs)) ForEachThread(&threads, ZeroBeforeColours, team);
  for (team->colour = 0; team->colour < team->colouring.num_colours; team->colour++) {
    failure = ForkColour(team, &threads, failure);
  }
  for (team->bins = team->program->bins; team->bins; team->bins = team->bins->next) {
    ForEachThread(&threads, EmptyShareOfBins, team);
  }
  ReturnThreads(&threads);
  for (int v = 0; v < num_outputs; v++) ZeroOutput(&team->workers[0]->batch, v, operands->outputs[v].length);
  return QFunctionRaise(problem->qf, &(CallSite){operands->name, failure.element}, failure.result);
}

// Runs on the worker's own thread, so that first touch puts the scratch memory on its NUMA node.
static void PrepareScratch(void *argument, int thread) {
  const Team *team    = argument;
  CeedScalar *scratch = team->workers[thread]->batch.scratch;

  team->workers[thread]->batch.cursor = IdleCursor(scratch);
  memset(scratch, 0, team->program->scratch_size * sizeof *scratch);
  for (const Constant *constant = team->program->constants; constant; constant = constant->next) {
    constant->fill(constant, scratch + constant->place.offset);
  }
}

// Returns NULL after an error.
static Worker *CreateWorker(Program *program) {
  const Problem *problem = program->problem;
  Worker        *worker  = PROGRAM_NEW(program, 1, Worker);

  if (!worker) return NULL;
  worker->queue.pending = PROGRAM_NEW(program, program->num_streams, Span);
  worker->batch         = (Batch){.kernels    = program->kernels,
                                  .order      = program->order.elements,
                                  .row_length = (CeedInt)program->row_length,
                                  .num_zeroed = PROGRAM_NEW(program, problem->out.num_vectors, CeedSize),
                                  .in         = PROGRAM_NEW(program, problem->in.num_fields, const CeedScalar *),
                                  .out        = PROGRAM_NEW(program, problem->out.num_fields, CeedScalar *)};
  if (program->err) return NULL;
  return ProgramCheck(program, CEED_NEW_ALIGNED(problem->ceed, program->scratch_size, &worker->batch.scratch)) ? worker
                                                                                                               : NULL;
}

int TeamCreate(Program *program, int num_threads, Team *team) {
  team->program = program;
  CEED_CALL(ColouringCreate(program, num_threads, &team->colouring));
  program->num_bin_threads = team->colouring.has_bins ? team->colouring.num_threads : 0;
  return CEED_ERROR_SUCCESS;
}

int TeamAddWorkers(Program *program, Team *team) {
  team->workers = PROGRAM_NEW(program, team->colouring.num_threads, Worker *);
  for (int t = 0; t < team->colouring.num_threads && !program->err; t++) team->workers[t] = CreateWorker(program);
  CEED_CALL(program->err);
  return RunOnThreads(program->problem->ceed, team->colouring.num_threads, PrepareScratch, team);
}

void TeamClear(Team *team) {
  for (int t = 0; team->workers && t < team->colouring.num_threads && team->workers[t]; t++) {
    free(team->workers[t]->batch.scratch);
  }
  ColouringFree(&team->colouring);
}
