// For tests of what a process prints unasked, or when it ends. The child is this program again, since vendors' runtimes
// do not survive a fork.
#pragma once

#include "support/test.h"

// In a child, runs the one of `works` that was asked for, and exits. `main` calls this first.
void RunIfChild(int argc, char **argv, const Test *works, int num_works);

// Runs a work in a child, with this environment and resource, and gives its standard error, in scratch memory.
#define STANDARD_ERROR_OF(work) StandardErrorOf(#work)
const char *StandardErrorOf(const char *name);

int CountOccurrences(const char *text, const char *part);

// The whole of a file, in scratch memory.
const char *ReadText(const char *path);
