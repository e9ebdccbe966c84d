#include "interface/operator/derived/derive.h"

#include <string.h>

#include "interface/operator/composite.h"
#include "interface/operator/create.h"
#include "interface/operator/field.h"
#include "interface/operator/points.h"
#include "interface/operator/ready.h"
#include "interface/qfunction/qfunction.h"

static void EmitPreamble(Text *text, CeedQFunction parent) {
  if (!parent->gallery_size) return;
  Emit(text, "#ifdef CEED_RUNNING_JIT_PASS");
  Emit(text, "#define SUMAC_GALLERY_SIZE %d", parent->gallery_size);
  Emit(text, "#endif");
}

static int CreateQFunction(CeedOperator term, const Derivation *derivation, CeedQFunction *qf) {
  const Ceed    ceed   = CeedOf(term->qf);
  CeedQFunction parent = term->qf;
  Text          name = {0}, text = {0};
  int           err;

  // The name of a C++ function may end in template arguments.
  TextAppend(&name, "%.*s_%s", (int)strcspn(parent->source.function, "< "), parent->source.function, derivation->kind);
  EmitPreamble(&text, parent);
  derivation->emit(&text, term, TextString(&name));
  CEED_TRY(TextCheck(ceed, &name));
  CEED_TRY(TextCheck(ceed, &text));
  CEED_TRY(QFunctionCreateFromText(ceed, text.data, name.data, qf));
  (*qf)->source.parent       = ObjectRetain(parent);
  (*qf)->is_context_writable = parent->is_context_writable;
done:
  TextFree(&name);
  TextFree(&text);
  return err;
}

// Declares the field to the derived term's QFunction or, once all are declared, binds it.
static int AddField(CeedOperator derived, const FieldRule *rule, CeedOperatorField model, bool binds) {
  const CeedQFunctionField declared = model->declared;
  Text                     name     = {0};
  int                      err;

  TextAppend(&name, "%s%s", declared->name, rule->suffix);
  CEED_TRY(TextCheck(CeedOf(derived), &name));
  if (binds) {
    err = OperatorSetField(derived, TextString(&name), model->rstr, model->basis,
                           FieldIsActive(model) ? rule->active : model->vec);
  } else {
    err = (rule->to == INPUTS ? QFunctionAddInput : QFunctionAddOutput)(derived->qf, TextString(&name), declared->size,
                                                                        declared->mode);
  }
done:
  TextFree(&name);
  return err;
}

static int AddFields(CeedOperator term, const Derivation *derivation, CeedOperator derived, bool binds) {
  for (const FieldRule *rule = derivation->rules; rule < derivation->rules + derivation->num_rules; rule++) {
    const Side *side = &term->sides[rule->from];

    for (int i = 0; i < side->num_fields; i++) {
      if (rule->which == ALL_FIELDS || FieldIsActive(side->fields[i]) == (rule->which == ACTIVE_FIELDS))
        CEED_CALL(AddField(derived, rule, side->fields[i], binds));
    }
  }
  return CEED_ERROR_SUCCESS;
}

static int Name(CeedOperator derived, const char *kind, CeedOperator op) {
  Text name = {0};
  int  err;

  if (*OperatorName(op)) TextAppend(&name, "%s of %s", kind, OperatorName(op));
  CEED_TRY(TextCheck(CeedOf(op), &name));
  CEED_TRY(OperatorSetName(derived, name.data));
done:
  TextFree(&name);
  return err;
}

int TermDerive(CeedOperator term, const Derivation *derivation, CeedOperator *result) {
  CeedQFunction qf = NULL;
  int           err;

  CEED_TRY(CreateQFunction(term, derivation, &qf));
  CEED_TRY(OperatorCreate(CeedOf(term), qf, term->is_at_points, result));
  (*result)->point_settings = term->point_settings;
  CEED_TRY(AddFields(term, derivation, *result, false));
  CEED_TRY(AddFields(term, derivation, *result, true));
  if (term->is_at_points) CEED_TRY(OperatorSetPoints(*result, term->points, term->coordinates));
  CEED_TRY(Name(*result, derivation->kind, term));
  CEED_TRY(OperatorMakeReady(*result));
done:
  ObjectRelease(qf);
  return err;
}

static bool IsActiveOnBothSides(CeedOperator term) {
  return term->sides[INPUTS].list.active_size && term->sides[OUTPUTS].list.active_size;
}

// Through a passive vector, an output could depend on the active input in a way that no single QFunction shows.
static int CheckPassiveInputs(CeedOperator op, CeedOperator term) {
  const Side *side = &term->sides[INPUTS];

  for (const Slot *slot = side->slots; slot < side->slots + side->num_slots; slot++) {
    CEED_REQUIRE(CeedOf(op), !IsObject(slot->vec) || !FindFirstWrite(op, slot->vec), CEED_ERROR_UNSUPPORTED,
                 "The operator writes the vector of the input \"%s\" of \"%s\"; passive inputs must be constants",
                 slot->field_name, OperatorName(term));
  }
  return CEED_ERROR_SUCCESS;
}

static int AddDerivedTerm(CeedOperator sum, CeedOperator term, TermDeriver derive, CeedVector state) {
  CeedOperator derived = NULL;
  int          err     = derive(term, state, &derived);

  if (!err) err = CompositeAddSub(sum, derived);
  ObjectRelease(derived);
  return err;
}

static int DeriveComposite(CeedOperator op, const char *kind, TermDeriver derive, CeedVector state, CeedOperator *sum) {
  CEED_CALL(CompositeCreate(CeedOf(op), sum));
  (*sum)->composite.is_sequential = op->composite.has_sequential;
  for (int i = 0; i < op->num_terms; i++) {
    if (IsActiveOnBothSides(op->terms[i])) CEED_CALL(AddDerivedTerm(*sum, op->terms[i], derive, state));
  }
  return Name(*sum, kind, op);
}

int OperatorDerive(CeedOperator op, const char *kind, TermDeriver derive, CeedVector state, CeedOperator *result) {
  CeedOperator fresh = NULL;

  CEED_REQUIRE(CeedOf(op), op->is_composite || IsActiveOnBothSides(op), CEED_ERROR_INCOMPATIBLE,
               "The operator \"%s\" has no active %s; a %s needs one", OperatorName(op),
               SideName(op->sides[INPUTS].list.active_size ? OUTPUTS : INPUTS), kind);
  for (int i = 0; i < op->num_terms; i++) CEED_CALL(CheckPassiveInputs(op, op->terms[i]));
  const int err = op->is_composite ? DeriveComposite(op, kind, derive, state, &fresh) : derive(op, state, &fresh);

  if (err) ObjectRelease(fresh);
  else *result = fresh;
  return err;
}
