// Raising and passing on errors. An error reaches the handler once, where it is raised; callers only return its code.
#pragma once

#include "core/ceed.h"

// The public function that this thread entered last. Messages name it, whichever helper found the fault.
extern _Thread_local const char *entered_function;

// Calls the handler of `ceed`, or the one that the environment names if `ceed` is NULL.
void RaiseError(Ceed ceed, const char *file, int line, int code, const char *format, ...)
    __attribute__((format(printf, 5, 6), cold));

#define NO_STORED_MESSAGE "No error message stored"

// The ERROR_MESSAGE_CAPACITY bytes in which CeedErrorStore keeps a message: those of `ceed`, or if NULL this thread's.
char *StoredMessage(Ceed ceed);

// Set while this thread is in SumacInitWithHandler.
extern _Thread_local CeedErrorHandler opening_handler;

// That handler, or else the one that CEED_ERROR_HANDLER names.
CeedErrorHandler DefaultErrorHandler(void);

// Keeps the errors of work that may fail without harm from the user's handler, which the caller must put back.
static inline CeedErrorHandler SilenceErrors(Ceed ceed) {
  const CeedErrorHandler handler = ceed->error_handler;

  ceed->error_handler = CeedErrorReturn;
  return handler;
}

// Raises an error, and evaluates to its code.
#define CEED_RAISE(ceed, code, ...) (RaiseError((ceed), __FILE__, __LINE__, (code), __VA_ARGS__), (code))

// CEED_CALL and CEED_REQUIRE return on failure, so they suit functions that own nothing yet.
#define CEED_CALL(...)                 \
  do {                                 \
    const int failure = (__VA_ARGS__); \
    if (failure) return failure;       \
  } while (0)
#define CEED_REQUIRE(ceed, condition, code, ...) CEED_CALL((condition) ? 0 : CEED_RAISE(ceed, code, __VA_ARGS__))
#define CEED_REQUIRE_POINTER(ceed, pointer) \
  CEED_REQUIRE(ceed, (pointer) != NULL, CEED_ERROR_INCOMPATIBLE, "%s is NULL; it must not be", #pointer)

// CEED_TRY and CEED_ENSURE set `err` and jump to the label `done`, where a function frees what it owns.
#define CEED_TRY(...)    \
  do {                   \
    err = (__VA_ARGS__); \
    if (err) goto done;  \
  } while (0)
#define CEED_ENSURE(ceed, condition, code, ...) CEED_TRY((condition) ? 0 : CEED_RAISE(ceed, code, __VA_ARGS__))

// The earlier of two errors, so that a failed cleanup does not hide the first failure.
static inline int FirstError(int first, int second) { return first ? first : second; }
