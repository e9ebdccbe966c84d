// Looking at this process, and at the libraries that it opens.
#pragma once

#include <stdbool.h>

int CountThreads(void);

// Whether the count comes to `expected`. Linux lists a thread for a moment after it has been joined.
bool HasThreads(int expected);

// Whether a mapped file has `part` in its path.
bool IsMapped(const char *part);

// The function `name` of an opened library, with the type of `prototype`.
#define FUNCTION(library, name, prototype) (__extension__(__typeof__(prototype) *) dlsym(library, name))
