#include "backends/device/fused/output.h"

#include <limits.h>
#include <stdlib.h>

// Stops at the first entry that is listed twice, which on a continuous mesh comes at once.
static bool MarkEntries(CeedElemRestriction rstr, unsigned char *marks) {
  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    for (CeedInt c = 0; c < rstr->num_comp; c++) {
      for (CeedInt n = 0; n < rstr->elem_size; n++) {
        const CeedSize index = RestrictionIndex(rstr, e, c, n);

        if (marks[index / CHAR_BIT] >> index % CHAR_BIT & 1) return false;
        marks[index / CHAR_BIT] |= 1 << index % CHAR_BIT;
      }
    }
  }
  return true;
}

static CeedSize NumValues(CeedElemRestriction rstr) {
  return (CeedSize)rstr->num_elem * rstr->elem_size * rstr->num_comp;
}

static int IsOneToOne(Ceed ceed, CeedElemRestriction rstr, bool *result) {
  unsigned char *marks;

  *result = HasNestedStrides(rstr);
  if (rstr->type == CEED_RESTRICTION_STRIDED || rstr->orientation >= ORIENTATION_TRIDIAGONAL) return CEED_ERROR_SUCCESS;
  if (NumValues(rstr) > rstr->l_size) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(ceed, DivideUp(rstr->l_size, CHAR_BIT), &marks));
  *result = MarkEntries(rstr, marks);
  free(marks);
  return CEED_ERROR_SUCCESS;
}

static int CountWriters(const Channels *channels, int end, int vector) {
  int count = 0;

  for (int i = 0; i < end; i++) count += channels->items[i].vector == vector;
  return count;
}

int OutputCreate(Output *output, Ceed ceed, const Channels *channels, int index, Signature *signature,
                 Text *objection) {
  const Channel            *channel      = &channels->items[index];
  const CeedElemRestriction rstr         = channel->rstr;
  bool                      is_exclusive = false;

  output->is_first       = CountWriters(channels, index, channel->vector) == 0;
  output->is_only        = CountWriters(channels, channels->count, channel->vector) == 1;
  output->covered_length = -1;
  if (output->is_only) CEED_CALL(IsOneToOne(ceed, rstr, &is_exclusive));
  if (is_exclusive) {
    output->method             = OUTPUT_EXCLUSIVE;
    output->overwrite_position = SignatureAdd(signature, IntArgument(0), "int overwrite%d", channel->number);
    if (NumValues(rstr) == rstr->l_size) output->covered_length = rstr->l_size;
  } else if (!ceed->resource->is_deterministic) {
    output->method = OUTPUT_ATOMIC;
  } else {
    output->method = OUTPUT_ORDERED;
    CEED_CALL(OrderedSumCreate(&output->sum, ceed, rstr, objection));
    output->covered_length = output->sum.covered_length;
    SignatureAdd(signature, MemoryArgument(output->sum.e_vector), "JIT_GLOBAL CeedScalar *JIT_RESTRICT e_vector%d",
                 channel->number);
    return CEED_ERROR_SUCCESS;
  }
  SignatureAddOperand(signature, BINDING_OUTPUT, channel->vector);
  return CEED_ERROR_SUCCESS;
}

void EmitScatter(Text *source, const Output *output, const Channel *channel) {
  const int number = channel->number, rstr = channel->rstr_number;

  switch (output->method) {
    case OUTPUT_EXCLUSIVE:
      Emit(source, "const Scatter scatter%d = {rstr%d, out%d, true, overwrite%d != 0};", number, rstr, channel->vector,
           number);
      break;
    case OUTPUT_ATOMIC:
      Emit(source, "const Scatter scatter%d = {rstr%d, out%d, false, false};", number, rstr, channel->vector);
      break;
    case OUTPUT_ORDERED:
      Emit(source, "const Scatter scatter%d = {ElementOrder(rstr%d, %d), e_vector%d, true, true};", number, rstr,
           IsInterlaced(channel->rstr), number);
      break;
  }
}
