#include "interface/operator/derived/dual.h"

#include "interface/operator/derived/derive.h"
#include "interface/qfunction/qfunction.h"

// Declares the fields of one side as the source sees them, and the array of pointers to them.
static void EmitFields(Text *text, const Side *side, const char *qualifier, const char *name) {
  for (int i = 0; i < side->num_fields; i++)
    Emit(text, "JitField<%d> jit_%s%d;", side->fields[i]->declared->size, name, i);
  TextAppend(text, "    %sJitDual *const jit_%ss[] = {", qualifier, name);
  for (int i = 0; i < side->num_fields; i++) TextAppend(text, "jit_%s%d.jit_entries, ", name, i);
  TextAppend(text, "};\n");
}

// The directions follow the residual's own inputs.
static void EmitLoads(Text *text, const Side *side, bool has_directions) {
  for (int i = 0, direction = side->num_fields; i < side->num_fields; i++) {
    if (has_directions && FieldIsActive(side->fields[i]))
      Emit(text, "jit_input%d.JitLoad(jit_block, jit_in[%d], jit_in[%d]);", i, i, direction++);
    else Emit(text, "jit_input%d.JitLoad(jit_block, jit_in[%d]);", i, i);
  }
}

static void EmitStores(Text *text, const Side *side, const char *part) {
  for (int i = 0, target = 0; i < side->num_fields; i++) {
    if (FieldIsActive(side->fields[i]))
      Emit(text, "jit_output%d.JitStore%s(jit_block, jit_out[%d]);", i, part, target++);
  }
}

static void EmitFunction(Text *text, CeedOperator term, const char *name, bool gives_tangents) {
  Emit(text, "#define JIT_CONTEXT_SIZE %zu", QFunctionContextSize(term->qf));
  Emit(text, "#include \"jit-source/derivative/derivative.h\"");
  Emit(text, "#define CeedScalar JitDual");
  Emit(text, "#include <" PARENT_SOURCE ">");
  Emit(text, "#undef CeedScalar");
  Emit(text, "CEED_QFUNCTION(%s)" DERIVED_PARAMETERS " {", name);
  Emit(text, "for (JitBlock jit_block(jit_Q); jit_block.jit_is_pending; jit_block.JitAdvance()) {");
  Emit(text, "JitContextCopy jit_copy;");
  EmitFields(text, &term->sides[INPUTS], "const ", "input");
  EmitFields(text, &term->sides[OUTPUTS], "", "output");
  EmitLoads(text, &term->sides[INPUTS], gives_tangents);
  Emit(text, "const int jit_result = %s(JitPointer(jit_ctx, &jit_copy), 1, jit_inputs, jit_outputs);",
       term->qf->source.function);
  EmitStores(text, &term->sides[OUTPUTS], gives_tangents ? "Tangents" : "Values");
  Emit(text, "if (jit_result) return jit_result;");
  Emit(text, "}");
  Emit(text, "return 0;");
  Emit(text, "}");
}

static void EmitTangents(Text *text, CeedOperator term, const char *name) { EmitFunction(text, term, name, true); }
static void EmitValues(Text *text, CeedOperator term, const char *name) { EmitFunction(text, term, name, false); }

static int Derive(CeedOperator residual, Derivation derivation, CeedOperator *result) {
  derivation.kind = "Jacobian";
  CEED_CALL(TermDerive(residual, &derivation, result));
  (*result)->qf->source.is_cxx = (*result)->qf->source.has_duals = true;
  return CEED_ERROR_SUCCESS;
}

int TermCreateTangents(CeedOperator residual, CeedVector state, CeedOperator *result) {
  const FieldRule rules[] = {{ALL_FIELDS, INPUTS, INPUTS, state, ""},
                             {ACTIVE_FIELDS, INPUTS, INPUTS, CEED_VECTOR_ACTIVE, " direction"},
                             {ACTIVE_FIELDS, OUTPUTS, OUTPUTS, CEED_VECTOR_ACTIVE, ""}};

  return Derive(residual, (Derivation){.emit = EmitTangents, .rules = rules, .num_rules = COUNT_OF(rules)}, result);
}

int TermCreateValues(CeedOperator residual, CeedOperator *result) {
  const FieldRule rules[] = {{ALL_FIELDS, INPUTS, INPUTS, CEED_VECTOR_ACTIVE, ""},
                             {ACTIVE_FIELDS, OUTPUTS, OUTPUTS, CEED_VECTOR_ACTIVE, ""}};

  return Derive(residual, (Derivation){.emit = EmitValues, .rules = rules, .num_rules = COUNT_OF(rules)}, result);
}
