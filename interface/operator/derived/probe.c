#include "interface/operator/derived/probe.h"

#include <stdlib.h>
#include <string.h>

#include "core/attachment.h"

// The parent runs on as many points at once as fit in this many scalars of the stack, and so stay in L1.
enum { STACK_SCALARS = 4096 };

typedef struct {
  Attachment attachment;
  int        num_in, num_fields, num_passive_in;
  CeedSize   size;  // Of all the parent's fields.
  struct {
    CeedInt size;
    bool    is_active;
  } fields[];  // The parent's inputs, and then its outputs.
} Layout;

// Some of a call's points. `rows` has each field of the parent at those points.
typedef struct {
  const Layout *layout;
  CeedSize      Q, first, count;
  CeedScalar  **rows;
} Chunk;

static void DestroyLayout(Attachment *attachment) { free(attachment); }

static void StartChunk(const Chunk *chunk, const CeedScalar *const *passive, CeedScalar *memory) {
  const Layout *layout = chunk->layout;

  memset(memory, 0, (size_t)(layout->size * chunk->count) * sizeof *memory);
  for (int f = 0; f < layout->num_fields; memory += layout->fields[f++].size * chunk->count) {
    chunk->rows[f] = memory;
    if (f >= layout->num_in || layout->fields[f].is_active) continue;
    for (CeedSize k = 0; k < layout->fields[f].size; k++)
      memcpy(memory + k * chunk->count, *passive + k * chunk->Q + chunk->first, (size_t)chunk->count * sizeof *memory);
    passive++;
  }
}

// Sums the products of the parent's active outputs with `active`, and leaves those outputs zero for the next probe.
static void Contract(const Chunk *chunk, const CeedScalar *const *active, CeedScalar *restrict sum) {
  const Layout *layout = chunk->layout;

  memset(sum, 0, (size_t)chunk->count * sizeof *sum);
  for (int f = layout->num_in; f < layout->num_fields; f++) {
    for (CeedSize k = 0; k < layout->fields[f].size && layout->fields[f].is_active; k++) {
      const CeedScalar *column = chunk->rows[f] + k * chunk->count, *values = *active + k * chunk->Q + chunk->first;

      for (CeedSize q = 0; q < chunk->count; q++) sum[q] += column[q] * values[q];
    }
    active += layout->fields[f].is_active;
    memset(chunk->rows[f], 0, (size_t)(layout->fields[f].size * chunk->count) * sizeof *sum);
  }
}

static int ProbeChunk(const Chunk *chunk, CeedQFunction parent, void *context, const CeedScalar *const *active,
                      CeedScalar *const *out) {
  const Layout *layout = chunk->layout;

  for (int f = 0; f < layout->num_in; out += layout->fields[f++].is_active) {
    for (CeedSize k = 0; k < layout->fields[f].size && layout->fields[f].is_active; k++) {
      CeedScalar *unit = chunk->rows[f] + k * chunk->count;

      for (CeedSize q = 0; q < chunk->count; q++) unit[q] = 1;
      CEED_CALL(QFunctionCall(parent, context, (CeedInt)chunk->count, (const CeedScalar *const *)chunk->rows,
                              chunk->rows + layout->num_in));
      memset(unit, 0, (size_t)chunk->count * sizeof *unit);
      Contract(chunk, active, *out + k * chunk->Q + chunk->first);
    }
  }
  return CEED_ERROR_SUCCESS;
}

static int Transpose(CeedQFunction qf, void *context, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const Layout  *layout = AttachmentFirst(qf, DestroyLayout);
  const CeedSize fit    = STACK_SCALARS / layout->size;
  // Whole cache lines of points fill the parent's SIMD lanes.
  const CeedSize line = RoundUp(64 / sizeof(CeedScalar), qf->vector_length), most = SizeMax(fit - fit % line, line);
  _Alignas(64) CeedScalar stack[STACK_SCALARS];
  CeedScalar             *rows[layout->num_fields];
  CeedScalar             *heap   = most > fit ? malloc((size_t)(most * layout->size) * sizeof *heap) : NULL;
  int                     result = most > fit && !heap ? CEED_ERROR_MAJOR : CEED_ERROR_SUCCESS;

  for (CeedSize first = 0; first < Q && !result; first += most) {
    const Chunk chunk = {layout, Q, first, SizeMin(most, Q - first), rows};

    StartChunk(&chunk, in, heap ? heap : stack);
    result = ProbeChunk(&chunk, qf->source.parent, context, in + layout->num_passive_in, out);
  }
  free(heap);
  return result;
}

int ProbeOnHost(CeedQFunction transpose, CeedOperator term) {
  const int num_in = term->sides[INPUTS].num_fields, num_fields = num_in + term->sides[OUTPUTS].num_fields;
  Layout   *layout;

  CEED_CALL(AllocateZeroed(CeedOf(term), 1, sizeof *layout + num_fields * sizeof *layout->fields, &layout));
  layout->num_in     = num_in;
  layout->num_fields = num_fields;
  for (int f = 0; f < num_fields; f++) {
    const Field *field =
        f < num_in ? &term->sides[INPUTS].list.fields[f] : &term->sides[OUTPUTS].list.fields[f - num_in];

    layout->fields[f].size      = field->size;
    layout->fields[f].is_active = field->is_active;
    layout->size += field->size;
    layout->num_passive_in += f < num_in && !field->is_active;
  }
  AttachmentPublish(transpose, &layout->attachment, DestroyLayout);
  transpose->adapter       = Transpose;
  transpose->user          = term->qf->user;
  transpose->vector_length = term->qf->vector_length;
  return CEED_ERROR_SUCCESS;
}
