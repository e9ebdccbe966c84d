#include "core/source.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/ceed.h"
#include "core/memory.h"
#include "core/text.h"

bool IsReadableFile(const char *path) {
  struct stat status;

  return !stat(path, &status) && !S_ISDIR(status.st_mode) && !access(path, R_OK);
}

// Leaves `*path` as it is if no root has the file.
static int SearchRoots(Ceed ceed, const char *file, const char *suffix, char **path) {
  for (CeedInt i = 0; i < ceed->source_roots.count; i++) {
    const char *root      = ceed->source_roots.strings[i];
    Text        candidate = {0};

    TextAppend(&candidate, "%s%s%s", root, !*root || root[strlen(root) - 1] == '/' ? "" : "/", file);
    const bool is_found = IsReadableFile(TextString(&candidate));

    TextAppend(&candidate, "%s", suffix);
    const int err = TextCheck(ceed, &candidate);

    if (!err && is_found) *path = candidate.data;
    else TextFree(&candidate);
    if (err || is_found) return err;
  }
  return CEED_ERROR_SUCCESS;
}

int FindUnderSourceRoots(Ceed ceed, const char *file, const char *suffix, char **path) {
  char *found = NULL;

  CEED_CALL(SearchRoots(ceed, file, suffix, &found));
  CEED_REQUIRE(ceed, found, CEED_ERROR_MAJOR, "Cannot find %s under any source root; CeedAddJitSourceRoot adds one",
               file);
  *path = found;
  return CEED_ERROR_SUCCESS;
}

int SourceFileExists(Ceed ceed, const char *file, bool *exists) {
  char *found = NULL;

  CEED_CALL(SearchRoots(ceed, file, "", &found));
  *exists = found || IsReadableFile(file);
  free(found);
  return CEED_ERROR_SUCCESS;
}

int FindSourceFile(Ceed ceed, const char *file, char **path) {
  return IsReadableFile(file) ? CopyString(ceed, file, path) : FindUnderSourceRoots(ceed, file, "", path);
}
