// Zeroing an output that several threads add to. A pass of its own would send each entry through main memory once more,
// so the output is cut into blocks, and each is zeroed by the batch that first adds to it.
#pragma once

#include "backends/cpu/program/step.h"

enum { BLOCK_LENGTH = 4096 / sizeof(CeedScalar) };

typedef struct {
  uint32_t owner;  // Of the first batch that adds to it (colouring.c); zero if none does.
  CeedInt  batch;  // That zeroes it. If several shares start on it at once, none does.
  CeedInt  next;   // The same batch's next block.
} OutputBlock;

// In place of a batch or a block.
enum { NO_INDEX = -1 };

// All zeros describe an output that is zeroed in advance.
typedef struct {
  CeedSize     num_blocks;
  OutputBlock *blocks;
  CeedInt     *first_blocks;  // For each batch.
} Zeroing;

// After a failure it must still be freed.
int  ZeroingCreate(Ceed ceed, CeedSize length, CeedInt num_batches, Zeroing *zeroing);
void ZeroingFree(Zeroing *zeroing);

// Is told of each addition, colour after colour. Owners from `first_owner` on belong to the present colour.
static inline void ZeroingNote(Zeroing *zeroing, CeedSize index, CeedInt batch, uint32_t owner, uint32_t first_owner) {
  OutputBlock *block = &zeroing->blocks[index / BLOCK_LENGTH];

  if (!block->owner) *block = (OutputBlock){owner, batch, NO_INDEX};
  else if (block->owner >= first_owner && block->owner != owner) block->batch = NO_INDEX;
}

// Gives each batch its list, once all additions have been noted.
void ZeroingFinish(Zeroing *zeroing);

// Zeroes one of `num_parts` parts of what no batch zeroes.
void ZeroInAdvance(const Zeroing *zeroing, Target target, int part, int num_parts);

void ZeroForBatch(const Zeroing *zeroing, Target target, CeedInt batch);
