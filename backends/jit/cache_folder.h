// Where the kernel cache is, and whether it is safe to use.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

// Known by its path, and opened for each access, so that a context holds no file descriptor.
typedef struct {
  char  path[PATH_MAX];  // Absolute, so that a change of directory does not move it.
  bool  has_private_group;
  gid_t private_group;
} CacheFolder;

// Finds the folder that the environment names. These two return NULL, or why it cannot be used.
const char *CacheFolderLocate(CacheFolder *folder);

// Makes the folder if need be, and checks it.
const char *CacheFolderPrepare(CacheFolder *folder);

// A descriptor, which the caller closes, or -1 if the folder is gone or no longer safe.
int CacheFolderOpen(const CacheFolder *folder);

// The value of an environment variable, or NULL if it is unset or empty.
const char *CacheVariable(const char *name);
