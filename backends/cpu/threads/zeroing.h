// Zeroes an output that several threads add to. A separate pass would send each entry through main memory once more, so
// the output is cut into page-sized blocks, and each is zeroed by the batch that first adds to it.
#pragma once

#include "backends/cpu/program/step.h"

enum { BLOCK_LENGTH = PAGE_BYTES / sizeof(CeedScalar) };

typedef struct {
  uint32_t owner;  // The owner (colouring.c) that first adds to the block; zero if none does.
  CeedInt  batch;  // The batch that zeroes the block; NO_INDEX if no one partition reaches it first.
  CeedInt  next;   // The same batch's next block.
} OutputBlock;

// The index that stands for no batch or no block.
enum { NO_INDEX = -1 };

// A Zeroing with no blocks describes an output that is zeroed wholly in advance.
typedef struct {
  CeedSize     num_blocks;
  OutputBlock *blocks;
  CeedInt     *first_blocks;  // For each batch, the head of its list of blocks.
} Zeroing;

// After a failure, `zeroing` must still be freed.
int  ZeroingCreate(Ceed ceed, CeedSize length, CeedInt num_batches, Zeroing *zeroing);
void ZeroingFree(Zeroing *zeroing);

// Records an addition to entry `index`. Calls come in order of colour, and owners from `first_owner` on belong to the
// current colour.
static inline void ZeroingNote(Zeroing *zeroing, CeedSize index, CeedInt batch, uint32_t owner, uint32_t first_owner) {
  OutputBlock *block = &zeroing->blocks[index / BLOCK_LENGTH];

  if (!block->owner) *block = (OutputBlock){owner, batch, NO_INDEX};
  else if (block->owner >= first_owner && block->owner != owner) block->batch = NO_INDEX;
}

// Gives each batch its list of blocks, once all additions have been recorded.
void ZeroingFinish(Zeroing *zeroing);

// Zeroes the blocks that no batch zeroes, in one of `num_parts` parts of the output.
void ZeroInAdvance(const Zeroing *zeroing, Target target, int part, int num_parts);

void ZeroForBatch(const Zeroing *zeroing, Target target, CeedInt batch);
