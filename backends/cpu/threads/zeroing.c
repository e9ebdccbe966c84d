#include "backends/cpu/threads/zeroing.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

int ZeroingCreate(Ceed ceed, CeedSize length, CeedInt num_batches, Zeroing *zeroing) {
  zeroing->num_blocks = DivideUp(length, BLOCK_LENGTH);
  CEED_CALL(CEED_NEW(ceed, zeroing->num_blocks, &zeroing->blocks));
  CEED_CALL(CEED_NEW(ceed, num_batches, &zeroing->first_blocks));
  for (CeedSize b = 0; b < zeroing->num_blocks; b++) zeroing->blocks[b].batch = NO_INDEX;
  for (CeedInt batch = 0; batch < num_batches; batch++) zeroing->first_blocks[batch] = NO_INDEX;
  return CEED_ERROR_SUCCESS;
}

void ZeroingFree(Zeroing *zeroing) {
  free(zeroing->blocks);
  free(zeroing->first_blocks);
}

void ZeroingFinish(Zeroing *zeroing) {
  for (CeedSize b = zeroing->num_blocks - 1; b >= 0; b--) {
    OutputBlock *block = &zeroing->blocks[b];

    if (block->batch == NO_INDEX) continue;
    block->next                         = zeroing->first_blocks[block->batch];
    zeroing->first_blocks[block->batch] = (CeedInt)b;
  }
}

static void ZeroBlock(Target target, CeedSize block) {
  const CeedSize start = block * BLOCK_LENGTH;

  memset(target.data + start, 0, SizeMin(BLOCK_LENGTH, target.length - start) * sizeof *target.data);
}

void ZeroInAdvance(const Zeroing *zeroing, Target target, int part, int num_parts) {
  const CeedSize count = DivideUp(target.length, BLOCK_LENGTH);

  for (CeedSize b = count * part / num_parts; b < count * (part + 1) / num_parts; b++) {
    if (b >= zeroing->num_blocks || zeroing->blocks[b].batch == NO_INDEX) ZeroBlock(target, b);
  }
}

void ZeroForBatch(const Zeroing *zeroing, Target target, CeedInt batch) {
  if (!zeroing->num_blocks) return;
  for (CeedInt b = zeroing->first_blocks[batch]; b != NO_INDEX; b = zeroing->blocks[b].next) ZeroBlock(target, b);
}
