#include "backends/device/assembly/source.h"

#include "backends/device/assembly/build.h"
#include "backends/device/assembly/kronecker.h"
#include "backends/device/source/tables.h"
#include "backends/device/staged/entries.h"
#include "core/analysis/matrix_blocks.h"

typedef struct {
  const Problem           *problem;
  const AssemblyWorkspace *workspace;
  const AssemblyConfig    *config;
  Signature               *signature;
  Text                    *body;
} Generator;

static int NumberOf(const Generator *g, CeedElemRestriction rstr) {
  return SignatureRestrictionNumber(g->signature, rstr);
}

static void DefineGroup(Text *source, const char *side, const Group *group, int tile) {
  Emit(source, "#define ASSEMBLY_%s_COMPS %d", side, group->rstr->num_comp);
  Emit(source, "#define ASSEMBLY_%s_NODES %d", side, group->basis->num_nodes);
  Emit(source, "#define ASSEMBLY_%s_VALUES %d", side, group->num_values);
  Emit(source, "#define ASSEMBLY_%s_DIRECTIONS %d", side, NumKernelDirections(group));
  Emit(source, "#define ASSEMBLY_%s_P %d", side, group->basis->P);
  Emit(source, "#define ASSEMBLY_%s_TILE %d", side, tile);
}

static void IncludeMethod(Text *source, const Problem *problem, const AssemblyConfig *config) {
  static const char *const files[] = {[METHOD_DENSE]           = "dense",
                                      [METHOD_TENSOR_DIAGONAL] = "tensor_diagonal",
                                      [METHOD_TENSOR_MATRIX]   = "tensor_matrix",
                                      [METHOD_KRONECKER]       = "kronecker"};
  const CeedBasis          basis   = config->out->basis;
  const struct {
    const char *name;
    int         value;
  } sizes[] = {
      {"IS_MATRIX", problem->action == ACTION_MATRIX},
      {"IS_DIAGONAL", problem->action == ACTION_DIAGONAL},
      {"IS_ATOMIC", !CollectsInWorkspace(problem)},
      {"IS_SYMMETRIC", config->is_symmetric},
      {"IS_HEAVY", config->is_heavy},
      {"DIM", basis->dim},
      {"Q", basis->Q},
      {"THREADS", config->num_threads},
      {"PROBES", config->num_probes},
      {"PROBE_ITEMS", config->probe_items},
      {"TURNS", config->num_turns},
      {"PARTS", config->num_parts},
      {"BATCH", config->batch},
      {"ITEM_STRIDE", config->item_stride},
  };

  for (int i = 0; i < COUNT_OF(sizes); i++) Emit(source, "#define ASSEMBLY_%s %d", sizes[i].name, sizes[i].value);
  DefineGroup(source, "IN", config->in, config->in_tile);
  DefineGroup(source, "OUT", config->out, config->out_tile);
  if (config->method == METHOD_TENSOR_MATRIX) {
    EmitLineMatrix(source, LineMatrixTransposed(BasisFactor(basis, CEED_EVAL_INTERP, 0, 0)), "ASSEMBLY_OUT_INTERP", 0);
    EmitLineMatrix(source, LineMatrixTransposed(BasisFactor(basis, CEED_EVAL_GRAD, 0, 0)), "ASSEMBLY_OUT_GRAD", 0);
  }
  if (config->method == METHOD_KRONECKER) EmitKroneckerTables(config, source);
  Emit(source, "#include \"jit-source/assembly/%s.h\"", files[config->method]);
}

static void DeclareShapes(Generator *g, CeedBasis basis, Region region, int number) {
  const ShapesKind  kind  = ShapesKindOf(g->problem, basis);
  const BasisTable *table = BasisTableOf(basis);

  if (kind == SHAPES_AT_POINTS) {
    DeclareRegion(&g->workspace->inputs.pipeline, g->signature, region, "tables", number);
    Emit(g->body,
         "const JitShapes shapes%d = {/*kind=*/%d, /*dim=*/%d, /*P=*/%d, /*Q=*/num_points, /*values=*/workspace + "
         "tables%d, /*derivatives=*/workspace + tables%d + %d * stride, /*stride=*/stride};",
         number, kind, basis->dim, basis->P, number, number, basis->dim * basis->P);
  } else {
    SignatureAdd(g->signature, MemoryArgument(table->data), "JIT_GLOBAL const CeedScalar *JIT_RESTRICT tables%d",
                 number);
    Emit(g->body,
         "const JitShapes shapes%d = {/*kind=*/%d, /*dim=*/%d, /*P=*/%d, /*Q=*/%d, /*values=*/tables%d + %td, "
         "/*derivatives=*/tables%d + %td, /*stride=*/0};",
         number, kind, basis->dim, basis->P, basis->Q, number, table->interp, number, table->derivative);
  }
}

// Declares where the kernel writes, and returns it as an expression.
static const char *DeclareResult(Generator *g) {
  if (CollectsInWorkspace(g->problem)) {
    DeclareRegion(&g->workspace->inputs.pipeline, g->signature, g->workspace->blocks, "blocks", 0);
    return "workspace + blocks0";
  }
  SignatureAddOperand(g->signature, BINDING_RESULT, 0);
  if (g->problem->action != ACTION_MATRIX) return "result";
  SignatureAddOperand(g->signature, BINDING_RESULT_OFFSET, 0);
  const CeedSize start = MatrixBlockStart(&g->problem->in, &g->problem->out, g->problem->num_elem,
                                          g->config->in->number, g->config->out->number);

  SignatureAdd(g->signature, SizeArgument(start), "JitSize block_start");
  return "result + result_offset + block_start";
}

static int DeclareArguments(Generator *g, AssemblyPass *pass) {
  const AssemblyConfig *config       = g->config;
  const bool            is_one_basis = config->in->basis == config->out->basis;
  const void           *order        = g->workspace->element_order;

  pass->chunk_position = DeclareChunk(g->problem, g->signature, g->body);
  DeclareShapes(g, config->in->basis, pass->in_shapes, 0);
  if (!is_one_basis) DeclareShapes(g, config->out->basis, pass->out_shapes, 1);
  CEED_CALL(SignatureAddRestriction(g->signature, config->in->rstr));
  CEED_CALL(SignatureAddRestriction(g->signature, config->out->rstr));
  if (order) SignatureAdd(g->signature, MemoryArgument(order), "JIT_GLOBAL const int *JIT_RESTRICT element_order");
  Emit(g->body,
       "const AssemblyArguments args = {/*in=*/rstr%d, /*out=*/rstr%d, /*in_shapes=*/shapes0, /*out_shapes=*/shapes%d, "
       "/*first=*/first, /*count=*/count, /*num_points=*/num_points, /*result=*/%s, /*is_reordered=*/%d, "
       "/*element_order=*/%s};",
       NumberOf(g, config->in->rstr), NumberOf(g, config->out->rstr), !is_one_basis, DeclareResult(g), order != NULL,
       order ? "element_order" : "0");
  return CEED_ERROR_SUCCESS;
}

static void EmitProbe(Generator *g) {
  const FieldList *in = &g->problem->in, *out = &g->problem->out;

  for (const Field *field = in->fields; field < in->fields + in->num_fields; field++) {
    if (field->group != g->config->in->number) continue;
    Emit(g->body, "AssemblySetUnit(item, a, %d, %d, r_in + %d);", FirstDirection(g->config->in, field),
         FieldNumDirections(field), field->first);
  }
  Emit(g->body, "QFunction(context, r_in, r_out);");
  for (const Field *field = out->fields; field < out->fields + out->num_fields; field++) {
    if (field->group != g->config->out->number) continue;
    Emit(g->body, "AssemblyAddResponse(item, %d, %d, r_out + %d, r_d);", FirstDirection(g->config->out, field),
         FieldNumDirections(field), field->first);
  }
}

static void EmitAssembledQFunctionReads(Generator *g) {
  const Group *ins = g->config->in, *outs = g->config->out;

  for (const Field *in = g->problem->in.fields; in < g->problem->in.fields + g->problem->in.num_fields; in++) {
    const int first = FirstDirection(ins, in);

    for (const Field *out = g->problem->out.fields; out < g->problem->out.fields + g->problem->out.num_fields; out++) {
      if (in->group != ins->number || out->group != outs->number) continue;
      Emit(g->body, "if (a >= %d && a < %d) {", first, first + FieldNumDirections(in));
      Emit(g->body, "const int start = (%d + (a - %d) * ASSEMBLY_IN_COMPS + item.c_in) * %d + %d;", in->first_active,
           first, g->problem->out.active_size, out->first_active);
      Emit(g->body, "AssemblyAddStored(item, %d, %d, rstr%d, assembled_qf, q, start, r_d);", FirstDirection(outs, out),
           FieldNumDirections(out), NumberOf(g, g->problem->assembled_qf));
      Emit(g->body, "}");
    }
  }
}

// Finds and shares the responses at point `q`. With the loop unrolled, the probes share all work on passive inputs.
static int EmitResponses(Generator *g) {
  const bool is_stored = ReadsAssembledQFunction(g->problem);

  if (is_stored) {
    CEED_CALL(SignatureAddRestriction(g->signature, g->problem->assembled_qf));
    SignatureAddOperand(g->signature, BINDING_ASSEMBLED_QF, 0);
  } else {
    Emit(g->body, "const int e_in_chunk = item.e_in_chunk, e = item.e;");
    CEED_CALL(EmitPassiveInputs(&g->workspace->inputs, g->signature, g->body));
  }
  Emit(g->body, "CeedScalar r_halves[ASSEMBLY_PROBE_ITEMS * ASSEMBLY_TERMS];");
  Emit(g->body, "JIT_UNROLL for (int a = 0; a < ASSEMBLY_IN_DIRECTIONS; a++) {");
  Emit(g->body, "CeedScalar r_d[ASSEMBLY_PROBE_ITEMS * ASSEMBLY_OUT_DIRECTIONS] = {0};");
  if (is_stored) EmitAssembledQFunctionReads(g);
  else EmitProbe(g);
  Emit(g->body, "AssemblyShareResponse(probe, point, a, r_d, r_halves, s_memory);");
  Emit(g->body, "}");
  return CEED_ERROR_SUCCESS;
}

// Leaves D in shared memory, for the points of batch number `batch`.
static int EmitProbing(Generator *g) {
  Text *body = g->body;

  Emit(body, "for (int task = JIT_THREAD; task < ASSEMBLY_PROBES * ASSEMBLY_BATCH; task += ASSEMBLY_THREADS) {");
  Emit(body,
       "const int probe = task / ASSEMBLY_BATCH, point = task %% ASSEMBLY_BATCH, q = batch * ASSEMBLY_BATCH + point;");
  Emit(body, "const AssemblyItem item = AssemblyItemOf(args, probe * ASSEMBLY_PROBE_ITEMS);");
  if (g->problem->points) {
    CEED_CALL(SignatureAddRestriction(g->signature, g->problem->points));
    Emit(body, "if (item.exists && q < RestrictionElemSize(rstr%d, item.e)) {", NumberOf(g, g->problem->points));
  } else {
    Emit(body, "if (item.exists && q < num_points) {");
  }
  CEED_CALL(EmitResponses(g));
  Emit(body, "} else {");
  Emit(body, "AssemblyShareZeros(probe, point, s_memory);");
  Emit(body, "}");
  Emit(body, "}");
  Emit(body, "JIT_BARRIER();");
  return CEED_ERROR_SUCCESS;
}

static int EmitBatches(Generator *g) {
  Text *body = g->body;

  Emit(body, "CeedScalar r_sums[ASSEMBLY_NUM_SUMS];");
  Emit(body, "AssemblyBegin(args, s_memory, r_sums);");
  Emit(body, "for (int batch = 0; batch * ASSEMBLY_BATCH < num_points; batch++) {");
  CEED_CALL(EmitProbing(g));
  Emit(body, "AssemblyAccumulate(args, batch, s_memory, r_sums);");
  Emit(body, "}");
  Emit(body, "AssemblyFinish(args, s_memory, r_sums);");
  return CEED_ERROR_SUCCESS;
}

static int EmitOneBatch(Generator *g) {
  Emit(g->body, "const int batch = 0;");
  CEED_CALL(EmitProbing(g));
  EmitKroneckerPairs(g->config, g->problem->action == ACTION_MATRIX, g->body);
  return CEED_ERROR_SUCCESS;
}

int AssemblyPassBuild(const AssemblyWorkspace *workspace, AssemblyPass *pass, Text *objection) {
  const Problem *problem = workspace->inputs.pipeline.problem;
  int            err     = CEED_ERROR_SUCCESS;
  AssemblySource source  = {"FusedAssembly", AssemblyGrid(problem, pass, 0), pass->config.blocks_per_sm,
                            .body = {.depth = 1}};
  Generator      g       = {problem, workspace, &pass->config, &pass->signature, &source.body};

  IncludeMethod(&source.preamble, problem, &pass->config);
  CEED_TRY(DeclareArguments(&g, pass));
  CEED_TRY(pass->config.method == METHOD_KRONECKER ? EmitOneBatch(&g) : EmitBatches(&g));
  CEED_TRY(AssemblyBuild(problem, &pass->signature, &source, &pass->kernel, objection));
done:
  AssemblySourceFree(&source);
  return err;
}
