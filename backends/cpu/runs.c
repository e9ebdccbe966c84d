#include "backends/cpu/runs.h"

#include <stdlib.h>

#include "core/memory.h"

typedef struct {
  Attachment attachment;
  Runs      *list;  // One for each width.
} RunsCache;

static void FreeRuns(Runs *runs) {
  if (!runs) return;
  free(runs->first_nodes);
  free(runs->offsets);
  free(runs->tops);
  free(runs->bands);
  free(runs);
}

static void DestroyCache(Attachment *attachment) {
  RunsCache *cache = (RunsCache *)attachment;

  for (Runs *next; cache->list; cache->list = next) {
    next = cache->list->next;
    FreeRuns(cache->list);
  }
  free(cache);
}

bool RestrictionHasRuns(CeedElemRestriction rstr) {
  if (rstr->type == CEED_RESTRICTION_STRIDED) return rstr->l_size <= INT32_MAX;
  return rstr->type != CEED_RESTRICTION_POINTS;
}

static void FindRuns(CeedElemRestriction rstr, Runs *runs) {
  const CeedSize step   = runs->is_interlaced ? rstr->num_comp : 1;
  CeedInt       *starts = runs->first_nodes;  // At first a flag for each node.

  starts[0] = true;
  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    for (CeedInt n = 1; n < rstr->elem_size; n++) {
      starts[n] |= RestrictionIndex(rstr, e, 0, n) != RestrictionIndex(rstr, e, 0, n - 1) + step;
    }
  }
  for (CeedInt n = 0; n < rstr->elem_size; n++) {
    if (starts[n]) runs->first_nodes[runs->num_runs++] = n;
  }
  runs->first_nodes[runs->num_runs] = rstr->elem_size;
}

static CeedInt ElementAt(CeedElemRestriction rstr, const Runs *runs, CeedSize batch, CeedInt lane) {
  return (CeedInt)SizeMin(batch * runs->width + lane, rstr->num_elem - 1);
}

static void ListOffsets(CeedElemRestriction rstr, CeedSize num_batches, Runs *runs) {
  CeedInt *offset = runs->offsets;
  CeedSize top    = 0;

  for (CeedSize b = 0; b < num_batches; b++) {
    for (CeedInt r = 0; r < runs->num_runs; r++) {
      for (CeedInt l = 0; l < runs->width; l++) {
        const CeedInt e = ElementAt(rstr, runs, b, l);

        *offset++ = (CeedInt)RestrictionIndex(rstr, e, 0, runs->first_nodes[r]);
        top       = SizeMax(top, RestrictionIndex(rstr, e, 0, runs->first_nodes[r + 1] - 1));
      }
    }
    runs->tops[b] = (CeedInt)top;
  }
}

static void ListBands(CeedElemRestriction rstr, CeedSize num_batches, Runs *runs) {
  static const int shifts[] = {0, -1, 1};
  CeedInt8        *entry    = runs->bands;

  for (CeedSize b = 0; b < num_batches; b++) {
    for (CeedInt k = 0; k < runs->num_bands; k++) {
      for (CeedInt n = 0; n < rstr->elem_size; n++) {
        for (CeedInt l = 0; l < runs->width; l++) {
          *entry++ = (CeedInt8)RestrictionCoefficient(rstr, ElementAt(rstr, runs, b, l), n, n + shifts[k]);
        }
      }
    }
  }
}

static int FillRuns(CeedElemRestriction rstr, Runs *runs) {
  Ceed           ceed        = CeedOf(rstr);
  const CeedSize num_batches = DivideUp(rstr->num_elem, runs->width), num_padded = num_batches * runs->width;

  runs->comp_stride   = rstr->type == CEED_RESTRICTION_STRIDED ? rstr->l_strides.comp : rstr->comp_stride;
  runs->is_interlaced = rstr->num_comp == 1 || runs->comp_stride == 1;
  CEED_CALL(CEED_NEW(ceed, (CeedSize)rstr->elem_size + 1, &runs->first_nodes));
  FindRuns(rstr, runs);
  CEED_CALL(CEED_NEW_ALIGNED(ceed, num_padded * runs->num_runs, &runs->offsets));
  CEED_CALL(CEED_NEW(ceed, num_batches, &runs->tops));
  ListOffsets(rstr, num_batches, runs);
  if (rstr->orientation == ORIENTATION_NONE) return CEED_ERROR_SUCCESS;
  runs->num_bands = rstr->orientation == ORIENTATION_SIGNS ? 1 : 3;
  CEED_CALL(CEED_NEW(ceed, SizeProduct(num_padded * runs->num_bands, rstr->elem_size), &runs->bands));
  ListBands(rstr, num_batches, runs);
  return CEED_ERROR_SUCCESS;
}

int RunsOf(CeedElemRestriction rstr, CeedInt width, const Runs **runs) {
  int        err   = CEED_ERROR_SUCCESS;
  RunsCache *cache = ObjectFindAttachment(rstr, DestroyCache);
  Runs      *fresh = NULL;

  if (!cache) {
    CEED_CALL(CEED_NEW(CeedOf(rstr), 1, &cache));
    ObjectAttach(rstr, &cache->attachment, DestroyCache);
  }
  for (*runs = cache->list; *runs; *runs = (*runs)->next) {
    if ((*runs)->width == width) return CEED_ERROR_SUCCESS;
  }
  CEED_TRY(CEED_NEW(CeedOf(rstr), 1, &fresh));
  *fresh = (Runs){.width = width, .next = cache->list};
  CEED_TRY(FillRuns(rstr, fresh));
  *runs = cache->list = fresh;
  fresh               = NULL;
done:
  FreeRuns(fresh);
  return err;
}
