/// @file
/// Finding QFunction source files.
#ifndef CEED_JIT_TOOLS_H
#define CEED_JIT_TOOLS_H

#include "ceed.h"

/// Says whether a file opens for reading. A suffix `:name` is ignored.
CEED_EXTERN int CeedCheckFilePath(Ceed ceed, const char *source_file_path, bool *is_valid);

/// Finds a file under the source roots. The result keeps any suffix `:name`; the caller releases it with `free`.
CEED_EXTERN int CeedGetJitAbsolutePath(Ceed ceed, const char *relative_file_path, const char **absolute_file_path);

/// Points at the first `ceed/jit-source` inside a path, or fails if there is none.
CEED_EXTERN int CeedGetJitRelativePath(const char *absolute_file_path, const char **relative_file_path);

#endif
