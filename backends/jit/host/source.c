// The function is called as its pointer is, for all points at once. The code around it only tells the compiler what it
// needs in order to vectorise the user's own loop over points.
#include "backends/jit/host/source.h"

#include "backends/jit/host/loops.h"
#include "backends/jit/user_source.h"

// A larger context is likely to hold tables, which a copy would not help.
enum { MAX_COPIED_CONTEXT_BYTES = 512 };

// A derived function unrolls its loops, and copies its context, by itself.
static bool IsDerived(CeedQFunction qf) { return qf->source.parent; }

// Appends `before`, a number, `after` and a comma for each of `count` fields.
static void AppendList(Text *source, CeedInt count, const char *before, const char *after) {
  for (CeedInt i = 0; i < count; i++) TextAppend(source, "%s%d%s, ", before, i, after);
}

// Compilers heed `restrict` only on parameters, so each field becomes one.
static void EmitBody(Text *source, CeedQFunction qf) {
  TextAppend(source, "JIT_BODY int JitBody(");
  AppendList(source, qf->num_inputs, "const CeedScalar *__restrict jit_in", "");
  AppendList(source, qf->num_outputs, "CeedScalar *__restrict jit_out", "");
  TextAppend(source, "void *jit_ctx, const CeedInt jit_Q) {\n  const CeedScalar *jit_in[] = {");
  AppendList(source, qf->num_inputs, "jit_in", "");
  TextAppend(source, "0};\n  CeedScalar *jit_out[] = {");
  AppendList(source, qf->num_outputs, "jit_out", "");
  TextAppend(source, "0};\n");
  if (!IsDerived(qf) && qf->context_size && qf->context_size <= MAX_COPIED_CONTEXT_BYTES)
    TextAppend(source, "  JIT_CALL_WITH_CONTEXT_COPY(%zu);\n}\n", qf->context_size);
  else TextAppend(source, "  return JitUserFunction(jit_ctx, jit_Q, jit_in, jit_out);\n}\n");
}

static int EmitSource(Text *source, CeedQFunction qf) {
  Emit(source, "#include \"jit-source/host/prelude.h\"");
  CEED_CALL(EmitDefinesAndInclude(source, qf));
  Emit(source, "#define JitUserFunction %s", qf->source.function);
  EmitBody(source, qf);
  TextAppend(source, "CEED_EXTERN int " ENTRY_NAME "(JIT_PARAMETERS) {\n  return JitBody(");
  AppendList(source, qf->num_inputs, "jit_in[", "]");
  AppendList(source, qf->num_outputs, "jit_out[", "]");
  TextAppend(source, "jit_ctx, jit_Q);\n}\n");
  return TextCheck(CeedOf(qf), source);
}

int GatherHostSources(CeedQFunction qf, Sources *sources) {
  Text source = {0};
  int  err;

  CEED_TRY(EmitSource(&source, qf));
  CEED_TRY(GatherSources((IncludeSearch){CeedOf(qf), qf, .is_for_host = true}, "<sumac>", source.data, sources));
  for (int i = 0; i < sources->num_headers && !IsDerived(qf); i++) {
    MarkTriangularLoops(&sources->headers[i].text);
    CEED_TRY(TextCheck(CeedOf(qf), &sources->headers[i].text));
  }
done:
  TextFree(&source);
  return err;
}
