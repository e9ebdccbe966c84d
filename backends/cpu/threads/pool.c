#include "backends/cpu/threads/pool.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cpu/threads/spin_semaphore.h"
#include "backends/cpu/threads/variables.h"
#include "core/atomic.h"
#include "core/memory.h"

// Threads start and await each other in a tree, so that a large team does not queue at one cache line.
enum { NUM_CHILDREN = 8 };
// This stack size is the default of LLVM's OpenMP runtime. Some systems give a new thread far less.
enum { SMALLEST_DEFAULT_STACK = 4 << 20 };

struct Member {
  Semaphore start, children_done;
  _Alignas(CACHE_LINE) Pool *pool;
  int       thread;
  pthread_t id;
};

static void RunSubtree(const Pool *pool, Member *member) {
  const Job *job   = &pool->job;
  const int  first = member->thread * NUM_CHILDREN + 1, end = (int)SizeMin(first + NUM_CHILDREN, job->num_threads);

  for (int child = first; child < end; child++) SemaphorePost(&pool->members[child]->start);
  is_in_own_region = true;
  job->task(job->argument, member->thread);
  is_in_own_region = false;
  if (first < end) SemaphoreWait(&member->children_done, end - first, job->may_spin);
}

static void *Serve(void *argument) {
  Member     *member = argument;
  const Pool *pool   = member->pool;

  for (bool may_spin = false;;) {
    SemaphoreWait(&member->start, 1, may_spin);
    if (!pool->job.task) return NULL;
    may_spin = pool->job.may_spin;
    fesetenv(&pool->job.environment);
    RunSubtree(pool, member);
    SemaphorePost(&pool->members[(member->thread - 1) / NUM_CHILDREN]->children_done);
  }
}

void PoolRun(Pool *pool, int num_threads, bool may_spin, ThreadTask task, void *argument) {
  Job job = {.task = task, .argument = argument, .num_threads = num_threads, .may_spin = may_spin};

  fegetenv(&job.environment);
  pool->job = job;
  RunSubtree(pool, pool->members[0]);
}

// A new thread inherits the signal mask. Signals that its own faults raise must still reach the program's handlers.
static void BlockProgramSignals(sigset_t *previous) {
  static const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
  sigset_t         blocked;

  sigfillset(&blocked);
  for (int i = 0; i < COUNT_OF(faults); i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, previous);
}

// Returns an error number. `stack_size` is zero for the default, and becomes the size that was tried.
static int StartThread(Member *member, size_t *stack_size) {
  pthread_attr_t attributes;
  sigset_t       mask;
  int            cause = pthread_attr_init(&attributes);

  if (cause) return cause;
  if (!*stack_size || pthread_attr_setstacksize(&attributes, *stack_size)) {
    pthread_attr_getstacksize(&attributes, stack_size);
    *stack_size = (size_t)SizeMax((CeedSize)*stack_size, SMALLEST_DEFAULT_STACK);
    pthread_attr_setstacksize(&attributes, *stack_size);
  }
  BlockProgramSignals(&mask);
  cause = pthread_create(&member->id, &attributes, Serve, member);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  pthread_attr_destroy(&attributes);
  return cause;
}

static void FreeMember(Member *member) {
  SemaphoreClear(&member->start);
  SemaphoreClear(&member->children_done);
  free(member);
}

// Children end first, because one may still be waking its parent.
static void Shrink(Pool *pool, int num_threads) {
  pool->job.task = NULL;
  while (pool->num_members > num_threads) {
    Member *member = pool->members[--pool->num_members];

    if (member->thread > 0) {
      SemaphorePost(&member->start);
      pthread_join(member->id, NULL);
    }
    FreeMember(member);
  }
}

// Returns an error number, so that the threads that did start can end before the error handler runs.
static int AddMember(Pool *pool, size_t *stack_size) {
  void *block;
  int   cause = posix_memalign(&block, CACHE_LINE, sizeof(Member));

  if (cause) return cause;
  Member *member = block;

  *member = (Member){.pool = pool, .thread = pool->num_members};
  SemaphoreInit(&member->start);
  SemaphoreInit(&member->children_done);
  if (member->thread > 0) cause = StartThread(member, stack_size);
  if (cause) FreeMember(member);
  else pool->members[pool->num_members++] = member;
  return cause;
}

static int AddMembers(Ceed ceed, Pool *pool, int num_threads) {
  const int num_before = pool->num_members;
  size_t    stack_size = RequestedStackSize();
  int       cause      = 0;

  CEED_CALL(CEED_RESIZE(ceed, num_threads, &pool->members));
  while (pool->num_members < num_threads && !cause) cause = AddMember(pool, &stack_size);
  if (!cause) return CEED_ERROR_SUCCESS;
  const int num_started = pool->num_members;

  Shrink(pool, num_before);
  return CEED_RAISE(ceed, CEED_ERROR_MAJOR,
                    "Only %d of %d threads could start, with stacks of %zu kB: %s. Lower the resource's threads, "
                    "SUMAC_NUM_THREADS or OMP_STACKSIZE",
                    num_started, num_threads, stack_size >> 10, strerror(cause));
}

int PoolGrow(Ceed ceed, Pool *pool, int num_threads, int team_size) {
  if (num_threads <= pool->num_members && team_size <= pool->team_size) return CEED_ERROR_SUCCESS;
  if (num_threads > pool->num_members) CEED_CALL(AddMembers(ceed, pool, num_threads));
  pool->team_size = (int)SizeMax(pool->team_size, team_size);
  pool->num_cpus  = IsWaitPolicyPassive() ? 0 : AffinityCountCpus(pool->affinity, pool->team_size);
  for (int t = 0; t < pool->num_members; t++) {
    AffinityApply(pool->affinity, t ? pool->members[t]->id : pthread_self(), t, pool->team_size);
  }
  return CEED_ERROR_SUCCESS;
}

int PoolInit(Ceed ceed, Pool *pool) { return AffinityCreate(ceed, &pool->affinity); }

// The semaphores are not destroyed, because that would wait for a sleeping thread that a fork has left behind.
void PoolAbandon(Pool *pool) {
  for (int t = 0; t < pool->num_members; t++) free(pool->members[t]);
  AffinityUndo(pool->affinity);
  free(pool->affinity);
  free(pool->members);
}

void PoolClear(Pool *pool) {
  Shrink(pool, 0);
  PoolAbandon(pool);
}
