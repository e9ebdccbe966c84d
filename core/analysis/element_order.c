#include "core/analysis/element_order.h"

#include <math.h>
#include <stdlib.h>

#include "core/analysis/index_map.h"
#include "core/memory.h"

// The running maximum of the offsets is stored once for this many elements.
enum { RUNNING_MAX_PERIOD = 32 };

// An order is judged by the sectors that a few windows of its elements touch. A window is a small part of any cache.
enum { NUM_WINDOWS = 4, WINDOW_NODES = 1 << 15 };

// The two orders of a restriction. A small mesh has only the given one.
typedef struct {
  Attachment   attachment;
  ElementOrder given, sorted;
  double       given_sectors, sorted_sectors;  // The sectors that one component moves for each element.
} Candidates;

static void DestroyCandidates(Attachment *attachment) {
  Candidates *candidates = (Candidates *)attachment;

  free(candidates->given.running_max);
  free(candidates->sorted.elements);
  free(candidates->sorted.running_max);
  free(candidates);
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

static int CountSectors(const ElementOrder *order, CeedElemRestriction rstr, int sector_length, double *mean) {
  const CeedSize length = WindowLength(rstr);
  CeedSize       count  = 0;
  unsigned char *last_window;  // The last window to touch each sector, counted from 1.

  CEED_CALL(CEED_NEW(CeedOf(rstr), NumSectors(rstr, sector_length), &last_window));
  for (int window = 1; window <= NUM_WINDOWS; window++) {
    const CeedSize first = SamplePlace(rstr->num_elem - length, window);

    for (CeedSize position = first; position < first + length; position++) {
      for (CeedInt n = 0; n < rstr->elem_size; n++) {
        unsigned char *mark = &last_window[ElementOrderOffsets(order, rstr, position)[n] / sector_length];

        count += *mark != window;
        *mark = (unsigned char)window;
      }
    }
  }
  free(last_window);
  *mean = (double)count / (double)(NUM_WINDOWS * length);
  return CEED_ERROR_SUCCESS;
}

// No rule takes an order that saves too little on the nodes alone, so such an order is not kept.
static int Measure(CeedElemRestriction rstr, ElementOrderRule rule, Candidates *candidates) {
  const int     sector_length = rule.sector_bytes / (int)sizeof(CeedScalar);
  ElementOrder *sorted        = &candidates->sorted;

  if (rstr->num_elem <= WindowLength(rstr)) return CEED_ERROR_SUCCESS;
  CEED_CALL(CountSectors(&candidates->given, rstr, sector_length, &candidates->given_sectors));
  CEED_CALL(CEED_NEW_ALIGNED(CeedOf(rstr), rstr->num_elem, &sorted->elements));
  CEED_CALL(SortElements(rstr, sector_length, sorted->elements));
  CEED_CALL(CountSectors(sorted, rstr, sector_length, &candidates->sorted_sectors));
  if (candidates->sorted_sectors > rule.max_traffic * candidates->given_sectors) {
    free(sorted->elements);
    sorted->elements = NULL;
  }
  return CEED_ERROR_SUCCESS;
}

static int CandidatesOf(CeedElemRestriction rstr, ElementOrderRule rule, Candidates **candidates) {
  *candidates = ObjectFindAttachment(RestrictionOwner(rstr), DestroyCandidates);
  if (*candidates) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(CeedOf(rstr), 1, candidates));
  const int err = Measure(rstr, rule, *candidates);

  if (err) DestroyCandidates(&(*candidates)->attachment);
  else ObjectAttach(RestrictionOwner(rstr), &(*candidates)->attachment, DestroyCandidates);
  return err;
}

// The bytes that are fetched in vain, on average, with one of many adjacent ranges of `length` values.
static double WastedBytes(CeedSize length, ElementOrderRule rule) {
  const CeedSize bytes = length * (CeedSize)sizeof(CeedScalar), alignment = bytes & -bytes;

  return (double)(rule.fetch_bytes - SizeMin(alignment, rule.fetch_bytes));
}

// The bytes that an element's share of a strided vector wastes when its neighbours in memory run at other times.
static double StridedWaste(CeedElemRestriction rstr, ElementOrderRule rule) {
  const CeedSize size   = (CeedSize)rstr->elem_size * rstr->num_comp;
  const CeedSize length = SizeMax(1, SizeMin(rstr->l_strides.elem, size));

  return (double)DivideUp(size, length) * WastedBytes(length, rule);
}

// The part of an element's memory traffic that sorting changes.
typedef struct {
  double passes;  // How many times the guide's sectors move. Any restriction with offsets is taken to be like it.
  double wasted;  // The cost of the bytes that strided vectors waste.
} Traffic;

static void AddTraffic(const FieldList *list, CeedElemRestriction guide, ElementOrderRule rule, Traffic *traffic) {
  for (const Evaluation *eval = list->evaluations; eval < list->evaluations + list->num_evaluations; eval++) {
    CeedElemRestriction rstr = eval->rstr;

    if (!rstr) continue;
    if (rstr->type == CEED_RESTRICTION_STRIDED) {
      traffic->wasted += rule.waste_cost * StridedWaste(rstr, rule);
    } else if (RestrictionHasOffsets(rstr)) {
      const CeedSize node_bytes = rstr->num_comp * (CeedSize)sizeof(CeedScalar);
      const CeedSize passes = RestrictionIsInterlaced(rstr) ? DivideUp(node_bytes, rule.sector_bytes) : rstr->num_comp;

      traffic->passes += (double)passes * rstr->elem_size / guide->elem_size;
    }
  }
}

static bool SortingPays(const Problem *problem, CeedElemRestriction guide, ElementOrderRule rule,
                        const Candidates *candidates) {
  Traffic traffic = {0};

  if (!candidates->sorted.elements) return false;
  AddTraffic(&problem->in, guide, rule, &traffic);
  AddTraffic(&problem->out, guide, rule, &traffic);
  const double bytes = traffic.passes * rule.sector_bytes;

  return bytes * candidates->sorted_sectors + traffic.wasted <= rule.max_traffic * bytes * candidates->given_sectors;
}

static int FindRunningMax(CeedElemRestriction rstr, ElementOrder *order) {
  if (order->running_max) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(CeedOf(rstr), DivideUp(rstr->num_elem, RUNNING_MAX_PERIOD), &order->running_max));
  RestrictionFindRunningMax(rstr, order->elements, RUNNING_MAX_PERIOD, order->running_max);
  return CEED_ERROR_SUCCESS;
}

CeedSize ElementOrderMaxOffset(const ElementOrder *order, CeedSize count) {
  return order->running_max[(count - 1) / RUNNING_MAX_PERIOD];
}

int ElementOrderOf(const Problem *problem, CeedElemRestriction guide, ElementOrderRule rule,
                   const ElementOrder **order) {
  Candidates *candidates;

  CEED_CALL(CandidatesOf(guide, rule, &candidates));
  ElementOrder *chosen = SortingPays(problem, guide, rule, candidates) ? &candidates->sorted : &candidates->given;

  CEED_CALL(FindRunningMax(guide, chosen));
  *order = chosen;
  return CEED_ERROR_SUCCESS;
}
