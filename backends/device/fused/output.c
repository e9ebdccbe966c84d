#include "backends/device/fused/output.h"

#include "core/analysis/index_map.h"

static CeedSize NumValues(CeedElemRestriction rstr) {
  return (CeedSize)rstr->num_elem * rstr->elem_size * rstr->num_comp;
}

static int CountWriters(const FieldList *channels, int end, int vector) {
  int count = 0;

  for (int i = 0; i < end; i++) count += channels->evaluations[i].vector == vector;
  return count;
}

int OutputCreate(Output *output, Ceed ceed, const FieldList *channels, int index, Signature *signature,
                 Text *objection) {
  const Evaluation         *channel      = &channels->evaluations[index];
  const CeedElemRestriction rstr         = channel->rstr;
  bool                      is_exclusive = false;

  output->is_first       = CountWriters(channels, index, channel->vector) == 0;
  output->is_only        = CountWriters(channels, channels->num_evaluations, channel->vector) == 1;
  output->covered_length = -1;
  if (output->is_only && !RestrictionMixesNodes(rstr)) CEED_CALL(RestrictionFindInjective(rstr, &is_exclusive));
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

void EmitScatter(Text *source, const Signature *signature, const Output *output, const Evaluation *channel) {
  const int number = channel->number, rstr = SignatureRestrictionNumber(signature, channel->rstr);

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
           RestrictionIsInterlaced(channel->rstr), number);
      break;
  }
}
