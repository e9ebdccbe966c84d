// Inspects a shared library that the compiler has made.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whether the library holds variables: globals, statics or thread-locals that are not constant. `image` is the bytes of
// its file, from malloc.
bool HasVariables(const char *image, size_t size);
