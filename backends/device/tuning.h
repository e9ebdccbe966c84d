// The constants of the device planners that were fitted by measurement, each with its reason. They choose among launch
// configurations that are all correct. Registers are 32-bit words, and a column is the points along z that one thread
// takes.
#pragma once

#include "core/analysis/element_order.h"

// All fused kernels.
typedef struct {
  int max_spilled_bytes;  // A few spills cost less than lost occupancy, and some math functions always have a stack.
  int spilled_bytes_per_value;  // A QFunction with many values does so much work that it can afford more.
  // A QFunction with at most `max_unrolled_size` values is unrolled, to have several points' loads in flight.
  int max_unrolled_size, unroll_factor;
  int max_unrolled_column;  // A kernel that only makes point data rolls longer columns, and compiles much sooner.
  // An input with at most this many nodes on an axis holds its nodes in fewer registers than its column of values.
  int max_late_nodes;
  int min_late_points_per_node;  // An active input needs this many, since the outputs need its registers anyway.
  // Each step divides the batch of a term that has fewer blocks than multiprocessors. Coarse steps need few kernels.
  int batch_step;
  int max_context_sizes;  // A context with more integers that look like sizes holds a table, and they match by chance.
  int ordered_sum_threads;  // The block size of the kernel that sums an E-vector in order.
} FusedTuning;

// Fused kernels for tensor bases.
typedef struct {
  // The block sizes to choose among. Small blocks wait less at barriers, and large ones leave fewer threads idle.
  int    small_block, medium_block, large_block;
  int    lone_block;  // The largest block where shared memory admits only one per SM, which must hide latency alone.
  double block_size_penalty;  // The factor by which a block of twice or half the preferred size must win on occupancy.
  int    min_blocks_per_sm;   // A batch shrinks until this many fit in shared memory, so that their stages overlap.

  // The model of a thread's registers: fixed parts for addresses and indices, beside those that hold values.
  int    point_base_registers, column_base_registers, component_registers;
  int    stored_value_copies;  // A QFunction needs about as many temporaries as it has stored inputs.
  int    late_value_copies;    // An input that is evaluated point by point keeps its nodes on a few planes.
  int    live_lines, live_lines_with_derivative;  // The lines that a contraction in shared memory holds at once.
  double register_slack;                          // The margin over the model that keeps a column from spilling.

  int ample_registers;         // More registers than this gain a light column nothing.
  int max_column_registers;    // A heavier column costs too much occupancy, so z is contracted in shared memory.
  int max_spilling_registers;  // Where shared memory is short, columns that spill still beat separate kernels.
  // A longer line takes too many registers for z to stay in them; sooner if a thread has several components.
  int max_line, max_line_of_components;

  // A thread takes two columns of values if they are at most this long, with one component or with several.
  int max_paired_scalar_column, max_paired_vector_column;
  // Short columns of many values need so many registers that only small blocks fill a multiprocessor evenly.
  int min_small_block_values, max_small_block_column;
  // Point data is prefetched if keeping all of a column's loads in flight would take this many registers too many.
  int prefetch_register_deficit;

  // With this many stored values for each contracted one, bandwidth is the limit, and only the order of the loads
  // counts.
  double bounding_data;
  // Planes save an exchange, but leave most threads idle unless their lines have at most this many nodes, or fewer with
  // one component. Their registers must also hold at most this many values between the two contractions.
  int max_plane_nodes, max_plane_values;
  // With z first, a long column of one component has registers for its loads, and a short one of several fits at all.
  int min_z_first_column, max_z_first_vector_column;
  // Short collocated columns of several components are bound by their sums, which pair up only in a block this large.
  int collocated_block;
  // A longer column with no derivatives reads early only if its point data is at most half its contracted values.
  int max_early_light_column;
  int max_lookahead_column;  // In a longer column, the lookahead's registers cost more than the offsets' latency.
  int min_bank_line;         // From here on, literal matrices take a third of the instructions.
  // The part of the later rounds' early reads that gets registers of its own. The rest comes out of the model's slack.
  double early_register_share;

  // With a thread for each point:
  int max_early_registers;      // The most to spend on the point data of later rounds.
  int points_per_block;         // The size of a batch in one and two dimensions, where elements are small.
  int min_single_round_values;  // With so many values at a point, one round of points leaves room for more blocks.
  int max_thread_nodes;         // Where nodes can outnumber a block's threads by far, more would spill.
  // A basis alone moves runs of Q² values with each column, and short runs fill no sectors. They must be stored at
  // about the same time to merge in L2, so a thread then has few values, and stores at points go without columns.
  int max_short_column, short_column_values;
  // A kernel above `heavy_registers` overlaps better as more, smaller blocks, if shared memory admits so many.
  int heavy_registers, min_heavy_blocks_per_sm;
  // Above `ample_registers`, a batch has this many rounds of points, so that enough nodes are in flight for each
  // thread.
  int heavy_rounds;
  int max_point_registers;  // Three medium blocks with a few spills beat two without.

  double padding_cost;  // Doubling shared memory by padding takes room from other blocks; it counts as this slowdown.

  // A sorted scatter pays while L2, and not the SM or global memory, limits the kernel: with few values to contract at
  // a point, and few stored values for each value that is scattered.
  int    max_sorted_scatter_values;
  double max_sorted_scatter_data;
} TensorTuning;

// Fused kernels for dense bases.
typedef struct {
  int block_threads;
  // Where shared memory admits fewer than `min_blocks_per_sm`, larger blocks make up the occupancy.
  int min_blocks_per_sm, crowded_block_threads;
  // With no basis a point is little work, so a block takes more points than threads, unless it only streams.
  int basis_free_block_points;
  // Small elements come in larger batches, to fill the block. Large ones still share each matrix entry among two tiles.
  struct {
    size_t max_elem_bytes;
    int    size;
  } batches[3];
  size_t max_packed_elem_bytes;  // With constants for most point data, few loads are in flight, so these get the first
                                 // size.
  double min_busy_fraction;      // Wide tasks load the matrix least often, but this part of the block must get one.
  int    product_registers;      // What the matrix product needs.
  double value_copies;           // The QFunction keeps about this many copies of its arguments in registers.
  // The product of a smaller element ends too soon to hide a prefetch, and that of a larger one needs L2 itself.
  size_t min_prefetch_elem_bytes, max_prefetch_elem_bytes;
  int    max_tensor_entries;   // A tensor basis with a larger dense matrix is faster as separate kernels.
  int    max_early_registers;  // Point data that fits in these is read before the product.
  // Skipping zeros costs a table of tiles and an order of nodes, so it must leave at most this part of the tiles.
  double max_taken_tiles;
} DenseTuning;

// Fused kernels for bases with Kronecker factors.
typedef struct {
  // Factors must cut the multiply-adds this many times, to pay for their stages; more where products have matrix cores.
  double min_gain, min_gain_over_tiles;
  int    block_threads, min_blocks_per_sm;
  int    max_early_registers;  // Point data that fits in these is read before the contractions.
} KroneckerTuning;

// Fused kernels at points.
typedef struct {
  int block_threads;
  // A thread takes several points while their records are this short, to have more loads in flight.
  int record_scalars_per_thread, max_points_per_thread;
  int max_record_data;  // More point data than this would cost too much occupancy, and is read in place.
  // A batch has slots for this many nodes for each point, so that it is full even if elements have few points. Each
  // slot lengthens the table, which bounds their number for small elements.
  int    nodes_per_point, min_points_per_slot;
  int    pieces_per_batch;  // Splitting an element costs a gather and a scatter, so it must fill this part of a batch.
  int    max_box_sums;      // Larger boxes load less for each product, but take registers and leave threads idle.
  int    min_run;           // Storing and adding up the sums of a shorter run costs more than idle threads do.
  int    max_unrolled_nodes;   // A larger element is evaluated plane by plane, which compiles sooner and spills less.
  int    max_unrolled_probes;  // Unrolled probes drop the outputs that a diagonal ignores, but many compile slowly.
  int    base_registers;       // For addresses and indices, beside the registers that hold values.
  int    min_live_values;      // The least in 2D and 3D, for a kernel with no sums to set its registers.
  double live_fraction;        // A thread holds about this part of its shape functions and arguments at once.
} PointsTuning;

// Kernels for a restriction alone.
typedef struct {
  int block_threads, max_block_threads;  // A block grows towards the larger size to hold one element.
  int values_per_thread;                 // So many loads in flight for each thread cover the latency of memory.
  int mixed_values_per_thread;           // An orientation that mixes nodes triples the registers for each value.
  int max_values_per_thread;             // With more, a thread runs out of registers.
} TransferTuning;

// Zeroing an output inside a fused kernel.
typedef struct {
  int entries_per_thread;  // With about this many, a zeroing block takes no longer than a block of elements.
  int max_piece_factor;    // Where few elements cover a long vector, a block zeroes up to this many times more.
  int resident_waves;  // The device holds this many waves at once. With fewer, zeros leave L2 before they are needed.
} ZeroingTuning;

// Running the terms of a composite as a graph.
typedef struct {
  int min_commands;  // Fewer launches are quicker one by one.
  int max_width;     // The most branches that pay.
  // Zeroing a longer output apart costs more than a wait for the first term, which zeroes it in its kernel.
  size_t max_zeroed_first_bytes;
} GraphTuning;

// Fused assembly.
typedef struct {
  int small_block, large_block;  // Small blocks wait less at barriers; large ones leave fewer threads idle.
  // A block aims at the shared memory that lets `blocks_per_sm` fit, within the two bounds.
  int blocks_per_sm, min_shared_bytes, max_shared_bytes;
  int threads_per_sm;  // Probing needs many registers, but must leave room for this many threads.
  // A QFunction with this many values is heavy: its probes cost more than the contractions, and spill unless a
  // multiprocessor has only `heavy_threads_per_sm`.
  int min_heavy_values, heavy_threads_per_sm;
  // With so few threads, only small blocks overlap their stages, and shared memory must admit several.
  int heavy_block, min_heavy_blocks_per_sm;
  int max_heavy_sums;  // The entries of a diagonal that a thread can keep while it probes.
  // The rows of a thread's tile with dense bases. Fewer fit if each needs indices or orientations of its own.
  int matrix_tile_rows, diagonal_tile_rows, indexed_tile_rows;
  int min_paired_columns;  // A tile takes two columns of a matrix that has this many, and so reuses each load.
  int max_items;           // More pairs of components in a block leave too few points in a batch.
  int points_per_batch;    // The batch at points, where the kernel must not depend on their number.
  // With fewer points in an element, blocked products beat the stages of a basis with Kronecker factors.
  int min_matrix_points, min_diagonal_points;
} AssemblyTuning;

typedef struct {
  const char      *architecture;  // What the table was fitted on.
  FusedTuning      fused;
  TensorTuning     tensor;
  DenseTuning      dense;
  KroneckerTuning  kronecker;
  PointsTuning     points;
  TransferTuning   transfer;
  ZeroingTuning    zeroing;
  GraphTuning      graph;
  AssemblyTuning   assembly;
  ElementOrderRule element_order;    // A table of elements costs each block one more dependent load.
  size_t           workspace_bytes;  // Generic kernels work on chunks of this size, which stay in the L2 cache.
} Tuning;

// The table of an architecture such as "sm_90". One that has no table of its own gets the H100's.
const Tuning *TuningFor(const char *architecture);
