#include "interface/operator/ready.h"

#include <stdlib.h>

#include "core/analysis/fields.h"
#include "interface/operator/field.h"
#include "interface/operator/terms.h"

static int CheckComplete(CeedOperator term) {
  const Ceed ceed            = CeedOf(term);
  bool       has_restriction = false;

  CEED_REQUIRE(ceed, term->sides[INPUTS].fields, CEED_ERROR_INCOMPLETE, "No field of the operator \"%s\" has been set",
               OperatorName(term));
  for (const Side *side = term->sides; side < term->sides + NUM_SIDES; side++) {
    for (int i = 0; i < side->num_fields; i++) {
      CEED_REQUIRE(ceed, side->fields[i]->vec, CEED_ERROR_INCOMPLETE,
                   "Field \"%s\" of the operator \"%s\" has not been set", side->fields[i]->declared->name,
                   OperatorName(term));
      has_restriction |= IsObject(side->fields[i]->rstr);
    }
  }
  CEED_REQUIRE(ceed, has_restriction, CEED_ERROR_INCOMPLETE,
               "No field of the operator \"%s\" has a restriction; one must give the elements", OperatorName(term));
  if (!term->is_at_points) return CEED_ERROR_SUCCESS;
  CEED_REQUIRE(ceed, term->points, CEED_ERROR_INCOMPLETE,
               "The operator \"%s\" has no points; call CeedOperatorAtPointsSetPoints", OperatorName(term));
  return OperatorCheckPoints(term, term->points);
}

// The slot of a field's vector, which is added if it is new.
static int ClaimSlot(Side *side, CeedOperatorField field) {
  int index = 0;

  while (index < side->num_slots && side->slots[index].vec != field->vec) index++;
  if (index == side->num_slots) side->slots[side->num_slots++] = (Slot){.vec = field->vec, .length = -1};
  if (field->rstr->l_size > side->slots[index].length) {
    side->slots[index].length     = field->rstr->l_size;
    side->slots[index].field_name = field->declared->name;
  }
  return index;
}

static int DescribeSide(Ceed ceed, int first_number, Side *side) {
  FieldList *list = &side->list;
  CeedSize   size = 0;

  CEED_CALL(CEED_NEW(ceed, side->num_fields, &list->fields));
  CEED_CALL(CEED_NEW(ceed, side->num_fields + 1, &side->slots));
  for (int i = 0; i < side->num_fields; i++) {
    CeedOperatorField given = side->fields[i];

    size += given->declared->size;
    CEED_REQUIRE(ceed, size <= INT32_MAX, CEED_ERROR_DIMENSION,
                 "With field \"%s\", the sizes of the fields sum to more than %d", given->declared->name, INT32_MAX);
    list->fields[list->num_fields++] = (Field){.size      = given->declared->size,
                                               .mode      = given->declared->mode,
                                               .rstr      = IsObject(given->rstr) ? given->rstr : NULL,
                                               .basis     = IsObject(given->basis) ? given->basis : NULL,
                                               .is_active = FieldIsActive(given),
                                               .vector    = IsObject(given->rstr) ? ClaimSlot(side, given) : -1};
  }
  return FieldListAnalyse(ceed, first_number, list);
}

void TermBindPoints(CeedOperator term) {
  Side *side = &term->sides[INPUTS];
  Slot *slot = &side->slots[side->list.num_vectors];

  slot->vec        = term->coordinates;
  slot->length     = term->points->l_size;
  slot->field_name = "point coordinates";
  side->num_slots  = side->list.num_vectors + 1;
}

void OperatorClearSlots(CeedOperator op) {
  for (Side *side = op->sides; side < op->sides + NUM_SIDES; side++) {
    for (int i = 0; i < side->num_slots; i++) MirrorClear(&side->slots[i].stand_in);
    free(side->slots);
    FieldListFree(&side->list);
    *side = (Side){.fields = side->fields, .num_fields = side->num_fields};
  }
  free(op->inputs);
  free(op->outputs);
  op->inputs  = NULL;
  op->outputs = NULL;
}

static int DescribeTerm(CeedOperator term) {
  const Ceed ceed = CeedOf(term);

  CEED_CALL(CheckComplete(term));
  OperatorClearSlots(term);  // An earlier attempt may have run out of memory half way.
  CEED_CALL(DescribeSide(ceed, 0, &term->sides[INPUTS]));
  CEED_CALL(DescribeSide(ceed, term->sides[INPUTS].list.num_evaluations, &term->sides[OUTPUTS]));
  if (term->points) TermBindPoints(term);
  CEED_CALL(CEED_NEW(ceed, term->sides[INPUTS].num_slots, &term->inputs));
  return CEED_NEW(ceed, term->sides[OUTPUTS].num_slots, &term->outputs);
}

static int CompareWrites(const void *a, const void *b) {
  const uintptr_t first = (uintptr_t)((const FirstWrite *)a)->vec, second = (uintptr_t)((const FirstWrite *)b)->vec;

  return (first > second) - (first < second);
}

FirstWrite *FindFirstWrite(CeedOperator op, CeedVector vec) {
  return bsearch(&(FirstWrite){.vec = vec}, op->first_writes, op->num_first_writes, sizeof(FirstWrite), CompareWrites);
}

// Lists the output vectors by address, each once.
static int ListOutputs(CeedOperator op) {
  size_t count = 0;

  for (int i = 0; i < op->num_terms; i++) count += op->terms[i]->sides[OUTPUTS].num_slots;
  CEED_CALL(CEED_RESIZE(CeedOf(op), count, &op->first_writes));
  FirstWrite *writes = op->first_writes, *next = writes;

  for (int i = 0; i < op->num_terms; i++) {
    const Side *side = &op->terms[i]->sides[OUTPUTS];

    for (int slot = 0; slot < side->num_slots; slot++) *next++ = (FirstWrite){.vec = side->slots[slot].vec};
  }
  qsort(writes, count, sizeof *writes, CompareWrites);
  op->num_first_writes = 0;
  for (size_t i = 0; i < count; i++) {
    if (!i || writes[i].vec != writes[op->num_first_writes - 1].vec) writes[op->num_first_writes++] = writes[i];
  }
  return CEED_ERROR_SUCCESS;
}

// A term with no elements holds the place of the first writer only until another comes.
static bool IsSettled(const FirstWrite *write) { return write->term && write->term->num_elem; }

static int FindFirstWrites(CeedOperator op) {
  bool has_points = false;  // Coordinates may be replaced later, so any vector may turn out to be them.

  CEED_CALL(ListOutputs(op));
  for (int i = 0; i < op->num_terms; i++) {
    CeedOperator term = op->terms[i];

    has_points |= term->is_at_points;
    for (int slot = 0; slot < term->sides[INPUTS].num_slots; slot++) {
      FirstWrite *write = FindFirstWrite(op, term->sides[INPUTS].slots[slot].vec);

      if (write && !IsSettled(write)) write->is_read_by_then = true;
    }
    for (int slot = 0; slot < term->sides[OUTPUTS].num_slots; slot++) {
      FirstWrite *write = FindFirstWrite(op, term->sides[OUTPUTS].slots[slot].vec);

      if (IsSettled(write)) continue;
      *write = (FirstWrite){write->vec, term, slot, IsObject(write->vec) && (write->is_read_by_then || has_points)};
    }
  }
  return CEED_ERROR_SUCCESS;
}

static void Freeze(CeedQFunction qf) {
  if (IsObject(qf)) qf->is_immutable = true;
}

// The composites within a ready one count as ready too. Each is visited once, however many hold it.
static void MarkNested(CeedOperator op) {
  for (CeedInt i = 0; i < op->composite.num_subs; i++) {
    Composite *nested = &op->composite.subs[i]->composite;

    if (nested->checked == nested->counted) continue;
    nested->checked = nested->counted;
    MarkNested(op->composite.subs[i]);
  }
}

// Only sub-operators get their own lists of terms; a list at each level of a deep nesting would take quadratic space.
static int PrepareTerms(CeedOperator op) {
  for (int i = 0; i < op->num_terms; i++) CEED_CALL(OperatorMakeReady(op->terms[i]));
  for (CeedInt i = 0; i < op->composite.num_subs; i++) CEED_CALL(OperatorFlatten(op->composite.subs[i]));
  return CEED_ERROR_SUCCESS;
}

int OperatorMakeReady(CeedOperator op) {
  if (op->is_composite) CEED_CALL(OperatorFlatten(op));
  if (op->is_ready) return CEED_ERROR_SUCCESS;
  CEED_CALL(op->is_composite ? PrepareTerms(op) : DescribeTerm(op));
  CEED_CALL(OperatorActiveLengths(op, op->active_lengths));
  if (!op->num_terms) op->active_lengths[INPUTS] = op->active_lengths[OUTPUTS] = 0;
  CEED_CALL(FindFirstWrites(op));
  Freeze(op->dqf);
  Freeze(op->dqfT);
  MarkNested(op);
  op->is_ready = true;
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorCheckReady(CeedOperator op) {
  CEED_ENTER(op);
  return OperatorMakeReady(op);
}

int CeedOperatorGetActiveVectorLengths(CeedOperator op, CeedSize *input_size, CeedSize *output_size) {
  CEED_ENTER(op);
  CeedSize lengths[NUM_SIDES];

  if (op->is_composite) CEED_CALL(OperatorFlatten(op));
  if (!op->is_ready) CEED_CALL(OperatorActiveLengths(op, lengths));
  CEED_OFFER(input_size, (op->is_ready ? op->active_lengths : lengths)[INPUTS]);
  CEED_OFFER(output_size, (op->is_ready ? op->active_lengths : lengths)[OUTPUTS]);
  return CEED_ERROR_SUCCESS;
}
