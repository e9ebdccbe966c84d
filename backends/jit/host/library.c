#include "backends/jit/host/library.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "backends/jit/cache_lock.h"
#include "backends/jit/float_mode.h"
#include "backends/jit/host/compiler.h"
#include "core/attachment.h"
#include "core/memory.h"

// Attached to a Ceed.
typedef struct {
  Attachment attachment;
  Digest     key;
  void      *handle;
} Library;

typedef struct {
  CeedQFunction   qf;
  Compiler        compiler;
  Sources         sources;
  Digest          key;
  Cache           cache;
  TemporaryFolder folder;
} Build;

static void DestroyLibrary(Attachment *attachment) {
  Library *library = (Library *)attachment;

  if (library->handle) dlclose(library->handle);
  free(library);
}

static Library *FindLibrary(Ceed ceed, Digest key) {
  Library *library = AttachmentFirst(ceed, DestroyLibrary);

  while (library && !DigestsEqual(library->key, key)) library = AttachmentNext(&library->attachment);
  return library;
}

// The loader takes only files, and knows a library by its path, which the folder's random name keeps distinct.
static void *Load(const TemporaryFolder *folder, const void *code, size_t size, Text *objection) {
  char path[PATH_MAX];

  if (!TemporaryWrite(folder, "qfunction.so", code, size)) {
    TextAppend(objection, "its code cannot be written to %s", folder->path);
    return NULL;
  }
  const fenv_t mode   = EnterDefaultFloatMode();  // The source's constructors may change the mode.
  void        *handle = dlopen(TemporaryPathOf(folder, "qfunction.so", path), RTLD_NOW | RTLD_LOCAL);

  fesetenv(&mode);
  if (!handle) TextAppend(objection, "its code does not load: %s", dlerror());
  return handle;
}

static bool LoadFromCache(const Build *build, void **handle, Text *objection) {
  size_t     size;
  void      *code     = CacheRead(&build->cache, build->key, &size);
  const bool is_found = code;

  if (is_found) *handle = Load(&build->folder, code, size, objection);
  free(code);
  return is_found;
}

static void CompileAndStore(const Build *build, void **handle, Text *objection) {
  Text code = {0};

  CompilerRun(&build->compiler, &build->folder, &build->sources, build->qf->source.is_cxx, &code, objection);
  objection->has_failed |= code.has_failed;
  if (code.length) *handle = Load(&build->folder, code.data, code.length, objection);
  if (*handle) CacheWrite(&build->cache, build->key, code.data, code.length);
  TextFree(&code);
}

static void LoadOrCompile(Build *build, void **handle, Text *objection) {
  if (!TemporaryFolderCreate(&build->folder)) {
    TextAppend(objection, "no private temporary folder can be made; set TMPDIR");
    return;
  }
  CacheOpen(&build->cache);
  if (!LoadFromCache(build, handle, objection)) {
    const CacheLock lock = CacheLockOrWait(&build->cache, build->key);

    if (!LoadFromCache(build, handle, objection)) CompileAndStore(build, handle, objection);
    CacheUnlock(&build->cache, lock);
  }
  TemporaryFolderRemove(&build->folder);
}

int LibraryBuild(CeedQFunction qf, const char *generated, void **handle, Text *objection) {
  const Ceed ceed  = CeedOf(qf);
  Build      build = {.qf = qf};
  int        err;

  *handle = NULL;
  CompilerFind(ceed, &build.compiler, objection);
  if (objection->length || objection->has_failed) return TextCheck(ceed, objection);
  CEED_TRY(GatherSources((IncludeSearch){ceed, qf, .is_for_host = true}, "<sumac>", generated, &build.sources));
  build.key        = DigestSources(build.compiler.identity, &build.sources);
  Library *library = FindLibrary(ceed, build.key);

  if (library) {
    *handle = library->handle;
    goto done;
  }
  CEED_TRY(CEED_NEW(ceed, 1, &library));
  LoadOrCompile(&build, handle, objection);
  *library = (Library){.key = build.key, .handle = *handle};
  if (*handle) AttachmentPublish(ceed, &library->attachment, DestroyLibrary);
  else free(library);
  err = TextCheck(ceed, objection);
done:
  SourcesFree(&build.sources);
  return err;
}
