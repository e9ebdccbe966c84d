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

// Stands between the library and a QFunction's code.
typedef int (*QFunctionAdapter)(CeedQFunction qf, void *context, CeedInt Q, const CeedScalar *const *in,
                                CeedScalar *const *out);

typedef enum {
  SOURCE_NONE,
  SOURCE_FILE,      // A file of the user's, which may change between two plans.
  SOURCE_EMBEDDED,  // A file of the gallery, which the library holds.
  SOURCE_TEXT,      // Text that the QFunction holds. There is no pointer, so the host compiles it too.
} SourceKind;

// What a compiler needs to build the function.
typedef struct {
  SourceKind kind;
  char *file, *function;  // The two parts of the locator "file:function"; either may be "". A text is "<function>".
  char *found_path;       // Where a user's file was found, once it has been looked for.
  char *text;
  CeedQFunction parent;  // Optional and counted: the QFunction whose source the text includes as <PARENT_SOURCE>.
  bool          is_cxx;  // The text is known to be C++, so the host does not try it as C.
  bool has_duals;        // The text, or an ancestor's, compiles its parent's source with dual numbers for CeedScalar.
} QFunctionSource;

#define PARENT_SOURCE "sumac/parent"

// Whether the source is the user's to write, and so gets the Ceed's defines.
static inline bool IsUsersSource(const QFunctionSource *source) {
  return source->kind == SOURCE_FILE || source->kind == SOURCE_TEXT;
}

struct CeedQFunction_private {
  struct CeedObject_private  object;
  CeedQFunctionUser          user;
  QFunctionAdapter           adapter;       // Optional. Calls `user` by another convention than C's.
  _Atomic(QFunctionAdapter)  runner;        // Optional. Chooses between the pointer and the compiled source.
  size_t                     context_size;  // Of the context that the present run gets.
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

// The QFunction that one was derived from in the end, or else itself. That one has the context.
static inline CeedQFunction QFunctionRoot(CeedQFunction qf) {
  while (qf->source.parent) qf = qf->source.parent;
  return qf;
}

// Whether the QFunction is derived from a Jacobian, as a transpose is, and so has the code of many calls on dual
// numbers.
static inline bool QFunctionRepeatsDuals(CeedQFunction qf) {
  return qf && qf->source.parent && qf->source.parent->source.has_duals;
}

// What a message says before it quotes a compiler that rejects the QFunction, which may be NULL.
static inline const char *QFunctionRules(CeedQFunction qf) {
  if (!qf || !qf->source.has_duals) return "";
  return "To be differentiated, a source must also be C++, and may put a CeedScalar in no double or float, and in an "
         "integer only by a cast. ";
}

static inline int QFunctionCallPointer(CeedQFunction qf, void *context, CeedInt Q, const CeedScalar *const *in,
                                       CeedScalar *const *out) {
  return qf->adapter ? qf->adapter(qf, context, Q, in, out) : qf->user(context, Q, in, out);
}

// Runs the host function on `Q` points, a multiple of the vector length, and returns its result. No error is raised,
// so that threads may call this; pass a result other than zero to QFunctionRaise.
static inline int QFunctionCall(CeedQFunction qf, void *context, CeedInt Q, const CeedScalar *const *in,
                                CeedScalar *const *out) {
  const QFunctionAdapter runner = qf->runner;

  return runner ? runner(qf, context, Q, in, out) : QFunctionCallPointer(qf, context, Q, in, out);
}

// Where in an operator a QFunction is called.
typedef struct {
  const char *name;     // The operator's.
  CeedInt     element;  // Negative if it is not known.
} CallSite;

// Raises the error for a host function that returned `result`, and returns its code. Zero is success. `site` is
// optional.
int QFunctionRaise(CeedQFunction qf, const CallSite *site, int result);

// Finds the source file, as given or under a source root. The path is borrowed; it is NULL if there is no file.
int QFunctionSourcePath(CeedQFunction qf, const char **path);
