// How a Fortran 77 call maps to C. Every argument arrives by reference, an object as an integer id, and the length of
// a string by value after all others. Each subroutine stores the C function's result in `*err`.
#pragma once

#include <stdlib.h>

#include "core/memory.h"
#include "core/object.h"

// Opens the definition of a subroutine. Its symbol is the Fortran name in lower case, with a final underscore.
#define SUBROUTINE CEED_VISIBILITY(default) void

// The sentinels of ceed/fortran.h.
enum {
  FORTRAN_REQUEST_IMMEDIATE    = -1,
  FORTRAN_REQUEST_ORDERED      = -2,
  FORTRAN_NULL                 = -3,
  FORTRAN_STRIDES_BACKEND      = -4,
  FORTRAN_VECTOR_ACTIVE        = -5,
  FORTRAN_VECTOR_NONE          = -6,
  FORTRAN_ELEMRESTRICTION_NONE = -7,
  FORTRAN_BASIS_NONE           = -8,
  FORTRAN_QFUNCTION_NONE       = -9,
};

// Each type of object has its own ids. The names are formed from the C types, so that one macro argument gives both.
typedef enum {
  KIND_Ceed,
  KIND_CeedVector,
  KIND_CeedElemRestriction,
  KIND_CeedBasis,
  KIND_CeedQFunction,
  KIND_CeedQFunctionContext,
  KIND_CeedOperator,
  NUM_KINDS
} Kind;

// Stores at `address` the object or C sentinel that `id` stands for. `argument` names it in the error.
int FortranLookUp(Kind kind, int id, const char *argument, void *address);

typedef struct {
  Kind  kind;
  void *object;
  int  *id;
} NewObject;

// Takes over one reference to each object. Either all get ids, or all are released.
int FortranPublish(const NewObject *objects, int count);

// Drops the reference that `*id` holds, and stores ceed_null.
int FortranDestroy(Kind kind, int *id);

// Copies the text up to its first NUL, less trailing blanks. The caller frees the copy.
int FortranString(const char *text, size_t length, char **copy);

// Ends the subroutine if a call fails.
#define FORTRAN_CALL(...)             \
  do {                                \
    entered_function = __func__;      \
    *err             = (__VA_ARGS__); \
    if (*err) return;                 \
  } while (0)

// Declares the handle `name`, with the value that the parameter `name_id` stands for.
#define LOOK_UP(Type, name) \
  Type name;                \
  FORTRAN_CALL(FortranLookUp(KIND_##Type, *name##_id, #name, &(name)))

// Stores an id for the new handle `name` in the parameter `name_id`.
#define PUBLISH(Type, name) FORTRAN_CALL(FortranPublish(&(NewObject){KIND_##Type, name, name##_id}, 1))

// Declares the handle `name`, has `call` create it, and publishes it.
#define CREATE(Type, name, call) \
  Type name = NULL;              \
  FORTRAN_CALL(call);            \
  PUBLISH(Type, name)

// Makes `call` with `name` as the C string for the parameters `name_text` and `name_length`.
#define WITH_STRING(name, call)                                       \
  do {                                                                \
    char *name; /* NOLINT(bugprone-macro-parentheses) */              \
    FORTRAN_CALL(FortranString(name##_text, name##_length, &(name))); \
    *err = (call);                                                    \
    free(name);                                                       \
    if (*err) return;                                                 \
  } while (0)

// Work is complete, or ordered before later calls, when a subroutine returns; so all requests can share one id.
static inline CeedRequest *FortranRequest(int *id) {
  if (*id != FORTRAN_REQUEST_IMMEDIATE && *id != FORTRAN_REQUEST_ORDERED) *id = 0;
  return CEED_REQUEST_IMMEDIATE;
}

// Fortran 77 cannot hold a pointer, so it reaches C's memory through an array of its own and an offset in scalars.
// The two lie in different objects, between which C defines no pointer arithmetic.
static inline CeedScalar *PointerAt(const CeedScalar *array, int64_t offset) {
  return (CeedScalar *)((uintptr_t)array + (uintptr_t)offset * sizeof *array);
}
static inline int64_t OffsetOf(const CeedScalar *pointer, const CeedScalar *array) {
  return (intptr_t)((uintptr_t)pointer - (uintptr_t)array) / (intptr_t)sizeof *array;
}
