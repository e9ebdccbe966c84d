#include "support/child.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/jit.h"

extern char **environ;

static char *program;

void RunIfChild(int argc, char **argv, const Test *works, int num_works) {
  program = argv[0];
  if (argc == 4) exit(RunTests(3, argv, works, num_works));
}

const char *ReadText(const char *path) {
  FILE *file = fopen(path, "r");

  EXPECT(file && !fseek(file, 0, SEEK_END));
  const size_t size = (size_t)ftell(file);
  char        *text = Scratch(size + 1, 1);

  rewind(file);
  EXPECT_EQUAL(fread(text, 1, size, file), size);
  fclose(file);
  return text;
}

const char *StandardErrorOf(const char *name) {
  char *const                arguments[] = {program, (char *)TestResource(), (char *)name, "as a child", NULL};
  const char                *path        = TemporaryPath("standard-error");
  posix_spawn_file_actions_t actions;
  pid_t                      child;
  int                        status = -1;

  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  if (!posix_spawn(&child, program, &actions, NULL, arguments, environ)) waitpid(child, &status, 0);
  posix_spawn_file_actions_destroy(&actions);
  if (status) fputs(ReadText(path), stderr);
  EXPECT_EQUAL(status, 0);
  return ReadText(path);
}

int CountOccurrences(const char *text, const char *part) {
  int count = 0;

  for (; (text = strstr(text, part)); text++) count++;
  return count;
}
