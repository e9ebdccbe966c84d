#include "interface/restriction/inspect.h"

#include "interface/object.h"

int CeedElemRestrictionGetType(CeedElemRestriction rstr, CeedRestrictionType *rstr_type) {
  CEED_ENTER(rstr);
  CEED_RETURN_VALUE(rstr, rstr_type, rstr->type);
}

int CeedElemRestrictionIsStrided(CeedElemRestriction rstr, bool *is_strided) {
  CEED_ENTER(rstr);
  CEED_RETURN_VALUE(rstr, is_strided, rstr->type == CEED_RESTRICTION_STRIDED);
}

int CeedElemRestrictionIsAtPoints(CeedElemRestriction rstr, bool *is_points) {
  CEED_ENTER(rstr);
  CEED_RETURN_VALUE(rstr, is_points, rstr->type == CEED_RESTRICTION_POINTS);
}

int CeedElemRestrictionGetNumElements(CeedElemRestriction rstr, CeedInt *num_elem) {
  CEED_ENTER(rstr);
  CEED_RETURN_VALUE(rstr, num_elem, rstr->num_elem);
}

int CeedElemRestrictionGetElementSize(CeedElemRestriction rstr, CeedInt *elem_size) {
  CEED_ENTER(rstr);
  CEED_RETURN_VALUE(rstr, elem_size, rstr->elem_size);
}

int CeedElemRestrictionGetNumComponents(CeedElemRestriction rstr, CeedInt *num_comp) {
  CEED_ENTER(rstr);
  CEED_RETURN_VALUE(rstr, num_comp, rstr->num_comp);
}

int CeedElemRestrictionGetCompStride(CeedElemRestriction rstr, CeedInt *comp_stride) {
  CEED_ENTER(rstr);
  CEED_RETURN_VALUE(rstr, comp_stride, rstr->comp_stride);
}

int CeedElemRestrictionGetLVectorSize(CeedElemRestriction rstr, CeedSize *l_size) {
  CEED_ENTER(rstr);
  CEED_RETURN_VALUE(rstr, l_size, rstr->l_size);
}

int CeedElemRestrictionGetEVectorSize(CeedElemRestriction rstr, CeedSize *e_size) {
  CEED_ENTER(rstr);
  CEED_RETURN_VALUE(rstr, e_size, rstr->e_size);
}

int CeedElemRestrictionGetNumBlocks(CeedElemRestriction rstr, CeedInt *num_block) {
  CEED_ENTER(rstr);
  CEED_RETURN_VALUE(rstr, num_block, RestrictionNumBlocks(rstr));
}

int CeedElemRestrictionGetBlockSize(CeedElemRestriction rstr, CeedInt *block_size) {
  CEED_ENTER(rstr);
  CEED_RETURN_VALUE(rstr, block_size, rstr->block_size);
}

static int CheckStrided(CeedElemRestriction rstr) {
  CEED_REQUIRE(CeedOf(rstr), rstr->type == CEED_RESTRICTION_STRIDED, CEED_ERROR_MINOR,
               "The restriction has offsets; only a strided one has strides");
  return CEED_ERROR_SUCCESS;
}

static Strides StridesAsGiven(CeedElemRestriction rstr) {
  return rstr->has_backend_strides ? (Strides){0} : rstr->l_strides;
}

static int StoreStrides(CeedElemRestriction rstr, Strides strides, CeedInt layout[3]) {
  CEED_REQUIRE_POINTER(CeedOf(rstr), layout);
  CEED_REQUIRE(CeedOf(rstr), strides.comp <= INT32_MAX && strides.elem <= INT32_MAX, CEED_ERROR_DIMENSION,
               "The layout is [%td, %td, %td], which CeedInt cannot hold", strides.node, strides.comp, strides.elem);
  layout[0] = (CeedInt)strides.node;
  layout[1] = (CeedInt)strides.comp;
  layout[2] = (CeedInt)strides.elem;
  return CEED_ERROR_SUCCESS;
}

int CeedElemRestrictionGetStrides(CeedElemRestriction rstr, CeedInt strides[3]) {
  CEED_ENTER(rstr);
  CEED_CALL(CheckStrided(rstr));
  return StoreStrides(rstr, StridesAsGiven(rstr), strides);
}

int CeedElemRestrictionHasBackendStrides(CeedElemRestriction rstr, bool *has_backend_strides) {
  CEED_ENTER(rstr);
  CEED_CALL(CheckStrided(rstr));
  CEED_RETURN_VALUE(rstr, has_backend_strides, rstr->has_backend_strides);
}

int CeedElemRestrictionGetLLayout(CeedElemRestriction rstr, CeedInt layout[3]) {
  CEED_ENTER(rstr);
  CEED_CALL(CheckStrided(rstr));
  return StoreStrides(rstr, rstr->l_strides, layout);
}

int CeedElemRestrictionGetELayout(CeedElemRestriction rstr, CeedInt layout[3]) {
  CEED_ENTER(rstr);
  return StoreStrides(rstr, rstr->e_strides, layout);
}

int CeedElemRestrictionGetCeed(CeedElemRestriction rstr, Ceed *ceed) {
  CEED_ENTER(rstr);
  return ObjectGetCeed(rstr, ceed);
}

Ceed CeedElemRestrictionReturnCeed(CeedElemRestriction rstr) {
  CEED_ENTER_FUNCTION();
  return ObjectReturnCeed(rstr);
}

int CeedElemRestrictionSetNumViewTabs(CeedElemRestriction rstr, CeedInt num_tabs) {
  CEED_ENTER(rstr);
  return ObjectSetNumTabs(rstr, num_tabs);
}

int CeedElemRestrictionGetNumViewTabs(CeedElemRestriction rstr, CeedInt *num_tabs) {
  CEED_ENTER(rstr);
  return ObjectGetNumTabs(rstr, num_tabs);
}

int RestrictionView(CeedObject object, FILE *stream) {
  CeedElemRestriction rstr         = (CeedElemRestriction)object;
  const bool          is_at_points = rstr->type == CEED_RESTRICTION_POINTS;
  const Strides       strides      = StridesAsGiven(rstr);
  char                shape[128];

  if (is_at_points) {
    snprintf(shape, sizeof shape, "a maximum of %d points on an element", rstr->max_points);
  } else if (rstr->type == CEED_RESTRICTION_STRIDED) {
    snprintf(shape, sizeof shape, "%d nodes each and strides [%td, %td, %td]", rstr->elem_size, strides.node,
             strides.comp, strides.elem);
  } else {
    snprintf(shape, sizeof shape, "%d nodes each and component stride %d", rstr->elem_size, rstr->comp_stride);
  }
  ViewLine(rstr, stream, "%sCeedElemRestriction%s from (%td, %d) to %d elements with %s",
           rstr->block_size > 1 ? "Blocked " : "", is_at_points ? " at points" : "", rstr->l_size, rstr->num_comp,
           rstr->num_elem, shape);
  return CEED_ERROR_SUCCESS;
}

int CeedElemRestrictionView(CeedElemRestriction rstr, FILE *stream) {
  CEED_ENTER(rstr);
  return ObjectView(rstr, stream);
}
