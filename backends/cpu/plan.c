// The batched planner: builds a program for one batch, and runs it over the mesh on each thread.
#include <stdlib.h>
#include <string.h>

#include "backends/cpu/assembly/assembly.h"
#include "backends/cpu/basis.h"
#include "backends/cpu/cpu.h"
#include "backends/cpu/schedule.h"
#include "backends/cpu/shape.h"
#include "backends/cpu/threads.h"
#include "backends/cpu/transfer.h"
#include "core/atomic.h"

enum { MAX_WIDTH = 1024 };
// How many bytes a stream may be fetched beyond the next batch.
enum { MIN_LEAD = 2 << 10, MAX_LEAD = 256 << 10 };

typedef struct {
  Batch batch;
  Span *due;     // For each stream, what is still to be fetched.
  int   stream;  // The one that is being fetched.
} Worker;

typedef struct {
  Plan     base;
  Program  program;
  Schedule schedule;
  Worker **workers;
  CeedSize point_multiple;
  int      phase;  // That is running.
} BatchedPlan;

// Moves the end of each stream past batch `index`. A stream that has run a little ahead or behind carries on from
// there.
static void LookAhead(const Program *program, Worker *worker, CeedInt index) {
  Span *due = worker->due;

  worker->stream = 0;

  for (const Stream *stream = program->streams; stream; stream = stream->next, due++) {
    const Span span = stream->find(stream, worker->batch.operands, index);

    if (due->start + stream->bytes < span.start || due->start > span.end + MAX_LEAD) due->start = span.start;
    due->end = span.end + MIN_LEAD;
  }
}

// Gives a step the first stream that is not yet done. What it fetches too much counts towards later batches.
static Lookahead Claim(const Program *program, Worker *worker, CeedSize num_fetches) {
  for (; worker->stream < program->num_streams; worker->stream++) {
    Span           *due   = &worker->due[worker->stream];
    const Lookahead ahead = {due->start, program->fetch_stride};

    if (due->start >= due->end) continue;
    due->start += num_fetches * ahead.stride;
    return ahead;
  }
  return (Lookahead){(uintptr_t)worker, 0};
}

static void RunBatch(const BatchedPlan *plan, Worker *worker, CeedInt index) {
  Batch         *batch   = &worker->batch;
  const Program *program = &plan->program;
  const Problem *problem = program->problem;
  const Step    *end     = program->steps + program->num_steps;

  batch->index = index;
  batch->first = index * program->width;
  batch->count = (CeedInt)SizeMin(program->width, problem->num_elem - batch->first);
  if (problem->points) {
    batch->row_length = (CeedInt)RoundUp(RestrictionElemSize(problem->points, index), plan->point_multiple);
    if (!batch->row_length) return;
  }
  for (const Step *step = program->steps; step < end && !batch->failure; step++) {
    if (step->num_fetches) batch->ahead = Claim(program, worker, step->num_fetches);
    step->run(step, batch);
  }
}

static void RunPhase(void *argument, int thread) {
  const BatchedPlan *plan     = argument;
  const Schedule    *schedule = &plan->schedule;
  Worker            *worker   = plan->workers[thread];
  const CeedInt      end      = ScheduleStart(schedule, &plan->program, thread + 1);
  CeedInt            index = ScheduleNext(schedule, plan->phase, ScheduleStart(schedule, &plan->program, thread), end);

  for (CeedInt next; index < end && !worker->batch.failure; index = next) {
    next = ScheduleNext(schedule, plan->phase, index + 1, end);
    if (next < end) LookAhead(&plan->program, worker, next);
    RunBatch(plan, worker, index);
  }
}

static int Run(Plan *base, const Operands *operands) {
  BatchedPlan   *plan        = (BatchedPlan *)base;
  const Problem *problem     = base->problem;
  const int      num_threads = plan->schedule.num_threads;
  const int      num_outputs = problem->action == ACTION_APPLY ? problem->out.num_vectors : 0;
  const bool     is_shared   = IsInParallelRegion();
  int            failure     = 0;

  for (int t = 0; t < num_threads; t++) {
    Batch *batch = &plan->workers[t]->batch;

    batch->operands  = operands;
    batch->is_shared = is_shared;
    batch->failure   = 0;
    for (int v = 0; v < num_outputs; v++) {
      batch->num_cleared[v] = base->overwrites && operands->outputs[v].overwrite ? 0 : operands->outputs[v].length;
    }
  }
  for (plan->phase = 0; plan->phase < plan->schedule.num_phases && !failure; plan->phase++) {
    ForEachThread(num_threads, RunPhase, plan);
    for (int t = 0; t < num_threads && !failure; t++) failure = plan->workers[t]->batch.failure;
  }
  for (int v = 0; v < num_outputs; v++) ClearOutput(&plan->workers[0]->batch, v, operands->outputs[v].length);
  return QFunctionRaise(problem->qf, failure);
}

// On the worker's own thread, so that its memory is placed near it.
static void PrepareScratch(void *argument, int thread) {
  const BatchedPlan *plan  = argument;
  Batch             *batch = &plan->workers[thread]->batch;

  memset(batch->scratch, 0, plan->program.scratch_size * sizeof *batch->scratch);
  for (const Constant *constant = plan->program.constants; constant; constant = constant->next) {
    constant->fill(constant, batch->scratch + constant->place.offset);
  }
}

static int CreateWorkers(BatchedPlan *plan) {
  Program       *program = &plan->program;
  const Problem *problem = program->problem;

  plan->workers = PROGRAM_NEW(program, plan->schedule.num_threads, Worker *);
  for (int t = 0; t < plan->schedule.num_threads; t++) {
    const Worker worker = {.batch = {.kernels     = program->kernels,
                                     .row_length  = (CeedInt)program->row_length,
                                     .num_cleared = PROGRAM_NEW(program, problem->out.num_vectors, CeedSize),
                                     .in          = PROGRAM_NEW(program, problem->in.num_fields, const CeedScalar *),
                                     .out         = PROGRAM_NEW(program, problem->out.num_fields, CeedScalar *)},
                           .due   = PROGRAM_NEW(program, program->num_streams, Span)};
    Worker      *kept   = ProgramKeep(program, &worker, sizeof worker);

    CEED_CALL(program->err);
    plan->workers[t] = kept;
    CEED_CALL(CEED_NEW_ALIGNED(problem->ceed, program->scratch_size, &kept->batch.scratch));
  }
  ForEachThread(plan->schedule.num_threads, PrepareScratch, plan);
  return CEED_ERROR_SUCCESS;
}

static const char *ObjectionToFields(const Problem *problem, const FieldList *list, CeedInt width) {
  for (const Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    CeedElemRestriction rstr = field->rstr;

    if (!rstr) continue;
    if (SizeProduct(SizeMax(rstr->elem_size, problem->num_points), (CeedSize)field->size * width) > INT32_MAX / 4) {
      return "a batch would be too large";
    }
    if (field->basis && field->basis->dim > MAX_AXES) return "a basis has more than three dimensions";
    if (problem->points && (field->basis ? !field->basis->chebyshev : rstr->type != CEED_RESTRICTION_POINTS)) {
      return "a field has neither a polynomial basis nor a points restriction";
    }
  }
  return NULL;
}

static const char *Objection(const Problem *problem, CeedInt width, CeedSize row_length) {
  const char *objection = ObjectionToFields(problem, &problem->in, width);

  if (width > MAX_WIDTH || row_length > INT32_MAX) return "the QFunction's vector length is too large";
  if (problem->points && problem->action != ACTION_APPLY) return "it assembles only at quadrature points";
  return objection ? objection : ObjectionToFields(problem, &problem->out, width);
}

static int Create(Plan *base, Text *objection) {
  BatchedPlan   *plan    = (BatchedPlan *)base;
  const Problem *problem = base->problem;
  const Cpu     *cpu     = CpuOf(problem->ceed);
  const CeedInt  width = ChooseWidth(problem, cpu->kernels), num_slabs = ChooseSlabs(problem, width);

  plan->point_multiple = problem->points ? PointMultiple(problem, cpu->kernels) : 1;
  plan->program =
      (Program){.problem     = problem,
                .kernels     = cpu->kernels,
                .width       = width,
                .num_batches = (CeedInt)DivideUp(problem->num_elem, width),
                .num_slabs   = num_slabs,
                .row_length  = RoundUp((CeedSize)problem->num_points / num_slabs * width, plan->point_multiple)};

  const char *reason = Objection(problem, width, plan->program.row_length);

  if (reason) {
    TextAppend(objection, "%s", reason);
    return CEED_ERROR_SUCCESS;
  }
  if (!ReadsJacobian(problem)) CEED_CALL(QFunctionRequireHostFunction(problem->qf));
  if (problem->action == ACTION_APPLY) AddApply(&plan->program);
  else AddAssembly(&plan->program);
  CEED_CALL(ProgramFinish(&plan->program));
  CEED_CALL(ScheduleCreate(&plan->program, cpu->num_threads, &plan->schedule));
  base->overwrites = problem->action == ACTION_APPLY && plan->schedule.num_threads == 1;
  return CreateWorkers(plan);
}

static void Describe(const Plan *base, Text *description) {
  const BatchedPlan *plan    = (const BatchedPlan *)base;
  const Program     *program = &plan->program;

  TextAppend(description, "instruction set: %s\n", program->kernels->name);
  TextAppend(description, "elements in a batch: %d\n", program->width);
  TextAppend(description, "contractions: %d even-odd, %d dense\n", program->num_folded, program->num_products);
  TextAppend(description, "scratch bytes for each thread: %zu\n", program->scratch_size * sizeof(CeedScalar));
  TextAppend(description, "threads: %d, phases: %d\n", plan->schedule.num_threads, plan->schedule.num_phases);
}

static void Clear(Plan *base) {
  BatchedPlan *plan = (BatchedPlan *)base;

  for (int t = 0; plan->workers && t < plan->schedule.num_threads && plan->workers[t]; t++) {
    free(plan->workers[t]->batch.scratch);
  }
  free(plan->schedule.phases);
  ProgramClear(&plan->program);
}

const Planner batched_planner = {"batched", sizeof(BatchedPlan), Create, Run, Describe, Clear};
