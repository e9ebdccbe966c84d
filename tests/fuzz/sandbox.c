// The temporary folder and other set-up that the fuzz targets share.
#include "fuzz/sandbox.h"

#include <dirent.h>
#include <unistd.h>

#include "backends/device/source/qfunction.h"

static Ceed ceed;
static char folder[PATH_MAX], home[PATH_MAX];

void Refute(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: %s does not hold\n", file, line, condition);
  abort();
}

char *StringOf(const uint8_t *data, size_t size) {
  const size_t length = strnlen((const char *)data, size);
  char        *string = calloc(length + 1, 1);

  REQUIRE(string);
  return memcpy(string, data, length);
}

static void CleanUp(void) {
  DIR *listing = opendir(folder);

  CeedDestroy(&ceed);
  for (const struct dirent *item; listing && (item = readdir(listing));) unlinkat(dirfd(listing), item->d_name, 0);
  if (listing) closedir(listing);
  rmdir(folder);
}

const char *Folder(void) {
  const char *parent = getenv("TMPDIR");

  if (*folder) return folder;
  snprintf(folder, sizeof folder, "%s/sumac-fuzz-XXXXXX", parent && *parent == '/' ? parent : "/tmp");
  REQUIRE(mkdtemp(folder) && getcwd(home, sizeof home));
  atexit(CleanUp);
  return folder;
}

Ceed SharedCeed(void) {
  if (ceed) return ceed;
  setenv("SUMAC_CACHE_DIR", Folder(), 1);
  unsetenv("SUMAC_CACHE_MB");
  REQUIRE(!CeedInit("/gpu/mock/gen", &ceed));
  CeedSetErrorHandler(ceed, CeedErrorStore);
  return ceed;
}

void EnterFolder(void) { REQUIRE(!chdir(Folder())); }
void LeaveFolder(void) { REQUIRE(!chdir(home)); }

bool WriteFile(const char *path, const void *data, size_t size) {
  FILE *stream = fopen(path, "wb");

  if (stream) REQUIRE(fwrite(data, 1, size, stream) == size && !fclose(stream));
  return stream;
}

int GatherQFunction(CeedQFunction qf, Sources *sources) {
  Text generated = {0};
  int  err       = EmitQFunction(&generated, qf, 0);

  if (!err) err = GatherSources((IncludeSearch){.ceed = SharedCeed()}, "generated.c", generated.data, sources);
  TextFree(&generated);
  return err;
}
