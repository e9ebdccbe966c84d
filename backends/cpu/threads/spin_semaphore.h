// A counting semaphore for one waiting thread, which spins before it sleeps.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "backends/cpu/program/step.h"

typedef struct {
  _Alignas(CACHE_LINE) atomic_uint num_posted;
  atomic_bool     is_asleep;
  pthread_mutex_t lock;
  pthread_cond_t  wake;
  unsigned        num_awaited;
} Semaphore;

void SemaphoreInit(Semaphore *semaphore);
void SemaphoreClear(Semaphore *semaphore);

void SemaphorePost(Semaphore *semaphore);

// Waits for `count` posts; no more may come before it returns.
// Spinning pays only if each thread has a processor to itself.
void SemaphoreWait(Semaphore *semaphore, int count, bool may_spin);
