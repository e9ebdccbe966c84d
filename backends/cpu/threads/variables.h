// Reading OpenMP's environment variables, which our threads follow too. Case and spaces do not matter in them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// NULL if the variable is unset or empty.
const char *Variable(const char *name);

// A bad value is no error, because it is none to an OpenMP runtime either.
void WarnOfVariable(const char *name, const char *rule);

// Each of these moves `text` past what it reads, and returns false if that does not come next.
bool ReadWord(const char **text, const char *word);
bool ReadNumber(const char **text, long least, long most, long *number);

bool IsAtEnd(const char *text);

// The bytes that OMP_STACKSIZE or a runtime's own name for it asks for, or zero.
size_t RequestedStackSize(void);

// `num_threads`, or OMP_THREAD_LIMIT if that is less.
int LimitThreads(int num_threads);

bool IsWaitPolicyPassive(void);
