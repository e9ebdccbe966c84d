#define _GNU_SOURCE  // For ST_NOEXEC and S_ISVTX.
#include "backends/jit/host/temporary.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "core/memory.h"

#ifdef __APPLE__
enum { ST_NOEXEC = 0 };  // Its statvfs does not tell.
#endif

// Others must be unable to put a folder of theirs in the place of ours, and the file system must let code run.
static bool IsFitParent(const char *path) {
  struct stat    status;
  struct statvfs system;

  if (!path || *path != '/' || stat(path, &status) || statvfs(path, &system) || (system.f_flag & ST_NOEXEC))
    return false;
  return (!status.st_uid || status.st_uid == geteuid()) &&
         ((status.st_mode & S_ISVTX) || !(status.st_mode & (S_IWGRP | S_IWOTH)));
}

bool TemporaryFolderCreate(TemporaryFolder *folder) {
  const char *const parents[] = {getenv("TMPDIR"), "/tmp", "/dev/shm", getenv("HOME")};

  for (int i = 0; i < COUNT_OF(parents); i++) {
    if (!IsFitParent(parents[i])) continue;
    const int length = snprintf(folder->path, sizeof folder->path, "%s/sumac-XXXXXX", parents[i]);

    if (length < (int)sizeof folder->path && mkdtemp(folder->path)) return true;
  }
  *folder->path = '\0';
  return false;
}

void TemporaryFolderRemove(TemporaryFolder *folder) {
  if (!*folder->path) return;
  DIR *listing = opendir(folder->path);

  for (const struct dirent *item; listing && (item = readdir(listing));) unlinkat(dirfd(listing), item->d_name, 0);
  if (listing) closedir(listing);
  rmdir(folder->path);
  *folder->path = '\0';
}

char *TemporaryPathOf(const TemporaryFolder *folder, const char *name, char path[PATH_MAX]) {
  snprintf(path, PATH_MAX, "%s/%.*s", folder->path, NAME_MAX, name);
  return path;
}

bool TemporaryTake(const TemporaryFolder *folder, const char *name, Text *bytes) {
  char        path[PATH_MAX];
  FILE       *stream = fopen(TemporaryPathOf(folder, name, path), "rbe");
  struct stat status;

  if (!stream) return false;
  bool is_read = !fstat(fileno(stream), &status) && TextReserve(bytes, (size_t)status.st_size);

  if (is_read) {
    bytes->length += fread(bytes->data + bytes->length, 1, (size_t)status.st_size, stream);
    bytes->data[bytes->length] = '\0';
    is_read                    = !ferror(stream);
  }
  fclose(stream);
  unlink(path);
  return is_read;
}
