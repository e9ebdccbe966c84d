// Runs a program over the mesh. Each thread has a worker, with its own scratch memory, which takes partitions of the
// batches.
#pragma once

#include "backends/cpu/threads/colouring.h"

typedef struct Worker Worker;

typedef struct {
  const Program *program;
  Colouring      colouring;
  Worker       **workers;
  int            colour;  // The colour that is running.
  const Bins    *bins;    // The bins that are being emptied.
} Team;

// The team borrows a program that has no steps yet, and tells it whether its sums go to bins. After a failure, the team
// must still be cleared.
int TeamCreate(Program *program, int num_threads, Team *team);

// Completes the team, once its program is finished.
int TeamAddWorkers(Program *program, Team *team);

// Runs the program on every batch. An apply honours `Target.overwrite`.
int TeamRun(Team *team, const Operands *operands);

void TeamClear(Team *team);
