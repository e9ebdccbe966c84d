#include "backends/cpu/tuning.h"

#include <string.h>

#include "core/memory.h"

// The one table so far was fitted on Xeons, with vectors of eight doubles and of four.
static const CpuTuning tunings[] = {{
    .instruction_set = "avx512",
    .batch =
        {
            .small_batch_bytes        = 16 << 10,
            .max_vectors              = 18,
            .max_whole_batch_bytes    = 28 << 10,
            .max_batch_bytes          = 768 << 10,
            .max_planes_bytes = 1600 << 10,
.min_single_data=0.125,.idle_lane_cost=0.45,
            .dense_batch_factor       = 8,
            .min_single_row           = 5,
            .min_single_points        = 100,
            .min_single_matrix_points = 401,
            .min_single_saving        = 31,
            .component_group_bytes    = 4 << 10,
            .max_points               = 120,
            .max_call_bytes           = 8 << 20,
            .matrix_part_bytes        = 16 << 10,
        },
    .prefetch =
        {
            .rate_margin           = 0.0625,
            .max_stride_lines      = 2,
            .min_spare_stride = 20,
            .max_distance_bytes    = 256 << 10,
            .max_component_streams = 4,
            .resident_values       = 2048,
            .min_evicted_lines     = 2,
            .lines_at_once         = 8,
            .point_lead            = 64,
            .max_list_parts        = 64,
        },
    .threads =
        {
            .max_partitions_per_thread = 32,
            .min_partition_batches     = 8,
            .min_vector_partition      = 8192,
.max_colours = 16,
.max_idle = 0.5,
.bin_range_bytes = 256 << 10,
.max_bins = 64,
        },
    .element_order =
        {
            .sector_bytes  = 64,
            .fetch_bytes   = 64,
            .stream_bytes  = 2048,
            .waste_cost    = 4,
            .max_traffic   = 0.7,
            .min_excess    = 4,
            .cluster_nodes = 4096,
        },
    .dense =
        {
            .min_factor_saving = 2.1,
            .min_skipped_zeros = 256,
        },
}};

#include "/tmp/cpu/knob.h" //KNOB
const CpuTuning *CpuTuningFor(const char *instruction_set) {
static CpuTuning t; t=tunings[0]; //KNOB
#define K(g,n) t.g.n=KNOB(n,t.g.n); //KNOB
K(batch,small_batch_bytes)K(batch,max_whole_batch_bytes)K(batch,max_batch_bytes)K(batch,min_single_saving)K(batch,min_single_row)K(batch,component_group_bytes)K(prefetch,min_spare_stride)K(prefetch,lines_at_once)K(prefetch,resident_values)K(prefetch,min_evicted_lines)K(batch,max_vectors) return &t; //KNOB
  for (const CpuTuning *tuning = tunings; tuning < tunings + COUNT_OF(tunings); tuning++) {
    if (!strcmp(tuning->instruction_set, instruction_set)) return tuning;
  }
  return &tunings[0];
}
