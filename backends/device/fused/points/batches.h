// How the points of a mesh are dealt to thread blocks. A batch is a range of the list of points, of bounded length,
// from a bounded number of elements. An element may be split among several batches, so every block has about the same
// work however the points lie. The kernel reads all this from a table, and so does not depend on it.
#pragma once

#include "backends/device/fused/points/reused.h"

typedef struct {
  int  max_points, num_slots;  // What a batch can hold. Each of its elements takes a slot.
  int  min_run;                // A thread of the transpose sums at least this many points, if the element has them.
  int  min_piece;              // A batch with less room than this does not start an element that it cannot finish.
  bool stores_nodes;  // An output is stored and not added, so empty elements count, and split ones need carries.
} BatchRule;

// The number of points in each element, from the first of these that is not NULL or zero.
typedef struct {
  CeedInt        num_elem;
  const CeedInt *offsets;  // Those of a restriction at points.
  const CeedInt *counts;
  CeedInt        count;
  // If positive, batches end at each multiple of this many elements, and before the last element. A launch can then
  // take the elements between two such places. If all counts are equal, the tables hold just one period.
  CeedInt period;
} PointCounts;

// The two tables on the device, laid out as jit-source/fused/points_batch.h reads them.
typedef struct {
  ReusedArray rows, splits;
  CeedSize    num_batches, num_splits, num_carries;
  size_t      bytes;
  CeedInt     repeat;  // If positive, the tables serve each range of this many elements in turn.
  // With a period: on the host, the first element of each batch, and then each split element.
  CeedInt *first_elements;
} PointBatches;

// The ints in a batch's row of the table.
int BatchRowLength(int num_slots);

// Fills in batches that are zeroed, or that were made for other counts. They must be cleared even after a failure.
int  PointBatchesMake(PointBatches *batches, Ceed ceed, BatchRule rule, PointCounts counts);
void PointBatchesClear(PointBatches *batches, Ceed ceed);

typedef struct {
  CeedSize first, count;
  CeedInt  first_elem;  // What to add to the table's elements.
} TableRange;

// The batches, or the split elements, that belong to a range of elements. With no period, the range must have them all.
TableRange PointBatchesOfElements(const PointBatches *batches, bool wants_splits, CeedInt first_elem, CeedInt num_elem);
