// Runs a job in a process of its own, so that a failure costs only its row, and prints that row.
#pragma once

#include "table.h"

typedef struct {
  const char *resource, *action, *order;  // The names go into the heading.
  double      batch_seconds;
  unsigned    time_limit;  // The seconds that set-up and timing may each take; zero for no limit.
  bool        pauses;      // Whether a job that is set up waits for a line of input, or its end, before it is timed.
  int         num_jobs, num_failures;
} Run;

// A job that fails leaves a comment in place of its row.
void RunJob(Run *run, const Case *c, Job job);
