// The transpose of a linear operator: its active inputs and outputs change places, and its QFunction is probed.
#include <ceed/sumac.h>

#include "interface/operator/derived/derive.h"
#include "interface/operator/derived/probe.h"
#include "interface/operator/ready.h"

// Unrolled probes share all work that the active input does not enter. More than these would take too long to compile.
enum { MAX_UNROLLED_PROBES = 32 };

// Opens a loop over some values, for a statement that follows.
#define FOR_EACH_VALUE "JIT_UNROLL for (int jit_k = 0; jit_k < %d; jit_k++) "

// The parent's arguments for one probe. Returns the number of its passive inputs.
static int EmitArguments(Text *text, const FieldList *in, const FieldList *out) {
  int num_passive = 0;

  Emit(text, "CeedScalar jit_unit[%d], jit_column[%d];", in->active_size, out->size);
  TextAppend(text, "    const CeedScalar *jit_inputs[] = {");
  for (const Field *field = in->fields; field < in->fields + in->num_fields; field++) {
    if (field->is_active) TextAppend(text, "jit_unit + %d, ", field->first_active);
    else TextAppend(text, "jit_in[%d], ", num_passive++);
  }
  TextAppend(text, "};\n    CeedScalar *jit_outputs[] = {");
  for (int f = 0; f < out->num_fields; f++) TextAppend(text, "jit_column + %d, ", out->fields[f].first);
  TextAppend(text, "};\n");
  Emit(text, FOR_EACH_VALUE "jit_unit[jit_k] = jit_k == jit_probe;", in->active_size);
  Emit(text, FOR_EACH_VALUE "jit_column[jit_k] = 0;", out->size);
  return num_passive;
}

// Only devices compile this text, and so it is for one point.
static void EmitTranspose(Text *text, CeedOperator term, const char *name) {
  const FieldList *in = &term->sides[INPUTS].list, *out = &term->sides[OUTPUTS].list;

  Emit(text, "#define JIT_IS_PROBED");
  Emit(text, "#include <" PARENT_SOURCE ">");
  Emit(text, "CEED_QFUNCTION(%s)" DERIVED_PARAMETERS " {", name);
  Emit(text, "CeedScalar jit_sums[%d];", in->active_size);
  Emit(text, "%s for (int jit_probe = 0; jit_probe < %d; jit_probe++) {",
       in->active_size > MAX_UNROLLED_PROBES ? "JIT_ROLLED" : "JIT_UNROLL", in->active_size);
  int next = EmitArguments(text, in, out);

  Emit(text, "%s(jit_ctx, 1, jit_inputs, jit_outputs);", term->qf->source.function);
  Emit(text, "jit_sums[jit_probe] = 0;");
  for (const Field *field = out->fields; field < out->fields + out->num_fields; field++) {
    if (!field->is_active) continue;
    Emit(text, FOR_EACH_VALUE "jit_sums[jit_probe] += jit_column[%d + jit_k] * jit_in[%d][jit_k];", field->size,
         field->first, next++);
  }
  Emit(text, "}");
  next = 0;
  for (const Field *field = in->fields; field < in->fields + in->num_fields; field++) {
    if (!field->is_active) continue;
    Emit(text, FOR_EACH_VALUE "jit_out[%d][jit_k] = jit_sums[%d + jit_k];", field->size, next++, field->first_active);
  }
  Emit(text, "return 0;");
  Emit(text, "}");
}

static int DeriveTranspose(CeedOperator term, CeedVector unused, CeedOperator *result) {
  const FieldRule rules[] = {{PASSIVE_FIELDS, INPUTS, INPUTS, NULL, ""},
                             {ACTIVE_FIELDS, OUTPUTS, INPUTS, CEED_VECTOR_ACTIVE, ""},
                             {ACTIVE_FIELDS, INPUTS, OUTPUTS, CEED_VECTOR_ACTIVE, ""}};
  CeedQFunction   parent  = term->qf;

  CEED_CALL(TermDerive(term, &(Derivation){"Transpose", EmitTranspose, rules, COUNT_OF(rules)}, result));
  CeedQFunction qf = (*result)->qf;

  if (parent->source.kind == SOURCE_NONE) {
    qf->source.kind  = SOURCE_NONE;
    *qf->source.file = '\0';
  }
  qf->source.has_duals = parent->source.has_duals;
  if (parent->flops >= 0) qf->flops = SizeProduct(parent->flops, term->sides[INPUTS].list.active_size);
  return ProbeOnHost(qf, term);
}

int SumacOperatorCreateTranspose(CeedOperator op, CeedOperator *transpose) {
  CEED_ENTER(op);
  CEED_REQUIRE_POINTER(CeedOf(op), transpose);
  CEED_CALL(OperatorMakeReady(op));
  return OperatorDerive(op, "Transpose", DeriveTranspose, NULL, transpose);
}
