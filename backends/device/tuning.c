#include "backends/device/tuning.h"

#include <string.h>

#include "core/memory.h"

static const Tuning tunings[] = {{
    .architecture = "sm_90",
    .fused =
        {
            .max_spilled_bytes        = 128,
            .spilled_bytes_per_value  = 4,
            .max_unrolled_size        = 8,
            .unroll_factor            = 4,
            .max_unrolled_column      = 4,
            .max_late_nodes           = 3,
            .min_late_points_per_node = 2,
            .batch_step               = 4,
            .max_context_sizes        = 4,
            .ordered_sum_threads      = 256,
        },
    .tensor =
        {
            .small_block                = 64,
            .medium_block               = 128,
            .large_block                = 256,
            .lone_block                 = 512,
            .block_size_penalty         = 0.9,
            .min_blocks_per_sm          = 3,
            .point_base_registers       = 20,
            .column_base_registers      = 12,
            .component_registers        = 4,
            .stored_value_copies        = 2,
            .late_value_copies          = 3,
            .live_lines                 = 3,
            .live_lines_with_derivative = 4,
            .register_slack             = 1.25,
            .ample_registers            = 128,
            .max_column_registers       = 140,
            .max_spilling_registers     = 320,
            .max_line                   = 10,
            .max_line_of_components     = 8,
            .max_paired_scalar_column   = 5,
            .max_paired_vector_column   = 3,
            .min_small_block_values     = 7,
            .max_small_block_column     = 4,
            .prefetch_register_deficit  = 16,
            .points_per_block           = 1024,
            .min_single_round_values    = 8,
            .heavy_registers            = 96,
            .min_heavy_blocks_per_sm    = 5,
            .heavy_rounds               = 2,
            .max_point_registers        = 168,
            .padding_cost               = 0.5,
            .max_sorted_scatter_values  = 6,
            .max_sorted_scatter_data    = 8,
        },
    .dense =
        {
            .block_threads           = 128,
            .min_blocks_per_sm       = 8,
            .crowded_block_threads   = 256,
            .basis_free_block_points = 256,
            .batches                 = {{192, 64}, {768, 32}, {SIZE_MAX, 16}},
            .min_busy_fraction       = 0.625,
            .product_registers       = 80,
            .value_copies            = 1.5,
            .min_prefetch_elem_bytes = 192,
            .max_prefetch_elem_bytes = 2048,
            .max_tensor_entries      = 1 << 16,
            .max_taken_tiles         = 0.875,
        },
    .kronecker =
        {
            .min_gain             = 2,
            .min_gain_over_tiles  = 3,
            .block_threads        = 128,
            .min_blocks_per_sm    = 3,
            .max_column_registers = 140,
        },
    .points =
        {
            .block_threads             = 128,
            .record_scalars_per_thread = 28,
            .max_points_per_thread     = 2,
            .max_record_data           = 48,
            .nodes_per_point           = 4,
            .min_points_per_slot       = 4,
            .pieces_per_batch          = 8,
            .max_box_sums              = 16,
            .min_run                   = 12,
            .max_unrolled_nodes        = 64,
            .max_unrolled_probes       = 12,
            .base_registers            = 16,
            .live_fraction             = 0.65,
        },
    .transfer = {.block_threads = 128, .max_block_threads = 512, .values_per_thread = 8, .max_values_per_thread = 16},
    .zeroing  = {.entries_per_thread = 64, .max_piece_factor = 64, .resident_waves = 5},
    .graph    = {.min_commands = 2, .max_width = 16, .max_zeroed_first_bytes = 64 << 20},
    .assembly =
        {
            .small_block             = 128,
            .large_block             = 256,
            .blocks_per_sm           = 5,
            .min_shared_bytes        = 24 << 10,
            .max_shared_bytes        = 48 << 10,
            .threads_per_sm          = 512,
            .min_heavy_values        = 48,
            .heavy_threads_per_sm    = 256,
            .heavy_block             = 64,
            .min_heavy_blocks_per_sm = 2,
            .max_heavy_sums          = 48,
            .matrix_tile_rows        = 10,
            .diagonal_tile_rows      = 5,
            .indexed_tile_rows       = 2,
            .min_paired_columns      = 8,
            .max_items               = 64,
            .points_per_batch        = 32,
            .min_matrix_points       = 16,
            .min_diagonal_points     = 16,
        },
    .element_order   = {.sector_bytes = 32, .fetch_bytes = 64, .waste_cost = 2, .max_traffic = 0.85},
    .workspace_bytes = 24 << 20,
}};

const Tuning *TuningFor(const char *architecture) {
  for (const Tuning *tuning = tunings; tuning < tunings + COUNT_OF(tunings); tuning++) {
    if (!strcmp(tuning->architecture, architecture)) return tuning;
  }
  return &tunings[0];
}
