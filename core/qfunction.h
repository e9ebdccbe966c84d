// A QFunction: the user's pointwise function, where to find its source, and its fields.
#pragma once

#include "core/object.h"

struct CeedQFunctionField_private {
  Ceed         ceed;  // Not counted.
  char        *name;
  CeedInt      size;
  CeedEvalMode mode;
};

// A kernel that the user has loaded, to run in place of compiled source.
typedef enum { USER_KERNEL_CUDA, USER_KERNEL_HIP, NUM_USER_KERNEL_KINDS } UserKernelKind;

// Calls `qf->user` by another convention than C's.
typedef int (*QFunctionAdapter)(CeedQFunction qf, void *context, CeedInt Q, const CeedScalar *const *in,
                                CeedScalar *const *out);

typedef enum {
  SOURCE_NONE,
  SOURCE_FILE,      // A file of the user's, which may change between two plans.
  SOURCE_EMBEDDED,  // A file of the gallery, which the library holds.
} SourceKind;

// What a compiler needs to build the function.
typedef struct {
  SourceKind kind;
  char      *file, *function;  // The two parts of the locator "file:function"; either may be "".
  char      *found_path;       // Where a user's file was found, once it has been looked for.
} QFunctionSource;

struct CeedQFunction_private {
  struct CeedObject_private  object;
  CeedQFunctionUser          user;
  QFunctionAdapter           adapter;  // Optional.
  void                      *user_kernels[NUM_USER_KERNEL_KINDS];
  CeedInt                    vector_length;
  QFunctionSource            source;
  const char                *gallery_name;  // NULL unless it is from the gallery.
  const struct GalleryEntry *gallery;
  CeedInt                    gallery_size;  // The largest size that a gallery function's context may give.
  CeedInt                    num_inputs, num_outputs;
  CeedQFunctionField        *inputs, *outputs;
  CeedQFunctionContext       context;
  CeedQFunctionContext       default_context;  // Serves a gallery function that has no context attached.
  bool                       is_context_writable, is_identity, is_immutable;
  CeedSize                   flops;
};

// The name that views and messages use.
static inline const char *QFunctionName(CeedQFunction qf) {
  return qf->gallery_name ? qf->gallery_name : qf->source.function;
}

// Runs the host function on `Q` points, a multiple of the vector length, and returns its result. No error is raised,
// so that threads may call this; pass a result other than zero to QFunctionRaise.
static inline int QFunctionCall(CeedQFunction qf, void *context, CeedInt Q, const CeedScalar *const *in,
                                CeedScalar *const *out) {
  return qf->adapter ? qf->adapter(qf, context, Q, in, out) : qf->user(context, Q, in, out);
}

// Raises the error for a host function that returned `result`, and returns its code. Zero is success.
int QFunctionRaise(CeedQFunction qf, int result);

// Raises an error unless there is a host function to call.
int QFunctionRequireHostFunction(CeedQFunction qf);

// Finds the source file, as given or under a source root. The path is borrowed; it is NULL if there is no source.
int QFunctionSourcePath(CeedQFunction qf, const char **path);
