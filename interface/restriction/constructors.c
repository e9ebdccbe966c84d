// The public constructors of restrictions, and their references.
#include "interface/restriction/create.h"

// These macros gather the parameters that the constructors share, by their names.
#define SIZES .num_elem = num_elem, .num_comp = num_comp, .l_size = l_size
#define ARRAYS .mem_type = mem_type, .copy_mode = copy_mode, .offsets = offsets
#define NODES SIZES, ARRAYS, .elem_size = elem_size, .comp_stride = comp_stride
#define STRIDES SIZES, .elem_size = elem_size, .strides = strides
#define BLOCKS .is_blocked = true, .block_size = block_size

int CeedElemRestrictionCreate(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp, CeedInt comp_stride,
                              CeedSize l_size, CeedMemType mem_type, CeedCopyMode copy_mode, const CeedInt *offsets,
                              CeedElemRestriction *rstr) {
  CEED_ENTER(ceed);
  return RestrictionCreate(ceed, &(RestrictionSpec){.type = CEED_RESTRICTION_STANDARD, NODES}, rstr);
}

int CeedElemRestrictionCreateOriented(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp,
                                      CeedInt comp_stride, CeedSize l_size, CeedMemType mem_type,
                                      CeedCopyMode copy_mode, const CeedInt *offsets, const bool *orients,
                                      CeedElemRestriction *rstr) {
  CEED_ENTER(ceed);
  return RestrictionCreate(ceed, &(RestrictionSpec){.type = CEED_RESTRICTION_ORIENTED, NODES, .orientations = orients},
                           rstr);
}

int CeedElemRestrictionCreateCurlOriented(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp,
                                          CeedInt comp_stride, CeedSize l_size, CeedMemType mem_type,
                                          CeedCopyMode copy_mode, const CeedInt *offsets, const CeedInt8 *curl_orients,
                                          CeedElemRestriction *rstr) {
  CEED_ENTER(ceed);
  const RestrictionSpec spec = {.type = CEED_RESTRICTION_CURL_ORIENTED, NODES, .orientations = curl_orients};

  return RestrictionCreate(ceed, &spec, rstr);
}

int CeedElemRestrictionCreateStrided(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp, CeedSize l_size,
                                     const CeedInt strides[3], CeedElemRestriction *rstr) {
  CEED_ENTER(ceed);
  return RestrictionCreate(ceed, &(RestrictionSpec){.type = CEED_RESTRICTION_STRIDED, STRIDES}, rstr);
}

int CeedElemRestrictionCreateAtPoints(Ceed ceed, CeedInt num_elem, CeedInt num_points, CeedInt num_comp,
                                      CeedSize l_size, CeedMemType mem_type, CeedCopyMode copy_mode,
                                      const CeedInt *offsets, CeedElemRestriction *rstr) {
  CEED_ENTER(ceed);
  const RestrictionSpec spec = {.type = CEED_RESTRICTION_POINTS, SIZES, ARRAYS, .num_points = num_points};

  return RestrictionCreate(ceed, &spec, rstr);
}

int CeedElemRestrictionCreateBlocked(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt block_size,
                                     CeedInt num_comp, CeedInt comp_stride, CeedSize l_size, CeedMemType mem_type,
                                     CeedCopyMode copy_mode, const CeedInt *offsets, CeedElemRestriction *rstr) {
  CEED_ENTER(ceed);
  return RestrictionCreate(ceed, &(RestrictionSpec){.type = CEED_RESTRICTION_STANDARD, NODES, BLOCKS}, rstr);
}

int CeedElemRestrictionCreateBlockedOriented(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt block_size,
                                             CeedInt num_comp, CeedInt comp_stride, CeedSize l_size,
                                             CeedMemType mem_type, CeedCopyMode copy_mode, const CeedInt *offsets,
                                             const bool *orients, CeedElemRestriction *rstr) {
  CEED_ENTER(ceed);
  const RestrictionSpec spec = {.type = CEED_RESTRICTION_ORIENTED, NODES, BLOCKS, .orientations = orients};

  return RestrictionCreate(ceed, &spec, rstr);
}

int CeedElemRestrictionCreateBlockedCurlOriented(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt block_size,
                                                 CeedInt num_comp, CeedInt comp_stride, CeedSize l_size,
                                                 CeedMemType mem_type, CeedCopyMode copy_mode, const CeedInt *offsets,
                                                 const CeedInt8 *curl_orients, CeedElemRestriction *rstr) {
  CEED_ENTER(ceed);
  const RestrictionSpec spec = {.type = CEED_RESTRICTION_CURL_ORIENTED, NODES, BLOCKS, .orientations = curl_orients};

  return RestrictionCreate(ceed, &spec, rstr);
}

int CeedElemRestrictionCreateBlockedStrided(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt block_size,
                                            CeedInt num_comp, CeedSize l_size, const CeedInt strides[3],
                                            CeedElemRestriction *rstr) {
  CEED_ENTER(ceed);
  return RestrictionCreate(ceed, &(RestrictionSpec){.type = CEED_RESTRICTION_STRIDED, STRIDES, BLOCKS}, rstr);
}

int CeedElemRestrictionCreateUnsignedCopy(CeedElemRestriction rstr, CeedElemRestriction *rstr_unsigned) {
  CEED_ENTER(rstr);
  CEED_REQUIRE_POINTER(CeedOf(rstr), rstr_unsigned);
  return RestrictionCreateUnsigned(rstr, rstr_unsigned);
}

int CeedElemRestrictionCreateUnorientedCopy(CeedElemRestriction rstr, CeedElemRestriction *rstr_unoriented) {
  CEED_ENTER(rstr);
  CEED_REQUIRE_POINTER(CeedOf(rstr), rstr_unoriented);
  return RestrictionCreateUnoriented(rstr, rstr_unoriented);
}

int CeedElemRestrictionReference(CeedElemRestriction rstr) {
  CEED_ENTER_FUNCTION();
  CEED_REQUIRE_POINTER(NULL, rstr);
  ObjectRetain(rstr);
  return CEED_ERROR_SUCCESS;
}

int CeedElemRestrictionReferenceCopy(CeedElemRestriction rstr, CeedElemRestriction *rstr_copy) {
  CEED_ENTER_FUNCTION();
  return ObjectAssign(rstr, rstr_copy);
}

int CeedElemRestrictionDestroy(CeedElemRestriction *rstr) {
  CEED_ENTER_FUNCTION();
  return ObjectDestroy(rstr);
}
