// The test harness. A test program lists its tests in `main`; its first argument is the resource to run them on, and
// an optional second one picks the tests whose names contain it.
#pragma once

#include <ceed.h>
#include <ceed/backend.h>
#include <ceed/sumac.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

enum { EXIT_SKIPPED = 77 };

// For results that differ only by rounding, relative to the size of the data.
#define TOLERANCE (CEED_SCALAR_TYPE == CEED_SCALAR_FP64 ? 1e-11 : 2e-4)

typedef struct {
  const char *name;
  void (*run)(Ceed ceed);
} Test;
#define TEST(function) \
  { #function, function }

// Returns the exit status, which marks a skip if the resource is not available. All tests share one Ceed, on which an
// error outside EXPECT_ERROR ends the program; so tests need not check each call.
int RunTests(int argc, char **argv, const Test *tests, int num_tests);

// The resource string that the program was given.
const char *TestResource(void);

// Opens a further Ceed that treats errors as the shared one does.
Ceed OpenCeed(const char *resource);

// Names the row of a table in the failures that follow, until the test ends.
void SetCase(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define EXPECT(condition) Expect(__FILE__, __LINE__, (condition), #condition)
#define EXPECT_EQUAL(actual, expected) ExpectEqual(__FILE__, __LINE__, #actual, (actual), (expected))
#define EXPECT_STRING(actual, expected) ExpectString(__FILE__, __LINE__, (actual), (expected), false)
#define EXPECT_CONTAINS(text, part) ExpectString(__FILE__, __LINE__, (text), (part), true)
// These three allow TOLERANCE times the largest expected magnitude, or times 1 if that is more.
#define EXPECT_CLOSE(actual, expected)                                             \
  ExpectArray(__FILE__, __LINE__, #actual, 1, &(CeedScalar){(CeedScalar)(actual)}, \
              &(CeedScalar){(CeedScalar)(expected)})
#define EXPECT_ARRAY(length, actual, ...) ExpectArray(__FILE__, __LINE__, #actual, (length), (actual), (__VA_ARGS__))
#define EXPECT_VECTOR(vec, ...) ExpectVector(__FILE__, __LINE__, #vec, (vec), (__VA_ARGS__))
// `call` must raise one error, with this code and with `part` in its message, and return the code.
#define EXPECT_ERROR(call, code, part) (AllowError(), ExpectError(__FILE__, __LINE__, #call, (call), (code), (part)))

void Expect(const char *file, int line, bool holds, const char *condition);
void ExpectEqual(const char *file, int line, const char *what, long long actual, long long expected);
void ExpectString(const char *file, int line, const char *actual, const char *expected, bool is_part);
void ExpectArray(const char *file, int line, const char *what, CeedSize length, const CeedScalar *actual,
                 const CeedScalar *expected);
void ExpectVector(const char *file, int line, const char *what, CeedVector vec, const CeedScalar *expected);
void AllowError(void);
void ExpectError(const char *file, int line, const char *call, int result, int code, const char *part);

// A seeded sequence, which starts afresh in each test.
void       Seed(uint64_t seed);
CeedInt    RandomBelow(CeedInt bound);
CeedScalar RandomScalar(void);  // In [-1, 1).

// Zeroed memory that the harness frees when the test ends.
void *Scratch(size_t count, size_t item_size);
void  FreeScratch(void);  // Frees all of it sooner, for a long loop over large cases.

// Takes over a reference to any object, or a sentinel, and destroys it when the test ends. Returns `handle`.
void *Keep(void *handle);

CeedScalar *RandomArray(CeedSize length);  // In scratch memory.
CeedScalar *ValuesOf(CeedVector vec);      // A copy, in scratch memory.
CeedVector  VectorOf(Ceed ceed, CeedSize length, const CeedScalar *values);
CeedVector  RandomVector(Ceed ceed, CeedSize length);

// Collects what is written to the stream, for the view functions: `View(x, StartCapture()); text = EndCapture();`.
FILE       *StartCapture(void);
const char *EndCapture(void);  // In scratch memory.
