// The one way in which a job is run and timed.
#pragma once

#include "job.h"

// Gives the job a library context, or returns false. The default handler ends the process on any later error.
bool JobConnect(Job *job, const char *resource);

// Sets the job up and takes its first action. Returns the seconds that both took.
double JobPrepare(Job *job, Setup *setup);

typedef struct {
  double seconds;   // The time of one action.
  double checksum;  // The checksum is of the second action, so it also shows what the first wrongly left behind.
} Measurement;

// Takes the median of five batches of about `batch_seconds`. Zero, or an action that is long, has fewer repeats.
Measurement JobMeasure(Job *job, double batch_seconds);
