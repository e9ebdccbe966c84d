// Reads the state of this process, for tests that the library leaves it alone.
#include "process/observe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// What follows `part` in the first line that has it, or NULL.
static const char *Find(const char *path, const char *part) {
  static char line[4096];
  FILE       *file  = fopen(path, "r");
  const char *found = NULL;

  if (!file) abort();
  while (!found && fgets(line, sizeof line, file)) found = strstr(line, part);
  fclose(file);
  return found ? found + strlen(part) : NULL;
}

bool IsMapped(const char *part) { return Find("/proc/self/maps", part); }

int CountThreads(void) { return (int)strtol(Find("/proc/self/status", "Threads:"), NULL, 10); }

bool HasThreads(int expected) {
  for (int i = 0; i < 5000 && CountThreads() != expected; i++) nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
  return CountThreads() == expected;
}
