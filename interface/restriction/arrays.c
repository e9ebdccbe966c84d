// Lending a restriction's offsets and orientations.
#include <stdlib.h>
#include <string.h>

#include "core/attachment.h"
#include "core/memory.h"
#include "interface/enums.h"
#include "interface/restriction/restriction.h"

// The arrays of a blocked restriction as its getters give them. Only the getters read them, so they are made on demand.
typedef struct {
  Attachment        attachment;
  RestrictionArrays arrays;
} BlockedArrays;

static void DestroyBlockedArrays(Attachment *attachment) {
  BlockedArrays *blocked = (BlockedArrays *)attachment;

  MirrorClear(&blocked->arrays.offsets);
  MirrorClear(&blocked->arrays.orientations);
  free(blocked);
}

// Reorders items from [element][item] to [block][item][lane], with the last element in the spare lanes.
static int Interleave(CeedElemRestriction rstr, const Mirror *plain, size_t item_size, Mirror *blocked) {
  if (!plain->bytes || MirrorIsValid(blocked)) return CEED_ERROR_SUCCESS;
  const size_t   elem_bytes = plain->bytes / (size_t)rstr->num_elem;
  const CeedSize num_padded = RoundUp(rstr->num_elem, rstr->block_size);
  const char    *from       = plain->sides[CEED_MEM_HOST].data;
  char          *to;

  *blocked = (Mirror){.ceed = CeedOf(rstr), .bytes = elem_bytes * (size_t)num_padded};
  CEED_CALL(MirrorAccess(blocked, CEED_MEM_HOST, ACCESS_WRITE, &to));
  for (CeedSize first = 0; first < num_padded; first += rstr->block_size) {
    for (size_t at = 0; at < elem_bytes; at += item_size) {
      for (CeedSize e = first; e < first + rstr->block_size; e++, to += item_size) {
        memcpy(to, from + (size_t)SizeMin(e, rstr->num_elem - 1) * elem_bytes + at, item_size);
      }
    }
  }
  return CEED_ERROR_SUCCESS;
}

static int GetBlockedArrays(CeedElemRestriction rstr, RestrictionArrays **arrays) {
  BlockedArrays *blocked          = AttachmentFirst(rstr, DestroyBlockedArrays);
  const size_t   orientation_size = rstr->type == CEED_RESTRICTION_ORIENTED ? sizeof(bool) : sizeof(CeedInt8);

  if (!blocked) {
    CEED_CALL(CEED_NEW(CeedOf(rstr), 1, &blocked));
    AttachmentPublish(rstr, &blocked->attachment, DestroyBlockedArrays);
  }
  *arrays = &blocked->arrays;
  CEED_CALL(Interleave(rstr, &rstr->arrays->offsets, sizeof(CeedInt), &blocked->arrays.offsets));
  return Interleave(rstr, &rstr->arrays->orientations, orientation_size, &blocked->arrays.orientations);
}

// Whether the array `lent`, from which `mirror` was copied, still has the same contents.
static int IsUnchanged(const Mirror *mirror, CeedMemType side, const void *lent, bool *is_unchanged) {
  int         err  = CEED_ERROR_SUCCESS;
  Mirror      view = {.ceed = mirror->ceed, .bytes = mirror->bytes};
  const void *contents;

  CEED_TRY(MirrorSet(&view, side, CEED_USE_POINTER, (void *)lent));
  CEED_TRY(MirrorAccess(&view, CEED_MEM_HOST, ACCESS_READ, &contents));
  *is_unchanged = !mirror->bytes || !memcmp(contents, mirror->sides[CEED_MEM_HOST].data, mirror->bytes);
done:
  MirrorClear(&view);
  return err;
}

// Lends the orientations of the type `owner`, or the offsets for CEED_RESTRICTION_STANDARD.
static int Lend(CeedElemRestriction rstr, CeedRestrictionType owner, CeedMemType mem_type, void *array) {
  RestrictionArrays *arrays = rstr->arrays;
  Mirror             absent = {0}, *mirror = &absent;

  CEED_REQUIRE_POINTER(CeedOf(rstr), array);
  CEED_CALL(CheckLendable(CeedOf(rstr), mem_type, "provide"));
  if (rstr->block_size > 1) CEED_CALL(GetBlockedArrays(rstr, &arrays));
  if (owner == CEED_RESTRICTION_STANDARD) mirror = &arrays->offsets;
  else if (owner == rstr->type) mirror = &arrays->orientations;
  // Callers who lent an array expect that same one back.
  const void *lent         = mirror == &arrays->offsets ? arrays->lent_offsets : arrays->lent_orientations;
  bool        returns_lent = lent && mirror != &absent && mem_type == arrays->lent_side;

  if (returns_lent) CEED_CALL(IsUnchanged(mirror, mem_type, lent, &returns_lent));
  if (returns_lent) memcpy(array, &lent, sizeof lent);
  else CEED_CALL(MirrorAccess(mirror, mem_type, ACCESS_READ, array));
  rstr->num_loans++;
  return CEED_ERROR_SUCCESS;
}

static int EndLoan(CeedElemRestriction rstr, void *array) {
  const void *const none = NULL;

  CEED_REQUIRE_POINTER(CeedOf(rstr), array);
  CEED_REQUIRE(CeedOf(rstr), rstr->num_loans, CEED_ERROR_ACCESS,
               "Cannot restore a CeedElemRestriction array, access was not granted");
  rstr->num_loans--;
  memcpy(array, &none, sizeof none);
  return CEED_ERROR_SUCCESS;
}

int CeedElemRestrictionGetOffsets(CeedElemRestriction rstr, CeedMemType mem_type, const CeedInt **offsets) {
  CEED_ENTER(rstr);
  return Lend(rstr, CEED_RESTRICTION_STANDARD, mem_type, offsets);
}

int CeedElemRestrictionGetOrientations(CeedElemRestriction rstr, CeedMemType mem_type, const bool **orients) {
  CEED_ENTER(rstr);
  return Lend(rstr, CEED_RESTRICTION_ORIENTED, mem_type, orients);
}

int CeedElemRestrictionGetCurlOrientations(CeedElemRestriction rstr, CeedMemType mem_type,
                                           const CeedInt8 **curl_orients) {
  CEED_ENTER(rstr);
  return Lend(rstr, CEED_RESTRICTION_CURL_ORIENTED, mem_type, curl_orients);
}

int CeedElemRestrictionRestoreOffsets(CeedElemRestriction rstr, const CeedInt **offsets) {
  CEED_ENTER(rstr);
  return EndLoan(rstr, offsets);
}

int CeedElemRestrictionRestoreOrientations(CeedElemRestriction rstr, const bool **orients) {
  CEED_ENTER(rstr);
  return EndLoan(rstr, orients);
}

int CeedElemRestrictionRestoreCurlOrientations(CeedElemRestriction rstr, const CeedInt8 **curl_orients) {
  CEED_ENTER(rstr);
  return EndLoan(rstr, curl_orients);
}
