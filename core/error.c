#include "core/error.h"

#include <stdlib.h>
#include <string.h>

#include "core/ceed.h"

_Thread_local const char *entered_function = "libceed";

char *StoredMessage(Ceed ceed) {
  static _Thread_local char without_ceed[ERROR_MESSAGE_CAPACITY] = NO_STORED_MESSAGE;

  return ceed ? ceed->error_message : without_ceed;
}

static void PrintError(const char *file, int line, const char *function, const char *format, va_list *args) {
  fprintf(stderr, "%s:%d in %s(): ", file, line, function);
  vfprintf(stderr, format, *args);
  fputc('\n', stderr);
}

int CeedErrorAbort(Ceed ceed, const char *file, int line, const char *function, int code, const char *format,
                   va_list *args) {
  PrintError(file, line, function, format, args);
  abort();
}

int CeedErrorExit(Ceed ceed, const char *file, int line, const char *function, int code, const char *format,
                  va_list *args) {
  PrintError(file, line, function, format, args);
  exit(code);
}

int CeedErrorReturn(Ceed ceed, const char *file, int line, const char *function, int code, const char *format,
                    va_list *args) {
  return code;
}

int CeedErrorStore(Ceed ceed, const char *file, int line, const char *function, int code, const char *format,
                   va_list *args) {
  char      message[ERROR_MESSAGE_CAPACITY];  // The arguments may point into the message that this one replaces.
  const int length = snprintf(message, sizeof message, "%s:%d in %s(): ", file, line, function);

  if (length >= 0 && length < ERROR_MESSAGE_CAPACITY) {
    vsnprintf(message + length, sizeof message - (size_t)length, format, *args);
  }
  memcpy(StoredMessage(ceed), message, strlen(message) + 1);
  return code;
}

_Thread_local CeedErrorHandler opening_handler;

CeedErrorHandler DefaultErrorHandler(void) {
  if (opening_handler) return opening_handler;
  const char *name = OptionFromEnvironment(OPTION_ERROR_HANDLER).text;

  if (!strcmp(name, "exit")) return CeedErrorExit;
  if (!strcmp(name, "store")) return CeedErrorStore;
  if (!strcmp(name, "return")) return CeedErrorReturn;
  return CeedErrorAbort;
}

// With no Ceed, a program cannot set a handler of its own to learn the reason, so that is always kept.
static CeedErrorHandler HandlerOf(Ceed ceed) {
  if (ceed) return ceed->error_handler;
  const CeedErrorHandler handler = DefaultErrorHandler();

  return handler == CeedErrorReturn ? CeedErrorStore : handler;
}

int CeedErrorImpl(Ceed ceed, const char *file, int line, const char *function, int code, const char *format, ...) {
  va_list args;

  va_start(args, format);
  const int result = HandlerOf(ceed)(ceed, file, line, function, code, format, &args);
  va_end(args);
  return result;
}

void RaiseError(Ceed ceed, const char *file, int line, int code, const char *format, ...) {
  va_list args;

  va_start(args, format);
  HandlerOf(ceed)(ceed, file, line, entered_function, code, format, &args);
  va_end(args);
}
