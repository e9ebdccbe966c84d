#include "backends/cpu/vector.h"

#include <math.h>

#include "backends/cpu/threads/threads.h"
#include "backends/ref/ref.h"
#include "backends/ref/vector.h"
#include "core/memory.h"

// A reduction keeps a partial result for each of at most this many threads.
enum { MAX_PARTITIONS = 512 };
// Independent partial results let the compiler vectorise a reduction without reordering it.
enum { NUM_PARTIALS = 16 };

Partitions PartitionVector(Ceed ceed, CeedSize length) {
  const CeedSize most = SizeMin(MAX_PARTITIONS, length / CpuOf(ceed)->tuning.threads.min_vector_partition);

  return (Partitions){length, (int)SizeMax(1, SizeMin(CpuOf(ceed)->num_threads, most))};
}

CeedSize PartitionStart(Partitions partitions, int thread) {
  return SizeMin(partitions.length, thread * RoundUp(DivideUp(partitions.length, partitions.num_threads), CACHE_LINE));
}

typedef struct {
  Partitions          partitions;
  const VectorUpdate *update;
} UpdateTask;

static void UpdatePartition(void *argument, int thread) {
  const UpdateTask   *task   = argument;
  const VectorUpdate *update = task->update;
  const CeedSize      start  = update->start + PartitionStart(task->partitions, thread);
  const CeedSize      end    = update->start + PartitionStart(task->partitions, thread + 1);
  const CeedScalar    alpha = update->alpha, beta = update->beta, *x = update->x, *y = update->y;
  CeedScalar         *w = update->w;

#define EACH_ENTRY _Pragma("omp simd") for (CeedSize i = start; i < end; i++)
  switch (update->kind) {
    case UPDATE_FILL: EACH_ENTRY w[i] = alpha; break;
    case UPDATE_COPY: EACH_ENTRY w[i] = x[i]; break;
    case UPDATE_SCALE: EACH_ENTRY w[i] *= alpha; break;
    case UPDATE_AXPBY: EACH_ENTRY w[i] = alpha * x[i] + beta * w[i]; break;
    case UPDATE_MULTIPLY: EACH_ENTRY w[i] = x[i] * y[i]; break;
    case UPDATE_RECIPROCAL: EACH_ENTRY w[i] = fabs(w[i]) > alpha ? 1 / w[i] : w[i]; break;
    case UPDATE_FILTER: EACH_ENTRY w[i] = fabs(w[i]) <= alpha ? 0 : w[i]; break;
  }
}

int CpuUpdateVector(Ceed ceed, const VectorUpdate *update) {
  UpdateTask task = {PartitionVector(ceed, update->count), update};

  if (update->step != 1) return RefUpdateVector(ceed, update);
  return RunOnThreads(ceed, task.partitions.num_threads, UpdatePartition, &task);
}

// Sums are in double precision even in a single-precision build, where a long sum would stop growing.
typedef struct {
  Partitions        partitions;
  Reduction         kind;
  const CeedScalar *x, *y;
  double           *results;  // One partial result for each thread.
} ReduceTask;

static inline double Merge(Reduction kind, double total, double value) {
  return kind != REDUCTION_MAX_ABS ? total + value : value > total || isnan(value) ? value : total;
}

static inline double Contribution(Reduction kind, const ReduceTask *task, CeedSize i) {
  return kind == REDUCTION_DOT ? (double)task->x[i] * task->y[i] : fabs(task->x[i]);
}

__attribute__((always_inline)) static inline double Reduce(Reduction kind, const ReduceTask *task, int thread) {
  const CeedSize end                    = PartitionStart(task->partitions, thread + 1);
  CeedSize       i                      = PartitionStart(task->partitions, thread);
  double         partials[NUM_PARTIALS] = {0}, total = 0;

  for (; i + NUM_PARTIALS <= end; i += NUM_PARTIALS) {
    for (int k = 0; k < NUM_PARTIALS; k++) partials[k] = Merge(kind, partials[k], Contribution(kind, task, i + k));
  }
  for (; i < end; i++) total = Merge(kind, total, Contribution(kind, task, i));
  for (int k = 0; k < NUM_PARTIALS; k++) total = Merge(kind, total, partials[k]);
  return total;
}

static void ReducePartition(void *argument, int thread) {
  ReduceTask *task = argument;

  task->results[thread] = task->kind == REDUCTION_DOT       ? Reduce(REDUCTION_DOT, task, thread)
                          : task->kind == REDUCTION_SUM_ABS ? Reduce(REDUCTION_SUM_ABS, task, thread)
                                                            : Reduce(REDUCTION_MAX_ABS, task, thread);
}

int CpuReduceVector(Ceed ceed, Reduction kind, CeedSize length, const CeedScalar *x, const CeedScalar *y,
                    CeedScalar *result) {
  double     results[MAX_PARTITIONS], total = 0;
  ReduceTask task = {PartitionVector(ceed, length), kind, x, y, results};

  CEED_CALL(RunOnThreads(ceed, task.partitions.num_threads, ReducePartition, &task));
  for (int t = 0; t < task.partitions.num_threads; t++) total = Merge(kind, total, results[t]);
  *result = (CeedScalar)total;
  return CEED_ERROR_SUCCESS;
}
