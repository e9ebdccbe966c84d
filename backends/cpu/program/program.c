#include "backends/cpu/program/program.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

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

// 4K aliasing: a load waits for a recent store at the same offset in another page. A buffer whose size is a multiple of
// half a page would alias the next buffer or the one after, so it is padded by an odd number of cache lines.
enum { ALIASING_PERIOD = PAGE_BYTES / 2, ALIASING_PAD_LINES = 9 };

static CeedSize PaddedSize(CeedSize size) {
  const bool would_alias = size * sizeof(CeedScalar) % ALIASING_PERIOD == 0;

  return RoundUp(size, LINE_SCALARS) + (would_alias ? ALIASING_PAD_LINES * LINE_SCALARS : 0);
}

Place ProgramAddBuffer(Program *program, CeedSize size) {
  if (!Reserve(program, program->num_buffers, sizeof(Buffer), &program->buffers)) return (Place){0};
  if (!program->num_buffers) program->buffers[program->num_buffers++] = (Buffer){0, 0, INT_MAX, -1};
  program->buffers[program->num_buffers] = (Buffer){PaddedSize(size), 0, INT_MAX, -1};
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
    if ((*end)->find == stream.find && (*end)->data == stream.data) return;
  }
  *end = ProgramKeep(program, &stream, sizeof stream);
  program->num_streams++;
}

static void MarkUse(Program *program, Place place) {
  if (program->err || !place.buffer) return;
  Buffer *buffer = &program->buffers[place.buffer];

  buffer->first_step = (int)SizeMin(buffer->first_step, program->num_steps - 1);
  buffer->last_step  = (int)SizeMax(buffer->last_step, program->num_steps - 1);
}

void ProgramAddStep(Program *program, Step step) {
  if (!Reserve(program, program->num_steps, sizeof step, &program->steps)) return;
  program->steps[program->num_steps++] = step;
  MarkUse(program, step.in);
  MarkUse(program, step.out);
}

void ProgramRestrictSteps(Program *program, int first, Condition condition) {
  for (int s = first; s < program->num_steps && !program->err; s++) program->steps[s].condition = condition;
}

void ProgramAddPrefetchStep(Program *program, Step prefetch_step) {
  if (!Reserve(program, program->num_prefetch_steps, sizeof prefetch_step, &program->prefetch_steps)) return;
  program->prefetch_steps[program->num_prefetch_steps++] = prefetch_step;
}

void ProgramUse(Program *program, Place *place) {
  if (!Reserve(program, program->num_places, sizeof place, &program->places)) return;
  program->places[program->num_places++] = place;
  MarkUse(program, *place);
}

static int ByFirstStep(const void *left, const void *right) {
  const Buffer *a = *(Buffer *const *)left, *b = *(Buffer *const *)right;

  if (a->first_step != b->first_step) return a->first_step < b->first_step ? -1 : 1;
  return (a > b) - (a < b);
}

// Gives `buffer` the lowest gap among the `live` buffers, which are in order of address, and inserts it among them.
// Returns the new number of live buffers.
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

static void Resolve(const Program *program, Place *place) {
  if (place->buffer) place->offset += program->buffers[place->buffer].offset;
}

static int ByAddress(const void *left, const void *right) {
  const uintptr_t a = (uintptr_t) * (Place *const *)left, b = (uintptr_t) * (Place *const *)right;

  return (a > b) - (a < b);
}

// Several steps may have used one place, which must move only once.
static void ResolveUsedPlaces(const Program *program) {
  Place **places = program->places;

  if (places) qsort(places, program->num_places, sizeof *places, ByAddress);
  for (int p = 0; places && p < program->num_places; p++) {
    if (!p || places[p] != places[p - 1]) Resolve(program, places[p]);
  }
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
  // Kernels read past the end, and idle prefetches go to the first three pages.
  program->scratch_size = SizeMax(program->scratch_size + LINE_SCALARS, 3 * PAGE_BYTES / sizeof(CeedScalar));
  for (int s = 0; s < program->num_steps; s++)
    Resolve(program, &program->steps[s].in), Resolve(program, &program->steps[s].out);
  ResolveUsedPlaces(program);
  for (Constant *constant = program->constants; constant; constant = constant->next) Resolve(program, &constant->place);
  return CEED_ERROR_SUCCESS;
}

// Spreads the prefetch steps evenly among the others, which have room for them. Merging from the back overwrites no
// step before it has moved.
static void PlacePrefetchSteps(Program *program) {
  const CeedSize num_steps = program->num_steps, num_prefetch_steps = program->num_prefetch_steps;

  for (CeedSize s = num_steps - 1, e = num_prefetch_steps - 1; e >= 0;) {
    Step *slot = &program->steps[s + e + 1];

    *slot = s * num_prefetch_steps >= e * num_steps ? program->steps[s--] : program->prefetch_steps[e--];
  }
  program->num_steps += program->num_prefetch_steps;
}

// The bytes to advance for each prefetch: a batch's bytes over its prefetches, each of which covers two pages.
static CeedSize PrefetchStride(const Program *program) {
  const PrefetchTuning *tuning = &program->tuning->prefetch;
  CeedSize              bytes = 0, num_prefetches = 1;

  for (const Stream *stream = program->streams; stream; stream = stream->next) bytes += stream->bytes;
  for (int s = 0; s < program->num_steps; s++) num_prefetches += program->steps[s].num_prefetches;
  return SizeMin(DivideUp((CeedSize)((double)bytes * (1 + tuning->rate_margin)), 2 * num_prefetches),
                 tuning->max_stride_lines * CACHE_LINE);
}

// A core that drops the prefetches for which it has no room needs an even rate. Near the limit of its bandwidth, that
// is worth the instructions of the spare ones.
static void ChoosePrefetchRate(Program *program) {
  program->uses_spares =
      !program->kernels->prefetches_pairs && PrefetchStride(program) >= program->tuning->prefetch.min_spare_stride;
  for (Step *step = program->steps; program->uses_spares && step < program->steps + program->num_steps; step++) {
    step->num_prefetches += step->num_spares;
  }
  program->prefetch_stride = PrefetchStride(program);
}

// Gives `variant` the steps, of the `count` in `all`, that do not have the condition `excluded`.
static void SelectSteps(Program *variant, const Step *all, int count, Condition excluded) {
  variant->num_steps = 0;
  for (int s = 0; s < count; s++) {
    if (all[s].condition != excluded) variant->steps[variant->num_steps++] = all[s];
  }
  PlacePrefetchSteps(variant);
  ChoosePrefetchRate(variant);
}

// The interleaved program shares all but its steps with the plain one.
int ProgramFinish(Program *program) {
  const CeedSize room = (CeedSize)program->num_steps + program->num_prefetch_steps;

  CEED_CALL(program->err);
  CEED_CALL(PlaceBuffers(program));
  CEED_CALL(CEED_RESIZE(program->problem->ceed, room, &program->steps));
  if (program->interleavable) {
    Step    *steps   = PROGRAM_NEW(program, room, Step);
    Program *variant = ProgramKeep(program, program, sizeof *program);

    CEED_CALL(program->err);
    variant->steps = steps;
    SelectSteps(variant, program->steps, program->num_steps, FOR_PLAIN_ORDER);
    program->interleaved = variant;
  }
  SelectSteps(program, program->steps, program->num_steps, FOR_INTERLEAVED);
  return CEED_ERROR_SUCCESS;
}

void ProgramClear(Program *program) {
  for (Allocation *next; program->allocations; program->allocations = next) {
    next = program->allocations->next;
    free(program->allocations);
  }
  free(program->steps);
  free(program->prefetch_steps);
  free(program->buffers);
  free(program->places);
}
