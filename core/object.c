#include "core/object.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

// Handles of different types are read and written through memcpy, which C's aliasing rules allow.
static CeedObject Load(const void *address) {
  void *handle;

  memcpy(&handle, address, sizeof handle);
  return handle;
}

static void Store(void *address, void *handle) { memcpy(address, &handle, sizeof handle); }

int ObjectCreate(Ceed ceed, const ObjectType *type, void *address) {
  CeedObject object;

  CEED_CALL(AllocateZeroed(ceed, 1, type->size, &object));
  object->type           = type;
  object->ceed           = ceed ? ObjectRetain(ceed) : (void *)object;
  object->num_references = 1;
  Store(address, object);
  return CEED_ERROR_SUCCESS;
}

void *ObjectRetain(void *handle) {
  if (IsObject(handle)) ((CeedObject)handle)->num_references++;
  return handle;
}

int ObjectClear(void *handle) {
  CeedObject object = handle;

  while (object->attachments) {
    Attachment *attachment = object->attachments;

    object->attachments = attachment->next;
    attachment->destroy(attachment);
  }
  return object->type->clear(object);
}

int ObjectFree(void *handle) {
  const int err = ObjectClear(handle);

  free(handle);
  return err;
}

int ObjectRelease(void *handle) {
  CeedObject object = handle;

  if (!IsObject(object) || --object->num_references > 0) return CEED_ERROR_SUCCESS;
  CeedObject owner = (void *)object->ceed == object ? NULL : (CeedObject)object->ceed;
  const int  err   = object->is_pooled ? CEED_ERROR_SUCCESS : ObjectFree(object);

  ObjectRelease(owner);
  return err;
}

static int CheckRelease(CeedObject object) {
  const bool is_last = IsObject(object) && object->num_references == 1;

  return is_last && object->type->check_release ? object->type->check_release(object) : CEED_ERROR_SUCCESS;
}

int ObjectAssign(void *handle, void *address) {
  CEED_REQUIRE(IsObject(handle) ? CeedOf(handle) : NULL, address, CEED_ERROR_INCOMPATIBLE,
               "The address of the handle is NULL; it must not be");
  CeedObject old = Load(address);

  if (old != handle) CEED_CALL(CheckRelease(old));
  Store(address, ObjectRetain(handle));
  return ObjectRelease(old);
}

int ObjectDestroy(void *address) { return ObjectAssign(NULL, address); }
