#include "backends/device/ordered/chains.h"

#include <stdlib.h>

#include "core/analysis/footprint.h"
#include "core/analysis/index_map.h"
#include "core/attachment.h"

static void DestroyTransposeChains(Attachment *attachment) {
  TransposeChains *chains = (TransposeChains *)attachment;

  DeviceFree(chains->ceed, chains->distances);
  free(chains);
}

const TransposeChains *TransposeChainsOf(CeedElemRestriction rstr) {
  return AttachmentFirst(RestrictionOwner(rstr), DestroyTransposeChains);
}

// Fills in `distances`, with `latest` holding one more than the last node seen at each slot. Returns whether any two
// nodes are chained.
static bool Chain(CeedElemRestriction rstr, const Footprint *footprint, CeedSize *latest, int32_t *distances) {
  bool has_chains = false;

  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    for (CeedInt n = 0; n < RestrictionElemSize(rstr, e); n++) {
      const CeedSize node     = (CeedSize)e * RestrictionWidth(rstr) + n;
      const CeedSize slot     = FootprintSlot(footprint, RestrictionIndex(rstr, e, 0, n));
      const CeedSize previous = latest[slot] - 1;

      latest[slot] = node + 1;
      if (previous < 0 || node - previous > MAX_CHAIN_DISTANCE) continue;
      distances[2 * node] = distances[2 * previous + 1] = (int32_t)(node - previous);
      has_chains                                        = true;
    }
  }
  return has_chains;
}

static int FindTransposeChains(CeedElemRestriction rstr, TransposeChains *chains) {
  const CeedSize length    = 2 * (CeedSize)rstr->num_elem * RestrictionWidth(rstr);
  int            err       = CEED_ERROR_SUCCESS;
  CeedSize      *latest    = NULL;
  int32_t       *distances = NULL;
  Footprint      footprint = {0};

  CEED_TRY(FootprintCreate(rstr, &footprint));
  chains->components_overlap = FootprintHasOverlap(&footprint, rstr);
  CEED_TRY(CEED_NEW(chains->ceed, footprint.num_slots, &latest));
  CEED_TRY(CEED_NEW(chains->ceed, length, &distances));
  if (Chain(rstr, &footprint, latest, distances)) {
    CEED_TRY(DeviceUpload(chains->ceed, distances, (size_t)length * sizeof *distances, &chains->distances));
  }
done:
  FootprintFree(&footprint);
  free(latest);
  free(distances);
  return err;
}

int TransposeChainsBuild(CeedElemRestriction rstr) {
  TransposeChains *chains;

  if (TransposeChainsOf(rstr)) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(CeedOf(rstr), 1, &chains));
  chains->ceed  = CeedOf(rstr);
  const int err = RestrictionHasNestedStrides(rstr) ? 0 : FindTransposeChains(rstr, chains);

  if (err) free(chains);
  else AttachmentPublish(RestrictionOwner(rstr), &chains->attachment, DestroyTransposeChains);
  return err;
}
