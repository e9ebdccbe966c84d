#include "backends/device/fused/route.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

enum { VISITS_PER_TOP = 32 };

// An order is judged by the sectors that a few windows of its visits touch. A window is a small part of any cache.
enum { NUM_WINDOWS = 4, WINDOW_NODES = 1 << 15 };

// A table of visits costs each block one more dependent load, so it must save a fair share of the sectors.
static const double WORTHWHILE_SHARE = 0.85;

static void DestroyRoute(Attachment *attachment) {
  Route *route = (Route *)attachment;

  free(route->elements);
  free(route->tops);
  free(route);
}

CeedSize SamplePlace(CeedSize count, int sample) {
  const double golden_ratio = 1.6180339887498949;

  return (CeedSize)((double)count * fmod(0.5 + sample * golden_ratio, 1));
}

static CeedInt LowestOffset(CeedElemRestriction rstr, CeedInt e) {
  const CeedInt *offsets = RestrictionOffsets(rstr) + (CeedSize)e * rstr->elem_size;
  CeedInt        lowest  = offsets[0];

  for (CeedInt n = 1; n < rstr->elem_size; n++) lowest = offsets[n] < lowest ? offsets[n] : lowest;
  return lowest;
}

// Offsets are 32-bit numbers, however long the vector is.
static CeedSize NumSectors(CeedElemRestriction rstr) { return SizeMin(rstr->l_size, INT32_MAX) / SECTOR_LENGTH + 1; }

// A stable counting sort, by the lowest sector that each element touches.
static int SortElements(CeedElemRestriction rstr, CeedInt *elements) {
  int      err  = CEED_ERROR_SUCCESS;
  CeedInt *keys = NULL, *starts = NULL;

  CEED_TRY(CEED_NEW_ALIGNED(CeedOf(rstr), rstr->num_elem, &keys));
  CEED_TRY(CEED_NEW(CeedOf(rstr), NumSectors(rstr) + 1, &starts));
  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    keys[e] = LowestOffset(rstr, e) / SECTOR_LENGTH;
    starts[keys[e] + 1]++;
  }
  for (CeedSize key = 0; key < NumSectors(rstr); key++) starts[key + 1] += starts[key];
  for (CeedInt e = 0; e < rstr->num_elem; e++) elements[starts[keys[e]]++] = e;
done:
  free(keys);
  free(starts);
  return err;
}

static CeedSize WindowLength(CeedElemRestriction rstr) { return DivideUp(WINDOW_NODES, rstr->elem_size); }

static int CountSectors(const Route *route, CeedElemRestriction rstr, CeedSize *count) {
  const CeedSize length = WindowLength(rstr);
  unsigned char *last_window;  // That touched each sector, counted from 1.

  CEED_CALL(CEED_NEW(CeedOf(rstr), NumSectors(rstr), &last_window));
  *count = 0;
  for (int window = 1; window <= NUM_WINDOWS; window++) {
    const CeedSize first = SamplePlace(rstr->num_elem - length, window);

    for (CeedSize visit = first; visit < first + length; visit++) {
      for (CeedInt n = 0; n < rstr->elem_size; n++) {
        unsigned char *mark = &last_window[RouteOffsets(route, rstr, visit)[n] / SECTOR_LENGTH];

        *count += *mark != window;
        *mark = (unsigned char)window;
      }
    }
  }
  free(last_window);
  return CEED_ERROR_SUCCESS;
}

static int ChooseOrder(CeedElemRestriction rstr, Route *route) {
  CeedSize given, sorted;

  if (rstr->num_elem <= WindowLength(rstr)) return CEED_ERROR_SUCCESS;
  CEED_CALL(CountSectors(route, rstr, &given));
  CEED_CALL(CEED_NEW_ALIGNED(CeedOf(rstr), rstr->num_elem, &route->elements));
  CEED_CALL(SortElements(rstr, route->elements));
  CEED_CALL(CountSectors(route, rstr, &sorted));
  if ((double)sorted > WORTHWHILE_SHARE * (double)given) {
    free(route->elements);
    route->elements = NULL;
  }
  return CEED_ERROR_SUCCESS;
}

static int FindTops(CeedElemRestriction rstr, Route *route) {
  CeedInt top = 0;

  CEED_CALL(CEED_NEW(CeedOf(rstr), DivideUp(rstr->num_elem, VISITS_PER_TOP), &route->tops));
  for (CeedSize visit = 0; visit < rstr->num_elem; visit++) {
    const CeedInt *offsets = RouteOffsets(route, rstr, visit);

    for (CeedInt n = 0; n < rstr->elem_size; n++) top = offsets[n] > top ? offsets[n] : top;
    route->tops[visit / VISITS_PER_TOP] = top;
  }
  return CEED_ERROR_SUCCESS;
}

CeedInt RouteTop(const Route *route, CeedSize num_visits) { return route->tops[(num_visits - 1) / VISITS_PER_TOP]; }

int RouteOf(CeedElemRestriction rstr, const Route **route) {
  int    err = CEED_ERROR_SUCCESS;
  Route *fresh;

  *route = ObjectFindAttachment(RestrictionOwner(rstr), DestroyRoute);
  if (*route) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(CeedOf(rstr), 1, &fresh));
  CEED_TRY(ChooseOrder(rstr, fresh));
  CEED_TRY(FindTops(rstr, fresh));
  ObjectAttach(RestrictionOwner(rstr), &fresh->attachment, DestroyRoute);
  *route = fresh;
done:
  if (err) DestroyRoute(&fresh->attachment);
  return err;
}
