#include "operators.h"

CeedQFunctionContext MakeContext(Job *job, const void *data, size_t size) {
  CeedQFunctionContext context;

  CeedQFunctionContextCreate(job->ceed, &context);
  CeedQFunctionContextSetData(context, CEED_MEM_HOST, CEED_COPY_VALUES, size, (void *)data);
  return context;
}

CeedQFunction MakeQFunction(Job *job, Physics physics, CeedQFunctionContext context, const Field *in,
                            const Field *out) {
  CeedQFunction qf;
  char          name[16];

  CeedQFunctionCreateInterior(job->ceed, 1, physics.function, physics.location, &qf);
  if (context) CeedQFunctionSetContext(qf, context);
  for (int i = 0; in[i].size; i++) {
    snprintf(name, sizeof name, "in%d", i);
    CeedQFunctionAddInput(qf, name, in[i].size, in[i].mode);
  }
  for (int i = 0; out[i].size; i++) {
    snprintf(name, sizeof name, "out%d", i);
    CeedQFunctionAddOutput(qf, name, out[i].size, out[i].mode);
  }
  return qf;
}

static void CountOnce(Job *job, const void *handle, double bytes) {
  for (int i = 0; i < job->num_counted; i++) {
    if (job->counted[i] == handle) return;
  }
  if (job->num_counted < MAX_COUNTED) job->counted[job->num_counted++] = handle;
  job->bytes += bytes;
}

// With no job, nothing is counted.
static void BindList(Job *job, CeedOperator op, CeedInt count, CeedQFunctionField *declared, const Field *fields) {
  for (CeedInt i = 0; i < count; i++) {
    const Data  data = fields[i].data;
    const char *name;

    CeedQFunctionFieldGetName(declared[i], &name);
    CeedOperatorSetField(op, name, data.space.restriction,
                         fields[i].mode == CEED_EVAL_NONE ? CEED_BASIS_NONE : data.space.basis, data.vector);
    if (job) CountOnce(job, data.space.restriction, data.space.index_bytes);
    if (job && data.vector != CEED_VECTOR_ACTIVE) CountOnce(job, data.vector, Bytes(data.space.length));
  }
}

void BindFields(Job *job, CeedOperator op, CeedQFunction qf, const Field *in, const Field *out) {
  CeedInt             num_in, num_out;
  CeedQFunctionField *declared_in, *declared_out;

  CeedQFunctionGetFields(qf, &num_in, &declared_in, &num_out, &declared_out);
  BindList(job, op, num_in, declared_in, in);
  BindList(job, op, num_out, declared_out, out);
}

CeedOperator OperatorOf(Job *job, CeedQFunction qf, const Field *in, const Field *out) {
  CeedOperator op;

  CeedOperatorCreate(job->ceed, qf, NULL, NULL, &op);
  BindFields(job, op, qf, in, out);
  return op;
}

CeedOperator MakeOperator(Job *job, Physics physics, CeedQFunctionContext context, const Field *in, const Field *out) {
  const CeedQFunction qf = MakeQFunction(job, physics, context, in, out);

  return OperatorOf(job, qf, in, out);
}

Data ComputePointData(Job *job, Physics physics, CeedInt size, const Field *inputs) {
  const Data    data    = PointData(job, inputs[0].data.space, size);
  const Field  *outputs = FIELDS(Active(size, CEED_EVAL_NONE, data.space));
  CeedQFunction qf      = MakeQFunction(job, physics, NULL, inputs, outputs);
  CeedOperator  op;

  CeedOperatorCreate(job->ceed, qf, NULL, NULL, &op);
  BindFields(NULL, op, qf, inputs, outputs);
  CeedOperatorApply(op, CEED_VECTOR_NONE, data.vector, CEED_REQUEST_IMMEDIATE);
  CeedOperatorDestroy(&op);
  CeedQFunctionDestroy(&qf);
  return data;
}

CeedOperator MakeComposite(Job *job, CeedInt count, const CeedOperator *parts) {
  CeedOperator op;

  CeedOperatorCreateComposite(job->ceed, &op);
  for (CeedInt i = 0; i < count; i++) CeedOperatorCompositeAddSub(op, parts[i]);
  return op;
}

CeedSize LengthOf(CeedOperator op) {
  CeedSize in_length, out_length;

  CeedOperatorGetActiveVectorLengths(op, &in_length, &out_length);
  return in_length;
}
