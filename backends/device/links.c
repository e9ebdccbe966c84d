#include "backends/device/links.h"

#include <stdlib.h>

#include "backends/device/restriction.h"

static void DestroyLinks(Attachment *attachment) {
  Links *links = (Links *)attachment;

  DeviceFree(links->ceed, links->distances);
  free(links);
}

const Links *LinksOf(CeedElemRestriction rstr) { return ObjectFindAttachment(RestrictionOwner(rstr), DestroyLinks); }

// `latest` ends up with one more than the last node at each index. Returns whether there is any link.
static bool Chain(CeedElemRestriction rstr, CeedSize *latest, int32_t *distances) {
  bool has_links = false;

  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    for (CeedInt n = 0; n < RestrictionElemSize(rstr, e); n++) {
      const CeedSize node = (CeedSize)e * RestrictionWidth(rstr) + n, index = RestrictionIndex(rstr, e, 0, n);
      const CeedSize previous = latest[index] - 1;

      latest[index] = node + 1;
      if (previous < 0 || node - previous > MAX_LINK_DISTANCE) continue;
      distances[2 * node] = distances[2 * previous + 1] = (int32_t)(node - previous);
      has_links                                         = true;
    }
  }
  return has_links;
}

static int FindLinks(CeedElemRestriction rstr, Links *links) {
  const CeedSize bound = RestrictionIndexBound(rstr), length = 2 * (CeedSize)rstr->num_elem * RestrictionWidth(rstr);
  int            err       = CEED_ERROR_SUCCESS;
  CeedSize      *latest    = NULL;
  int32_t       *distances = NULL;

  CEED_TRY(RestrictionFindOverlap(rstr, &links->components_overlap));
  CEED_TRY(CEED_NEW(links->ceed, bound, &latest));
  CEED_TRY(CEED_NEW(links->ceed, length, &distances));
  if (Chain(rstr, latest, distances)) {
    CEED_TRY(DeviceUpload(links->ceed, distances, (size_t)length * sizeof *distances, &links->distances));
  }
done:
  free(latest);
  free(distances);
  return err;
}

int LinksBuild(CeedElemRestriction rstr) {
  Links *links;

  if (LinksOf(rstr)) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(CeedOf(rstr), 1, &links));
  links->ceed   = CeedOf(rstr);
  const int err = RestrictionHasNestedStrides(rstr) ? 0 : FindLinks(rstr, links);

  if (err) free(links);
  else ObjectAttach(RestrictionOwner(rstr), &links->attachment, DestroyLinks);
  return err;
}
