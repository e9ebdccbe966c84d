#include "interface/operator/context.h"

#include <stdlib.h>
#include <string.h>

#include "interface/context/fields.h"
#include "interface/operator/assembly/stored.h"
#include "interface/operator/terms.h"

// A label that stands for the field of one name in all terms of a composite, and describes the first such field.
typedef struct CompositeLabel {
  struct CeedContextFieldLabel_private label;
  int                                  num_terms;  // The composite's count when it last gave the label.
  struct CompositeLabel               *next;
} CompositeLabel;

static void FreeLabel(CompositeLabel *entry) {
  if (!entry) return;
  free(entry->label.name);
  free(entry->label.description);
  free(entry);
}

void OperatorClearLabels(CeedOperator op) {
  for (CompositeLabel *next; op->composite.labels; op->composite.labels = next) {
    next = op->composite.labels->next;
    FreeLabel(op->composite.labels);
  }
}

static CeedQFunctionContext TermContext(CeedOperator term) { return QFunctionRoot(term->qf)->context; }

static CeedContextFieldLabel TermLabel(CeedOperator term, const char *name) {
  return ContextFindLabel(TermContext(term), name);
}

// Finds the first term with the field, or gives NULL, and checks that the others agree with it.
static int FindFirstTerm(CeedOperator op, const char *name, CeedOperator *first_term) {
  CeedContextFieldLabel first = NULL;

  *first_term = NULL;
  for (int i = 0; i < op->num_terms; i++) {
    CeedContextFieldLabel label = TermLabel(op->terms[i], name);

    if (!label) continue;
    if (!first) {
      first       = label;
      *first_term = op->terms[i];
    }
    CEED_REQUIRE(
        CeedOf(op), label->type == first->type && label->num_values == first->num_values, CEED_ERROR_INCOMPATIBLE,
        "The context field \"%s\" is %zu of %s in one term and %zu of %s in another; they must agree", name,
        first->num_values, CeedContextFieldTypes[first->type], label->num_values, CeedContextFieldTypes[label->type]);
  }
  return CEED_ERROR_SUCCESS;
}

static CompositeLabel *FindCompositeLabel(CeedOperator op, const char *name) {
  CompositeLabel *entry = op->composite.labels;

  while (entry && strcmp(entry->label.name, name)) entry = entry->next;
  return entry;
}

static int AddCompositeLabel(CeedOperator op, CeedContextFieldLabel model) {
  int             err   = CEED_ERROR_SUCCESS;
  CompositeLabel *entry = NULL;

  CEED_TRY(CEED_NEW(CeedOf(op), 1, &entry));
  CEED_TRY(CopyString(CeedOf(op), model->name, &entry->label.name));
  if (model->description) CEED_TRY(CopyString(CeedOf(op), model->description, &entry->label.description));
  entry->next          = op->composite.labels;
  op->composite.labels = entry;
  entry                = NULL;
done:
  FreeLabel(entry);
  return err;
}

int CeedOperatorGetContextFieldLabel(CeedOperator op, const char *field_name, CeedContextFieldLabel *field_label) {
  CEED_ENTER(op);
  CeedOperator term;

  CEED_REQUIRE_POINTER(CeedOf(op), field_name);
  CEED_REQUIRE_POINTER(CeedOf(op), field_label);
  CEED_CALL(OperatorFlatten(op));
  CEED_CALL(FindFirstTerm(op, field_name, &term));
  CeedContextFieldLabel label = term ? TermLabel(term, field_name) : NULL;

  if (label && op->is_composite) {
    if (!FindCompositeLabel(op, field_name)) CEED_CALL(AddCompositeLabel(op, label));
    CompositeLabel *entry = FindCompositeLabel(op, field_name);

    entry->label.type       = label->type;
    entry->label.offset     = label->offset;
    entry->label.num_values = label->num_values;
    entry->num_terms        = op->num_terms;
    label                   = &entry->label;
  }
  *field_label = label;
  return CEED_ERROR_SUCCESS;
}

// Checks that the label is one of this operator's, and finds the first term that it reaches.
static int ResolveLabel(CeedOperator op, CeedContextFieldLabel label, CeedOperator *term) {
  const Ceed ceed = CeedOf(op);

  CEED_REQUIRE(ceed, label, CEED_ERROR_UNSUPPORTED, "field_label is NULL; it must name a field of a context");
  CEED_CALL(OperatorFlatten(op));
  CEED_CALL(FindFirstTerm(op, label->name, term));
  CEED_REQUIRE(ceed, *term, CEED_ERROR_UNSUPPORTED, "The operator has no context with a field \"%s\"", label->name);
  CeedContextFieldLabel own   = TermLabel(*term, label->name);
  const CompositeLabel *entry = FindCompositeLabel(op, label->name);

  CEED_REQUIRE(ceed, op->is_composite ? entry && label == &entry->label : label == own, CEED_ERROR_UNSUPPORTED,
               "The label \"%s\" is that of another operator or context; ask this operator for its own", label->name);
  CEED_REQUIRE(ceed, !entry || (entry->num_terms == op->num_terms && label->num_values == own->num_values),
               CEED_ERROR_UNSUPPORTED, "The composite has changed since it gave the label \"%s\"; ask for it again",
               label->name);
  return CEED_ERROR_SUCCESS;
}

static int SetField(CeedOperator op, CeedContextFieldLabel label, CeedContextFieldType type, const void *values) {
  CeedOperator first;

  CEED_CALL(ResolveLabel(op, label, &first));
  for (int i = 0; i < op->num_terms; i++) {
    CeedContextFieldLabel own = TermLabel(op->terms[i], label->name);

    if (own) CEED_CALL(ContextCheckSetField(TermContext(op->terms[i]), own, type, values));
  }
  for (int i = 0; i < op->num_terms; i++) {
    CeedContextFieldLabel own = TermLabel(op->terms[i], label->name);

    TermOutdateAssembled(op->terms[i]);
    if (own) CEED_CALL(ContextSetField(TermContext(op->terms[i]), own, type, values));
  }
  return CEED_ERROR_SUCCESS;
}

static int ReadField(CeedOperator op, CeedContextFieldLabel label, CeedContextFieldType type, size_t *num_values,
                     void *address) {
  CeedOperator term;

  CEED_CALL(ResolveLabel(op, label, &term));
  return ContextReadField(TermContext(term), TermLabel(term, label->name), type, num_values, address);
}

static int RestoreField(CeedOperator op, CeedContextFieldLabel label, CeedContextFieldType type, void *address) {
  CeedOperator term;

  CEED_CALL(ResolveLabel(op, label, &term));
  return ContextRestoreField(TermContext(term), TermLabel(term, label->name), type, address);
}

int CeedOperatorGetContext(CeedOperator op, CeedQFunctionContext *ctx) {
  CEED_ENTER(op);
  CEED_REQUIRE(CeedOf(op), !op->is_composite, CEED_ERROR_INCOMPATIBLE,
               "op is a composite; only its terms have contexts");
  CEED_RETURN_VALUE(op, ctx, ObjectRetain(TermContext(op)));
}

int CeedOperatorSetContextDouble(CeedOperator op, CeedContextFieldLabel field_label, double *values) {
  CEED_ENTER(op);
  return SetField(op, field_label, CEED_CONTEXT_FIELD_DOUBLE, values);
}

int CeedOperatorGetContextDoubleRead(CeedOperator op, CeedContextFieldLabel field_label, size_t *num_values,
                                     const double **values) {
  CEED_ENTER(op);
  return ReadField(op, field_label, CEED_CONTEXT_FIELD_DOUBLE, num_values, values);
}

int CeedOperatorRestoreContextDoubleRead(CeedOperator op, CeedContextFieldLabel field_label, const double **values) {
  CEED_ENTER(op);
  return RestoreField(op, field_label, CEED_CONTEXT_FIELD_DOUBLE, values);
}

int CeedOperatorSetContextInt32(CeedOperator op, CeedContextFieldLabel field_label, int32_t *values) {
  CEED_ENTER(op);
  return SetField(op, field_label, CEED_CONTEXT_FIELD_INT32, values);
}

int CeedOperatorGetContextInt32Read(CeedOperator op, CeedContextFieldLabel field_label, size_t *num_values,
                                    const int32_t **values) {
  CEED_ENTER(op);
  return ReadField(op, field_label, CEED_CONTEXT_FIELD_INT32, num_values, values);
}

int CeedOperatorRestoreContextInt32Read(CeedOperator op, CeedContextFieldLabel field_label, const int32_t **values) {
  CEED_ENTER(op);
  return RestoreField(op, field_label, CEED_CONTEXT_FIELD_INT32, values);
}

int CeedOperatorSetContextBoolean(CeedOperator op, CeedContextFieldLabel field_label, bool *values) {
  CEED_ENTER(op);
  return SetField(op, field_label, CEED_CONTEXT_FIELD_BOOL, values);
}

int CeedOperatorGetContextBooleanRead(CeedOperator op, CeedContextFieldLabel field_label, size_t *num_values,
                                      const bool **values) {
  CEED_ENTER(op);
  return ReadField(op, field_label, CEED_CONTEXT_FIELD_BOOL, num_values, values);
}

int CeedOperatorRestoreContextBooleanRead(CeedOperator op, CeedContextFieldLabel field_label, const bool **values) {
  CEED_ENTER(op);
  return RestoreField(op, field_label, CEED_CONTEXT_FIELD_BOOL, values);
}
