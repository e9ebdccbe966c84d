#include "measure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "spaces.h"

enum { NUM_BATCHES = 5 };

// Seconds for `count` actions and the norm of a tiny vector, which waits for the device.
static double Time(Job *job, long count) {
  const double start = Now();
  CeedScalar   norm;

  for (long i = 0; i < count; i++) job->act(job);
  CeedVectorNorm(job->fence, CEED_NORM_2, &norm);
  return Now() - start;
}

bool JobConnect(Job *job, const char *resource) {
  if (CeedInit(resource, &job->ceed)) return false;
  CeedGetResource(job->ceed, &resource);
  job->on_gpu = !strncmp(resource, "/gpu", 4);
  job->fence  = NoiseVector(job, 8, 0);
  Time(job, 0);
  return true;
}

double JobPrepare(Job *job, Setup *setup) {
  job->setup_start = Now();
  setup(job);
  Time(job, 1);
  return Now() - job->setup_start;
}

static int Ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double MedianOfBatches(Job *job, double batch_seconds) {
  const double wait  = fmin(Time(job, 0), Time(job, 0));
  const long   count = (long)ceil(batch_seconds / fmax((Time(job, 2) - wait) / 2, 4e-6));
  double       seconds[NUM_BATCHES];

  for (int i = 0; i < NUM_BATCHES; i++) seconds[i] = (Time(job, count) - wait) / (double)count;
  qsort(seconds, NUM_BATCHES, sizeof *seconds, Ascending);
  return seconds[NUM_BATCHES / 2];
}

Measurement JobMeasure(Job *job, double batch_seconds) {
  const double once     = Time(job, 1);
  const double checksum = job->checksum ? job->checksum(job) : Checksum(job->v);

  if (once > 1 || batch_seconds == 0) return (Measurement){once, checksum};
  return (Measurement){once > 0.2 ? fmin(once, Time(job, 1)) : MedianOfBatches(job, batch_seconds), checksum};
}
