// Creating, counting and freeing objects, and the checks with which a public function starts.
#pragma once

#include "core/error.h"
#include "core/handle.h"

// Makes a zeroed object with one reference. With a NULL `ceed`, the object is itself a Ceed.
int ObjectCreate(Ceed ceed, const ObjectType *type, void *address);

// Adds a reference and returns `handle`. NULL and sentinels pass through.
void *ObjectRetain(void *handle);

// Drops a reference and stores NULL, as the public Destroy functions do. It fails if check_release refuses.
int ObjectDestroy(void *address);

// Drops a reference that the library itself holds, which nothing can refuse. NULL and sentinels are ignored.
// The result is that of a context's destroy callback, if one runs.
int ObjectRelease(void *handle);

// ObjectClear frees what an unused object owns, and ObjectFree also the object. Neither releases the object's Ceed.
int ObjectClear(void *handle);
int ObjectFree(void *handle);

// Stores a new reference to `handle` and drops the old one, as the public ReferenceCopy functions do.
int ObjectAssign(void *handle, void *address);

// Raises an error that names the argument `name` unless `handle` is an object.
#define CEED_REQUIRE_NAMED_OBJECT(ceed, handle, name)                                                   \
  CEED_REQUIRE(ceed, IsObject(handle), CEED_ERROR_INCOMPATIBLE, "%s is %s; it must be an object", name, \
               (handle) ? "a placeholder constant" : "NULL")
#define CEED_REQUIRE_OBJECT(ceed, handle) CEED_REQUIRE_NAMED_OBJECT(ceed, handle, #handle)

// The first statement of a public function: names it for error messages and checks the object that it acts on.
#define CEED_ENTER(handle)     \
  entered_function = __func__; \
  CEED_REQUIRE_OBJECT(NULL, handle)
// Replaces CEED_ENTER in a public function that takes no object, or that accepts NULL or a sentinel.
#define CEED_ENTER_FUNCTION() (entered_function = __func__)
// Replaces CEED_ENTER in a function that acts on a part of an object, such as a field.
#define CEED_ENTER_PART(part)  \
  entered_function = __func__; \
  CEED_REQUIRE_POINTER(NULL, part)

// Stores an optional result of a getter. `value` is not evaluated if `result` is NULL.
#define CEED_OFFER(result, value) ((void)((result) && (*(result) = (value), true)))

// The whole body of a public getter, after CEED_ENTER: stores `value` through the pointer `result`.
#define CEED_RETURN_VALUE(handle, result, value) CEED_RETURN_THROUGH(CeedOf(handle), result, value)
#define CEED_RETURN_THROUGH(ceed, result, value) \
  CEED_REQUIRE_POINTER(ceed, result);            \
  *(result) = (value);                           \
  return CEED_ERROR_SUCCESS
