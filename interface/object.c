#include "interface/object.h"

int ObjectGetCeed(void *handle, Ceed *ceed) { CEED_RETURN_VALUE(handle, ceed, ObjectRetain(CeedOf(handle))); }

Ceed ObjectReturnCeed(void *handle) {
  if (IsObject(handle)) return CeedOf(handle);
  RaiseError(NULL, __FILE__, __LINE__, CEED_ERROR_INCOMPATIBLE, "The handle is %s; it must be an object",
             handle ? "a placeholder constant" : "NULL");
  return NULL;
}

int ObjectSetNumTabs(void *handle, CeedInt num_tabs) {
  enum { MAX_TABS = 1 << 20 };  // So that a view can count its columns in an int.

  CEED_REQUIRE(CeedOf(handle), num_tabs >= 0 && num_tabs <= MAX_TABS, CEED_ERROR_MINOR,
               "num_tabs is %d; it must be from 0 to %d", num_tabs, MAX_TABS);
  ((CeedObject)handle)->num_tabs = num_tabs;
  return CEED_ERROR_SUCCESS;
}

int ObjectGetNumTabs(void *handle, CeedInt *num_tabs) {
  CEED_RETURN_VALUE(handle, num_tabs, ((CeedObject)handle)->num_tabs);
}

int ObjectView(void *handle, FILE *stream) {
  CEED_REQUIRE_POINTER(CeedOf(handle), stream);
  return ((CeedObject)handle)->type->view(handle, stream);
}

void ViewLine(const void *handle, FILE *stream, const char *format, ...) {
  va_list args;

  for (CeedInt i = 0; i < ((const struct CeedObject_private *)handle)->num_tabs; i++) {
    fprintf(stream, "%*s", CEED_TAB_WIDTH, "");
  }
  va_start(args, format);
  vfprintf(stream, format, args);
  va_end(args);
  fputc('\n', stream);
}

int CeedObjectView(CeedObject obj, FILE *stream) {
  CEED_ENTER(obj);
  return ObjectView(obj, stream);
}

int CeedObjectSetNumViewTabs(CeedObject obj, CeedInt num_tabs) {
  CEED_ENTER(obj);
  return ObjectSetNumTabs(obj, num_tabs);
}

int CeedObjectGetNumViewTabs(CeedObject obj, CeedInt *num_tabs) {
  CEED_ENTER(obj);
  return ObjectGetNumTabs(obj, num_tabs);
}

int CeedObjectGetCeed(CeedObject obj, Ceed *ceed) {
  CEED_ENTER(obj);
  return ObjectGetCeed(obj, ceed);
}

Ceed CeedObjectReturnCeed(CeedObject obj) {
  CEED_ENTER_FUNCTION();
  return ObjectReturnCeed(obj);
}

int CeedObjectDestroy(CeedObject *obj) {
  CEED_ENTER_FUNCTION();
  return ObjectDestroy(obj);
}
