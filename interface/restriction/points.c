#include "interface/restriction/points.h"

#include <string.h>

#include "core/backend.h"

int RestrictionCheckAtPoints(CeedElemRestriction rstr, int code) {
  CEED_REQUIRE(CeedOf(rstr), rstr->type == CEED_RESTRICTION_POINTS, code,
               "The restriction is not at points; it must come from CeedElemRestrictionCreateAtPoints");
  return CEED_ERROR_SUCCESS;
}

int RestrictionCheckPointsElement(CeedElemRestriction rstr, CeedInt e) {
  CEED_CALL(RestrictionCheckAtPoints(rstr, CEED_ERROR_INCOMPATIBLE));
  CEED_REQUIRE(CeedOf(rstr), e >= 0 && e < rstr->num_elem, CEED_ERROR_DIMENSION, "elem is %d; it must be from 0 to %d",
               e, rstr->num_elem - 1);
  return CEED_ERROR_SUCCESS;
}

bool RestrictionsSharePoints(CeedElemRestriction a, CeedElemRestriction b) {
  if (a->num_elem != b->num_elem || a->num_points != b->num_points) return false;
  const CeedInt *a_offsets = RestrictionOffsets(a), *b_offsets = RestrictionOffsets(b);

  return a_offsets == b_offsets || !memcmp(a_offsets, b_offsets, a->arrays->offsets.bytes);
}

int CeedElemRestrictionAtPointsAreCompatible(CeedElemRestriction rstr_a, CeedElemRestriction rstr_b,
                                             bool *are_compatible) {
  CEED_ENTER(rstr_a);
  CEED_REQUIRE_OBJECT(CeedOf(rstr_a), rstr_b);
  CEED_CALL(RestrictionCheckAtPoints(rstr_a, CEED_ERROR_UNSUPPORTED));
  CEED_CALL(RestrictionCheckAtPoints(rstr_b, CEED_ERROR_UNSUPPORTED));
  CEED_RETURN_VALUE(rstr_a, are_compatible, RestrictionsSharePoints(rstr_a, rstr_b));
}

int CeedElemRestrictionGetNumPoints(CeedElemRestriction rstr, CeedInt *num_points) {
  CEED_ENTER(rstr);
  CEED_CALL(RestrictionCheckAtPoints(rstr, CEED_ERROR_INCOMPATIBLE));
  CEED_RETURN_VALUE(rstr, num_points, rstr->num_points);
}

int CeedElemRestrictionGetNumPointsInElement(CeedElemRestriction rstr, CeedInt elem, CeedInt *num_points) {
  CEED_ENTER(rstr);
  CEED_CALL(RestrictionCheckPointsElement(rstr, elem));
  CEED_RETURN_VALUE(rstr, num_points, RestrictionElemSize(rstr, elem));
}

int CeedElemRestrictionGetMinPointsInElement(CeedElemRestriction rstr, CeedInt *min_points) {
  CEED_ENTER(rstr);
  CEED_CALL(RestrictionCheckAtPoints(rstr, CEED_ERROR_INCOMPATIBLE));
  CEED_RETURN_VALUE(rstr, min_points, rstr->min_points);
}

int CeedElemRestrictionGetMaxPointsInElement(CeedElemRestriction rstr, CeedInt *max_points) {
  CEED_ENTER(rstr);
  CEED_CALL(RestrictionCheckAtPoints(rstr, CEED_ERROR_INCOMPATIBLE));
  CEED_RETURN_VALUE(rstr, max_points, rstr->max_points);
}

int CeedElemRestrictionGetMinMaxPointsInElement(CeedElemRestriction rstr, CeedInt *min_points, CeedInt *max_points) {
  CEED_ENTER(rstr);
  CEED_CALL(RestrictionCheckAtPoints(rstr, CEED_ERROR_INCOMPATIBLE));
  CEED_OFFER(min_points, rstr->min_points);
  CEED_OFFER(max_points, rstr->max_points);
  return CEED_ERROR_SUCCESS;
}

int CeedElemRestrictionGetAtPointsElementOffset(CeedElemRestriction rstr, CeedInt elem, CeedSize *elem_offset) {
  CEED_ENTER(rstr);
  CEED_CALL(RestrictionCheckPointsElement(rstr, elem));
  const bool     is_packed  = CeedOf(rstr)->backend->side == CEED_MEM_HOST;
  const CeedSize num_before = RestrictionOffsets(rstr)[elem] - RestrictionOffsets(rstr)[0];

  CEED_RETURN_VALUE(rstr, elem_offset, is_packed ? num_before * rstr->num_comp : elem * rstr->e_strides.elem);
}
