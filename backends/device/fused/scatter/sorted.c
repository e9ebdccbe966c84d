#include "backends/device/fused/scatter/sorted.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

// Two nodes of a batch, counted straight through its elements, that usually are one node of the mesh.
typedef struct {
  int first, second;  // The second may be NO_NODE.
} NodePair;
enum { NO_NODE = -1 };

typedef struct {
  NodePair *pairs;  // Each node of a batch is in one pair.
  int       count;
} SortedScatter;

// The scalars in a sector, the 32-byte unit in which L2 moves memory.
enum { SECTOR_LENGTH = 32 / sizeof(CeedScalar) };

// A scatter order is built from each of a few sampled batches, and the one that touches the fewest sectors on the test
// samples is kept.
enum { NUM_CANDIDATES = 4, NUM_TEST_SAMPLES = 8, NUM_SAMPLES = NUM_CANDIDATES + NUM_TEST_SAMPLES };

// Lists the offsets of each sampled batch, one batch after the other.
static void CopySamples(CeedElemRestriction rstr, const ElementOrder *element_order, int batch_size, CeedInt *offsets) {
  for (int sample = 0; sample < NUM_SAMPLES; sample++) {
    const CeedSize first = SamplePlace(rstr->num_elem / batch_size, sample) * batch_size;

    for (int e = 0; e < batch_size; e++, offsets += rstr->elem_size) {
      memcpy(offsets, ElementOrderOffsets(element_order, rstr, first + e), rstr->elem_size * sizeof *offsets);
    }
  }
}

// Compares sorting keys, in which `first` is an offset and `second` its node.
static int CompareKeys(const void *a, const void *b) {
  const NodePair *x = a, *y = b;

  return x->first != y->first ? (x->first > y->first) - (x->first < y->first) : x->second - y->second;
}

// Sorts the nodes by their offsets and pairs equal ones. Returns the number of pairs.
static int PairNodes(const CeedInt *offsets, int num_nodes, NodePair *pairs) {
  int count = 0;

  for (int n = 0; n < num_nodes; n++) pairs[n] = (NodePair){offsets[n], n};
  qsort(pairs, num_nodes, sizeof *pairs, CompareKeys);
  for (int i = 0; i < num_nodes; i++) {
    const int  node      = pairs[i].second;
    const bool is_paired = i + 1 < num_nodes && pairs[i + 1].first == pairs[i].first;

    pairs[count++] = (NodePair){node, is_paired ? pairs[++i].second : NO_NODE};
  }
  return count;
}

// Whether a thread's sum goes to another sector than its neighbour's did.
static bool EntersSector(CeedInt offset, CeedSize *sector) {
  const CeedSize previous = *sector;

  *sector = offset / SECTOR_LENGTH;
  return *sector != previous;
}

// The sectors that a scatter in the order of `pairs` would touch on the test samples.
static int CountSectors(const CeedInt *samples, int num_nodes, const NodePair *pairs, int count) {
  int num_sectors = 0;

  for (int sample = NUM_CANDIDATES; sample < NUM_SAMPLES; sample++) {
    const CeedInt *offsets    = samples + sample * num_nodes;
    CeedSize       sectors[2] = {-1, -1};

    for (const NodePair *pair = pairs; pair < pairs + count; pair++) {
      num_sectors += EntersSector(offsets[pair->first], &sectors[0]);
      if (pair->second == NO_NODE || offsets[pair->second] == offsets[pair->first]) continue;
      num_sectors += EntersSector(offsets[pair->second], &sectors[1]);
    }
  }
  return num_sectors;
}

static void ChooseCandidate(const CeedInt *samples, int num_nodes, SortedScatter *sorted) {
  int best = 0, least = INT_MAX;

  for (int candidate = 0; candidate < NUM_CANDIDATES; candidate++) {
    const int count       = PairNodes(samples + candidate * num_nodes, num_nodes, sorted->pairs);
    const int num_sectors = CountSectors(samples, num_nodes, sorted->pairs, count);

    if (num_sectors < least) best = candidate, least = num_sectors;
  }
  sorted->count = PairNodes(samples + best * num_nodes, num_nodes, sorted->pairs);
}

// Chooses the order from a sample of the batches. The caller frees the pairs.
static int FindSortedScatter(Ceed ceed, CeedElemRestriction rstr, const ElementOrder *element_order, int batch_size,
                             SortedScatter *sorted) {
  const int num_nodes = batch_size * rstr->elem_size;
  int       err       = CEED_ERROR_SUCCESS;
  CeedInt  *samples;

  CEED_CALL(CEED_NEW(ceed, NUM_SAMPLES * num_nodes, &samples));
  CEED_TRY(CEED_NEW(ceed, num_nodes, &sorted->pairs));
  CopySamples(rstr, element_order, batch_size, samples);
  ChooseCandidate(samples, num_nodes, sorted);
done:
  free(samples);
  return err;
}

// A node's entry in the kernel's table.
static uint32_t TableEntry(NodePlaces places, int elem_size, int node) {
  const int P = places.row_length, n = node % elem_size;

  if (node == NO_NODE) return UINT32_MAX;
  return (uint32_t)node << 16 | (node / elem_size * places.elem_stride + n % P + n / P % P * places.row_stride +
                                 n / P / P * places.plane_stride);
}

static int AddTable(FusedPlan *plan, int index, NodePlaces places, const SortedScatter *sorted) {
  const Evaluation         *eval = &plan->out->evaluations[index];
  const CeedElemRestriction rstr = eval->rstr;
  // The kernel is compiled for the table's width. Whole rounds cost no more, and serve nearly all meshes alike.
  const CeedSize width = RoundUp(sorted->count * rstr->num_comp, plan->config.num_threads) / rstr->num_comp;
  uint32_t      *table;

  CEED_CALL(CEED_NEW(plan->plan.problem->ceed, 2 * width, &table));
  for (int i = 0; i < width; i++) {
    const NodePair pair = i < sorted->count ? sorted->pairs[i] : (NodePair){NO_NODE, NO_NODE};

    table[i]         = TableEntry(places, rstr->elem_size, pair.first);
    table[width + i] = TableEntry(places, rstr->elem_size, pair.second);
  }
  const int err = FusedAddTable(plan, "unsigned", table, 2 * width * sizeof *table, "pairs", eval->number);

  free(table);
  plan->outputs[index].num_pairs = (int)width;
  return err;
}

int FusedSortScatter(FusedPlan *plan, int index, NodePlaces places) {
  const CeedElemRestriction rstr = plan->out->evaluations[index].rstr;
  SortedScatter             sorted;

  if (plan->outputs[index].method != OUTPUT_ATOMIC || !RestrictionHasOffsets(rstr) ||
      rstr->num_elem < plan->config.batch_size) {
    return CEED_ERROR_SUCCESS;
  }
  CEED_CALL(FindSortedScatter(plan->plan.problem->ceed, rstr, plan->element_order, plan->config.batch_size, &sorted));
  const int err = AddTable(plan, index, places, &sorted);

  free(sorted.pairs);
  return err;
}

void EmitPairLookups(const FusedPlan *plan, int index, Text *source) {
  const Evaluation *eval = &plan->out->evaluations[index];
  const int         n = eval->number, num_pairs = plan->outputs[index].num_pairs;
  const CeedSize    count = 2 * DivideUp(num_pairs * eval->rstr->num_comp, plan->config.num_threads);

  Emit(source, "const SortedScatter sorted%d = {/*nodes=*/nodes%d, /*table=*/pairs%d, /*num_pairs=*/%d};", n, n, n,
       num_pairs);
  Emit(source, "unsigned r_entries%d[%td];", n, count);
  Emit(source, "int r_pair_offsets%d[%td];", n, count);
  Emit(source, "FindPairs(batch, sorted%d, scatter%d.r, r_entries%d, r_pair_offsets%d);", n, n, n, n);
}
