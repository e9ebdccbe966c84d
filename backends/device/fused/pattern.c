#include "backends/device/fused/pattern.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

// Each of a few samples stands as the model in turn, and further ones judge it.
enum { NUM_MODELS = 4, NUM_JUDGES = 8, SECTOR_BYTES = 32 };

// The golden ratio spreads the samples so that they follow no period of the mesh.
static const CeedInt *SampleBatch(CeedElemRestriction rstr, int batch_size, int sample) {
  const CeedSize num_batches = rstr->num_elem / batch_size;
  const CeedSize batch       = (CeedSize)((double)num_batches * fmod(0.5 + sample * 0.6180339887498949, 1));

  return RestrictionOffsets(rstr) + batch * batch_size * rstr->elem_size;
}

// Sorting keys are pairs of an offset and its node.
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

  *sector = offset / (CeedSize)(SECTOR_BYTES / sizeof(CeedScalar));
  return *sector != previous;
}

// The sectors that the judges would touch.
static int Judge(CeedElemRestriction rstr, int batch_size, const NodePair *pairs, int count) {
  int num_sectors = 0;

  for (int sample = NUM_MODELS; sample < NUM_MODELS + NUM_JUDGES; sample++) {
    const CeedInt *offsets    = SampleBatch(rstr, batch_size, sample);
    CeedSize       sectors[2] = {-1, -1};

    for (const NodePair *pair = pairs; pair < pairs + count; pair++) {
      num_sectors += EntersSector(offsets[pair->first], &sectors[0]);
      if (pair->second == NO_NODE || offsets[pair->second] == offsets[pair->first]) continue;
      num_sectors += EntersSector(offsets[pair->second], &sectors[1]);
    }
  }
  return num_sectors;
}

int FindPattern(Ceed ceed, CeedElemRestriction rstr, int batch_size, Pattern *pattern) {
  const int num_nodes = batch_size * rstr->elem_size;
  int       best = 0, least = INT_MAX;

  CEED_CALL(CEED_NEW(ceed, num_nodes, &pattern->pairs));
  for (int model = 0; model < NUM_MODELS; model++) {
    const int count       = PairNodes(SampleBatch(rstr, batch_size, model), num_nodes, pattern->pairs);
    const int num_sectors = Judge(rstr, batch_size, pattern->pairs, count);

    if (num_sectors < least) best = model, least = num_sectors;
  }
  pattern->count = PairNodes(SampleBatch(rstr, batch_size, best), num_nodes, pattern->pairs);
  return CEED_ERROR_SUCCESS;
}
