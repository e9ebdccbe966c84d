#include "backends/cpu/tuning.h"

#include <string.h>

// This table was fitted on Xeons, with vectors of eight doubles and of four.
static const CpuTuning xeon = {
    .batch =
        {
            .small_batch_bytes        = 16 << 10,
            .max_vectors              = 18,
            .max_whole_batch_bytes    = 28 << 10,
            .max_batch_bytes          = 768 << 10,
            .max_planes_bytes         = 768 << 10,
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
            .min_spare_stride      = 36,
            .max_distance_bytes    = 256 << 10,
            .max_component_streams = 4,
            .resident_values       = 2048,
            .min_evicted_lines     = 2,
            .max_spare_call_bytes  = 42 << 10,
            .lines_at_once         = 8,
            .point_lead            = 64,
            .max_list_parts        = 64,
        },
    .threads =
        {
            .max_partitions_per_thread = 32,
            .min_partition_batches     = 8,
            .min_vector_partition      = 8192,
            .max_colours               = 16,
            .max_idle                  = 0.5,
            .bin_range_bytes           = 256 << 10,
            .max_bins                  = 64,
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
};

// Zen 5 has a larger L2, cheaper shuffles, and room for many more misses.
static void FitZen(CpuTuning *tuning) {
  tuning->batch.max_planes_bytes   = 1600 << 10;
  tuning->batch.min_single_data    = 0.125;
  tuning->batch.idle_lane_cost     = 0.7;
  tuning->prefetch.resident_values = 16384;
  tuning->prefetch.lines_at_once   = 32;
}

CpuTuning CpuTuningFor(const char *instruction_set) {
  CpuTuning tuning = xeon;

  if (!strcmp(instruction_set, "avx512-zen")) FitZen(&tuning);
  return tuning;
}
