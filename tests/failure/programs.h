// Small programs that between them use every kind of object, written so that any call may fail. They allocate nothing
// themselves, so every allocation that they cause is the library's.
#pragma once

#include "failure/failure.h"

typedef struct {
  const char *name;
  void (*run)(Ceed ceed);
} Script;

extern const Script scripts[];
extern const int    num_scripts;

// These start the host's compiler, or find its work in the cache.
extern const Script compiling_scripts[];
extern const int    num_compiling_scripts;

// Opens its own Ceed, and so builds its kernels anew.
void StartAndApply(Ceed unused);

// Creates an operator with all its parts, and applies it once. It is one that is quick to plan.
void CreateAndApply(Ceed ceed);

// What the programs need of whoever runs them:

// Makes a call until it succeeds, or leaves the program. So the call must give the same result when it is repeated.
#define DO(call) \
  while (MustRepeat(call, #call)) continue
bool MustRepeat(int result, const char *call);

// Takes over a reference until the program is left. Returns `handle`.
void *Hold(void *handle);

// Adds to the program's results.
void Record(CeedSize count, const CeedScalar *values);
