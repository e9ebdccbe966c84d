#include "backends/cpu/program.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_SCALARS = CACHE_LINE / sizeof(CeedScalar) };

struct Allocation {
  Allocation *next;
  _Alignas(CACHE_LINE) char bytes[];
};

bool ProgramCheck(Program *program, int err) {
  if (!program->err) program->err = err;
  return !program->err;
}

void *ProgramAllocate(Program *program, CeedSize count, size_t item_size) {
  const size_t bytes = SizeProduct(count, (CeedSize)item_size);
  Allocation  *allocation;

  if (program->err) return NULL;
  if (!ProgramCheck(program, AllocateAligned(program->problem->ceed, sizeof *allocation + bytes, 1, &allocation))) {
    return NULL;
  }
  allocation->next     = program->allocations;
  program->allocations = allocation;
  return memset(allocation->bytes, 0, bytes);
}

void *ProgramKeep(Program *program, const void *value, size_t size) {
  void *copy = ProgramAllocate(program, 1, size);

  return copy ? memcpy(copy, value, size) : NULL;
}

// Makes room for item `count` of an array, whose capacity doubles at each power of two.
static bool Reserve(Program *program, int count, size_t item_size, void *array) {
  if (program->err) return false;
  if (count & (count - 1)) return true;
  return ProgramCheck(program, Reallocate(program->problem->ceed, 2 * (size_t)count + 2, item_size, array));
}

Place ProgramAddBuffer(Program *program, CeedSize size) {
  if (!Reserve(program, program->num_buffers, sizeof(Buffer), &program->buffers)) return (Place){0};
  if (!program->num_buffers) program->buffers[program->num_buffers++] = (Buffer){0, 0, INT_MAX, -1};
  program->buffers[program->num_buffers] = (Buffer){RoundUp(size, LINE_SCALARS), 0, INT_MAX, -1};
  return (Place){program->num_buffers++, 0};
}

Place ProgramAddConstant(Program *program, CeedSize size, Constant constant) {
  const Place start = ProgramAddBuffer(program, size);

  constant.place = Shifted(start, constant.place.offset);
  constant.next  = program->constants;

  Constant *kept = ProgramKeep(program, &constant, sizeof constant);

  if (!kept) return start;
  program->constants                        = kept;
  program->buffers[start.buffer].first_step = 0;
  program->buffers[start.buffer].last_step  = INT_MAX;
  return start;
}

void ProgramAddStream(Program *program, Stream stream) {
  Stream **end = &program->streams;

  for (; *end; end = &(*end)->next) {
    if ((*end)->find == stream.find && (*end)->data == stream.data && (*end)->part == stream.part) return;
  }
  *end = ProgramKeep(program, &stream, sizeof stream);
  program->num_streams++;
}

void ProgramUse(Program *program, Place place) {
  if (program->err || !place.buffer) return;
  Buffer *buffer = &program->buffers[place.buffer];

  buffer->first_step = (int)SizeMin(buffer->first_step, program->num_steps - 1);
  buffer->last_step  = (int)SizeMax(buffer->last_step, program->num_steps - 1);
}

void ProgramAddStep(Program *program, Step step) {
  if (!Reserve(program, program->num_steps, sizeof step, &program->steps)) return;
  program->steps[program->num_steps++] = step;
  ProgramUse(program, step.in);
  ProgramUse(program, step.out);
}

static int ByFirstStep(const void *left, const void *right) {
  const Buffer *a = *(Buffer *const *)left, *b = *(Buffer *const *)right;

  if (a->first_step != b->first_step) return a->first_step < b->first_step ? -1 : 1;
  return (a > b) - (a < b);
}

// Gives `buffer` the lowest gap among the `live` ones, which are in order of address, and enters it among them.
static int PlaceBuffer(Buffer *buffer, Buffer **live, int num_live) {
  int num_kept = 0, at = 0;

  for (int i = 0; i < num_live; i++) {
    if (live[i]->last_step >= buffer->first_step) live[num_kept++] = live[i];
  }
  for (; at < num_kept && buffer->offset + buffer->size > live[at]->offset; at++) {
    buffer->offset = live[at]->offset + live[at]->size;
  }
  memmove(&live[at + 1], &live[at], (num_kept - at) * sizeof *live);
  live[at] = buffer;
  return num_kept + 1;
}

static int PlaceBuffers(Program *program) {
  const int count    = program->num_buffers;
  int       num_live = 0;
  Buffer  **order;

  CEED_CALL(CEED_NEW(program->problem->ceed, 2 * count, &order));
  for (int b = 0; b < count; b++) order[b] = &program->buffers[b];
  qsort(order, count, sizeof *order, ByFirstStep);
  for (int b = 0; b < count && order[b]->last_step >= 0; b++) {
    num_live              = PlaceBuffer(order[b], order + count, num_live);
    program->scratch_size = SizeMax(program->scratch_size, order[b]->offset + order[b]->size);
  }
  free(order);
  program->scratch_size += LINE_SCALARS;  // Kernels read past the end.
  for (Step *step = program->steps; step < program->steps + program->num_steps; step++) {
    if (step->in.buffer) step->in.offset += program->buffers[step->in.buffer].offset;
    if (step->out.buffer) step->out.offset += program->buffers[step->out.buffer].offset;
  }
  return CEED_ERROR_SUCCESS;
}

// Each step fetches a share of the next batch in proportion to its cost, and the later ones make up for rounding.
static void SpreadPrefetches(Program *program) {
  double num_lines = 0, cost = 0;

  for (const Stream *stream = program->streams; stream; stream = stream->next) {
    num_lines += 1.125 * (double)stream->bytes / CACHE_LINE + 2;
  }
  for (int s = 0; s < program->num_steps; s++) cost += (double)program->steps[s].cost;
  for (Step *step = program->steps; step < program->steps + program->num_steps && num_lines > 0; step++) {
    if (!step->cost) continue;
    step->fetch = (int)(num_lines * (double)step->cost / cost / (double)step->num_passes + 0.75);
    num_lines -= (double)step->fetch * (double)step->num_passes;
    cost -= (double)step->cost;
  }
}

int ProgramFinish(Program *program) {
  CEED_CALL(program->err);
  CEED_CALL(PlaceBuffers(program));
  SpreadPrefetches(program);
  return CEED_ERROR_SUCCESS;
}

void ProgramClear(Program *program) {
  for (Allocation *next; program->allocations; program->allocations = next) {
    next = program->allocations->next;
    free(program->allocations);
  }
  free(program->steps);
  free(program->buffers);
}
