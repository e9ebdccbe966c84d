// Writes a compilation's headers to a temporary folder, and removes them afterwards.
#include "backends/opencl/headers.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATH_CAPACITY = PATH_MAX + NAME_MAX + 1 };

// An include has no escapes, so a folder with a quote or a newline in its path is of no use.
static bool MakeFolder(char path[PATH_MAX]) {
  const char *const parents[] = {getenv("TMPDIR"), "/tmp", "/dev/shm"};

  for (int i = 0; i < COUNT_OF(parents); i++) {
    if (!parents[i] || *parents[i] != '/' || strpbrk(parents[i], "\"\\\n\r?:")) continue;
    if (snprintf(path, PATH_MAX, "%s/sumac-XXXXXX", parents[i]) < PATH_MAX && mkdtemp(path)) return true;
  }
  *path = '\0';
  return false;
}

static bool WriteHeader(Device *device, const char *folder, const char *name, const char *text) {
  char path[PATH_CAPACITY];

  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE      *stream     = fopen(path, "w");
  const bool is_written = stream && fputs(text, stream) >= 0;

  return (stream && !fclose(stream) && is_written) || DriverFail(device, "%s cannot be written", path);
}

bool HeaderFolderCreate(Device *device, const Compilation *compilation, HeaderFolder *folder) {
  static const char include[] = "#include \"jit_";
  const char       *copied    = compilation->source;

  if (!MakeFolder(folder->path)) return DriverFail(device, "no temporary folder can be made; set TMPDIR");
  for (int i = 0; i < compilation->num_headers; i++) {
    if (!WriteHeader(device, folder->path, compilation->header_names[i], compilation->header_texts[i])) return false;
  }
  // The headers find each other as neighbours.
  for (const char *name; (name = strstr(copied, include)); copied = name) {
    name = strchr(name, '"') + 1;
    TextAppend(&folder->source, "%.*s%s/", (int)(name - copied), copied, folder->path);
  }
  TextAppend(&folder->source, "%s", copied);
  return !folder->source.has_failed || DriverFail(device, "out of host memory");
}

void HeaderFolderRemove(const Compilation *compilation, HeaderFolder *folder) {
  char path[PATH_CAPACITY];

  TextFree(&folder->source);
  if (!*folder->path) return;
  for (int i = 0; i < compilation->num_headers; i++) {
    snprintf(path, sizeof path, "%s/%s", folder->path, compilation->header_names[i]);
    unlink(path);
  }
  rmdir(folder->path);
}
