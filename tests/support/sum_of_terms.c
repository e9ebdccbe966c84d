#include "support/sum_of_terms.h"

#include "support/sum_qfunctions.h"

static CeedVector NewVector(Ceed ceed, CeedInt num_nodes) { return Keep(RandomVector(ceed, 2 * (CeedSize)num_nodes)); }

CeedVector SumRandomVector(const Sum *sum) { return NewVector(CeedOperatorReturnCeed(sum->op), sum->num_nodes); }

void SumSetGains(const Sum *sum, CeedScalar gain, CeedScalar next_gain) {
  GainContext gains = {gain, next_gain};

  CeedQFunctionContextSetData(sum->context, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof gains, &gains);
}

Sum SumCreate(Ceed ceed, CeedInt num_nodes, bool is_interlaced) {
  Sum sum = {.num_nodes = num_nodes, .is_interlaced = is_interlaced, .vectors = {CEED_VECTOR_ACTIVE}};

  CeedOperatorCreateComposite(ceed, &sum.op);
  Keep(sum.op);
  for (int i = 1; i <= NUM_PASSIVE; i++) sum.vectors[i] = NewVector(ceed, num_nodes);
  CeedQFunctionContextCreate(ceed, &sum.context);
  Keep(sum.context);
  SumSetGains(&sum, 1, 1);
  return sum;
}

static CeedElemRestriction CreateRestriction(Ceed ceed, const Sum *sum, TermCase term) {
  CeedInt            *offsets = Scratch(2 * (size_t)term.num_elem, sizeof *offsets);
  CeedElemRestriction rstr;

  for (CeedInt i = 0; i < 2 * term.num_elem; i++) {
    const CeedSize place = term.shares_nodes ? (i + 1) / 2 : i;

    offsets[i] = (CeedInt)((term.first_node + place * term.node_step) % sum->num_nodes) * (sum->is_interlaced ? 2 : 1);
  }
  CeedElemRestrictionCreate(ceed, term.num_elem, 2, 2, sum->is_interlaced ? 1 : sum->num_nodes,
                            2 * (CeedSize)sum->num_nodes, CEED_MEM_HOST, CEED_COPY_VALUES, offsets, &rstr);
  return rstr;
}

void SumAddTerm(const Sum *sum, TermCase term) {
  Ceed                ceed       = CeedOperatorReturnCeed(sum->op);
  CeedElemRestriction rstr       = CreateRestriction(ceed, sum, term);
  const char         *own_source = term.writes_context ? WriteGain_loc : ReadGain_loc;
  CeedBasis           basis;
  CeedQFunction       qf;
  CeedOperator        op;

  CeedBasisCreateTensorH1Lagrange(ceed, 1, 2, 2, 2, CEED_GAUSS, &basis);
  CeedQFunctionCreateInterior(ceed, 1, term.writes_context ? WriteGain : ReadGain,
                              term.source ? term.source : own_source, &qf);
  CeedQFunctionAddInput(qf, "u", 2, CEED_EVAL_INTERP);
  CeedQFunctionAddOutput(qf, "v", 2, CEED_EVAL_INTERP);
  CeedQFunctionSetContext(qf, sum->context);
  CeedOperatorCreate(ceed, qf, NULL, NULL, &op);
  CeedOperatorSetField(op, "u", rstr, basis, sum->vectors[term.in]);
  CeedOperatorSetField(op, "v", rstr, basis, sum->vectors[term.out]);
  CeedOperatorCompositeAddSub(sum->op, op);
  CeedOperatorDestroy(&op);
  CeedQFunctionDestroy(&qf);
  CeedBasisDestroy(&basis);
  CeedElemRestrictionDestroy(&rstr);
}
