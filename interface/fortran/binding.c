#include "interface/fortran/binding.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// The objects of one kind, by id. A vacant slot is NULL, and none lies below `first_vacancy`.
typedef struct {
  void **slots;
  int    capacity, count, first_vacancy;
} Table;

static const char *const kind_names[NUM_KINDS] = {
    "Ceed", "CeedVector", "CeedElemRestriction", "CeedBasis", "CeedQFunction", "CeedQFunctionContext", "CeedOperator"};

// Threads that each use their own Ceed still share the tables.
static pthread_mutex_t tables_lock = PTHREAD_MUTEX_INITIALIZER;
static Table           tables[NUM_KINDS];

static int MakeRoom(Table *table, int num_more) {
  if (table->count + num_more <= table->capacity) return CEED_ERROR_SUCCESS;
  const int capacity = 2 * (table->count + num_more);

  CEED_CALL(CEED_RESIZE(NULL, capacity, &table->slots));
  while (table->capacity < capacity) table->slots[table->capacity++] = NULL;
  return CEED_ERROR_SUCCESS;
}

static int Insert(Table *table, void *object) {
  while (table->slots[table->first_vacancy]) table->first_vacancy++;
  table->slots[table->first_vacancy] = object;
  table->count++;
  return table->first_vacancy;
}

static void Remove(Table *table, int id) {
  table->slots[id] = NULL;
  if (id < table->first_vacancy) table->first_vacancy = id;
  if (--table->count) return;
  free(table->slots);
  *table = (Table){0};
}

static void *FindSentinel(Kind kind, int id) {
  if (kind == KIND_CeedVector && id == FORTRAN_VECTOR_ACTIVE) return CEED_VECTOR_ACTIVE;
  if (kind == KIND_CeedVector && id == FORTRAN_VECTOR_NONE) return CEED_VECTOR_NONE;
  if (kind == KIND_CeedElemRestriction && id == FORTRAN_ELEMRESTRICTION_NONE) return CEED_ELEMRESTRICTION_NONE;
  if (kind == KIND_CeedBasis && id == FORTRAN_BASIS_NONE) return CEED_BASIS_NONE;
  if (kind == KIND_CeedQFunction && id == FORTRAN_QFUNCTION_NONE) return CEED_QFUNCTION_NONE;
  return NULL;
}

int FortranLookUp(Kind kind, int id, const char *argument, void *address) {
  void *object = FindSentinel(kind, id);

  pthread_mutex_lock(&tables_lock);
  if (id >= 0 && id < tables[kind].capacity) object = tables[kind].slots[id];
  pthread_mutex_unlock(&tables_lock);
  CEED_REQUIRE(NULL, object || id == FORTRAN_NULL, CEED_ERROR_INCOMPATIBLE,
               "%s is %d; it must be the handle of a live %s", argument, id, kind_names[kind]);
  memcpy(address, &object, sizeof object);
  return CEED_ERROR_SUCCESS;
}

int FortranPublish(const NewObject *objects, int count) {
  int err = CEED_ERROR_SUCCESS;

  pthread_mutex_lock(&tables_lock);
  for (int i = 0; i < count && !err; i++) err = MakeRoom(&tables[objects[i].kind], count);
  for (int i = 0; i < count && !err; i++) *objects[i].id = Insert(&tables[objects[i].kind], objects[i].object);
  pthread_mutex_unlock(&tables_lock);
  for (int i = 0; i < count && err; i++) ObjectRelease(objects[i].object);
  return err;
}

int FortranDestroy(Kind kind, int *id) {
  CeedObject object;

  CEED_CALL(FortranLookUp(kind, *id, "the object", &object));
  if (!object) return CEED_ERROR_SUCCESS;  // `*id` may be the read-only constant ceed_null.
  const int err = ObjectDestroy(&object);

  if (object) return err;  // The release was refused, so the id stays valid.
  pthread_mutex_lock(&tables_lock);
  if (*id >= 0) Remove(&tables[kind], *id);
  pthread_mutex_unlock(&tables_lock);
  *id = FORTRAN_NULL;
  return err;
}

int FortranString(const char *text, size_t length, char **copy) {
  length = strnlen(text, length);
  while (length && text[length - 1] == ' ') length--;
  CEED_CALL(CEED_NEW(NULL, length + 1, copy));
  memcpy(*copy, text, length);
  return CEED_ERROR_SUCCESS;
}
