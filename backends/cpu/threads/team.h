// Running a program over the mesh: a worker for each thread, with its own scratch memory, takes shares of the batches.
#pragma once

#include "backends/cpu/threads/colouring.h"

typedef struct Worker Worker;

typedef struct {
  const Program *program;
  Colouring      colouring;
  Worker       **workers;
  int            colour;  // That is running.
} Team;

// The team borrows the program, which must be finished. After a failure it must still be cleared.
int TeamCreate(Program *program, int num_threads, Team *team);

// An apply honours `Target.overwrite`.
int TeamRun(Team *team, const Operands *operands);

void TeamClear(Team *team);
