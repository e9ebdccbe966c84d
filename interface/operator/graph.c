#include "interface/operator/graph.h"

#include "interface/context/context.h"
#include "interface/qfunction/qfunction.h"

// Arrays are told apart by their first addresses, and a borrowed context may lie within one that a term writes.
static bool BorrowsDeviceContext(CeedOperator term) {
  const CeedQFunctionContext context = QFunctionRunContext(term->qf);

  return context && context->data.sides[CEED_MEM_DEVICE].is_borrowed;
}

const char *OperatorGraphObjection(CeedOperator op, Action action) {
  const Ceed ceed = CeedOf(op);

  if (!ceed->backend->graph.objection) return "the backend has no graphs";
  if (op->num_terms < 2) return "there are not two";
  if (op->composite.has_sequential) return "the composite, or one within it, is sequential";
  if (op->composite.forbids_graph) return "CeedOperatorSetEnableCudaGraph has turned its graph off";
  for (int i = 0; i < op->num_terms; i++) {
    const Plan *plan = op->terms[i]->plans[action].plan;

    if (CeedOf(op->terms[i]) != ceed) return "a term belongs to another Ceed";
    if (plan && plan->runs_host_context) return "a QFunction runs on the host";
    if (BorrowsDeviceContext(op->terms[i])) return "a context borrows device memory";
  }
  return ceed->backend->graph.objection(ceed);
}

int OperatorBeginGraph(CeedOperator op, Action action) {
  return CeedOf(op)->backend->graph.begin(CeedOf(op), &op->composite.graphs[action]);
}

int OperatorEndGraph(CeedOperator op, Action action, int err) {
  return FirstError(err, CeedOf(op)->backend->graph.end(CeedOf(op), op->composite.graphs[action]));
}

int OperatorPrintGraph(CeedOperator op, int indent, FILE *stream) {
  const Ceed   ceed  = CeedOf(op);
  const Graph *graph = op->composite.graphs[ACTION_APPLY];
  Text         line  = {0};

  if (!op->is_composite || !ceed->backend->graph.objection) return CEED_ERROR_SUCCESS;
  const char *objection = OperatorGraphObjection(op, ACTION_APPLY);

  if (objection) TextAppend(&line, "in turn, because %s", objection);
  else TextAppend(&line, "side by side where they are independent%s", graph ? "; " : "");
  if (!objection && graph) ceed->backend->graph.describe(graph, &line);
  const int err = TextCheck(ceed, &line);

  if (!err) fprintf(stream, "%*sterms: %s\n", indent, "", TextString(&line));
  TextFree(&line);
  return err;
}

void OperatorDropGraphs(CeedOperator op) {
  for (Action action = 0; action < NUM_ACTIONS; action++) {
    if (op->composite.graphs[action]) CeedOf(op)->backend->graph.destroy(CeedOf(op), op->composite.graphs[action]);
  }
}
