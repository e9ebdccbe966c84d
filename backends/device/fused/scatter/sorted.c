#include "backends/device/fused/scatter/sorted.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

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

int FindSortedScatter(Ceed ceed, CeedElemRestriction rstr, const ElementOrder *element_order, int batch_size,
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
