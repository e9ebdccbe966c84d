#include "interface/restriction/create.h"

#include <stdlib.h>

#include "core/backend.h"
#include "core/memory.h"
#include "interface/enums.h"
#include "interface/restriction/inspect.h"
#include "interface/vector/vector.h"

static int CheckRelease(CeedObject object) {
  CEED_REQUIRE(object->ceed, !((CeedElemRestriction)object)->num_loans, CEED_ERROR_ACCESS,
               "Cannot destroy CeedElemRestriction, a process has read access to the offset data");
  return CEED_ERROR_SUCCESS;
}

static int Clear(CeedObject object) {
  CeedElemRestriction rstr = (CeedElemRestriction)object;

  if (rstr->original) {
    ObjectRelease(rstr->original);
  } else if (rstr->arrays) {
    MirrorClear(&rstr->arrays->offsets);
    MirrorClear(&rstr->arrays->orientations);
    free(rstr->arrays);
  }
  return CEED_ERROR_SUCCESS;
}

static const ObjectType restriction_type = {.name          = "CeedElemRestriction",
                                            .size          = sizeof(struct CeedElemRestriction_private),
                                            .view          = RestrictionView,
                                            .check_release = CheckRelease,
                                            .clear         = Clear};

static int CheckAtLeast(Ceed ceed, const char *name, CeedSize value, CeedSize least) {
  CEED_REQUIRE(ceed, value >= least, CEED_ERROR_DIMENSION, "%s is %td; it must be at least %td", name, value, least);
  return CEED_ERROR_SUCCESS;
}

static int CheckSizes(Ceed ceed, const RestrictionSpec *spec) {
  CEED_CALL(CheckAtLeast(ceed, "num_elem", spec->num_elem, 0));
  CEED_CALL(CheckAtLeast(ceed, "num_comp", spec->num_comp, 1));
  if (spec->is_blocked) CEED_CALL(CheckAtLeast(ceed, "block_size", spec->block_size, 1));
  if (spec->type == CEED_RESTRICTION_POINTS) {
    CEED_CALL(CheckAtLeast(ceed, "num_points", spec->num_points, 0));
    CEED_REQUIRE(ceed, spec->num_points < INT32_MAX - spec->num_elem, CEED_ERROR_DIMENSION,
                 "num_elem and num_points are %d and %d; their sum must be below 2^31 - 1", spec->num_elem,
                 spec->num_points);
    return CheckAtLeast(ceed, "l_size", spec->l_size, (CeedSize)spec->num_points * spec->num_comp);
  }
  CEED_CALL(CheckAtLeast(ceed, "elem_size", spec->elem_size, 1));
  if (spec->type == CEED_RESTRICTION_STRIDED) {
    return CheckAtLeast(ceed, "l_size", spec->l_size,
                        SizeProduct((CeedSize)spec->num_elem * spec->elem_size, spec->num_comp));
  }
  if (spec->num_comp > 1) CEED_CALL(CheckAtLeast(ceed, "comp_stride", spec->comp_stride, 1));
  return CheckAtLeast(ceed, "l_size", spec->l_size, 0);
}

// Sets the size and the strides of the E-vector. Blocked restrictions have the host's layout on every backend.
static int SetLayout(CeedElemRestriction rstr) {
  const bool     is_by_element = rstr->block_size > 1 || CeedOf(rstr)->backend->side == CEED_MEM_HOST;
  const bool     is_at_points  = rstr->type == CEED_RESTRICTION_POINTS;
  const CeedSize width         = is_at_points ? rstr->max_points : rstr->elem_size;
  CeedSize       num_slots     = SizeProduct(RoundUp(rstr->num_elem, rstr->block_size), width);

  if (!is_by_element) {
    rstr->e_strides = (Strides){.node = 1, .comp = rstr->num_elem * width, .elem = width};
  } else if (!is_at_points) {
    rstr->e_strides = (Strides){.node = 1, .comp = width, .elem = width * rstr->num_comp};
  } else {
    rstr->e_strides = (Strides){.node = 1};
    if (rstr->num_elem) num_slots = rstr->num_points + width - RestrictionElemSize(rstr, rstr->num_elem - 1);
  }
  rstr->e_size = SizeProduct(num_slots, rstr->num_comp);
  CEED_REQUIRE(CeedOf(rstr), rstr->e_size <= MAX_VECTOR_LENGTH, CEED_ERROR_DIMENSION,
               "%d elements of size %td with %d components need an E-vector of more than %td entries", rstr->num_elem,
               width, rstr->num_comp, MAX_VECTOR_LENGTH);
  return CEED_ERROR_SUCCESS;
}

static int SetStrides(CeedElemRestriction rstr, const CeedInt *strides) {
  CEED_REQUIRE_POINTER(CeedOf(rstr), strides);
  const CeedSize counts[3] = {rstr->elem_size, rstr->num_comp, rstr->num_elem};
  CeedSize       lowest = 0, highest = 0;

  rstr->has_backend_strides = !strides[0] && !strides[1] && !strides[2];
  rstr->l_strides = rstr->has_backend_strides ? rstr->e_strides : (Strides){strides[0], strides[1], strides[2]};
  if (!rstr->num_elem) return CEED_ERROR_SUCCESS;
  for (int i = 0; i < 3; i++) *(strides[i] < 0 ? &lowest : &highest) += (counts[i] - 1) * strides[i];
  CEED_REQUIRE(CeedOf(rstr), lowest >= 0 && highest < rstr->l_size, CEED_ERROR_BACKEND,
               "strides [%d, %d, %d] reach index %td; it must be from 0 to l_size - 1, which is %td", strides[0],
               strides[1], strides[2], lowest < 0 ? lowest : highest, rstr->l_size - 1);
  return CEED_ERROR_SUCCESS;
}

// Checks that offsets[first] to offsets[end - 1] lie from 0 to `most`. The common case is a loop with no branch.
static int CheckOffsets(CeedElemRestriction rstr, CeedSize first, CeedSize end, CeedSize most) {
  const CeedInt *offsets = RestrictionOffsets(rstr);
  const CeedInt  limit   = (CeedInt)SizeMax(-1, SizeMin(most, INT32_MAX));
  int            is_bad  = 0;

  for (CeedSize i = first; i < end; i++) is_bad |= (offsets[i] < 0) | (offsets[i] > limit);
  for (CeedSize i = first; is_bad; i++) {
    CEED_REQUIRE(CeedOf(rstr), offsets[i] >= 0 && offsets[i] <= limit, CEED_ERROR_BACKEND,
                 "offsets[%td] is %d; with l_size %td, %d components and comp_stride %d it must be from 0 to %td", i,
                 offsets[i], rstr->l_size, rstr->num_comp, rstr->comp_stride, most);
  }
  return CEED_ERROR_SUCCESS;
}

// Backends derive tables from an array at various times, so an array that the caller could change is copied. An
// array that the restriction will own is only borrowed until everything has been checked.
static int LoadArray(Ceed ceed, const RestrictionSpec *spec, const char *name, const void *array, CeedSize bytes,
                     Mirror *mirror) {
  const CeedCopyMode copy_mode = spec->copy_mode == CEED_OWN_POINTER ? CEED_USE_POINTER : CEED_COPY_VALUES;

  CEED_REQUIRE(ceed, array || !bytes, CEED_ERROR_BACKEND, "%s is NULL; it must be an array", name);
  *mirror = (Mirror){.ceed = ceed, .bytes = (size_t)bytes};
  CEED_CALL(MirrorSet(mirror, spec->mem_type, copy_mode, (void *)array));
  return MirrorAccess(mirror, CEED_MEM_HOST, ACCESS_READ, NULL);
}

static int LoadNodes(CeedElemRestriction rstr, const RestrictionSpec *spec) {
  Ceed           ceed      = CeedOf(rstr);
  const CeedSize num_nodes = (CeedSize)rstr->num_elem * rstr->elem_size;

  if (rstr->type == CEED_RESTRICTION_ORIENTED) {
    rstr->orientation = ORIENTATION_SIGNS;
    CEED_CALL(LoadArray(ceed, spec, "orients", spec->orientations, num_nodes * (CeedSize)sizeof(bool),
                        &rstr->arrays->orientations));
  } else if (rstr->type == CEED_RESTRICTION_CURL_ORIENTED) {
    rstr->orientation = ORIENTATION_TRIDIAGONAL;
    CEED_CALL(LoadArray(ceed, spec, "curl_orients", spec->orientations, 3 * num_nodes, &rstr->arrays->orientations));
  }
  CEED_CALL(
      LoadArray(ceed, spec, "offsets", spec->offsets, num_nodes * (CeedSize)sizeof(CeedInt), &rstr->arrays->offsets));
  const CeedSize last_component = (rstr->num_comp - 1) * (CeedSize)rstr->comp_stride;

  CEED_REQUIRE(
      ceed, !num_nodes || !last_component || last_component < rstr->l_size, CEED_ERROR_BACKEND,
      "comp_stride is %d, which puts the last of %d components at %td; that must be below l_size, which is %td",
      rstr->comp_stride, rstr->num_comp, last_component, rstr->l_size);
  return CheckOffsets(rstr, 0, num_nodes, rstr->l_size - 1 - last_component);
}

static int LoadPoints(CeedElemRestriction rstr, const RestrictionSpec *spec) {
  Ceed          ceed  = CeedOf(rstr);
  const CeedInt first = rstr->num_elem + 1, end = first + rstr->num_points;

  CEED_CALL(LoadArray(ceed, spec, "offsets", spec->offsets, end * (CeedSize)sizeof(CeedInt), &rstr->arrays->offsets));
  const CeedInt *offsets = RestrictionOffsets(rstr);

  CEED_REQUIRE(ceed, offsets[0] == first && offsets[rstr->num_elem] == end, CEED_ERROR_BACKEND,
               "offsets[0] and offsets[num_elem] are %d and %d; with %d elements and %d points they must be %d and %d",
               offsets[0], offsets[rstr->num_elem], rstr->num_elem, rstr->num_points, first, end);
  rstr->min_points = rstr->num_points;
  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    CEED_REQUIRE(ceed, offsets[e + 1] >= offsets[e], CEED_ERROR_BACKEND,
                 "offsets[%d] is %d; it must not be below the position before it, %d", e + 1, offsets[e + 1],
                 offsets[e]);
    rstr->min_points = CeedIntMin(rstr->min_points, RestrictionElemSize(rstr, e));
    rstr->max_points = CeedIntMax(rstr->max_points, RestrictionElemSize(rstr, e));
  }
  return CheckOffsets(rstr, first, end, rstr->l_size / rstr->num_comp - 1);
}

static int Build(CeedElemRestriction rstr, const RestrictionSpec *spec) {
  Ceed ceed = CeedOf(rstr);

  rstr->type        = spec->type;
  rstr->num_elem    = spec->num_elem;
  rstr->elem_size   = spec->elem_size;
  rstr->num_points  = spec->num_points;
  rstr->num_comp    = spec->num_comp;
  rstr->comp_stride = spec->type == CEED_RESTRICTION_POINTS ? 1 : spec->comp_stride;
  rstr->block_size  = spec->is_blocked ? spec->block_size : 1;
  rstr->l_size      = spec->l_size;
  CEED_CALL(CEED_NEW(ceed, 1, &rstr->arrays));
  rstr->arrays->offsets.ceed = rstr->arrays->orientations.ceed = ceed;
  if (spec->type == CEED_RESTRICTION_POINTS) {
    CEED_CALL(LoadPoints(rstr, spec));
    return SetLayout(rstr);
  }
  CEED_CALL(SetLayout(rstr));
  return spec->type == CEED_RESTRICTION_STRIDED ? SetStrides(rstr, spec->strides) : LoadNodes(rstr, spec);
}

int RestrictionCreate(Ceed ceed, const RestrictionSpec *spec, CeedElemRestriction *rstr) {
  CEED_REQUIRE_POINTER(ceed, rstr);
  CEED_CALL(CheckSizes(ceed, spec));
  CEED_CALL(CheckLendable(ceed, spec->mem_type, "set"));
  CEED_CALL(CheckCopyMode(ceed, spec->copy_mode));
  int                 err;
  CeedElemRestriction fresh = NULL;

  CEED_TRY(ObjectCreate(ceed, &restriction_type, &fresh));
  CEED_TRY(Build(fresh, spec));
  if (spec->copy_mode == CEED_OWN_POINTER) {
    fresh->arrays->offsets.sides[spec->mem_type].is_borrowed      = false;
    fresh->arrays->orientations.sides[spec->mem_type].is_borrowed = false;
  } else if (spec->copy_mode == CEED_USE_POINTER) {
    fresh->arrays->lent_offsets      = spec->offsets;
    fresh->arrays->lent_orientations = spec->orientations;
    fresh->arrays->lent_side         = spec->mem_type;
  }
  *rstr = fresh;
  fresh = NULL;
done:
  ObjectRelease(fresh);
  return err;
}

int RestrictionCreateBackendStrided(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp,
                                    CeedElemRestriction *rstr) {
  const RestrictionSpec spec = {.type      = CEED_RESTRICTION_STRIDED,
                                .num_elem  = num_elem,
                                .elem_size = elem_size,
                                .num_comp  = num_comp,
                                .l_size    = SizeProduct((CeedSize)num_elem * elem_size, num_comp),
                                .strides   = CEED_STRIDES_BACKEND};

  return RestrictionCreate(ceed, &spec, rstr);
}

// Makes a new object that shares the arrays of `rstr`.
static int CreateCopy(CeedElemRestriction rstr, Orientation orientation, CeedElemRestriction *copy) {
  CeedElemRestriction fresh;

  CEED_CALL(ObjectCreate(CeedOf(rstr), &restriction_type, &fresh));
  const struct CeedObject_private object = fresh->object;

  *fresh                 = *rstr;
  fresh->object          = object;
  fresh->object.num_tabs = rstr->object.num_tabs;
  fresh->orientation     = orientation;
  fresh->original        = ObjectRetain(RestrictionOwner(rstr));
  fresh->num_loans       = 0;
  *copy                  = fresh;
  return CEED_ERROR_SUCCESS;
}

int RestrictionCreateUnsigned(CeedElemRestriction rstr, CeedElemRestriction *copy) {
  const bool mixes_nodes = rstr->orientation != ORIENTATION_NONE && rstr->orientation != ORIENTATION_SIGNS;

  return CreateCopy(rstr, mixes_nodes ? ORIENTATION_TRIDIAGONAL_UNSIGNED : ORIENTATION_NONE, copy);
}

int RestrictionCreateUnoriented(CeedElemRestriction rstr, CeedElemRestriction *copy) {
  return CreateCopy(rstr, ORIENTATION_NONE, copy);
}

int RestrictionCreateAtSamePoints(CeedElemRestriction points, CeedInt num_comp, CeedElemRestriction *rstr) {
  int                 err;
  CeedElemRestriction fresh = NULL;

  CEED_TRY(CheckAtLeast(CeedOf(points), "num_comp", num_comp, 1));
  CEED_TRY(CreateCopy(points, ORIENTATION_NONE, &fresh));
  fresh->num_comp = num_comp;
  fresh->l_size   = SizeProduct(points->l_size / points->num_comp, num_comp);
  CEED_TRY(SetLayout(fresh));
  *rstr = fresh;
  fresh = NULL;
done:
  ObjectRelease(fresh);
  return err;
}
