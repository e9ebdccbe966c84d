// A table of valid calls of the public functions, in which each argument is marked with the ways that it can be wrong:
//
//   CALL(CeedVectorNorm(READ(x), ENUM(CEED_NORM_1), POINTER(&scalar)));
//
// CALL makes the call once for each of those ways, which must be refused and change nothing, and then as it stands,
// which must succeed and so shows that no lock was left.
#pragma once

#include "failure/failure.h"

#define CALL(...) \
  for (StartRow(#__VA_ARGS__); EndAttempt(__VA_ARGS__);) continue

#define OR(good, bad) (IsSpoiled(#good, #bad) ? (bad) : (good))
#define POINTER(pointer) OR(pointer, NULL)
#define OBJECT(handle) (IsSpoiled(#handle, "a sentinel") ? (void *)CEED_BASIS_NONE : POINTER(handle))
#define COUNT(count) (IsSpoiled(#count, "INT32_MIN") ? INT32_MIN : OR(count, -1))
#define POSITIVE(count) (IsSpoiled(#count, "0") ? 0 : COUNT(count))
#define INDEX(index) (IsSpoiled(#index, "INT32_MAX") ? INT32_MAX : COUNT(index))
#define ENUM(value) (IsSpoiled(#value, "-1") ? -1 : OR((int)(value), 99))
// Vectors. Those that are read need values, and none may be locked against the call.
#define READ(vec) (IsSpoiled(#vec, "blank") ? given.blank : IsSpoiled(#vec, "locked") ? given.written : OBJECT(vec))
#define WRITE(vec) (IsSpoiled(#vec, "locked") ? given.read : OBJECT(vec))
#define UPDATE(vec) (IsSpoiled(#vec, "blank") ? given.blank : WRITE(vec))
#define LONG(vec) OR(vec, given.too_short)
#define HOST ENUM(CEED_MEM_HOST)

void StartRow(const char *call);
bool IsSpoiled(const char *argument, const char *fault);
bool EndAttempt(int result);  // Returns whether there is another.

enum { LENGTH = 64 };

// Valid arguments. The operators act on two line elements with three nodes and four points.
typedef struct {
  Ceed                  ceed;
  CeedVector            x, y, z;  // With LENGTH values.
  CeedVector            too_short, blank, read, written;
  CeedElemRestriction   rstr, strided, points, coarse_rstr;
  CeedBasis             basis, coarse_basis;
  CeedQFunction         qf;
  CeedQFunctionContext  ctx;
  CeedContextFieldLabel size, time, flag;  // Of an int32, a double and a bool.
  CeedOperator          op, composite;
  FILE                 *stream;
} Given;

// Where calls store new references. A refused call must leave them NULL; they are destroyed after each row.
typedef struct {
  Ceed                 ceed;
  CeedVector           vec[2];
  CeedElemRestriction  rstr[2];
  CeedBasis            basis[2];
  CeedQFunction        qf;
  CeedQFunctionContext ctx;
  CeedOperator         op[3];
} Made;

// Where they store anything else.
typedef struct {
  bool              flag;
  CeedInt           number, numbers[3], *rows, *cols;
  CeedSize          size;
  size_t            bytes;
  uint64_t          state;
  CeedScalar        scalar, scalars[LENGTH], *array;
  const CeedScalar *values;
  const char       *text;
  void             *data;
} Got;

extern Given given;
extern Made  made;
extern Got   got;

void CallDataFunctions(void);
void CallPhysicsFunctions(void);

// The rows of the functions that every type of object has. Its Reference may accept a sentinel.
#define CALL_COMMON_FUNCTIONS(Type, object, copy)           \
  CALL(Type##Reference(POINTER(object)));                   \
  CALL(Type##Destroy(POINTER(&(Type){object})));            \
  CALL(Type##ReferenceCopy(object, POINTER(&(copy))));      \
  CALL(Type##GetCeed(OBJECT(object), POINTER(&made.ceed))); \
  CALL(Type##ReturnCeed(OBJECT(object)) != given.ceed);     \
  CALL(Type##SetNumViewTabs(OBJECT(object), INDEX(0)));     \
  CALL(Type##GetNumViewTabs(OBJECT(object), POINTER(&got.number)))
