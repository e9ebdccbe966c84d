#include "support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *resource_under_test, *current_test = "";
static char        current_case[256];
static int         num_failures;

static struct {
  bool is_allowed;
  int  count, code;
  char message[1 << 14];
} raised;

static uint64_t random_state;
static void   **scratch_blocks;
static size_t   num_scratch_blocks;

typedef struct Kept {
  CeedObject   object;
  struct Kept *next;
} Kept;
static Kept *kept;

static struct {
  FILE  *stream;
  char  *text;
  size_t length;
} capture;

__attribute__((format(printf, 3, 4))) static void Fail(const char *file, int line, const char *format, ...) {
  va_list args;

  num_failures++;
  fprintf(stderr, "%s:%d: %s%s%s: ", file, line, current_test, *current_case ? ", " : "", current_case);
  va_start(args, format);
  vfprintf(stderr, format, args);
  va_end(args);
  fputc('\n', stderr);
}

static int RecordError(Ceed ceed, const char *file, int line, const char *function, int code, const char *format,
                       va_list *args) {
  const int length = snprintf(raised.message, sizeof raised.message, "%s(): ", function);

  vsnprintf(raised.message + length, sizeof raised.message - (size_t)length, format, *args);
  raised.count++;
  raised.code = code;
  if (raised.is_allowed) return code;
  Fail(file, line, "unexpected error %d from %s", code, raised.message);
  exit(EXIT_FAILURE);
}

void Expect(const char *file, int line, bool holds, const char *condition) {
  if (!holds) Fail(file, line, "%s does not hold", condition);
}

void ExpectEqual(const char *file, int line, const char *what, long long actual, long long expected) {
  if (actual != expected) Fail(file, line, "%s is %lld, not %lld", what, actual, expected);
}

void ExpectString(const char *file, int line, const char *actual, const char *expected, bool is_part) {
  if (actual && (is_part ? strstr(actual, expected) != NULL : !strcmp(actual, expected))) return;
  Fail(file, line, "\"%s\" %s \"%s\"", actual ? actual : "(null)", is_part ? "lacks" : "is not", expected);
}

void ExpectArray(const char *file, int line, const char *what, CeedSize length, const CeedScalar *actual,
                 const CeedScalar *expected) {
  double scale = 1;

  for (CeedSize i = 0; i < length; i++) scale = fmax(scale, fabs(expected[i]));
  for (CeedSize i = 0; i < length; i++) {
    if (fabs(actual[i] - expected[i]) <= TOLERANCE * scale) continue;
    Fail(file, line, "entry %td of %td of %s is %.17g, not %.17g", i, length, what, actual[i], expected[i]);
    return;
  }
}

static CeedSize LengthOf(CeedVector vec) {
  CeedSize length;

  CeedVectorGetLength(vec, &length);
  return length;
}

void ExpectVector(const char *file, int line, const char *what, CeedVector vec, const CeedScalar *expected) {
  ExpectArray(file, line, what, LengthOf(vec), ValuesOf(vec), expected);
}

void AllowError(void) {
  raised.is_allowed = true;
  raised.count      = 0;
}

void ExpectError(const char *file, int line, const char *call, int result, int code, const char *part) {
  raised.is_allowed = false;
  if (result != code) Fail(file, line, "%s returned %d, not %d", call, result, code);
  // An error that has no Ceed does not reach our handler, so its test passes an empty `part`.
  if (!raised.count && !*part) return;
  if (raised.count != 1 || raised.code != code) {
    Fail(file, line, "%s raised %d errors, the last with code %d", call, raised.count, raised.code);
  }
  ExpectString(file, line, raised.message, part, true);
}

void SetCase(const char *format, ...) {
  va_list args;

  va_start(args, format);
  vsnprintf(current_case, sizeof current_case, format, args);
  va_end(args);
}

void Seed(uint64_t seed) { random_state = seed; }

// SplitMix64.
static uint64_t RandomBits(void) {
  uint64_t bits = random_state += 0x9e3779b97f4a7c15U;

  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

CeedInt RandomBelow(CeedInt bound) { return (CeedInt)(RandomBits() % (uint64_t)bound); }

CeedScalar RandomScalar(void) { return (CeedScalar)(ldexp((double)(RandomBits() >> 11), -52) - 1); }

void *Scratch(size_t count, size_t item_size) {
  void  *block  = calloc(count + 1, item_size);
  void **blocks = realloc(scratch_blocks, (num_scratch_blocks + 1) * sizeof *blocks);

  if (!block || !blocks) abort();
  scratch_blocks               = blocks;
  blocks[num_scratch_blocks++] = block;
  return block;
}

void FreeScratch(void) {
  while (num_scratch_blocks) free(scratch_blocks[--num_scratch_blocks]);
  free(scratch_blocks);
  scratch_blocks = NULL;
}

void *Keep(void *handle) {
  Kept *entry = malloc(sizeof *entry);

  if (!entry) abort();
  *entry = (Kept){handle, kept};
  kept   = entry;
  return handle;
}

static void DestroyKept(void) {
  for (Kept *next; kept; kept = next) {
    next = kept->next;
    CeedObjectDestroy(&kept->object);
    free(kept);
  }
}

CeedScalar *RandomArray(CeedSize length) {
  CeedScalar *values = Scratch((size_t)length, sizeof *values);

  for (CeedSize i = 0; i < length; i++) values[i] = RandomScalar();
  return values;
}

CeedScalar *ValuesOf(CeedVector vec) {
  const size_t      length = (size_t)LengthOf(vec);
  CeedScalar       *copy   = Scratch(length, sizeof *copy);
  const CeedScalar *values;

  CeedVectorGetArrayRead(vec, CEED_MEM_HOST, &values);
  if (length) memcpy(copy, values, length * sizeof *copy);
  CeedVectorRestoreArrayRead(vec, &values);
  return copy;
}

CeedVector VectorOf(Ceed ceed, CeedSize length, const CeedScalar *values) {
  CeedVector vec;

  CeedVectorCreate(ceed, length, &vec);
  CeedVectorSetArray(vec, CEED_MEM_HOST, CEED_COPY_VALUES, (CeedScalar *)values);
  return vec;
}

CeedVector RandomVector(Ceed ceed, CeedSize length) { return VectorOf(ceed, length, RandomArray(length)); }

FILE *StartCapture(void) {
  capture.stream = open_memstream(&capture.text, &capture.length);
  if (!capture.stream) abort();
  return capture.stream;
}

const char *EndCapture(void) {
  fclose(capture.stream);
  char *copy = memcpy(Scratch(capture.length + 1, 1), capture.text, capture.length);

  free(capture.text);
  return copy;
}

const char *TestResource(void) { return resource_under_test; }

Ceed OpenCeed(const char *resource) {
  Ceed ceed;

  if (CeedInit(resource, &ceed)) return NULL;
  CeedSetErrorHandler(ceed, RecordError);
  return ceed;
}

int RunTests(int argc, char **argv, const Test *tests, int num_tests) {
  resource_under_test = argc > 1 ? argv[1] : "/cpu/self";
  setenv("CEED_ERROR_HANDLER", "return", 1);
  Ceed ceed = OpenCeed(resource_under_test);

  if (!ceed) {
    fprintf(stderr, "%s is not available\n", resource_under_test);
    return strncmp(resource_under_test, "/gpu", 4) ? EXIT_FAILURE : EXIT_SKIPPED;
  }
  for (int i = 0; i < num_tests; i++) {
    if (argc > 2 && !strstr(tests[i].name, argv[2])) continue;
    current_test    = tests[i].name;
    current_case[0] = '\0';
    Seed(1);
    tests[i].run(ceed);
    DestroyKept();
    FreeScratch();
  }
  CeedDestroy(&ceed);
  return num_failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
