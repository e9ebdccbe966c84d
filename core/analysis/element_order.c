#include "core/analysis/element_order.h"

#include <math.h>
#include <stdlib.h>

#include "core/analysis/index_map.h"
#include "core/memory.h"

// The running maximum of the offsets is stored once for this many elements.
enum { RUNNING_MAX_PERIOD = 32 };

// An order is judged by the sectors that a few windows of its elements touch. A window is a small part of any cache.
enum { NUM_WINDOWS = 4, WINDOW_NODES = 1 << 15 };

static void DestroyOrder(Attachment *attachment) {
  ElementOrder *order = (ElementOrder *)attachment;

  free(order->elements);
  free(order->running_max);
  free(order);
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
static CeedSize NumSectors(CeedElemRestriction rstr, int sector_length) {
  return SizeMin(rstr->l_size, INT32_MAX) / sector_length + 1;
}

// A stable counting sort, by the lowest sector that each element touches.
static int SortElements(CeedElemRestriction rstr, int sector_length, CeedInt *elements) {
  int      err  = CEED_ERROR_SUCCESS;
  CeedInt *keys = NULL, *starts = NULL;

  CEED_TRY(CEED_NEW_ALIGNED(CeedOf(rstr), rstr->num_elem, &keys));
  CEED_TRY(CEED_NEW(CeedOf(rstr), NumSectors(rstr, sector_length) + 1, &starts));
  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    keys[e] = LowestOffset(rstr, e) / sector_length;
    starts[keys[e] + 1]++;
  }
  for (CeedSize key = 0; key < NumSectors(rstr, sector_length); key++) starts[key + 1] += starts[key];
  for (CeedInt e = 0; e < rstr->num_elem; e++) elements[starts[keys[e]]++] = e;
done:
  free(keys);
  free(starts);
  return err;
}

static CeedSize WindowLength(CeedElemRestriction rstr) { return DivideUp(WINDOW_NODES, rstr->elem_size); }

static int CountSectors(const ElementOrder *order, CeedElemRestriction rstr, int sector_length, CeedSize *count) {
  const CeedSize length = WindowLength(rstr);
  unsigned char *last_window;  // The last window to touch each sector, counted from 1.

  CEED_CALL(CEED_NEW(CeedOf(rstr), NumSectors(rstr, sector_length), &last_window));
  *count = 0;
  for (int window = 1; window <= NUM_WINDOWS; window++) {
    const CeedSize first = SamplePlace(rstr->num_elem - length, window);

    for (CeedSize position = first; position < first + length; position++) {
      for (CeedInt n = 0; n < rstr->elem_size; n++) {
        unsigned char *mark = &last_window[ElementOrderOffsets(order, rstr, position)[n] / sector_length];

        *count += *mark != window;
        *mark = (unsigned char)window;
      }
    }
  }
  free(last_window);
  return CEED_ERROR_SUCCESS;
}

static int ChooseOrder(CeedElemRestriction rstr, ElementOrderRule rule, ElementOrder *order) {
  const int sector_length = rule.sector_bytes / (int)sizeof(CeedScalar);
  CeedSize  given, sorted;

  if (rstr->num_elem <= WindowLength(rstr)) return CEED_ERROR_SUCCESS;
  CEED_CALL(CountSectors(order, rstr, sector_length, &given));
  CEED_CALL(CEED_NEW_ALIGNED(CeedOf(rstr), rstr->num_elem, &order->elements));
  CEED_CALL(SortElements(rstr, sector_length, order->elements));
  CEED_CALL(CountSectors(order, rstr, sector_length, &sorted));
  if ((double)sorted > rule.max_traffic * (double)given) {
    free(order->elements);
    order->elements = NULL;
  }
  return CEED_ERROR_SUCCESS;
}

static int FindRunningMax(CeedElemRestriction rstr, ElementOrder *order) {
  CEED_CALL(CEED_NEW(CeedOf(rstr), DivideUp(rstr->num_elem, RUNNING_MAX_PERIOD), &order->running_max));
  RestrictionFindRunningMax(rstr, order->elements, RUNNING_MAX_PERIOD, order->running_max);
  return CEED_ERROR_SUCCESS;
}

CeedSize ElementOrderMaxOffset(const ElementOrder *order, CeedSize count) {
  return order->running_max[(count - 1) / RUNNING_MAX_PERIOD];
}

int ElementOrderOf(CeedElemRestriction rstr, ElementOrderRule rule, const ElementOrder **order) {
  int           err = CEED_ERROR_SUCCESS;
  ElementOrder *fresh;

  *order = ObjectFindAttachment(RestrictionOwner(rstr), DestroyOrder);
  if (*order) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(CeedOf(rstr), 1, &fresh));
  CEED_TRY(ChooseOrder(rstr, rule, fresh));
  CEED_TRY(FindRunningMax(rstr, fresh));
  ObjectAttach(RestrictionOwner(rstr), &fresh->attachment, DestroyOrder);
  *order = fresh;
done:
  if (err) DestroyOrder(&fresh->attachment);
  return err;
}
