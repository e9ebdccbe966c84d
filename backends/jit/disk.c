#include "backends/jit/disk.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

bool WriteFileIn(const char *folder, const char *name, const void *data, size_t size) {
  char       path[PATH_MAX];
  FILE      *stream     = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "wbe") : NULL;
  const bool is_written = stream && fwrite(data, 1, size, stream) == size;

  return stream && !fclose(stream) && is_written;
}

bool WriteSources(const char *folder, const char *main_name, const Sources *sources) {
  for (int i = 0; i < sources->num_headers; i++) {
    const Header *header = &sources->headers[i];

    if (!WriteFileIn(folder, header->name, header->text.data, header->text.length)) return false;
  }
  return WriteFileIn(folder, main_name, sources->main.data, sources->main.length);
}

const char *DumpFolder(void) {
  const char *folder = getenv("SUMAC_DUMP_DIR");

  if (!folder || !*folder) return NULL;
  mkdir(folder, S_IRWXU | S_IRWXG | S_IRWXO);
  return folder;
}

int CheckDump(Ceed ceed, const char *folder, bool is_written) {
  CEED_REQUIRE(ceed, is_written, CEED_ERROR_MAJOR,
               "Cannot write to %s; SUMAC_DUMP_DIR must name a folder that can be written to", folder);
  return CEED_ERROR_SUCCESS;
}
