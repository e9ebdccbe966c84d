// Reads OpenMP's environment variables, which the backend's threads follow too. Case and spaces do not matter in them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The value of an environment variable, or NULL if it is unset or blank.
const char *Variable(const char *name);

// A bad value gets only a warning, as it does from an OpenMP runtime.
void WarnOfVariable(const char *name, const char *rule);

// Each reader moves `text` past what it reads, or returns false if something else comes next.
bool ReadWord(const char **text, const char *word);
bool ReadNumber(const char **text, long least, long most, long *number);

bool IsAtEnd(const char *text);

// The stack size in bytes that OMP_STACKSIZE, GOMP_STACKSIZE or KMP_STACKSIZE asks for, or zero.
size_t RequestedStackSize(void);

// Returns `num_threads`, or OMP_THREAD_LIMIT if that is less.
int LimitThreads(int num_threads);

bool IsWaitPolicyPassive(void);
