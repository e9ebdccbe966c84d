// The constants of the CPU backend that were fitted by measurement, each with its reason. They choose among programs
// that are all correct.
#pragma once

#include "core/analysis/element_order.h"

// The shape of a batch.
typedef struct {
  int small_batch_bytes;  // A batch of small elements grows to this size, which leaves room in L1.
  int max_vectors;        // Past this many SIMD vectors of elements, a batch saves no more overhead.
  // A larger batch calls the QFunction one z plane at a time, to stay in L1. Point data counts twice, for its
  // transposed copy.
  int max_whole_batch_bytes;
  // If a batch with an element in each lane would exceed max_batch_bytes, elements come singly, to stay in L2. Dense
  // bases use a blocked matrix product, so their limit is dense_batch_factor times larger.
  int max_batch_bytes, dense_batch_factor;
  int max_planes_bytes;  // The same limit for a batch that runs by planes, whose outputs reuse the memory of its
                         // inputs.
  // A single-element batch leaves lanes idle in its contractions, so it needs this many points along an axis, and in
  // all.
  int min_single_row, min_single_points;
  // From this many points on, element matrices outgrow the cache with an element in each lane.
  int min_single_matrix_points;
  // A single-element batch saves transposing point data, which costs more in wider vectors. It wins once the bytes of
  // point data, times the row length, times the lanes, reach this multiple of the other arrays' bytes.
  int min_single_saving;
  // Where shuffles are cheap, it also needs this many stored values for each contraction, and more by this multiple of
  // the idle lanes for each busy one.
  double min_single_data, idle_lane_cost;
  int    component_group_bytes;  // Components are contracted together while their point values fit in this size.
  // At points, a batch has at most this many, which keeps it near L1. An odd number of cache lines in a row spreads the
  // rows over the cache's sets.
  int max_points;
  // A basis that is applied by itself takes all of a call's elements at once while a component of them has this size.
  // That saves copying the arrays, but its contractions run from L3.
  int max_call_bytes;
  int matrix_part_bytes;  // A tensor element's matrix is finished in parts of this size, which stay in L1.
} BatchTuning;

// Software prefetching.
typedef struct {
  // A stream is prefetched this fraction faster than it is consumed, so that the last in the queue is not late.
  double rate_margin;
  int    max_stride_lines;    // The hardware fills in the gaps between prefetches only up to this stride.
  int    min_spare_stride;    // From this many bytes for each prefetch, Zen cores drop some unless they use the spares.
  int    max_distance_bytes;  // A stream that is prefetched further ahead than this has jumped back, and restarts.
  int    max_component_streams;  // With more components in separate ranges, the hardware prefetcher does as well.
  int    resident_values;        // A cache line stays in L2 while batches advance by this many L-vector entries.
  int    min_evicted_lines;      // With fewer evicted lines for each element, the hardware prefetcher suffices.
  // A QFunction call with more bytes of arrays fills L1, so zeroing its outputs issues no spare prefetches.
  int max_spare_call_bytes;
  // A core stalls if it asks for many lines at once, so a list of lines is prefetched in parts between the steps.
  int lines_at_once, max_list_parts;
  int point_lead;  // At points, data is prefetched this many points ahead, about the latency of main memory.
} PrefetchTuning;

// When the structure of a dense basis is used. In small elements, many short steps lose to a few dense products.
typedef struct {
  // Kronecker factors are used if the nonzeros of the two matrices reach this multiple of the instructions that
  // interpolate with the factors.
  double min_factor_saving;
  int    min_skipped_zeros;  // Fewer entries in blocks of zeros do not repay sorting the nodes.
} DenseTuning;

// How work is divided among threads.
typedef struct {
  // More partitions even out the threads' finishes, but shorter ones reuse fewer cached nodes.
  int max_partitions_per_thread, min_partition_batches;
  int min_vector_partition;  // Fewer entries of a vector do not repay waking a thread.
  // Bins beat a colouring with more colours, whose batches are too far apart to share cached nodes, or one in which
  // threads wait for this fraction of the time that they work.
  int    max_colours;
  double max_idle;
  int    bin_range_bytes;  // The range of a vector into which one bin is emptied stays in L2.
  int    max_bins;         // A batch writes to a line of each bin, and these lines stay in L1.
} ThreadTuning;

typedef struct {
  BatchTuning    batch;
  PrefetchTuning prefetch;
  ThreadTuning   threads;
  // Scattered point data cost a Zen 5 core about 0.1 ns for each byte, up to 200 ns for an element, which is four times
  // the cost of nodes from L3. So only operators with little point data are reordered. Any good order moves a line
  // about twice at most, and is kept. A cluster's lines of two vectors stay in L2.
  ElementOrderRule element_order;
  DenseTuning      dense;
} CpuTuning;

// The table of a set of kernels such as "avx2". A set with no table of its own gets that of the Xeons.
CpuTuning CpuTuningFor(const char *instruction_set);
