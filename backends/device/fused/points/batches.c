#include "backends/device/fused/points/batches.h"

#include <stdlib.h>

// These enumerations must match those in jit-source/fused/points_batch.h.
enum { ROW_POSITION, ROW_NUMBER, ROW_POINTS, ROW_LIVE, ROW_SKIPPED, ROW_CARRY, ROW_RUN_LENGTH, ROW_RUNS, ROW_SLOTS };
enum { SPLIT_ELEMENT, SPLIT_FIRST_CARRY, SPLIT_CARRIES, SPLIT_LENGTH };
enum { RUN_SHIFT = 16 };

// The tables on the host, and the next point that no batch has yet: point `n` of element `e`.
typedef struct {
  BatchRule     rule;
  PointCounts   counts;
  PointBatches *batches;
  int32_t      *rows, *splits;
  CeedInt       e, n;
  CeedInt       last;  // The place of the mesh's last element in the tables.
} Dealer;

int BatchRowLength(int num_slots) { return ROW_SLOTS + 2 * num_slots; }

static CeedInt CountOf(const PointCounts *counts, CeedInt e) {
  if (counts->offsets) return counts->offsets[e + 1] - counts->offsets[e];
  return counts->counts ? counts->counts[e] : counts->count;
}

static bool StartsPeriod(const Dealer *dealer, CeedInt e) {
  return dealer->counts.period && (e % dealer->counts.period == 0 || e == dealer->last || e == dealer->last + 1);
}

// A batch that does not end a period has filled either its slots or, but for less than a piece, its points.
static CeedSize BoundBatches(BatchRule rule, const PointCounts *counts) {
  CeedSize num_points = 0;

  for (CeedInt e = 0; e < counts->num_elem; e++) num_points += CountOf(counts, e);
  return num_points / (rule.max_points - rule.min_piece + 1) + counts->num_elem / rule.num_slots +
         (counts->period ? counts->num_elem / counts->period + 2 : 0) + 2;
}

// Records that the batch of `row` continues the element at which the dealer stands.
static void AddCarry(Dealer *dealer, int32_t *row) {
  PointBatches *batches = dealer->batches;
  int32_t      *split   = dealer->splits + batches->num_splits * SPLIT_LENGTH;

  if (batches->num_splits && split[SPLIT_ELEMENT - SPLIT_LENGTH] == dealer->e) {
    split -= SPLIT_LENGTH;
  } else {
    split[SPLIT_ELEMENT]     = dealer->e;
    split[SPLIT_FIRST_CARRY] = (int32_t)batches->num_carries;
    batches->num_splits++;
  }
  split[SPLIT_CARRIES]++;
  row[ROW_CARRY] = (int32_t)batches->num_carries++;
}

static void FillSlots(Dealer *dealer, int32_t *row) {
  const BatchRule rule = dealer->rule;
  int             live = 0, num_points = 0;

  for (; dealer->e < dealer->counts.num_elem && live < rule.num_slots; dealer->e++, dealer->n = 0) {
    const CeedInt rest = CountOf(&dealer->counts, dealer->e) - dealer->n, room = rule.max_points - num_points;

    if (live && StartsPeriod(dealer, dealer->e)) break;
    if (!rest && !rule.stores_nodes) continue;
    if (rest > room && room < rule.min_piece) break;
    num_points += CeedIntMin(rest, room);
    row[ROW_SLOTS + live]                    = dealer->e;
    row[ROW_SLOTS + rule.num_slots + live++] = num_points;
    if (rest <= room) continue;
    dealer->n += room;
    break;
  }
  row[ROW_LIVE]   = live;
  row[ROW_POINTS] = num_points;
}

// Cuts each element's points into runs of one length, which is as short as leaves a slot for the sums of each run.
static void CutRuns(BatchRule rule, int32_t *row) {
  const int length = (int)SizeMax(rule.min_run, DivideUp(row[ROW_POINTS], rule.num_slots - row[ROW_LIVE] + 1));
  int32_t  *ends   = row + ROW_SLOTS + rule.num_slots;

  for (int slot = 0, start = 0; slot < rule.num_slots; slot++) {
    const int end = slot < row[ROW_LIVE] ? ends[slot] : start;

    row[ROW_RUNS] += end - start <= length ? end > start : (end - start + length - 1) / length;
    ends[slot] = row[ROW_RUNS] << RUN_SHIFT | end;
    start      = end;
  }
  row[ROW_RUN_LENGTH] = length;
}

// Points that are numbered consecutively spare the kernel the load of their numbers.
static void LocatePoints(const CeedInt *offsets, int32_t *row) {
  const CeedInt *numbers = offsets + (row[ROW_POSITION] = offsets[row[ROW_SLOTS]] + row[ROW_SKIPPED]);
  const int      count   = row[ROW_POINTS];
  int            differs = 0;

  for (int p = 1; p < count; p++) differs |= (numbers[p] - p) ^ numbers[0];
  row[ROW_NUMBER] = differs ? -1 : count ? numbers[0] : 0;
}

static void Deal(Dealer *dealer) {
  for (int32_t *row = dealer->rows; dealer->e < dealer->counts.num_elem;
       row += BatchRowLength(dealer->rule.num_slots)) {
    row[ROW_SKIPPED] = dealer->n;
    if (dealer->n && dealer->rule.stores_nodes) AddCarry(dealer, row);
    FillSlots(dealer, row);
    CutRuns(dealer->rule, row);
    if (dealer->counts.offsets) LocatePoints(dealer->counts.offsets, row);
    dealer->batches->num_batches += row[ROW_LIVE] > 0;
  }
}

static int KeepFirstElements(const Dealer *dealer, Ceed ceed) {
  PointBatches *batches = dealer->batches;

  CEED_CALL(CEED_NEW(ceed, batches->num_batches + batches->num_splits, &batches->first_elements));
  CeedInt *next = batches->first_elements;

  for (CeedSize i = 0; i < batches->num_batches; i++)
    *next++ = dealer->rows[i * BatchRowLength(dealer->rule.num_slots) + ROW_SLOTS];
  for (CeedSize i = 0; i < batches->num_splits; i++) *next++ = dealer->splits[i * SPLIT_LENGTH + SPLIT_ELEMENT];
  return CEED_ERROR_SUCCESS;
}

static int Upload(const Dealer *dealer, Ceed ceed) {
  PointBatches *batches     = dealer->batches;
  const size_t  row_bytes   = batches->num_batches * BatchRowLength(dealer->rule.num_slots) * sizeof(int32_t);
  const size_t  split_bytes = batches->num_splits * SPLIT_LENGTH * sizeof(int32_t);

  batches->bytes = row_bytes + split_bytes;
  CEED_CALL(ReusedArraySet(&batches->rows, ceed, dealer->rows, row_bytes));
  return ReusedArraySet(&batches->splits, ceed, dealer->splits, split_bytes);
}

int PointBatchesMake(PointBatches *batches, Ceed ceed, BatchRule rule, PointCounts counts) {
  Dealer dealer = {.rule = rule, .counts = counts, .batches = batches, .last = counts.num_elem - 1};
  int    err    = CEED_ERROR_SUCCESS;

  free(batches->first_elements);
  *batches = (PointBatches){.rows = batches->rows, .splits = batches->splits};
  if (counts.period && !counts.offsets && !counts.counts) {
    batches->repeat = dealer.counts.num_elem = counts.period;
    dealer.last %= counts.period;
  }
  const CeedSize most = BoundBatches(rule, &dealer.counts);

  CEED_TRY(CEED_NEW(ceed, SizeProduct(most, BatchRowLength(rule.num_slots)), &dealer.rows));
  CEED_TRY(CEED_NEW(ceed, most * SPLIT_LENGTH, &dealer.splits));
  Deal(&dealer);
  if (counts.period) CEED_TRY(KeepFirstElements(&dealer, ceed));
  CEED_TRY(Upload(&dealer, ceed));
done:
  free(dealer.rows);
  free(dealer.splits);
  return err;
}

void PointBatchesClear(PointBatches *batches, Ceed ceed) {
  ReusedArrayClear(&batches->rows, ceed);
  ReusedArrayClear(&batches->splits, ceed);
  free(batches->first_elements);
}

static CeedSize CountBelow(const CeedInt *sorted, CeedSize count, CeedInt bound) {
  CeedSize low = 0;

  while (low < count) {
    const CeedSize middle = low + (count - low) / 2;

    if (sorted[middle] < bound) low = middle + 1;
    else count = middle;
  }
  return low;
}

TableRange PointBatchesOfElements(const PointBatches *batches, bool wants_splits, CeedInt first_elem,
                                  CeedInt num_elem) {
  const CeedSize count = wants_splits ? batches->num_splits : batches->num_batches;

  if (!batches->first_elements) return (TableRange){0, count, 0};
  const CeedInt *elements = batches->first_elements + (wants_splits ? batches->num_batches : 0);
  const CeedInt  shift    = batches->repeat ? first_elem - first_elem % batches->repeat : 0;
  const CeedSize first    = CountBelow(elements, count, first_elem - shift);

  return (TableRange){first, CountBelow(elements, count, first_elem - shift + num_elem) - first, shift};
}
