// Memory, time and giving up.
#pragma once

#include <stddef.h>

// Prints a line to stderr, and ends the program with a failure.
_Noreturn void Quit(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Zeroed memory, for `free`. It quits if there is none.
void *Allocate(size_t count, size_t item_size);

double Seconds(void);
