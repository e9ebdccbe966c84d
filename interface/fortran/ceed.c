// The Fortran subroutines for the library context, and for viewing and destroying any object.
#include "interface/fortran/binding.h"

SUBROUTINE ceedinit_(const char *resource_text, int *ceed_id, int *err, size_t resource_length) {
  Ceed ceed;

  WITH_STRING(resource, CeedInit(resource, &ceed));
  PUBLISH(Ceed, ceed);
}

SUBROUTINE ceedisdeterministic_(const int *ceed_id, int *result, int *err) {
  bool is_deterministic;

  LOOK_UP(Ceed, ceed);
  FORTRAN_CALL(CeedIsDeterministic(ceed, &is_deterministic));
  *result = is_deterministic;
}

SUBROUTINE ceedgetpreferredmemtype_(const int *ceed_id, CeedMemType *mem_type, int *err) {
  LOOK_UP(Ceed, ceed);
  *err = CeedGetPreferredMemType(ceed, mem_type);
}

SUBROUTINE ceedrequestwait_(const int *request, int *err) { *err = CEED_ERROR_SUCCESS; }

// Fortran has a buffer of its own for standard output, so a view that stayed in C's would appear out of order.
static int View(Kind kind, CeedObject object) {
  const int err =
      kind == KIND_CeedVector ? CeedVectorView((CeedVector)object, "%12.8f", stdout) : CeedObjectView(object, stdout);

  fflush(stdout);
  return err;
}

#define COMMON_SUBROUTINES(prefix, Type)                                                        \
  SUBROUTINE prefix##view_(const int *object_id, int *err) {                                    \
    LOOK_UP(Type, object);                                                                      \
    *err = View(KIND_##Type, (CeedObject)object);                                               \
  }                                                                                             \
  SUBROUTINE prefix##setnumviewtabs_(const int *object_id, const CeedInt *num_tabs, int *err) { \
    LOOK_UP(Type, object);                                                                      \
    *err = Type##SetNumViewTabs(object, *num_tabs);                                             \
  }                                                                                             \
  SUBROUTINE prefix##destroy_(int *object_id, int *err) { FORTRAN_CALL(FortranDestroy(KIND_##Type, object_id)); }

COMMON_SUBROUTINES(ceed, Ceed)
COMMON_SUBROUTINES(ceedvector, CeedVector)
COMMON_SUBROUTINES(ceedelemrestriction, CeedElemRestriction)
COMMON_SUBROUTINES(ceedbasis, CeedBasis)
COMMON_SUBROUTINES(ceedqfunction, CeedQFunction)
COMMON_SUBROUTINES(ceedqfunctioncontext, CeedQFunctionContext)
COMMON_SUBROUTINES(ceedoperator, CeedOperator)
