#include "backends/device/fused/scatter/output.h"

#include "backends/device/runtime/graph.h"

static CeedSize NumValues(CeedElemRestriction rstr) {
  const bool is_at_points = rstr->type == CEED_RESTRICTION_POINTS;

  return (is_at_points ? rstr->num_points : (CeedSize)rstr->num_elem * rstr->elem_size) * rstr->num_comp;
}

// Points differ in all their components or in none, so marking the first is enough.
static int FindInjective(CeedElemRestriction rstr, bool *is_injective) {
  if (rstr->type != CEED_RESTRICTION_POINTS) return RestrictionFindInjective(rstr, is_injective);
  struct CeedElemRestriction_private scalar = {.object.ceed = CeedOf(rstr),
                                               .type        = rstr->type,
                                               .num_elem    = rstr->num_elem,
                                               .num_comp    = 1,
                                               .l_size      = rstr->l_size / rstr->num_comp,
                                               .arrays      = rstr->arrays};

  return RestrictionFindInjective(&scalar, is_injective);
}

static int CountWriters(const FieldList *list, int end, int vector) {
  int count = 0;

  for (int i = 0; i < end; i++) count += list->evaluations[i].vector == vector;
  return count;
}

// A restriction to a small part of the active output is likely one of several, such as the pieces of a boundary. With
// atomic sums, which cost no more than a load and a store, those can run side by side.
static bool SharesVector(Ceed ceed, const Evaluation *eval) {
  return GraphsAreAvailable(ceed) && !ceed->resource->is_deterministic && EvaluationField(eval)->is_active &&
         RestrictionHasOffsets(eval->rstr) && 2 * NumValues(eval->rstr) <= eval->rstr->l_size;
}

int OutputCreate(Output *output, Ceed ceed, const FieldList *list, int index, Signature *signature, Text *objection) {
  const Evaluation         *eval         = &list->evaluations[index];
  const CeedElemRestriction rstr         = eval->rstr;
  bool                      is_exclusive = false;

  output->is_first       = CountWriters(list, index, eval->vector) == 0;
  output->is_only        = CountWriters(list, list->num_evaluations, eval->vector) == 1;
  output->covered_length = -1;
  if (output->is_only && !RestrictionMixesNodes(rstr) && !SharesVector(ceed, eval)) {
    CEED_CALL(FindInjective(rstr, &is_exclusive));
  }
  if (is_exclusive) {
    output->method             = OUTPUT_EXCLUSIVE;
    output->overwrite_position = SignatureAdd(signature, IntArgument(0), "int overwrite%d", eval->number);
    if (NumValues(rstr) == rstr->l_size) output->covered_length = rstr->l_size;
  } else if (!ceed->resource->is_deterministic) {
    output->method = OUTPUT_ATOMIC;
  } else if (rstr->type == CEED_RESTRICTION_POINTS) {
    TextAppend(objection, "an output at points has several writers, whose sums need an order");
  } else {
    output->method = OUTPUT_ORDERED;
    CEED_CALL(OrderedSumCreate(&output->sum, ceed, rstr, objection));
    output->covered_length = output->sum.covered_length;
    SignatureAdd(signature, MemoryArgument(output->sum.e_vector), "JIT_GLOBAL CeedScalar *JIT_RESTRICT e_vector%d",
                 eval->number);
    return CEED_ERROR_SUCCESS;
  }
  SignatureAddOperand(signature, BINDING_OUTPUT, eval->vector);
  return CEED_ERROR_SUCCESS;
}

void EmitScatter(Text *source, const Signature *signature, const Output *output, const Evaluation *eval) {
  const int number = eval->number, rstr = SignatureRestrictionNumber(signature, eval->rstr);

  switch (output->method) {
    case OUTPUT_EXCLUSIVE:
      Emit(source,
           "const Scatter scatter%d = {/*r=*/rstr%d, /*v=*/out%d, /*is_exclusive=*/true, /*overwrite=*/overwrite%d != "
           "0};",
           number, rstr, eval->vector, number);
      break;
    case OUTPUT_ATOMIC:
      Emit(source,
           "const Scatter scatter%d = {/*r=*/rstr%d, /*v=*/out%d, /*is_exclusive=*/false, /*overwrite=*/false};",
           number, rstr, eval->vector);
      break;
    case OUTPUT_ORDERED:
      Emit(source,
           "const Scatter scatter%d = {/*r=*/EVectorLayout(rstr%d, %d), /*v=*/e_vector%d, /*is_exclusive=*/true, "
           "/*overwrite=*/true};",
           number, rstr, RestrictionIsInterlaced(eval->rstr), number);
      break;
  }
}
