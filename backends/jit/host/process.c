#define _GNU_SOURCE  // For environ, and for closing descriptors.
#include "backends/jit/host/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

static bool IsProgram(const char *path) {
  struct stat status;

  return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

bool FindProgram(const char *name, char path[PATH_MAX]) {
  if (strchr(name, '/')) return snprintf(path, PATH_MAX, "%s", name) < PATH_MAX && IsProgram(path);
  for (const char *folder = getenv("PATH"); folder && *folder;) {
    const int length = (int)strcspn(folder, ":");

    if (length && snprintf(path, PATH_MAX, "%.*s/%s", length, folder, name) < PATH_MAX && IsProgram(path)) return true;
    folder += length + (folder[length] == ':');
  }
  return false;
}

static size_t CountStrings(const char *const *list) {
  size_t count = 0;

  while (list && list[count]) count++;
  return count;
}

static bool IsOverridden(const char *variable, const char *const *assignments) {
  while (*assignments && strncmp(variable, *assignments, strcspn(*assignments, "=") + 1)) assignments++;
  return *assignments;
}

// A list of borrowed strings, for the caller to free, or NULL.
static const char **MergeEnvironment(const char *const *assignments) {
  const size_t num_inherited = CountStrings((const char *const *)environ);
  size_t       count         = CountStrings(assignments);
  const char **merged        = calloc(count + num_inherited + 1, sizeof *merged);

  if (!merged) return NULL;
  memcpy(merged, assignments, count * sizeof *merged);
  for (size_t i = 0; i < num_inherited; i++) {
    if (!IsOverridden(environ[i], assignments)) merged[count++] = environ[i];
  }
  return merged;
}

// The child gets none of the caller's input, sockets or pipes.
static int RedirectFiles(posix_spawn_file_actions_t *actions, const char *log) {
  int err = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

  if (!err)
    err =
        posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
  if (!err) err = posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, STDERR_FILENO);
#if __GLIBC__ > 2 || __GLIBC_MINOR__ >= 34
  if (!err) err = posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1);
#endif
  return err;
}

// Signals that the caller ignores or blocks would stay so, and a compiler that ignores SIGCHLD loses its own children.
static void ResetSignals(posix_spawnattr_t *attributes) {
  sigset_t signals;

  sigemptyset(&signals);
  posix_spawnattr_setsigmask(attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(attributes, &signals);
  posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

// Unlike fork, posix_spawn neither copies the memory that MPI has pinned nor runs the caller's fork handlers.
int RunProgram(const char *const *arguments, const char *const *assignments, const char *log, bool *has_failed) {
  const char               **environment = MergeEnvironment(assignments);
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t          attributes;
  pid_t                      child;
  int                        status = 0;

  if (!environment) return ENOMEM;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  ResetSignals(&attributes);
  int err = RedirectFiles(&actions, log);

  if (!err) err = posix_spawn(&child, arguments[0], &actions, &attributes, (char **)arguments, (char **)environment);
  while (!err && waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  *has_failed = status != 0;
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  free(environment);
  return err;
}
