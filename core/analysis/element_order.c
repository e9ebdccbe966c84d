#include "core/analysis/element_order.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/analysis/clusters.h"
#include "core/analysis/index_map.h"
#include "core/attachment.h"
#include "core/memory.h"

// The running maximum of the offsets is stored once for this many elements.
enum { RUNNING_MAX_PERIOD = 32 };

// An order is judged by the sectors that a few windows of its elements touch. A window is a small part of any cache.
enum { NUM_WINDOWS = 4, WINDOW_NODES = 1 << 15 };

// The two orders of a restriction. The sorted one is sought only once a problem might gain from it.
typedef struct {
  Attachment   attachment;
  ElementOrder given, sorted;
  bool         has_sought;
  double       given_sectors, sorted_sectors;  // The sectors that one component moves for each element.
} Candidates;

static int SectorLength(ElementOrderRule rule) { return rule.sector_bytes / (int)sizeof(CeedScalar); }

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

// An order that moves fewer sectors for each element than this needs no other.
static double GoodEnough(CeedElemRestriction rstr, ElementOrderRule rule) {
  const CeedSize length = rstr->l_size / (RestrictionIsInterlaced(rstr) ? 1 : rstr->num_comp);

  return rule.min_excess * (double)length / SectorLength(rule) / rstr->num_elem;
}

// Replaces the sorted order by clusters, if they move fewer sectors.
static int TryClusters(CeedElemRestriction rstr, ElementOrderRule rule, Candidates *candidates) {
  int          err       = CEED_ERROR_SUCCESS;
  ElementOrder clustered = {0};
  double       sectors;

  CEED_CALL(CEED_NEW_ALIGNED(CeedOf(rstr), rstr->num_elem, &clustered.elements));
  CEED_TRY(ClusterElements(rstr, DivideUp(rule.cluster_nodes, rstr->elem_size), clustered.elements));
  CEED_TRY(CountSectors(&clustered, rstr, SectorLength(rule), &sectors));
  if (sectors < candidates->sorted_sectors) {
    memcpy(candidates->sorted.elements, clustered.elements, rstr->num_elem * sizeof *clustered.elements);
    candidates->sorted_sectors = sectors;
  }
done:
  free(clustered.elements);
  return err;
}

// No problem takes an order that saves too little on the nodes alone, so such an order is not kept.
static int SeekOrder(CeedElemRestriction rstr, ElementOrderRule rule, Candidates *candidates) {
  static atomic_ullong num_orders;
  int                  err    = CEED_ERROR_SUCCESS;
  ElementOrder        *sorted = &candidates->sorted;

  CEED_CALL(CEED_NEW_ALIGNED(CeedOf(rstr), rstr->num_elem, &sorted->elements));
  CEED_TRY(SortElements(rstr, SectorLength(rule), sorted->elements));
  CEED_TRY(CountSectors(sorted, rstr, SectorLength(rule), &candidates->sorted_sectors));
  if (rule.cluster_nodes && candidates->sorted_sectors >= GoodEnough(rstr, rule))
    CEED_TRY(TryClusters(rstr, rule, candidates));
  sorted->serial         = ++num_orders;
  candidates->has_sought = true;
done:
  if (err || candidates->sorted_sectors > rule.max_traffic * candidates->given_sectors) {
    free(sorted->elements);
    sorted->elements = NULL;
  }
  return err;
}

// A mesh that fits in one window moves no sectors, as far as its order goes.
static int CandidatesOf(CeedElemRestriction rstr, ElementOrderRule rule, Candidates **candidates) {
  *candidates = AttachmentFirst(RestrictionOwner(rstr), DestroyCandidates);
  if (*candidates) return CEED_ERROR_SUCCESS;
  Candidates fresh = {0};

  if (rstr->num_elem > WindowLength(rstr))
    CEED_CALL(CountSectors(&fresh.given, rstr, SectorLength(rule), &fresh.given_sectors));
  CEED_CALL(CEED_NEW(CeedOf(rstr), 1, candidates));
  **candidates = fresh;
  AttachmentPublish(RestrictionOwner(rstr), &(*candidates)->attachment, DestroyCandidates);
  return CEED_ERROR_SUCCESS;
}

// The bytes that are fetched in vain, on average, with one of many adjacent ranges of `length` values.
static double WastedBytes(CeedSize length, ElementOrderRule rule) {
  const CeedSize bytes = length * (CeedSize)sizeof(CeedScalar), alignment = bytes & -bytes;

  return (double)(rule.fetch_bytes - SizeMin(alignment, rule.fetch_bytes) + SizeMin(bytes, rule.stream_bytes));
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

// The most sectors for each element with which another order pays.
static double BreakEven(const Problem *problem, CeedElemRestriction guide, ElementOrderRule rule,
                        double given_sectors) {
  Traffic traffic = {0};

  if (given_sectors < GoodEnough(guide, rule)) return 0;
  AddTraffic(&problem->in, guide, rule, &traffic);
  AddTraffic(&problem->out, guide, rule, &traffic);
  return rule.max_traffic * given_sectors - traffic.wasted / (traffic.passes * rule.sector_bytes);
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

static CeedElemRestriction FirstWithOffsets(const FieldList *list) {
  for (const Evaluation *eval = list->evaluations; eval < list->evaluations + list->num_evaluations; eval++) {
    if (eval->rstr && RestrictionHasOffsets(eval->rstr)) return eval->rstr;
  }
  return NULL;
}

CeedElemRestriction ElementOrderGuide(const Problem *problem) {
  CeedElemRestriction output = FirstWithOffsets(&problem->out);

  return output ? output : FirstWithOffsets(&problem->in);
}

int ElementOrderOf(const Problem *problem, CeedElemRestriction guide, ElementOrderRule rule,
                   const ElementOrder **order) {
  Candidates *candidates;

  CEED_CALL(CandidatesOf(guide, rule, &candidates));
  const double most = BreakEven(problem, guide, rule, candidates->given_sectors);

  if (most > 0 && !candidates->has_sought) CEED_CALL(SeekOrder(guide, rule, candidates));
  ElementOrder *chosen =
      candidates->sorted.elements && candidates->sorted_sectors <= most ? &candidates->sorted : &candidates->given;

  CEED_CALL(FindRunningMax(guide, chosen));
  *order = chosen;
  return CEED_ERROR_SUCCESS;
}
