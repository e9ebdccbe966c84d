// Unloading the library ends its threads, also if a Ceed is left. Arguments: a resource with 3 threads, and the
// library.
#include <ceed.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/observe.h"

#define CALL(function, ...) Check(!FUNCTION(library, #function, function)(__VA_ARGS__), #function " succeeds")

static void Check(bool holds, const char *claim) {
  if (holds) return;
  fprintf(stderr, "It is not true that %s\n", claim);
  exit(EXIT_FAILURE);
}

static void UseAndUnload(const char *path, const char *resource, Ceed *ceed, bool destroys) {
  void      *library = dlopen(path, RTLD_NOW);
  CeedVector vec;

  Check(library, "the library opens");
  CALL(CeedInit, resource, ceed);
  CALL(CeedVectorCreate, *ceed, 100000, &vec);
  CALL(CeedVectorSetValue, vec, 1);
  Check(HasThreads(3), "the threads run");
  CALL(CeedVectorDestroy, &vec);
  if (destroys) CALL(CeedDestroy, ceed);
  dlclose(library);
  Check(!IsMapped("/libceed.so"), "the library is unloaded");
  Check(HasThreads(1), "the threads have ended");
}

int main(int argc, char **argv) {
  enum { NUM_ROUNDS = 6 };
  static Ceed ceeds[NUM_ROUNDS];  // Static, so that those that are left do not count as leaks.
  int         status;

  Check(argc == 3, "there are two arguments");
  for (int i = 0; i < NUM_ROUNDS; i++) UseAndUnload(argv[2], argv[1], &ceeds[i], i % 2);
  if (fork() == 0) _exit(EXIT_SUCCESS);
  Check(wait(&status) > 0 && status == 0, "a fork calls no handler of the unloaded library");
  return EXIT_SUCCESS;
}
