#ifndef CEED_API_ERROR_H
#define CEED_API_ERROR_H

#include "handles.h"

typedef int (*CeedErrorHandler)(Ceed ceed, const char *file, int line, const char *function, int code,
                                const char *format, va_list *args);

#define CeedError(ceed, code, ...) (CeedErrorImpl((ceed), __FILE__, __LINE__, __func__, (code), __VA_ARGS__), (code))

CEED_EXTERN int CeedErrorImpl(Ceed ceed, const char *filename, int lineno, const char *func, int ecode,
                              const char *format, ...);
CEED_EXTERN int CeedSetErrorHandler(Ceed ceed, CeedErrorHandler handler);
CEED_EXTERN int CeedGetErrorMessage(Ceed ceed, const char **err_msg);
CEED_EXTERN int CeedResetErrorMessage(Ceed ceed, const char **err_msg);
CEED_EXTERN int CeedErrorReturn(Ceed ceed, const char *filename, int line_no, const char *func, int err_code,
                                const char *format, va_list *args);
CEED_EXTERN int CeedErrorStore(Ceed ceed, const char *filename, int line_no, const char *func, int err_code,
                               const char *format, va_list *args);
CEED_EXTERN int CeedErrorAbort(Ceed ceed, const char *filename, int line_no, const char *func, int err_code,
                               const char *format, va_list *args);
CEED_EXTERN int CeedErrorExit(Ceed ceed, const char *filename, int line_no, const char *func, int err_code,
                              const char *format, va_list *args);
CEED_EXTERN const char *const *CeedErrorTypes;

#endif
