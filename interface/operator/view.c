#include "interface/operator/view.h"

#include <ceed/sumac.h>

#include "interface/object.h"
#include "interface/operator/graph.h"
#include "interface/operator/plan.h"
#include "interface/operator/ready.h"

// Prints the lines below the heading of a term.
typedef int (*TermPrinter)(CeedOperator term, int indent, FILE *stream);

static const char *Plural(int count) { return count > 1 ? "s" : ""; }

static void PrintField(CeedOperatorField field, int indent, FILE *stream) {
  fprintf(stream, "%*sName: \"%s\"\n", indent, "", field->declared->name);
  fprintf(stream, "%*sSize: %d\n", indent, "", field->declared->size);
  fprintf(stream, "%*sEvalMode: %s\n", indent, "", CeedEvalModes[field->declared->mode]);
  if (!IsObject(field->basis)) fprintf(stream, "%*sNo basis\n", indent, "");
  if (!IsObject(field->vec)) {
    fprintf(stream, "%*s%s vector\n", indent, "", field->vec == CEED_VECTOR_ACTIVE ? "Active" : "No");
  }
}

static int PrintFields(CeedOperator term, int indent, FILE *stream) {
  const int num_fields = term->sides[INPUTS].num_fields + term->sides[OUTPUTS].num_fields;

  fprintf(stream, "%*s%d elements with %d %s points each\n", indent, "", term->num_elem, term->num_points,
          term->is_at_points ? "max" : "quadrature");
  fprintf(stream, "%*s%d field%s\n", indent, "", num_fields, Plural(num_fields));
  for (SideIndex index = INPUTS; index < NUM_SIDES; index++) {
    const Side *side = &term->sides[index];

    fprintf(stream, "%*s%d %s field%s:\n", indent, "", side->num_fields, SideName(index), Plural(side->num_fields));
    for (int i = 0; i < side->num_fields; i++) {
      fprintf(stream, "%*s%s field %d:\n", indent + CEED_TAB_WIDTH, "", index == INPUTS ? "Input" : "Output", i);
      PrintField(side->fields[i], indent + 2 * CEED_TAB_WIDTH, stream);
    }
  }
  return CEED_ERROR_SUCCESS;
}

// Prints the plan of the apply, and the plans of the assemblies made so far.
static int PrintPlan(CeedOperator term, int indent, FILE *stream) {
  static const char *const assemblies[NUM_ACTIONS] = {[ACTION_QFUNCTION]   = "QFunction assembly",
                                                      [ACTION_DIAGONAL]    = "diagonal",
                                                      [ACTION_POINT_BLOCK] = "point blocks",
                                                      [ACTION_MATRIX]      = "matrix"};

  if (TermIsEmpty(term)) {
    fprintf(stream, "%*splan: none, for want of %s\n", indent, "", term->num_elem ? "points" : "elements");
    return CEED_ERROR_SUCCESS;
  }
  CEED_CALL(TermPrintPlan(term, ACTION_APPLY, indent, stream));
  for (Action action = ACTION_QFUNCTION; action < NUM_ACTIONS; action++) {
    if (!term->plans[action].plan) continue;
    fprintf(stream, "%*s%s:\n", indent, "", assemblies[action]);
    CEED_CALL(TermPrintPlan(term, action, indent + CEED_TAB_WIDTH, stream));
  }
  return CEED_ERROR_SUCCESS;
}

// With no `print_term`, only the names of the sub-operators are printed.
static int PrintBody(CeedOperator op, TermPrinter print_term, int indent, FILE *stream) {
  if (!op->is_composite) return print_term ? print_term(op, indent, stream) : CEED_ERROR_SUCCESS;
  for (CeedInt i = 0; i < op->composite.num_subs; i++) {
    const char *name = op->composite.subs[i]->name;

    fprintf(stream, "%*sSubOperator %d%s%s%s\n", indent, "", i, name ? " - " : "", name ? name : "",
            print_term ? ":" : "");
    CEED_CALL(PrintBody(op->composite.subs[i], print_term, indent + CEED_TAB_WIDTH, stream));
  }
  return CEED_ERROR_SUCCESS;
}

static int Print(CeedOperator op, TermPrinter print_term, FILE *stream) {
  const int   indent = CEED_TAB_WIDTH * op->object.num_tabs;
  const char *name   = OperatorName(op);

  CEED_REQUIRE_POINTER(CeedOf(op), stream);
  fprintf(stream, "%*s%sCeedOperator%s%s%s\n", indent, "", op->is_composite ? "Composite " : "",
          op->is_at_points ? " AtPoints" : "", *name ? " - " : "", name);
  return PrintBody(op, print_term, indent + CEED_TAB_WIDTH, stream);
}

int OperatorView(CeedObject object, FILE *stream) {
  CEED_CALL(OperatorMakeReady((CeedOperator)object));
  return Print((CeedOperator)object, PrintFields, stream);
}

int CeedOperatorView(CeedOperator op, FILE *stream) {
  CEED_ENTER(op);
  return OperatorView(&op->object, stream);
}

int CeedOperatorViewTerse(CeedOperator op, FILE *stream) {
  CEED_ENTER(op);
  return Print(op, NULL, stream);
}

int SumacOperatorViewPlan(CeedOperator op, FILE *stream) {
  CEED_ENTER(op);
  CEED_CALL(OperatorMakeReady(op));
  CEED_CALL(OperatorPlanApply(&(ApplyVectors){.op = op}, false));
  CEED_CALL(Print(op, PrintPlan, stream));
  return OperatorPrintGraph(op, CEED_TAB_WIDTH * (op->object.num_tabs + 1), stream);
}

int CeedOperatorSetNumViewTabs(CeedOperator op, CeedInt num_tabs) {
  CEED_ENTER(op);
  return ObjectSetNumTabs(op, num_tabs);
}

int CeedOperatorGetNumViewTabs(CeedOperator op, CeedInt *num_tabs) {
  CEED_ENTER(op);
  return ObjectGetNumTabs(op, num_tabs);
}
