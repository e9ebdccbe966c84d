// Running test code on the library's threads, and each test in a process of its own.
#pragma once

#include "support/test.h"

// `arrival` numbers the threads: the caller is 0, and the others follow in the order in which they come.
typedef void (*Visitor)(void *argument, int arrival);

// Applies an operator whose QFunction holds each thread until `num_threads` have come, and calls `visit`, if there is
// one, once on each. Returns how many came, or zero if the result is wrong. Any thread may call this.
int VisitThreads(Ceed ceed, int num_threads, Visitor visit, void *argument);

Ceed OpenWithThreads(int num_threads);

// Sets a vector that is long enough for `num_threads`, and returns the result of that call.
int FillLongVector(Ceed ceed, int num_threads);

// Whether `check` holds in a child process, within a time limit.
bool HoldsInChild(bool (*check)(const void *argument), const void *argument);

// As RunTests, but each test has a new process, with none of OpenMP's variables. A test may exit with EXIT_SKIPPED.
int RunTestsApart(int argc, char **argv, const Test *tests, int num_tests);

// Opens an OpenMP runtime as Python would, or skips the test.
void *OpenRuntime(const char *name);

// Runs `body` on two threads of a parallel region. Both runtimes have GCC's entry point.
void RunRegion(void *runtime, void (*body)(void *argument), void *argument);

#define GCC_RUNTIME "libgomp.so.1"
#define LLVM_RUNTIME "libomp.so.5"
