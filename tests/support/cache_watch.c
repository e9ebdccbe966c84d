#define _GNU_SOURCE  // For RTLD_NEXT.
#include "support/cache_watch.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

StoreFate   store_fate;
_Atomic int num_stores;

int renameat(int from_folder, const char *from, int to_folder, const char *to) {
  int (*real)(int, const char *, int, const char *);

  *(void **)&real = dlsym(RTLD_NEXT, "renameat");
  if (!strstr(to, ".kernel")) return real(from_folder, from, to_folder, to);
  num_stores++;
  if (store_fate == STORE_SUCCEEDS) return real(from_folder, from, to_folder, to);
  if (store_fate == STORE_IS_KILLED) raise(SIGKILL);
  if (store_fate == STORE_IS_STOPPED) raise(SIGSTOP);
  errno = ENOSPC;
  return -1;
}

char *UseCache(const char *name) {
  char *path = TemporaryPath(name);

  setenv("SUMAC_CACHE_DIR", path, 1);
  unsetenv("SUMAC_CACHE_MB");
  return path;
}

int VisitFiles(const char *folder, void (*visit)(const char *path)) {
  DIR *listing = opendir(folder);
  int  count   = 0;

  for (const struct dirent *item; listing && (item = readdir(listing));) {
    char path[PATH_MAX];

    if (item->d_name[0] == '.') continue;
    snprintf(path, sizeof path, "%s/%s", folder, item->d_name);
    if (visit) visit(path);
    count++;
  }
  if (listing) closedir(listing);
  return count;
}

bool RunsOneKernel(const char *resource) {
  Ceed              ceed = OpenCeed(resource);
  CeedVector        vec;
  const CeedScalar *values;

  if (!ceed) return false;
  CeedVectorCreate(ceed, 300, &vec);
  CeedVectorSetValue(vec, 7);
  CeedVectorGetArrayRead(vec, CEED_MEM_HOST, &values);
  const bool is_right = strstr(resource, ":target=") || (values[0] == 7 && values[299] == 7);

  CeedVectorRestoreArrayRead(vec, &values);
  CeedVectorDestroy(&vec);
  CeedDestroy(&ceed);
  return is_right;
}
