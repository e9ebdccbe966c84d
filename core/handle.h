// The header that every counted object starts with, so that its handle is also a CeedObject.
#pragma once

#include <ceed/backend.h>

typedef struct {
  const char *name;  // As users know it: "CeedVector".
  size_t      size;  // The size of the object's whole struct.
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
  AttachmentDestroy destroy;  // This function also tells the kinds of attachment apart.
  Attachment       *next;
};

struct CeedObject_private {
  const ObjectType *type;            // NULL in a sentinel such as CEED_VECTOR_NONE.
  Ceed              ceed;            // A counted reference, except that a Ceed names itself.
  int64_t           num_references;  // Wide, because some clients leak one for each apply.
  CeedInt           num_tabs;
  bool              is_pooled;  // The Ceed frees the object. With no references it is idle, and `ceed` is uncounted.
  Attachment       *attachments;
};

// Here and in core/object.h, a `handle` is that of any object, and an `address` is that of a variable that holds one.

// True for an object; false for NULL and for the sentinels.
static inline bool IsObject(const void *handle) { return handle && ((const struct CeedObject_private *)handle)->type; }
static inline Ceed CeedOf(const void *handle) { return ((const struct CeedObject_private *)handle)->ceed; }
