// The Fortran subroutines for vectors.
#include "interface/fortran/binding.h"

SUBROUTINE ceedvectorcreate_(const int *ceed_id, const int *length, int *vec_id, int *err) {
  LOOK_UP(Ceed, ceed);
  CREATE(CeedVector, vec, CeedVectorCreate(ceed, *length, &vec));
}

SUBROUTINE ceedvectorsetarray_(const int *vec_id, const CeedMemType *mem_type, const CeedCopyMode *copy_mode,
                               CeedScalar *array, const int64_t *offset, int *err) {
  LOOK_UP(CeedVector, vec);
  *err = CeedVectorSetArray(vec, *mem_type, *copy_mode, PointerAt(array, *offset));
}

// Defines a subroutine that gives the offset of the array that `Get` lends.
#define ARRAY_GETTER(name, Get, Scalar)                                                                     \
  SUBROUTINE name(const int *vec_id, const CeedMemType *mem_type, const CeedScalar *array, int64_t *offset, \
                  int *err) {                                                                               \
    Scalar *values; /* NOLINT(bugprone-macro-parentheses) */                                                \
    LOOK_UP(CeedVector, vec);                                                                               \
    FORTRAN_CALL(Get(vec, *mem_type, &values));                                                             \
    *offset = OffsetOf(values, array);                                                                      \
  }

ARRAY_GETTER(ceedvectortakearray_, CeedVectorTakeArray, CeedScalar)
ARRAY_GETTER(ceedvectorgetarray_, CeedVectorGetArray, CeedScalar)
ARRAY_GETTER(ceedvectorgetarraywrite_, CeedVectorGetArrayWrite, CeedScalar)
ARRAY_GETTER(ceedvectorgetarrayread_, CeedVectorGetArrayRead, const CeedScalar)

SUBROUTINE ceedvectorrestorearray_(const int *vec_id, const CeedScalar *array, int64_t *offset, int *err) {
  LOOK_UP(CeedVector, vec);
  FORTRAN_CALL(CeedVectorRestoreArray(vec, &(CeedScalar *){PointerAt(array, *offset)}));
  *offset = 0;
}

SUBROUTINE ceedvectorrestorearrayread_(const int *vec_id, const CeedScalar *array, int64_t *offset, int *err) {
  LOOK_UP(CeedVector, vec);
  FORTRAN_CALL(CeedVectorRestoreArrayRead(vec, &(const CeedScalar *){PointerAt(array, *offset)}));
  *offset = 0;
}

SUBROUTINE ceedvectorsyncarray_(const int *vec_id, const CeedMemType *mem_type, int *err) {
  LOOK_UP(CeedVector, vec);
  *err = CeedVectorSyncArray(vec, *mem_type);
}

SUBROUTINE ceedvectorsetvalue_(const int *vec_id, const CeedScalar *value, int *err) {
  LOOK_UP(CeedVector, vec);
  *err = CeedVectorSetValue(vec, *value);
}

SUBROUTINE ceedvectornorm_(const int *vec_id, const CeedNormType *type, CeedScalar *norm, int *err) {
  LOOK_UP(CeedVector, vec);
  *err = CeedVectorNorm(vec, *type, norm);
}

SUBROUTINE ceedvectorreciprocal_(const int *vec_id, int *err) {
  LOOK_UP(CeedVector, vec);
  *err = CeedVectorReciprocal(vec);
}
