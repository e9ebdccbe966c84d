#include "backends/device/assembly/qfunction.h"

#include "backends/device/assembly/build.h"
#include "backends/device/assembly/inputs.h"
#include "backends/device/fused/fusable.h"

typedef struct {
  Plan          base;
  PassiveInputs inputs;
  Signature     signature;
  Kernel       *kernel;
  int           chunk_position;
} QFunctionPlan;

static Grid GridOf(const Problem *problem, CeedSize num_elem) {
  const int num_threads = (int)SizeMin(DeviceTuningOf(problem->ceed)->assembly.small_block,
                                       DeviceLimitsOf(problem->ceed)->max_block_threads);

  return (Grid){DivideUp(num_elem * problem->num_points, num_threads), num_threads, 0};
}

// The loop is rolled, so that the kernel has one copy of the QFunction. The compiler hoists what all probes share.
static void EmitProbes(const Problem *problem, int layout, Text *body) {
  const FieldList *in = &problem->in, *out = &problem->out;

  Emit(body, "JIT_ROLLED");
  Emit(body, "for (int a = 0; a < %d; a++) {", in->active_size);
  for (const Field *field = in->fields; field < in->fields + in->num_fields; field++) {
    if (!field->is_active) continue;
    Emit(body, "AssemblySetEntry(%d, a - %d, r_in + %d);", field->size, field->first_active, field->first);
  }
  Emit(body, "QFunction(context, r_in, r_out);");
  for (const Field *field = out->fields; field < out->fields + out->num_fields; field++) {
    if (!field->is_active) continue;
    Emit(body, "AssemblyStoreField(%d, r_out + %d, rstr%d, e, a * %d + %d, q, result);", field->size, field->first,
         layout, out->active_size, field->first_active);
  }
  Emit(body, "}");
}

static int EmitBody(QFunctionPlan *plan, Text *body) {
  const Problem *problem   = plan->base.problem;
  Signature     *signature = &plan->signature;

  plan->chunk_position = DeclareChunk(problem, signature, body);
  SignatureAddOperand(signature, BINDING_RESULT, 0);
  CEED_CALL(SignatureAddRestriction(signature, problem->assembled_qf));
  const int layout = SignatureRestrictionNumber(signature, problem->assembled_qf);

  Emit(body, "const JitSize point = JitGlobalThread();");
  Emit(body,
       "const int e_in_chunk = (int)(point / num_points), e = first + e_in_chunk, q = (int)(point %% num_points);");
  Emit(body, "if (e_in_chunk >= count || q >= RestrictionElemSize(rstr%d, e)) return;", layout);
  CEED_CALL(EmitPassiveInputs(&plan->inputs, signature, body));
  EmitProbes(problem, layout, body);
  return CEED_ERROR_SUCCESS;
}

static int Build(QFunctionPlan *plan, Text *objection) {
  const Problem *problem = plan->base.problem;
  int            err     = CEED_ERROR_SUCCESS;
  AssemblySource source  = {"FusedQFunctionAssembly", GridOf(problem, 0), .blocks_per_sm = 1, .body = {.depth = 1}};

  Emit(&source.preamble, "#include \"jit-source/assembly/point.h\"");
  CEED_TRY(EmitBody(plan, &source.body));
  CEED_TRY(AssemblyBuild(problem, &plan->signature, &source, &plan->kernel, objection));
done:
  AssemblySourceFree(&source);
  return err;
}

static int Create(Plan *base, Text *objection) {
  QFunctionPlan *plan    = (QFunctionPlan *)base;
  const Problem *problem = base->problem;

  CEED_CALL(CheckFusable(problem, objection));
  if (!HasDeclined(objection) && GridOf(problem, problem->num_elem).num_blocks > INT32_MAX)
    TextAppend(objection, "it is too large for the device's grid");
  if (HasDeclined(objection)) return CEED_ERROR_SUCCESS;
  CEED_CALL(PassiveInputsStart(&plan->inputs, problem));
  CEED_CALL(PipelineFinish(&plan->inputs.pipeline, 1));
  return Build(plan, objection);
}

static int Run(Plan *base, const Operands *operands) {
  QFunctionPlan *plan = (QFunctionPlan *)base;

  FOR_EACH_CHUNK(chunk, &plan->inputs.pipeline) {
    CEED_CALL(PassiveInputsEvaluate(&plan->inputs, chunk, operands));
    BindChunk(base->problem, &plan->signature, plan->chunk_position, chunk);
    CEED_CALL(SignatureLaunch(&plan->signature, plan->kernel, GridOf(base->problem, chunk.count), operands));
  }
  return CEED_ERROR_SUCCESS;
}

static void Describe(const Plan *base, Text *description) {
  const QFunctionPlan *plan = (const QFunctionPlan *)base;

  PipelineDescribe(&plan->inputs.pipeline, description);
  KernelDescribe(plan->kernel, GridOf(base->problem, plan->inputs.pipeline.chunk_size), description);
}

static void Clear(Plan *base) {
  QFunctionPlan *plan = (QFunctionPlan *)base;

  SignatureFree(&plan->signature);
  PassiveInputsClear(&plan->inputs);
}

const Planner fused_qfunction_planner = {
    "fused QFunction assembly", sizeof(QFunctionPlan), Create, Run, Describe, Clear};
