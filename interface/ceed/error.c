#include "interface/ceed/error.h"

#include <stdlib.h>

void ForgetError(Ceed ceed) { snprintf(StoredMessage(ceed), ERROR_MESSAGE_CAPACITY, NO_STORED_MESSAGE); }

int CeedSetErrorHandler(Ceed ceed, CeedErrorHandler handler) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, handler);
  ceed->error_handler = handler;
  return CEED_ERROR_SUCCESS;
}

int CeedGetErrorMessage(Ceed ceed, const char **err_msg) {
  CEED_ENTER_FUNCTION();
  CEED_RETURN_THROUGH(ceed, err_msg, StoredMessage(ceed));
}

int CeedResetErrorMessage(Ceed ceed, const char **err_msg) {
  CEED_ENTER_FUNCTION();
  ForgetError(ceed);
  CEED_OFFER(err_msg, NULL);
  return CEED_ERROR_SUCCESS;
}

int CeedIsDebug(Ceed ceed, bool *is_debug) {
  CEED_ENTER(ceed);
  CEED_RETURN_VALUE(ceed, is_debug, ceed->is_debug);
}

bool CeedDebugFlag(Ceed ceed) { return ceed && ceed->is_debug; }

bool CeedDebugFlagEnv(void) { return OptionFromEnvironment(OPTION_ENABLE_DEBUG).flag; }

void CeedDebugImpl256(unsigned char color, const char *format, ...) {
  va_list args;

  if (color != CEED_DEBUG_COLOR_NONE) printf("\033[38;5;%dm", color);
  va_start(args, format);
  vprintf(format, args);
  va_end(args);
  puts(color != CEED_DEBUG_COLOR_NONE ? "\033[m" : "");
  fflush(stdout);
}
