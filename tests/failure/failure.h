// The tests of how the library fails.
#pragma once

#include <string.h>

#include "failure/faults.h"
#include "support/small_operator.h"

#define NOW CEED_REQUEST_IMMEDIATE

void TestBadArguments(Ceed ceed);
void TestRequestsThatCannotFit(Ceed ceed);
void TestFailedAllocations(Ceed ceed);
void TestFailedDriverCalls(Ceed ceed);
void TestMemoryStaysLevel(Ceed ceed);

static inline bool IsMock(void) { return strstr(TestResource(), "/mock/"); }

// What the handler NoteError has seen since `errors` was last zeroed.
typedef struct {
  int         count, code;
  const char *function;
} Errors;

extern Errors errors;

int NoteError(Ceed ceed, const char *file, int line, const char *function, int code, const char *format, va_list *args);

void ExpectHoldings(Holdings expected);
