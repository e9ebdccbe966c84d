// The parts of a generated source that come from the user: the QFunction, and numbers.
#include <float.h>
#include <math.h>
#include <string.h>

#include "backends/device/runtime/state.h"
#include "backends/device/source/adapt.h"
#include "backends/device/source/qfunction.h"
#include "backends/jit/user_source.h"

// Where a context must be copied, each thread has two copies on its stack.
enum { MAX_COPIED_CONTEXT_BYTES = 2048 };

// Literals are hexadecimal and formatted by hand, because printf would take its decimal point from the caller's locale.
void AppendLiteral(Text *source, CeedScalar value) {
  const char *sign = signbit(value) ? "-" : "", *suffix = CEED_SCALAR_TYPE == CEED_SCALAR_FP32 ? "f" : "";
  int         exponent;

  if (!isfinite(value)) {
    TextAppend(source, "%s%s", sign, isnan(value) ? "JIT_NAN" : "JIT_INFINITY");
  } else if (fabs(value) < 1e6 && value == floor(value)) {
    TextAppend(source, "%s%ld.0%s", sign, (long)fabs(value), suffix);
  } else {
    const unsigned long long bits = (unsigned long long)ldexp(frexp(fabs(value), &exponent), 53);

    TextAppend(source, "%s0x1.%013llxp%+d%s", sign, bits - (1ULL << 52), exponent - 1, suffix);
  }
}

// What the stand-ins for the standard headers need to know of the host.
static void EmitHostFacts(Text *source, CeedQFunction qf) {
#define FACT(name) \
  { #name, name }
  static const struct {
    const char *name;
    int         value;
  } facts[]             = {FACT(CHAR_MIN),     FACT(CHAR_MAX),      FACT(FP_ILOGB0),       FACT(FP_ILOGBNAN),
                           FACT(DECIMAL_DIG),  FACT(LDBL_MANT_DIG), FACT(LDBL_DIG),        FACT(LDBL_DECIMAL_DIG),
                           FACT(LDBL_MIN_EXP), FACT(LDBL_MAX_EXP),  FACT(LDBL_MIN_10_EXP), FACT(LDBL_MAX_10_EXP)};
  const char *extension = strrchr(qf->source.file, '.');

  for (int i = 0; i < COUNT_OF(facts); i++) {
    // The least `int` is no literal.
    Emit(source, "#define JIT_HOST_%s (%d - %d)", facts[i].name, facts[i].value + (facts[i].value < 0),
         facts[i].value < 0);
  }
  if (extension && !strcmp(extension, ".c")) Emit(source, USER_SOURCE_IS_C);
}

// Ends with JitUserFunction, the only name that the code after it can rely on.
static int EmitUserSource(Text *source, CeedQFunction qf) {
  Ceed ceed = CeedOf(qf);

  if (qf->source.kind == SOURCE_NONE) {
    CEED_REQUIRE(ceed, !StateOf(ceed)->driver->compiles_cxx, CEED_ERROR_BACKEND,
                 "The QFunction has no source file; %s needs one, or a kernel of the user's", ceed->resource->name);
    Emit(source, "#error The QFunction has no source file");
    Emit(source, "#define JitUserFunction(context, in, out)");
    return CEED_ERROR_SUCCESS;
  }
  CEED_REQUIRE(ceed, IsFunctionName(qf->source.function), CEED_ERROR_BACKEND,
               "The QFunction's source ends in \":%s\"; it must end in the name of a function", qf->source.function);
  EmitHostFacts(source, qf);
  Emit(source, "#include \"jit-source/prelude/library.h\"");
  Emit(source, "JIT_BEGIN_DEVICE_CODE");
  Emit(source, USER_SOURCE_BEGIN);
  CEED_CALL(EmitDefinesAndInclude(source, qf));
  Emit(source, "JIT_INLINE void JitUserFunction(void *jit_ctx, const CeedScalar **jit_in, CeedScalar **jit_out) {");
  Emit(source, "%s(jit_ctx, 1, jit_in, jit_out);", qf->source.function);
  Emit(source, "}");
  Emit(source, USER_SOURCE_END);
  Emit(source, "JIT_END_DEVICE_CODE");
  return CEED_ERROR_SUCCESS;
}

// Gives each field an array of its own, and declares the array of pointers to them. Spare entries keep each from being
// empty, which NVRTC refuses. An index that the compiler cannot resolve then moves only that field of one point out of
// registers.
static void EmitFieldArrays(Text *source, const char *qualifier, const char *side, const CeedQFunctionField *fields,
                            CeedInt count) {
  for (CeedInt i = 0; i < count; i++) Emit(source, "CeedScalar jit_%s%d[%td];", side, i, SizeMax(fields[i]->size, 1));
  TextAppend(source, "  %sCeedScalar *%s[] = {", qualifier, side);
  for (CeedInt i = 0; i < count; i++) TextAppend(source, "jit_%s%d, ", side, i);
  TextAppend(source, "0};\n");
}

// Opens a loop over a field's values, for a statement that follows.
#define FOR_EACH_VALUE "JIT_UNROLL for (int jit_k = 0; jit_k < %d; jit_k++) "

static void EmitCall(Text *source, Addresses addresses, size_t context_size) {
  if (!context_size) {
    Emit(source, "JitUserFunction(0, in, out);");
  } else if (addresses == ADDRESSES_GENERIC) {
    Emit(source, "JitUserFunction((void *)context, in, out);");
  } else if (addresses == ADDRESSES_FLAT) {
    Emit(source, "JitUserFunction((void *)(size_t)context, in, out);");
  } else if (context_size <= MAX_COPIED_CONTEXT_BYTES) {
    Emit(source, "JIT_CALL_WITH_CONTEXT_COPY(%zu);", context_size);
  } else {
    Emit(source, "#error This device copies the context, which has %zu bytes and may have at most %d", context_size,
         MAX_COPIED_CONTEXT_BYTES);
  }
}

void EmitQFunctionWrapper(Text *source, CeedQFunction qf, size_t context_size, const char *name, const char *known) {
  // With `restrict`, a compiler that sees no write reads the context through the read-only path, and only once.
  Emit(source,
       "JIT_INLINE void %s(JIT_GLOBAL void *JIT_RESTRICT context, const CeedScalar *r_in, "
       "CeedScalar *r_out) {",
       name);
  EmitFieldArrays(source, "const ", "in", qf->inputs, qf->num_inputs);
  EmitFieldArrays(source, "", "out", qf->outputs, qf->num_outputs);
  for (CeedInt i = 0, first = 0; i < qf->num_inputs; first += qf->inputs[i++]->size)
    Emit(source, FOR_EACH_VALUE "jit_in%d[jit_k] = r_in[%d + jit_k];", qf->inputs[i]->size, i, first);
  // An output that the function leaves unwritten reads as zero. The compiler drops the stores to the others.
  for (CeedInt i = 0; i < qf->num_outputs; i++)
    Emit(source, FOR_EACH_VALUE "jit_out%d[jit_k] = 0;", qf->outputs[i]->size, i);
  // Compilers unroll a function's loops before they inline it, so a condition that the caller tested would come too
  // late.
  if (known) {
    Emit(source, "#if defined(JIT_CUDA) || defined(__clang__)");
    Emit(source, "__builtin_assume(%s);", known);
    Emit(source, "#endif");
  }
  EmitCall(source, StateOf(CeedOf(qf))->device.addresses, context_size);
  for (CeedInt i = 0, first = 0; i < qf->num_outputs; first += qf->outputs[i++]->size)
    Emit(source, FOR_EACH_VALUE "r_out[%d + jit_k] = jit_out%d[jit_k];", qf->outputs[i]->size, first, i);
  Emit(source, "}");
}

int EmitQFunction(Text *source, CeedQFunction qf, size_t context_size) {
  CEED_CALL(EmitUserSource(source, qf));
  EmitQFunctionWrapper(source, qf, context_size, "QFunction", NULL);
  return TextCheck(CeedOf(qf), source);
}
