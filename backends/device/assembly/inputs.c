#include "backends/device/assembly/inputs.h"

#include <stdlib.h>

static bool IsStaged(const Problem *problem, const Field *field) {
  return !ReadsAssembledQFunction(problem) && !field->is_active && field->basis;
}

int PassiveInputsStart(PassiveInputs *inputs, const Problem *problem) {
  CEED_CALL(PipelineStart(&inputs->pipeline, problem));
  CEED_CALL(CEED_NEW(problem->ceed, problem->in.num_fields, &inputs->regions));
  for (int i = 0; i < problem->in.num_fields; i++) {
    const Field *field = &problem->in.fields[i];

    if (!IsStaged(problem, field)) continue;
    inputs->regions[i] = PipelineClaim(&inputs->pipeline, (CeedSize)field->size * problem->num_points);
    CEED_CALL(PipelineAddField(&inputs->pipeline, field, CEED_NOTRANSPOSE));
  }
  return CEED_ERROR_SUCCESS;
}

int PassiveInputsEvaluate(const PassiveInputs *inputs, Chunk chunk, const Operands *operands) {
  const Pipeline  *pipeline = &inputs->pipeline;
  const FieldList *in       = &pipeline->problem->in;

  CEED_CALL(PipelineEnter(pipeline, chunk, operands));
  for (int i = 0; i < in->num_fields; i++) {
    if (!IsStaged(pipeline->problem, &in->fields[i])) continue;
    CEED_CALL(
        PipelineRead(pipeline, chunk, &in->fields[i], operands, PipelinePoints(pipeline, inputs->regions[i], chunk)));
  }
  return CEED_ERROR_SUCCESS;
}

void PassiveInputsClear(PassiveInputs *inputs) {
  PipelineClear(&inputs->pipeline);
  free(inputs->regions);
}

int DeclareChunk(const Problem *problem, Signature *signature, Text *body) {
  const int position = SignatureAdd(signature, IntArgument(0), "int first");

  SignatureAdd(signature, IntArgument(0), "int count");
  SignatureAdd(signature, MemoryArgument(NULL), "JIT_GLOBAL CeedScalar *JIT_RESTRICT workspace");
  if (problem->points) SignatureAdd(signature, IntArgument(problem->num_points), "int num_points");
  else Emit(body, "const int num_points = %d;", problem->num_points);
  Emit(body, "const JitSize stride = (JitSize)count * num_points;");
  return position;
}

void BindChunk(const Problem *problem, Signature *signature, int position, Chunk chunk) {
  SignatureSet(signature, position, IntArgument(chunk.first));
  SignatureSet(signature, position + 1, IntArgument(chunk.count));
  SignatureSet(signature, position + 2, MemoryArgument(Workspace(problem->ceed)));
}

void DeclareRegion(const Pipeline *pipeline, Signature *signature, Region region, const char *name, int number) {
  SignatureAdd(signature, SizeArgument(region * pipeline->chunk_size), "JitSize %s%d", name, number);
}

int EmitPassiveInputs(const PassiveInputs *inputs, Signature *signature, Text *body) {
  const Problem *problem = inputs->pipeline.problem;

  SignatureAddOperand(signature, BINDING_CONTEXT, 0);
  Emit(body, "CeedScalar r_in[%d] = {0}, r_out[%d];", problem->in.size, problem->out.size);
  for (int i = 0; i < problem->in.num_fields; i++) {
    const Field *field = &problem->in.fields[i];

    if (IsStaged(problem, field)) {
      DeclareRegion(&inputs->pipeline, signature, inputs->regions[i], "staged", i);
      Emit(body, "JitLoadPoint(%d, workspace + staged%d + (JitSize)e_in_chunk * num_points + q, stride, r_in + %d);",
           field->size, i, field->first);
    } else if (!field->is_active) {
      CEED_CALL(SignatureAddRestriction(signature, field->rstr));
      SignatureAddOperand(signature, BINDING_INPUT, field->vector);
      Emit(body, "AssemblyReadField(rstr%d, in%d, e, q, r_in + %d);",
           SignatureRestrictionNumber(signature, field->rstr), field->vector, field->first);
    }
  }
  return CEED_ERROR_SUCCESS;
}
