#include "backends/jit/host/library.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>

#include "backends/jit/cache_lock.h"
#include "backends/jit/disk.h"
#include "backends/jit/float_mode.h"
#include "backends/jit/host/entry.h"
#include "backends/jit/host/source.h"
#include "backends/jit/log.h"
#include "core/attachment.h"
#include "core/memory.h"
#include "core/profile/timer.h"

// Attached to a Ceed.
typedef struct {
  Attachment attachment;
  Digest     key;
  void      *handle;
  Text       objection;  // Why there is no handle.
} Library;

typedef struct {
  Ceed            ceed;
  Compiler        compiler;
  Sources         sources;
  Digest          key;
  char            name[32];  // For dumps and reports.
  TemporaryFolder folder;
  Product         product;
} Build;

static void DestroyLibrary(Attachment *attachment) {
  Library *library = (Library *)attachment;

  if (library->handle) dlclose(library->handle);
  TextFree(&library->objection);
  free(library);
}

static Library *FindLibrary(Ceed ceed, Digest key) {
  Library *library = AttachmentFirst(ceed, DestroyLibrary);

  while (library && !DigestsEqual(library->key, key)) library = AttachmentNext(&library->attachment);
  return library;
}

static bool IsOutOfMemory(const Product *product) {
  return product->code.has_failed || product->headers.has_failed || product->failure.has_failed;
}

static void Compile(Build *build) {
  Timer timer;

  TimerStart(&timer, build->ceed, (EventKey){EVENT_SETUP, "Compiling", "host", 0});
  CompilerRun(&build->compiler, &build->folder, &build->sources, &build->product);
  TimerStop(&timer, CEED_ERROR_SUCCESS);
  if (build->product.failure.length) RestoreNames(&build->product.failure);
}

// Returns what happened, for the report.
static const char *FetchOrCompile(Build *build) {
  Product  *product = &build->product;
  Cache     cache;
  CacheLock lock = {0};

  CacheOpen(&cache);
  bool is_cached = FetchProduct(&cache, build->key, product);

  if (!is_cached) {
    lock      = CacheLockOrWait(&cache, build->key);
    is_cached = FetchProduct(&cache, build->key, product);
  }
  if (!is_cached) Compile(build);
  if (!is_cached && !product->failure.length && !IsOutOfMemory(product)) StoreProduct(&cache, build->key, product);
  CacheUnlock(&cache, lock);
  if (is_cached) return "read from the cache";
  return product->failure.length ? "rejected by the compiler" : "compiled";
}

// The loader takes only files, and knows a library by its path, which the folder's random name keeps distinct.
static void Load(const TemporaryFolder *folder, const Text *code, Library *library) {
  char path[PATH_MAX];

  if (!WriteFileIn(folder->path, "qfunction.so", code->data, code->length)) {
    TextAppend(&library->objection, "its code cannot be written to %s", folder->path);
    return;
  }
  const fenv_t mode = EnterDefaultFloatMode();  // The source's constructors may change the mode.

  library->handle = dlopen(TemporaryPathOf(folder, "qfunction.so", path), RTLD_NOW | RTLD_LOCAL);
  fesetenv(&mode);
  if (library->handle) return;
  TextAppend(&library->objection, "its code does not load: %s", dlerror());
  RestoreNames(&library->objection);
}

static void FillLibrary(Build *build, Library *library) {
  const Product *product   = &build->product;
  Text          *objection = &library->objection;

  if (!TemporaryFolderCreate(&build->folder)) {
    TextAppend(objection, "no private temporary folder can be made; set TMPDIR");
    return;
  }
  const char *outcome = FetchOrCompile(build);

  if (build->ceed->is_debug) printf("%s: %s\n", build->name, outcome);
  if (IsOutOfMemory(product)) objection->has_failed = true;
  else if (product->failure.length) TextAppend(objection, "%s", product->failure.data);
  else if (product->code.length) Load(&build->folder, &product->code, library);
  else TextAppend(objection, VARIABLES_OBJECTION);
  TemporaryFolderRemove(&build->folder);
}

static int CreateLibrary(Build *build, Library **library) {
  const char *dump_folder = DumpFolder();
  Library    *fresh;

  snprintf(build->name, sizeof build->name, "Host-%08" PRIx32 ".c", (uint32_t)build->key.high);
  if (dump_folder)
    CEED_CALL(CheckDump(build->ceed, dump_folder, WriteSources(dump_folder, build->name, &build->sources)));
  CEED_CALL(CEED_NEW(build->ceed, 1, &fresh));
  fresh->key = build->key;
  FillLibrary(build, fresh);
  const int err = TextCheck(build->ceed, &fresh->objection);

  if (err) DestroyLibrary(&fresh->attachment);
  else *library = fresh;
  return err;
}

int BuildHostFunction(CeedQFunction qf, CeedQFunctionUser *function, Text *objection) {
  Build build = {.ceed = CeedOf(qf)};
  int   err;

  *function = NULL;
  if (!CompilerFind(qf, &build.compiler)) {
    TextAppend(objection, "there is no compiler \"%s\"; CEED_CPU_JIT_CXX names one",
               build.ceed->options[OPTION_CPU_JIT_CXX].text);
    return TextCheck(build.ceed, objection);
  }
  CEED_TRY(GatherHostSources(qf, &build.sources));
  build.key           = DigestSources(build.compiler.identity, &build.sources);
  Library   *library  = FindLibrary(build.ceed, build.key);
  const bool is_fresh = !library;

  if (is_fresh) CEED_TRY(CreateLibrary(&build, &library));
  if (library->handle) memcpy(function, &(void *){dlsym(library->handle, ENTRY_NAME)}, sizeof *function);
  else TextAppend(objection, "%s", library->objection.data);
  // A failure is remembered where the pointer takes over. Otherwise it is an error, whose cause the user may yet mend.
  if (is_fresh && (library->handle || qf->user)) AttachmentPublish(build.ceed, &library->attachment, DestroyLibrary);
  else if (is_fresh) DestroyLibrary(&library->attachment);
  err = TextCheck(build.ceed, objection);
done:
  SourcesFree(&build.sources);
  ProductFree(&build.product);
  return err;
}
