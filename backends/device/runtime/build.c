#include "backends/device/runtime/build.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "backends/device/runtime/pocl_binary.h"
#include "backends/device/source/adapt.h"
#include "backends/jit/cache_lock.h"
#include "backends/jit/disk.h"
#include "backends/jit/float_mode.h"
#include "backends/jit/log.h"
#include "core/profile/timer.h"

// What the cache holds for a kernel: this record, the path of the compiler's file with its terminator, and the code.
typedef struct {
  int64_t          compiler_size, compiler_time;
  KernelAttributes attributes;
} Record;

#define RECORD_VERSION "2"  // Part of each key, so that no release reads the records of another layout.

static int PreparePrelude(Ceed ceed, BackendState *state) {
  Sources prelude = {0};

  if (state->prelude.length) return CEED_ERROR_SUCCESS;
  TextAppend(&prelude.main, "%s", TextString(&state->device.definitions));
  const int err =
      GatherSources((IncludeSearch){.ceed = ceed}, "prelude", "#include \"jit-source/prelude.h\"\n", &prelude);

  if (err) SourcesFree(&prelude);
  state->prelude = prelude.main;  // Embedded files make no headers.
  return err;
}

int UnitCreate(Ceed ceed, CeedQFunction qf, const char *kernel_name, const char *generated, Unit *unit) {
  BackendState *state  = StateOf(ceed);
  const char   *folder = DumpFolder();
  Text          name   = {0};
  int           err    = CEED_ERROR_SUCCESS;

  *unit = (Unit){.ceed            = ceed,
                 .generated       = generated,
                 .has_user_source = strstr(generated, USER_SOURCE_BEGIN),
                 .dump_folder     = folder};
  if (folder) TextAppend(&unit->stem, "%s/", folder);
  // The stem is part of the cache's key, so for a file of kernels it must not depend on which one is wanted first.
  TextAppend(&unit->stem, "%s-%08" PRIx32, strstr(generated, kernel_name) ? kernel_name : "Kernels",
             (uint32_t)DigestString(EmptyDigest(), generated).high);
  TextAppend(&name, "%s.c", TextString(&unit->stem));
  CEED_TRY(TextCheck(ceed, &unit->stem));
  CEED_TRY(TextCheck(ceed, &name));
  CEED_TRY(PreparePrelude(ceed, state));
  CEED_TRY(
      GatherSources((IncludeSearch){.ceed = qf ? CeedOf(qf) : ceed, .qf = qf}, name.data, generated, &unit->sources));
done:
  TextFree(&name);
  return err;
}

void UnitFree(Unit *unit) {
  TextFree(&unit->stem);
  SourcesFree(&unit->sources);
}

static int DumpSources(const Unit *unit, const Sources *sources) {
  const char *folder = unit->dump_folder;
  char        generated_name[NAME_MAX], name[NAME_MAX];

  if (!folder) return CEED_ERROR_SUCCESS;
  const char *stem = strrchr(unit->stem.data, '/') + 1;

  snprintf(generated_name, sizeof generated_name, "%s.c", stem);
  snprintf(name, sizeof name, "%s.%s", stem, StateOf(unit->ceed)->driver->extension);
  return CheckDump(unit->ceed, folder,
                   WriteFileIn(folder, generated_name, unit->generated, strlen(unit->generated)) &&
                       WriteSources(folder, name, sources));
}

// Composes the text that the compiler sees: the prelude, then the adapted sources.
static int Compose(const Unit *unit, Reading reading, Sources *sources) {
  const BackendState *state = StateOf(unit->ceed);

  TextAppend(&sources->main, "%s", state->prelude.data);
  return AdaptSources(unit->ceed, &unit->sources, reading, sources);
}

static bool Load(const Unit *unit, const Binary *binary, Module *module) {
  BackendState *state = StateOf(unit->ceed);
  int           previous;

  module->attributes = binary->attributes;
  module->handle     = binary->module;
  if (module->handle) return true;
  const fenv_t mode = EnterDefaultFloatMode();
  const bool   is_loaded =
      Enter(state, &previous) && Leave(state, previous, state->runtime->load(&state->device, binary, &module->handle));

  fesetenv(&mode);
  return is_loaded;
}

// Knowing the compiler by its file's size and date spares a process that compiles nothing from loading it.
static void StampCompiler(const char *file, Record *record) {
  struct stat status;
  const bool  exists = *file && !stat(file, &status);

  record->compiler_size = exists ? status.st_size : 0;
  record->compiler_time = exists ? status.st_mtime : 0;
}

static void Store(Cache *cache, Digest key, const Binary *binary) {
  const char  *file  = binary->compiler_file ? binary->compiler_file : "";
  const size_t start = sizeof(Record) + strlen(file) + 1;
  char        *entry = malloc(start + binary->size);
  Record       record;

  if (!entry) return;
  memset(&record, 0, sizeof record);  // The padding is stored too.
  record.attributes.num_registers = binary->attributes.num_registers;
  record.attributes.spilled_bytes = binary->attributes.spilled_bytes;
  memcpy(record.attributes.uses, binary->attributes.uses, sizeof record.attributes.uses);
  StampCompiler(file, &record);
  memcpy(entry, &record, sizeof record);
  memcpy(entry + sizeof record, file, strlen(file) + 1);
  memcpy(entry + start, binary->code, binary->size);
  CacheWrite(cache, key, entry, start + binary->size);
  free(entry);
}

// Turns an entry into a binary in place, so that the code is aligned. False if it is stale.
static bool Unpack(char *entry, size_t size, Binary *binary) {
  Record stored, present;

  if (size <= sizeof stored || !memchr(entry + sizeof stored, '\0', size - sizeof stored)) return false;
  const char  *file  = entry + sizeof stored;
  const size_t start = sizeof stored + strlen(file) + 1;

  memcpy(&stored, entry, sizeof stored);
  StampCompiler(file, &present);
  if (stored.compiler_size != present.compiler_size || stored.compiler_time != present.compiler_time) return false;
  *binary = (Binary){
      .code = memmove(entry, entry + start, size - start), .size = size - start, .attributes = stored.attributes};
  RenamePoclScratchFolder(binary->code, binary->size);
  return true;
}

static bool LoadFromCache(const Unit *unit, Digest key, Module *module) {
  size_t     size;
  Binary     binary;
  char      *entry     = CacheRead(&StateOf(unit->ceed)->cache, key, &size);
  const bool is_loaded = entry && Unpack(entry, size, &binary) && Load(unit, &binary, module);

  free(entry);
  return is_loaded;
}

static bool IsCompiled(const Binary *binary) { return binary->code || binary->module; }

static int Compile(const Unit *unit, const Sources *sources, Binary *binary, Text *log) {
  BackendState *state = StateOf(unit->ceed);
  const int     count = sources->num_headers;
  const char  **strings;

  CEED_CALL(CEED_NEW(unit->ceed, 2 * count, &strings));
  for (int i = 0; i < count; i++) {
    strings[i]         = sources->headers[i].name;
    strings[count + i] = sources->headers[i].text.data;
  }
  const Compilation compilation = {sources->main.data, unit->dump_folder, count, strings, strings + count};
  const fenv_t      mode        = EnterDefaultFloatMode();
  Timer             timer;

  TimerStart(&timer, unit->ceed, (EventKey){EVENT_SETUP, "Compiling", "device", 0});
  const bool has_run = TimerStop(&timer, state->driver->compile(&state->device, &compilation, binary, log));

  fesetenv(&mode);
  free(strings);
  CEED_CALL(DRIVER_CHECK(unit->ceed, has_run));
  if (IsCompiled(binary)) return CEED_ERROR_SUCCESS;
  if (!log->length) TextAppend(log, "The compiler gave no reason.");
  RestoreNames(log);
  return TextCheck(unit->ceed, log);
}

static int CountErrors(const Text *log) {
  int count = 0;

  for (const char *at = TextString(log); (at = strstr(at, "error: ")); at++) count++;
  return count;
}

static Reading FirstReading(const Unit *unit) {
  const BackendState *state = StateOf(unit->ceed);

  if (state->driver->compiles_cxx) return strstr(unit->generated, USER_SOURCE_IS_C) ? READING_C_FOR_CXX : READING_CXX;
  return state->device.addresses == ADDRESSES_GENERIC ? READING_C_FOR_OPENCL : READING_C_FOR_OPENCL_1;
}

// A source that fails as C++ may be C that needs help, and the reverse. If both fail, the reading with fewer errors is
// likelier to be the right one, and its log the one to show.
static int CompileOtherReading(const Unit *unit, Binary *binary, Text *first_log) {
  Sources sources = {0};
  Text    log     = {0};
  int     err;

  CEED_TRY(Compose(unit, FirstReading(unit) == READING_CXX ? READING_C_FOR_CXX : READING_CXX, &sources));
  CEED_TRY(Compile(unit, &sources, binary, &log));
  if (IsCompiled(binary)) CEED_TRY(DumpSources(unit, &sources));
  if (CountErrors(&log) < CountErrors(first_log)) {
    TextFree(first_log);
    *first_log = log;
    log        = (Text){0};
  }
done:
  SourcesFree(&sources);
  TextFree(&log);
  return err;
}

static void Report(const Unit *unit, const char *outcome) {
  if (unit->ceed->is_debug) printf("%s.c: %s\n", unit->stem.data, outcome);
}

static int CompileAndStore(const Unit *unit, const Sources *sources, Digest key, Module *module) {
  BackendState *state  = StateOf(unit->ceed);
  Text          log    = {0};
  Binary        binary = {0};
  int           err;

  CEED_TRY(Compile(unit, sources, &binary, &log));
  if (!IsCompiled(&binary) && unit->has_user_source && state->driver->compiles_cxx)
    CEED_TRY(CompileOtherReading(unit, &binary, &log));
  Report(unit, IsCompiled(&binary) ? "compiled" : "rejected by the compiler");
  if (IsCompiled(&binary)) {
    CEED_TRY(DRIVER_CHECK(unit->ceed, Load(unit, &binary, module)));
    if (binary.code) Store(&state->cache, key, &binary);
  } else {
    module->rejection = log;
    log               = (Text){0};
  }
done:
  free(binary.code);
  TextFree(&log);
  return err;
}

int UnitBuild(const Unit *unit, Module *module) {
  BackendState *state   = StateOf(unit->ceed);
  Sources       sources = {0};
  CacheLock     lock    = {0};
  int           err;

  CEED_TRY(Compose(unit, FirstReading(unit), &sources));
  CEED_TRY(DumpSources(unit, &sources));
  // The text holds the stem, and so also tells whether there is line information.
  const Digest key = DigestSources(
      DigestString(DigestString(EmptyDigest(), RECORD_VERSION), TextString(&state->device.identity)), &sources);
  bool is_cached = LoadFromCache(unit, key, module);

  if (!is_cached && !state->device.caches_itself) {
    lock      = CacheLockOrWait(&state->cache, key);
    is_cached = LoadFromCache(unit, key, module);
  }
  if (is_cached) Report(unit, "read from the cache");
  else CEED_TRY(CompileAndStore(unit, &sources, key, module));
done:
  CacheUnlock(&state->cache, lock);
  SourcesFree(&sources);
  return err;
}
