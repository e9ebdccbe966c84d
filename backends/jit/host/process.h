// Runs another program, without a shell and without disturbing the caller, which may have threads, MPI and handlers.
#pragma once

#include <limits.h>
#include <stdbool.h>

// Gives the file that a shell would run for `name`. False if there is none.
bool FindProgram(const char *name, char path[PATH_MAX]);

// Runs the file arguments[0] to its end, with what it prints going to the file `log`, and with `assignments`
// ("NAME=value") overriding the environment. Both lists end in NULL. Returns the errno if it does not start, or else 0.
// A caller that ignores SIGCHLD, or reaps all children, takes away the exit status; `*has_failed` is then false.
int RunProgram(const char *const *arguments, const char *const *assignments, const char *log, bool *has_failed);
