// What all counted objects share. Each starts with a struct CeedObject_private, so its handle is also a CeedObject.
#pragma once

#include "core/error.h"

typedef struct {
  const char *name;  // As users know it: "CeedVector".
  size_t      size;  // Of the whole struct.
  int (*view)(CeedObject object, FILE *stream);
  // Optional. Runs before the user's last release. An error refuses the release and leaves the object as it was.
  int (*check_release)(CeedObject object);
  // Frees what the object owns, but not the object. Accepts one that is half built, and frees all despite an error.
  int (*clear)(CeedObject object);
} ObjectType;

// Data that a backend derives from an object and keeps for the object's life. Embed it as a struct's first member.
typedef struct Attachment Attachment;
typedef void (*AttachmentDestroy)(Attachment *attachment);
struct Attachment {
  AttachmentDestroy destroy;  // Also tells the kinds of attachment apart.
  Attachment       *next;
};

struct CeedObject_private {
  const ObjectType *type;            // NULL in a sentinel such as CEED_VECTOR_NONE.
  Ceed              ceed;            // A counted reference, except that a Ceed names itself.
  int64_t           num_references;  // Wide, because some clients leak one for each apply.
  CeedInt           num_tabs;
  bool              is_pooled;  // Its Ceed frees it. With no references it is idle, and does not count `ceed`.
  Attachment       *attachments;
};

// In these functions a `handle` is that of any object, and an `address` is that of a variable that holds one.

// True for an object; false for NULL and for the sentinels.
static inline bool IsObject(const void *handle) { return handle && ((const struct CeedObject_private *)handle)->type; }
static inline Ceed CeedOf(const void *handle) { return ((const struct CeedObject_private *)handle)->ceed; }

// Makes a zeroed object with one reference. With a NULL `ceed`, the object is itself a Ceed.
int ObjectCreate(Ceed ceed, const ObjectType *type, void *address);

// Adds a reference and returns `handle`. NULL and sentinels pass through.
void *ObjectRetain(void *handle);

// Drops a reference and stores NULL, as the public Destroy functions do. It fails if check_release refuses.
int ObjectDestroy(void *address);

// Drops a reference that the library itself holds, which nothing can refuse. NULL and sentinels are ignored.
// The result is that of a context's destroy callback, if one runs.
int ObjectRelease(void *handle);

// For an object that nothing uses: the first frees what it owns, the second also the object. Its Ceed is left alone.
int ObjectClear(void *handle);
int ObjectFree(void *handle);

// Stores a new reference to `handle` and drops the old one, as the public ReferenceCopy functions do.
int ObjectAssign(void *handle, void *address);

void  ObjectAttach(void *handle, Attachment *attachment, AttachmentDestroy destroy);
void *ObjectFindAttachment(const void *handle, AttachmentDestroy destroy);  // NULL if there is none.

// Raises an error that names the argument `name` unless `handle` is an object.
#define CEED_REQUIRE_NAMED_OBJECT(ceed, handle, name)                                                   \
  CEED_REQUIRE(ceed, IsObject(handle), CEED_ERROR_INCOMPATIBLE, "%s is %s; it must be an object", name, \
               (handle) ? "a placeholder constant" : "NULL")
#define CEED_REQUIRE_OBJECT(ceed, handle) CEED_REQUIRE_NAMED_OBJECT(ceed, handle, #handle)

// The first statement of a public function: names it for error messages and checks the object that it acts on.
#define CEED_ENTER(handle)     \
  entered_function = __func__; \
  CEED_REQUIRE_OBJECT(NULL, handle)
// The same for a public function that takes no object, or that accepts NULL or a sentinel.
#define CEED_ENTER_FUNCTION() (entered_function = __func__)
// The same for one that acts on a part of an object, such as a field.
#define CEED_ENTER_PART(part)  \
  entered_function = __func__; \
  CEED_REQUIRE_POINTER(NULL, part)

// For the results of a getter that the caller may decline with NULL.
#define CEED_OFFER(result, value) ((void)((result) && (*(result) = (value), true)))

// The whole body of a public getter, after CEED_ENTER: stores `value` through the pointer `result`.
#define CEED_RETURN_VALUE(handle, result, value) CEED_RETURN_THROUGH(CeedOf(handle), result, value)
#define CEED_RETURN_THROUGH(ceed, result, value) \
  CEED_REQUIRE_POINTER(ceed, result);            \
  *(result) = (value);                           \
  return CEED_ERROR_SUCCESS
