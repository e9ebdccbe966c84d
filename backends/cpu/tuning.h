// The constants of the CPU backend that were fitted by measurement, each with its reason. They choose among programs
// that are all correct.
#pragma once

#include <ceed/types.h>

// The shape of a batch.
typedef struct {
  int small_batch_bytes;  // A batch of small elements grows to this size, which leaves room in L1.
  int max_vectors;        // More vectors of elements in a batch save no more of the steps' overhead.
  // A larger batch calls the QFunction one z plane at a time, to stay in L1. Point data counts twice, for its
  // transposed copy.
  int max_whole_batch_bytes;
  // Past this, an element in each lane outgrows L2. Matrix products are blocked, and so bear a multiple of it.
  int max_batch_bytes, dense_batch_factor;
  // A single-element batch leaves lanes idle in its contractions, so it needs long rows and many points.
  int min_single_row, min_single_points;
  int min_single_matrix_points;  // An element matrix from this size on outgrows the cache with an element in each lane.
  // A single-element batch saves transposing point data, which costs more in wider vectors. It wins once point data
  // times row length times lanes is this multiple of the other arrays.
  int min_single_saving;
  int chain_bytes;        // Components are contracted together while one array of them all is this small.
  int matrix_part_bytes;  // A tensor element's matrix is finished in parts of this size, which stay in L1.
} BatchTuning;

// Software prefetching.
typedef struct {
  // A stream is prefetched this fraction faster than it is consumed, so that the last one is not late.
  double rate_margin;
  int    max_stride_lines;       // The hardware fills in the gaps between prefetches only up to this stride.
  int    max_distance_bytes;     // A stream that is further ahead than this has jumped, and starts again.
  int    max_component_streams;  // With more components in separate ranges, the hardware prefetcher does as well.
  int    resident_values;        // A line stays in L2 while this many values of its vector go by, with their data.
  int    min_evicted_lines;      // With fewer for each element, the hardware prefetcher finds them itself.
  // A core stalls if it asks for many lines at once, so a list of lines is prefetched in parts between the steps.
  int lines_at_once, max_list_parts;
} PrefetchTuning;

// The work of several threads.
typedef struct {
  // More partitions even out the threads' finishes, but fewer of their nodes are found in cache.
  int max_partitions_per_thread, min_partition_batches;
  int min_vector_partition;  // Fewer entries of a vector do not repay waking a thread.
} ThreadTuning;

typedef struct {
  const char    *instruction_set;  // What the table was fitted on.
  BatchTuning    batch;
  PrefetchTuning prefetch;
  ThreadTuning   threads;
} CpuTuning;

// The table of an instruction set such as "avx2". One that has no table of its own gets that of AVX-512.
const CpuTuning *CpuTuningFor(const char *instruction_set);
