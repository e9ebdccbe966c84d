#include "backends/jit/host/function.h"

#include <dlfcn.h>
#include <string.h>

#include "backends/jit/host/library.h"
#include "backends/jit/user_source.h"

static int EmitSource(Text *source, CeedQFunction qf) {
  Emit(source, "#include \"jit-source/host/prelude.h\"");
  CEED_CALL(EmitDefinesAndInclude(source, qf));
  Emit(source, "JIT_ENTRY(jit_ctx, jit_Q, jit_in, jit_out) {");
  Emit(source, "return %s(jit_ctx, jit_Q, jit_in, jit_out);", qf->source.function);
  Emit(source, "}");
  return TextCheck(CeedOf(qf), source);
}

static int CompileText(CeedQFunction qf) {
  Text              source = {0}, objection = {0};
  void             *library;
  CeedQFunctionUser compiled;
  int               err;

  CEED_TRY(EmitSource(&source, qf));
  CEED_TRY(LibraryBuild(qf, source.data, &library, &objection));
  CEED_ENSURE(CeedOf(qf), library, CEED_ERROR_BACKEND, "%sQFunction \"%s\" has only text, and %s", QFunctionRules(qf),
              QFunctionName(qf), TextString(&objection));
  memcpy(&compiled, &(void *){dlsym(library, "JitEntry")}, sizeof compiled);
  qf->compiled = compiled;
done:
  TextFree(&source);
  TextFree(&objection);
  return err;
}

int PrepareHostFunction(CeedQFunction qf) {
  if (qf->adapter && qf->source.parent) return PrepareHostFunction(qf->source.parent);  // The adapter calls the parent.
  if (qf->source.kind == SOURCE_TEXT) return qf->compiled ? CEED_ERROR_SUCCESS : CompileText(qf);
  CEED_REQUIRE(CeedOf(qf), qf->user, CEED_ERROR_BACKEND,
               "QFunction \"%s\" was created with a NULL function; running it on the host needs one",
               QFunctionName(qf));
  return CEED_ERROR_SUCCESS;
}
