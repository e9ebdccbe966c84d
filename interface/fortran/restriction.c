// The Fortran subroutines for element restrictions.
#include "interface/fortran/binding.h"

// The argument is either three strides or the scalar ceed_strides_backend.
static const CeedInt *Strides(const CeedInt *strides) {
  return *strides == FORTRAN_STRIDES_BACKEND ? CEED_STRIDES_BACKEND : strides;
}

SUBROUTINE ceedelemrestrictioncreate_(const int *ceed_id, const CeedInt *num_elem, const CeedInt *elem_size,
                                      const CeedInt *num_comp, const CeedInt *comp_stride, const CeedInt *l_size,
                                      const CeedMemType *mem_type, const CeedCopyMode *copy_mode,
                                      const CeedInt *offsets, int *rstr_id, int *err) {
  LOOK_UP(Ceed, ceed);
  CREATE(CeedElemRestriction, rstr,
         CeedElemRestrictionCreate(ceed, *num_elem, *elem_size, *num_comp, *comp_stride, *l_size, *mem_type, *copy_mode,
                                   offsets, &rstr));
}

SUBROUTINE ceedelemrestrictioncreateoriented_(const int *ceed_id, const CeedInt *num_elem, const CeedInt *elem_size,
                                              const CeedInt *num_comp, const CeedInt *comp_stride,
                                              const CeedInt *l_size, const CeedMemType *mem_type,
                                              const CeedCopyMode *copy_mode, const CeedInt *offsets,
                                              const bool *orients, int *rstr_id, int *err) {
  LOOK_UP(Ceed, ceed);
  CREATE(CeedElemRestriction, rstr,
         CeedElemRestrictionCreateOriented(ceed, *num_elem, *elem_size, *num_comp, *comp_stride, *l_size, *mem_type,
                                           *copy_mode, offsets, orients, &rstr));
}

SUBROUTINE ceedelemrestrictioncreatecurloriented_(const int *ceed_id, const CeedInt *num_elem, const CeedInt *elem_size,
                                                  const CeedInt *num_comp, const CeedInt *comp_stride,
                                                  const CeedInt *l_size, const CeedMemType *mem_type,
                                                  const CeedCopyMode *copy_mode, const CeedInt *offsets,
                                                  const CeedInt8 *curl_orients, int *rstr_id, int *err) {
  LOOK_UP(Ceed, ceed);
  CREATE(CeedElemRestriction, rstr,
         CeedElemRestrictionCreateCurlOriented(ceed, *num_elem, *elem_size, *num_comp, *comp_stride, *l_size, *mem_type,
                                               *copy_mode, offsets, curl_orients, &rstr));
}

SUBROUTINE ceedelemrestrictioncreatestrided_(const int *ceed_id, const CeedInt *num_elem, const CeedInt *elem_size,
                                             const CeedInt *num_comp, const CeedInt *l_size, const CeedInt *strides,
                                             int *rstr_id, int *err) {
  LOOK_UP(Ceed, ceed);
  CREATE(CeedElemRestriction, rstr,
         CeedElemRestrictionCreateStrided(ceed, *num_elem, *elem_size, *num_comp, *l_size, Strides(strides), &rstr));
}

SUBROUTINE ceedelemrestrictioncreateblocked_(const int *ceed_id, const CeedInt *num_elem, const CeedInt *elem_size,
                                             const CeedInt *block_size, const CeedInt *num_comp,
                                             const CeedInt *comp_stride, const CeedInt *l_size,
                                             const CeedMemType *mem_type, const CeedCopyMode *copy_mode,
                                             const CeedInt *offsets, int *rstr_id, int *err) {
  LOOK_UP(Ceed, ceed);
  CREATE(CeedElemRestriction, rstr,
         CeedElemRestrictionCreateBlocked(ceed, *num_elem, *elem_size, *block_size, *num_comp, *comp_stride, *l_size,
                                          *mem_type, *copy_mode, offsets, &rstr));
}

SUBROUTINE ceedelemrestrictioncreateblockedoriented_(const int *ceed_id, const CeedInt *num_elem,
                                                     const CeedInt *elem_size, const CeedInt *block_size,
                                                     const CeedInt *num_comp, const CeedInt *comp_stride,
                                                     const CeedInt *l_size, const CeedMemType *mem_type,
                                                     const CeedCopyMode *copy_mode, const CeedInt *offsets,
                                                     const bool *orients, int *rstr_id, int *err) {
  LOOK_UP(Ceed, ceed);
  CREATE(CeedElemRestriction, rstr,
         CeedElemRestrictionCreateBlockedOriented(ceed, *num_elem, *elem_size, *block_size, *num_comp, *comp_stride,
                                                  *l_size, *mem_type, *copy_mode, offsets, orients, &rstr));
}

SUBROUTINE ceedelemrestrictioncreateblockedcurloriented_(const int *ceed_id, const CeedInt *num_elem,
                                                         const CeedInt *elem_size, const CeedInt *block_size,
                                                         const CeedInt *num_comp, const CeedInt *comp_stride,
                                                         const CeedInt *l_size, const CeedMemType *mem_type,
                                                         const CeedCopyMode *copy_mode, const CeedInt *offsets,
                                                         const CeedInt8 *curl_orients, int *rstr_id, int *err) {
  LOOK_UP(Ceed, ceed);
  CREATE(CeedElemRestriction, rstr,
         CeedElemRestrictionCreateBlockedCurlOriented(ceed, *num_elem, *elem_size, *block_size, *num_comp, *comp_stride,
                                                      *l_size, *mem_type, *copy_mode, offsets, curl_orients, &rstr));
}

SUBROUTINE ceedelemrestrictioncreateblockedstrided_(const int *ceed_id, const CeedInt *num_elem,
                                                    const CeedInt *elem_size, const CeedInt *block_size,
                                                    const CeedInt *num_comp, const CeedInt *l_size,
                                                    const CeedInt *strides, int *rstr_id, int *err) {
  LOOK_UP(Ceed, ceed);
  CREATE(CeedElemRestriction, rstr,
         CeedElemRestrictionCreateBlockedStrided(ceed, *num_elem, *elem_size, *block_size, *num_comp, *l_size,
                                                 Strides(strides), &rstr));
}

SUBROUTINE ceedelemrestrictionapply_(const int *rstr_id, const CeedTransposeMode *t_mode, const int *u_id,
                                     const int *ru_id, int *request, int *err) {
  LOOK_UP(CeedElemRestriction, rstr);
  LOOK_UP(CeedVector, u);
  LOOK_UP(CeedVector, ru);
  *err = CeedElemRestrictionApply(rstr, *t_mode, u, ru, FortranRequest(request));
}

SUBROUTINE ceedelemrestrictionapplyblock_(const int *rstr_id, const CeedInt *block, const CeedTransposeMode *t_mode,
                                          const int *u_id, const int *ru_id, int *request, int *err) {
  LOOK_UP(CeedElemRestriction, rstr);
  LOOK_UP(CeedVector, u);
  LOOK_UP(CeedVector, ru);
  *err = CeedElemRestrictionApplyBlock(rstr, *block, *t_mode, u, ru, FortranRequest(request));
}

SUBROUTINE ceedelemrestrictiongetmultiplicity_(const int *rstr_id, const int *mult_id, int *err) {
  LOOK_UP(CeedElemRestriction, rstr);
  LOOK_UP(CeedVector, mult);
  *err = CeedElemRestrictionGetMultiplicity(rstr, mult);
}

SUBROUTINE ceedelemrestrictiongetelayout_(const int *rstr_id, CeedInt *layout, int *err) {
  LOOK_UP(CeedElemRestriction, rstr);
  *err = CeedElemRestrictionGetELayout(rstr, layout);
}
