/// @file
/// Error handlers and messages.
/// The variable `CEED_ERROR_HANDLER` (`abort`, `exit`, `store` or `return`) picks a new context's handler, and the
/// handler of errors that have no context.
#ifndef CEED_API_ERROR_H
#define CEED_API_ERROR_H

#include "handles.h"

/// Called once for each error. The failing function returns `code` whatever the handler returns.
typedef int (*CeedErrorHandler)(Ceed ceed, const char *file, int line, const char *function, int code,
                                const char *format, va_list *args);

/// Raises an error with a `printf` message at the current line. Its value is `code`. `ceed` may be NULL.
#define CeedError(ceed, code, ...) (CeedErrorImpl((ceed), __FILE__, __LINE__, __func__, (code), __VA_ARGS__), (code))

/// Calls the context's handler and returns its result. CeedError() fills in the location.
CEED_EXTERN int CeedErrorImpl(Ceed ceed, const char *filename, int lineno, const char *func, int ecode,
                              const char *format, ...);

/// Sets the handler for a context and all its objects, present and future.
CEED_EXTERN int CeedSetErrorHandler(Ceed ceed, CeedErrorHandler handler);

/// Lends the message that CeedErrorStore() kept last, or `No error message stored`. With a NULL `ceed`, as a
/// failed CeedInit() leaves, it is that of this thread's last error with no context, under `store` and `return` alike.
CEED_EXTERN int CeedGetErrorMessage(Ceed ceed, const char **err_msg);

/// Forgets the stored message and sets `*err_msg` to NULL. `ceed` may be NULL.
CEED_EXTERN int CeedResetErrorMessage(Ceed ceed, const char **err_msg);

/// Descriptions of the error codes, indexed from -3 to 5.
CEED_EXTERN const char *const *CeedErrorTypes;

/// @name Built-in handlers
/// @{

/// Prints the message on stderr and aborts. This is the default.
CEED_EXTERN int CeedErrorAbort(Ceed ceed, const char *filename, int line_no, const char *func, int err_code,
                               const char *format, va_list *args);

/// Prints the message on stderr and exits with the code.
CEED_EXTERN int CeedErrorExit(Ceed ceed, const char *filename, int line_no, const char *func, int err_code,
                              const char *format, va_list *args);

/// Keeps up to 1023 bytes of the message for CeedGetErrorMessage(), and returns the code.
CEED_EXTERN int CeedErrorStore(Ceed ceed, const char *filename, int line_no, const char *func, int err_code,
                               const char *format, va_list *args);

/// Only returns the code.
CEED_EXTERN int CeedErrorReturn(Ceed ceed, const char *filename, int line_no, const char *func, int err_code,
                                const char *format, va_list *args);

/// @}

#endif
