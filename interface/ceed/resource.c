#include "interface/ceed/resource.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "backends/registry.h"
#include "core/memory.h"

enum { MAX_THREADS = 4096, MAX_NAME_LENGTH = 63, MAX_TYPOS = 2 };

// A part of a longer string.
typedef struct {
  const char *start;
  size_t      length;
} Span;

static Span SpanUntil(const char *start, const char *stops) { return (Span){start, strcspn(start, stops)}; }
static bool SpanIs(Span span, const char *word) {
  return span.length == strlen(word) && !memcmp(span.start, word, span.length);
}
static int SpanWidth(Span span) { return span.length < INT_MAX ? (int)span.length : INT_MAX; }

// Whether `path` is `name`, or `name` cut on either side of a slash.
static bool Matches(Span path, const char *name) {
  if (!path.length || strncmp(name, path.start, path.length)) return false;
  return !name[path.length] || name[path.length] == '/' || name[path.length - 1] == '/';
}

static bool IsBetter(const Resource *a, const Resource *b) {
  if (!b) return true;
  return !a->backend == !b->backend ? a->priority < b->priority : a->backend != NULL;
}

// The fewest edits that turn `path` into leading components of `name`, which then have `*cut` characters.
static CeedSize CountTypos(Span path, const char *name, int *cut) {
  const int length                     = (int)strnlen(name, MAX_NAME_LENGTH);
  CeedSize  edits[MAX_NAME_LENGTH + 1] = {0};  // Edit distances from the path so far to each prefix of `name`.

  for (int j = 0; j <= length; j++) edits[j] = j;
  for (size_t i = 0; i < path.length; i++) {
    CeedSize diagonal = edits[0]++;

    for (int j = 1; j <= length; j++) {
      const CeedSize replaced = diagonal + (path.start[i] != name[j - 1]);

      diagonal = edits[j];
      edits[j] = SizeMin(replaced, SizeMin(edits[j], edits[j - 1]) + 1);
    }
  }
  *cut = length;
  for (int j = length - 1; j > 0; j--) {
    if (name[j] == '/' && edits[j] < edits[*cut]) *cut = j;
  }
  return edits[*cut];
}

static void SuggestName(Span path, Text *reason) {
  CeedSize fewest  = MAX_TYPOS + 1;
  Span     nearest = {0};

  for (int i = 0; i < num_resources; i++) {
    int            cut;
    const CeedSize typos = CountTypos(path, resources[i].name, &cut);

    if (typos >= fewest) continue;
    fewest  = typos;
    nearest = (Span){resources[i].name, (size_t)cut};
  }
  if (nearest.start) TextAppend(reason, "\nDid you mean %.*s?", SpanWidth(nearest), nearest.start);
}

static bool IsSycl(Span path) {
  const size_t length = strlen("/gpu/sycl");

  if (path.length < length || (path.length > length && path.start[length] != '/')) return false;
  return SpanIs((Span){path.start, length}, "/gpu/sycl") || SpanIs((Span){path.start, length}, "/cpu/sycl");
}

static int MatchPath(Span path, const Resource **resource, Text *reason) {
  const Resource *best = NULL;

  for (int i = 0; i < num_resources; i++) {
    if (Matches(path, resources[i].name) && IsBetter(&resources[i], best)) best = &resources[i];
  }
  if (best && best->backend) {
    *resource = best;
    return CEED_ERROR_SUCCESS;
  }
  if (best || IsSycl(path)) {
    TextAppend(reason, "Backend not currently compiled: %s\n%s", path.start,
               best ? "The vendor's headers were not found when this library was built."
                    : "This library has no SYCL backend; /gpu/opencl serves those devices.");
    return CEED_ERROR_UNSUPPORTED;
  }
  TextAppend(reason, "No suitable backend: %s", path.start);
  SuggestName(path, reason);
  return CEED_ERROR_MAJOR;
}

// The parsers below return false after writing a reason.

static bool ParseInteger(const char *name, Span value, int least, int most, int *result, Text *reason) {
  char           *end;
  const long long number = strtoll(value.start, &end, 10);

  if (value.length && end == value.start + value.length && number >= least && number <= most) {
    *result = (int)number;
    return true;
  }
  TextAppend(reason, "%s is \"%.*s\"; it must be a whole number", name, SpanWidth(value), value.start);
  if (least > INT_MIN) TextAppend(reason, " from %d to %d", least, most);
  return false;
}

static bool ParseTarget(Span value, Settings *settings, Text *reason) {
  const size_t num_plain = strspn(value.start, "abcdefghijklmnopqrstuvwxyz0123456789_");

  if (value.length && value.length < sizeof settings->target && num_plain == value.length) {
    snprintf(settings->target, sizeof settings->target, "%.*s", SpanWidth(value), value.start);
    return true;
  }
  TextAppend(reason, "target is \"%.*s\"; it must name a GPU architecture, such as sm_90 or gfx90a", SpanWidth(value),
             value.start);
  return false;
}

static bool ParseSetting(Span item, Settings *settings, Text *reason) {
  const Span   key   = SpanUntil(item.start, "=:,");
  const size_t skip  = key.length + (key.length < item.length);
  const Span   value = {item.start + skip, item.length - skip};

  if (SpanIs(key, "device_id")) return ParseInteger("device_id", value, INT_MIN, INT_MAX, &settings->device_id, reason);
  if (SpanIs(key, "platform_id")) {
    return ParseInteger("platform_id", value, INT_MIN, INT_MAX, &settings->platform_id, reason);
  }
  if (SpanIs(key, "threads")) return ParseInteger("threads", value, 1, MAX_THREADS, &settings->num_threads, reason);
  if (SpanIs(key, "target")) return ParseTarget(value, settings, reason);
  TextAppend(reason,
             "The resource has the setting \"%.*s\"; the known ones are device_id, platform_id, threads, target",
             SpanWidth(item), item.start);
  return false;
}

static bool ParseQuery(const char *query, Settings *settings, Text *reason) {
  const char *threads = getenv("SUMAC_NUM_THREADS");

  *settings = (Settings){.device_id = -1, .platform_id = -1};
  while (*query) {
    const Span item = SpanUntil(query + 1, ":,");

    if (item.length && !ParseSetting(item, settings, reason)) return false;
    query = item.start + item.length;
  }
  if (settings->num_threads || !threads || !*threads) return true;
  return ParseInteger("SUMAC_NUM_THREADS", SpanUntil(threads, ""), 1, MAX_THREADS, &settings->num_threads, reason);
}

// Sets `*choice` to the position of a variable's value among `words`, unless the variable is unset or empty.
static bool ParseVariable(const char *name, const char *const *words, int count, int *choice, Text *reason) {
  const char *value = getenv(name);

  if (!value || !*value) return true;
  for (*choice = 0; *choice < count; ++*choice) {
    if (!strcasecmp(value, words[*choice])) return true;
  }
  TextAppend(reason, "%s is \"%s\"; it must be", name, value);
  for (int i = 0; i < count; i++) TextAppend(reason, "%s %s", !i ? "" : i < count - 1 ? "," : " or", words[i]);
  return false;
}

static bool ParsePointSettings(PointSettings *settings, Text *reason) {
  static const char *const compressions[] = {[SUMAC_COMPRESSION_NEVER]     = "never",
                                             [SUMAC_COMPRESSION_AUTOMATIC] = "automatic",
                                             [SUMAC_COMPRESSION_ALWAYS]    = "always"};
  static const char *const precisions[]   = {[CEED_SCALAR_FP32] = "fp32", [CEED_SCALAR_FP64] = "fp64"};
  int                      compression = SUMAC_COMPRESSION_AUTOMATIC, precision = CEED_SCALAR_FP64;

  if (!ParseVariable("SUMAC_POINT_COMPRESSION", compressions, COUNT_OF(compressions), &compression, reason))
    return false;
  if (!ParseVariable("SUMAC_POINT_PRECISION", precisions, COUNT_OF(precisions), &precision, reason)) return false;
  *settings = (PointSettings){(SumacCompression)compression, precision == CEED_SCALAR_FP32};
  return true;
}

static bool ParseProfile(Settings *settings, Text *reason) {
  static const char *const levels[] = {[PROFILE_OFF] = "0", [PROFILE_ON] = "1", [PROFILE_RANGES] = "ranges"};
  int                      level    = PROFILE_OFF;
  const bool               is_valid = ParseVariable("SUMAC_PROFILE", levels, COUNT_OF(levels), &level, reason);

  settings->profile = (ProfileLevel)level;
  return is_valid;
}

int ResourceParse(const char *request, const Resource **resource, Settings *settings, Text *reason) {
  const Span path = SpanUntil(request, ":");

  *resource = NULL;
  CEED_CALL(MatchPath(path, resource, reason));
  if (!ParseQuery(request + path.length, settings, reason)) return CEED_ERROR_BACKEND;
  if (!ParseProfile(settings, reason)) return CEED_ERROR_BACKEND;
  return ParsePointSettings(&settings->point_data, reason) ? CEED_ERROR_SUCCESS : CEED_ERROR_BACKEND;
}

void ResourcePrintHelp(void) {
  fprintf(stderr, "Sumac " SUMAC_VERSION ", libCEED API version: %d.%d.%d\nAvailable backend resources:\n",
          CEED_VERSION_MAJOR, CEED_VERSION_MINOR, CEED_VERSION_PATCH);
  for (int i = 0; i < num_resources; i++) {
    if (resources[i].backend) fprintf(stderr, "  %s\n", resources[i].name);
  }
}

int CeedRegistryGetList(size_t *n, char ***const resource_names, CeedInt **array) {
  CEED_ENTER_FUNCTION();
  CEED_REQUIRE_POINTER(NULL, n);
  CEED_REQUIRE_POINTER(NULL, resource_names);
  int      err;
  char   **names      = NULL;
  CeedInt *priorities = NULL;

  CEED_TRY(CEED_NEW(NULL, num_resources, &names));
  if (array) CEED_TRY(CEED_NEW(NULL, num_resources, &priorities));
  *n = 0;
  for (int i = 0; i < num_resources; i++) {
    if (!resources[i].backend) continue;
    if (array) priorities[*n] = resources[i].priority;
    names[(*n)++] = (char *)resources[i].name;
  }
  CEED_OFFER(array, priorities);
  *resource_names = names;
  names           = NULL;
done:
  free(names);
  return err;
}

int CeedRegisterAll(void) { return CEED_ERROR_SUCCESS; }

int CeedRegister(const char *prefix, int (*init)(const char *, Ceed), unsigned int priority) {
  CEED_ENTER_FUNCTION();
  return CEED_RAISE(NULL, CEED_ERROR_UNSUPPORTED,
                    "Cannot register %s: backends written for libCEED cannot plug into Sumac's backend tables",
                    prefix ? prefix : "a backend");
}
