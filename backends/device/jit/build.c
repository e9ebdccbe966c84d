#include "backends/device/jit/build.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "backends/device/jit/adapt.h"
#include "backends/device/jit/cache_lock.h"
#include "backends/device/jit/float_mode.h"
#include "backends/device/jit/includes.h"
#include "backends/device/jit/pocl_binary.h"

// What the cache holds for a kernel: this, the path of the compiler's file with its terminator, and the code.
typedef struct {
  int64_t compiler_size, compiler_time;
  int64_t num_registers, spilled_bytes;
} Record;

static int PreparePrelude(Ceed ceed, BackendState *state) {
  Text prelude = {0};

  if (state->prelude.length) return CEED_ERROR_SUCCESS;
  TextAppend(&prelude, "%s", TextString(&state->device.definitions));
  const int err = ExpandIncludes(ceed, "prelude", "#include \"jit-source/prelude.h\"\n", &prelude);

  if (err) TextFree(&prelude);
  state->prelude = prelude;
  return err;
}

int UnitCreate(Ceed ceed, CeedQFunction qf, const char *kernel_name, const char *generated, Unit *unit) {
  BackendState *state  = StateOf(ceed);
  const char   *folder = getenv("SUMAC_DUMP_DIR");
  Text          name   = {0};
  int           err    = CEED_ERROR_SUCCESS;

  *unit = (Unit){.ceed            = ceed,
                 .generated       = generated,
                 .has_user_source = strstr(generated, USER_SOURCE_BEGIN),
                 .has_user_file   = strstr(generated, "#include \"/") || strstr(generated, "#include \"."),
                 .is_dumped       = folder && *folder};
  if (unit->is_dumped) {
    mkdir(folder, S_IRWXU | S_IRWXG | S_IRWXO);
    TextAppend(&unit->stem, "%s/", folder);
  }
  // The stem is part of the cache's key, so for a file of kernels it must not depend on which one is wanted first.
  TextAppend(&unit->stem, "%s-%08" PRIx32, strstr(generated, kernel_name) ? kernel_name : "Kernels",
             (uint32_t)DigestString(EmptyDigest(), generated).high);
  TextAppend(&name, "%s.c", TextString(&unit->stem));
  CEED_TRY(TextCheck(ceed, &unit->stem));
  CEED_TRY(TextCheck(ceed, &name));
  CEED_TRY(PreparePrelude(ceed, state));
  CEED_TRY(ExpandIncludes(qf ? CeedOf(qf) : ceed, name.data, generated, &unit->expanded));
done:
  TextFree(&name);
  return err;
}

void UnitFree(Unit *unit) {
  TextFree(&unit->stem);
  TextFree(&unit->expanded);
}

static int Dump(const Unit *unit, const char *extension, const char *text) {
  char path[PATH_MAX];

  if (!unit->is_dumped) return CEED_ERROR_SUCCESS;
  const bool fits       = snprintf(path, sizeof path, "%s.%s", unit->stem.data, extension) < PATH_MAX;
  FILE      *stream     = fits ? fopen(path, "w") : NULL;
  const bool is_written = stream && fputs(text, stream) >= 0;

  CEED_REQUIRE(unit->ceed, stream && !fclose(stream) && is_written, CEED_ERROR_MAJOR,
               "Cannot write %s; SUMAC_DUMP_DIR must name a folder that can be written to", path);
  return CEED_ERROR_SUCCESS;
}

// The text that the compiler sees.
static int Compose(const Unit *unit, Reading reading, Text *text) {
  const BackendState *state = StateOf(unit->ceed);

  TextAppend(text, "%s", state->prelude.data);
  return AdaptSource(unit->ceed, unit->expanded.data, reading, text);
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
  const char  *file   = binary->compiler_file ? binary->compiler_file : "";
  const size_t start  = sizeof(Record) + strlen(file) + 1;
  char        *entry  = malloc(start + binary->size);
  Record       record = {.num_registers = binary->attributes.num_registers,
                         .spilled_bytes = (int64_t)binary->attributes.spilled_bytes};

  if (!entry) return;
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
  *binary = (Binary){.code       = memmove(entry, entry + start, size - start),
                     .size       = size - start,
                     .attributes = {(int)stored.num_registers, (size_t)stored.spilled_bytes, 0}};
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

static int Compile(const Unit *unit, const Text *text, Binary *binary, Text *log) {
  BackendState     *state       = StateOf(unit->ceed);
  const Compilation compilation = {.source = text->data, .has_line_info = unit->is_dumped};
  const fenv_t      mode        = EnterDefaultFloatMode();
  const bool        has_run     = state->driver->compile(&state->device, &compilation, binary, log);

  fesetenv(&mode);
  CEED_CALL(DRIVER_CHECK(unit->ceed, has_run));
  if (IsCompiled(binary)) return CEED_ERROR_SUCCESS;
  if (!log->length) TextAppend(log, "The compiler gave no reason.");
  return TextCheck(unit->ceed, log);
}

static int CountErrors(const Text *log) {
  int count = 0;

  for (const char *at = TextString(log); (at = strstr(at, "error: ")); at++) count++;
  return count;
}

// A source that fails as C++ may be C that needs help. If that fails too, the reading with fewer errors is likelier to
// be the right one, and its log the one to show.
static int CompileAsC(const Unit *unit, Binary *binary, Text *first_log) {
  Text text = {0}, log = {0};
  int  err;

  CEED_TRY(Compose(unit, READING_C_FOR_CXX, &text));
  CEED_TRY(Compile(unit, &text, binary, &log));
  if (IsCompiled(binary)) CEED_TRY(Dump(unit, StateOf(unit->ceed)->driver->extension, text.data));
  if (CountErrors(&log) < CountErrors(first_log)) {
    TextFree(first_log);
    *first_log = log;
    log        = (Text){0};
  }
done:
  TextFree(&text);
  TextFree(&log);
  return err;
}

static Reading FirstReading(const BackendState *state) {
  if (state->driver->compiles_cxx) return READING_CXX;
  return state->device.addresses == ADDRESSES_GENERIC ? READING_C_FOR_OPENCL : READING_C_FOR_OPENCL_1;
}

static void Report(const Unit *unit, const char *outcome) {
  if (unit->ceed->is_debug) printf("%s.c: %s\n", unit->stem.data, outcome);
}

static int CompileAndStore(const Unit *unit, const Text *text, Digest key, Module *module) {
  BackendState *state  = StateOf(unit->ceed);
  Text          log    = {0};
  Binary        binary = {0};
  int           err;

  CEED_TRY(Compile(unit, text, &binary, &log));
  if (!IsCompiled(&binary) && unit->has_user_source && state->driver->compiles_cxx)
    CEED_TRY(CompileAsC(unit, &binary, &log));
  Report(unit, IsCompiled(&binary) ? "compiled" : "rejected by the compiler");
  if (IsCompiled(&binary)) {
    CEED_TRY(DRIVER_CHECK(unit->ceed, Load(unit, &binary, module)));
    if (binary.code) Store(&state->cache, key, &binary);
    else state->cache.is_bypassed = true;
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
  BackendState *state = StateOf(unit->ceed);
  Text          text  = {0};
  CacheLock     lock  = {0};
  int           err;

  CEED_TRY(Compose(unit, FirstReading(state), &text));
  CEED_TRY(Dump(unit, "c", unit->generated));
  CEED_TRY(Dump(unit, state->driver->extension, text.data));
  // The text holds the stem, and so also tells whether there is line information.
  const Digest key       = DigestString(DigestString(EmptyDigest(), TextString(&state->device.identity)), text.data);
  bool         is_cached = LoadFromCache(unit, key, module);

  if (!is_cached && !state->cache.is_bypassed) {
    lock      = CacheLockOrWait(&state->cache, key);
    is_cached = LoadFromCache(unit, key, module);
  }
  if (is_cached) Report(unit, "read from the cache");
  else CEED_TRY(CompileAndStore(unit, &text, key, module));
done:
  CacheUnlock(&state->cache, lock);
  TextFree(&text);
  return err;
}
