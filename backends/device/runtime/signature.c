#include "backends/device/runtime/signature.h"

static int AddParameter(Signature *signature, Argument value, Binding binding, int index) {
  const int position = signature->count++;

  if (position > 0) TextAppend(&signature->parameters, ",");
  TextAppend(&signature->parameters, "\n    ");
  if (SignatureFits(signature)) {
    signature->arguments[position]       = value;
    signature->sources[position].binding = binding;
    signature->sources[position].index   = index;
  }
  return position;
}

int SignatureAdd(Signature *signature, Argument value, const char *format, ...) {
  const int position = AddParameter(signature, value, BINDING_FIXED, 0);
  va_list   args;

  va_start(args, format);
  TextAppendList(&signature->parameters, format, args);
  va_end(args);
  return position;
}

void SignatureSet(Signature *signature, int position, Argument value) {
  if (position < MAX_KERNEL_ARGUMENTS) signature->arguments[position] = value;
}

int SignatureFindOperand(const Signature *signature, Binding binding, int index) {
  for (int i = 0; i < signature->count && i < MAX_KERNEL_ARGUMENTS; i++) {
    if (signature->sources[i].binding == binding && signature->sources[i].index == index) return i;
  }
  return -1;
}

void SignatureAddOperand(Signature *signature, Binding binding, int index) {
  static const char *const declarations[] = {
      [BINDING_INPUT]         = "JIT_GLOBAL const CeedScalar *JIT_RESTRICT in",
      [BINDING_CONSTANTS]     = "JIT_GLOBAL const CeedScalar *JIT_RESTRICT constants",
      [BINDING_FLOATS]        = "JIT_GLOBAL const float *JIT_RESTRICT floats",
      [BINDING_OUTPUT]        = "JIT_GLOBAL CeedScalar *JIT_RESTRICT out",
      [BINDING_OVERWRITE]     = "int overwrite",
      [BINDING_RESULT]        = "JIT_GLOBAL CeedScalar *JIT_RESTRICT result",
      [BINDING_RESULT_OFFSET] = "JitSize result_offset",
      [BINDING_ASSEMBLED_QF]  = "JIT_GLOBAL const CeedScalar *JIT_RESTRICT assembled_qf",
      [BINDING_COORDINATES]   = "JIT_GLOBAL const CeedScalar *JIT_RESTRICT coordinates",
      [BINDING_CONTEXT]       = "JIT_GLOBAL void *JIT_RESTRICT context",
  };

  if (SignatureFindOperand(signature, binding, index) >= 0) return;
  AddParameter(signature, MemoryArgument(NULL), binding, index);
  TextAppend(&signature->parameters, "%s", declarations[binding]);
  if (binding <= BINDING_OVERWRITE) TextAppend(&signature->parameters, "%d", index);
}

// Appends one member of a Restriction. A stride that is the same for every mesh is a literal; others are arguments.
static void AppendStride(Signature *signature, CeedElemRestriction rstr, const char *name, int number, CeedSize value) {
  const CeedSize elem_size = rstr->elem_size, num_comp = rstr->num_comp;

  if (value <= 1 || value == elem_size || value == num_comp || value == elem_size * num_comp) {
    TextAppend(&signature->locals, ", /*%s=*/%td", name, value);
  } else {
    SignatureAdd(signature, SizeArgument(value), "JitSize %s%d", name, number);
    TextAppend(&signature->locals, ", /*%s=*/%s%d", name, name, number);
  }
}

// Appends a member of a Restriction that changes from run to run.
static void AppendVariable(Signature *signature, const char *name, int number, const CeedSize *size) {
  const int position = AddParameter(signature, SizeArgument(0), BINDING_SIZE, 0);

  if (SignatureFits(signature)) signature->sources[position].size = size;
  TextAppend(&signature->parameters, "JitSize %s%d", name, number);
  TextAppend(&signature->locals, ", /*%s=*/%s%d", name, name, number);
}

static int AppendArray(Signature *signature, Mirror *array, const char *type, const char *name, int number) {
  const void *data;

  if (!array) {
    TextAppend(&signature->locals, ", /*%s=*/0", name);
    return CEED_ERROR_SUCCESS;
  }
  CEED_CALL(MirrorAccess(array, CEED_MEM_DEVICE, ACCESS_READ, &data));
  SignatureAdd(signature, MemoryArgument(data), "JIT_GLOBAL const %s *JIT_RESTRICT %s%d", type, name, number);
  TextAppend(&signature->locals, ", /*%s=*/%s%d", name, name, number);
  return CEED_ERROR_SUCCESS;
}

static Mirror *OffsetsOf(const Signature *signature, CeedElemRestriction rstr) {
  if (rstr->type == CEED_RESTRICTION_STRIDED) return NULL;
  return &(rstr->type == CEED_RESTRICTION_POINTS && signature->points ? signature->points : rstr)->arrays->offsets;
}

static int DeclareRestriction(Signature *signature, CeedElemRestriction rstr, int number) {
  const bool    is_strided = rstr->type == CEED_RESTRICTION_STRIDED;
  const char   *kind       = is_strided ? "STRIDED" : rstr->type == CEED_RESTRICTION_POINTS ? "POINTS" : "OFFSETS";
  const Strides strides    = is_strided ? rstr->l_strides : (Strides){.comp = rstr->comp_stride};

  TextAppend(
      &signature->locals,
      "  const Restriction rstr%d = {/*kind=*/RESTRICTION_%s, /*orientation=*/%d, /*elem_size=*/%d, /*num_comp=*/%d",
      number, kind, (int)rstr->orientation, rstr->elem_size, rstr->num_comp);
  AppendStride(signature, rstr, "node_stride", number, strides.node);
  if (rstr->is_rows) AppendVariable(signature, "comp_stride", number, &rstr->l_strides.comp);
  else AppendStride(signature, rstr, "comp_stride", number, rstr->num_comp > 1 ? strides.comp : 0);
  if (rstr->is_rows && !rstr->elem_size) AppendVariable(signature, "elem_stride", number, &rstr->l_strides.elem);
  else AppendStride(signature, rstr, "elem_stride", number, strides.elem);
  CEED_CALL(AppendArray(signature, OffsetsOf(signature, rstr), "int", "offsets", number));
  CEED_CALL(AppendArray(signature, rstr->orientation == ORIENTATION_NONE ? NULL : &rstr->arrays->orientations,
                        "signed char", "orientations", number));
  if (rstr->is_rows) AppendVariable(signature, "start", number, &rstr->l_start);
  TextAppend(&signature->locals, "};\n");
  return CEED_ERROR_SUCCESS;
}

int SignatureRestrictionNumber(const Signature *signature, CeedElemRestriction rstr) {
  for (int number = 0; number < signature->num_restrictions && number < MAX_KERNEL_ARGUMENTS; number++) {
    if (signature->restrictions[number] == rstr) return number;
  }
  return signature->num_restrictions;
}

int SignatureAddRestriction(Signature *signature, CeedElemRestriction rstr) {
  const int number = SignatureRestrictionNumber(signature, rstr);

  if (number < signature->num_restrictions) return CEED_ERROR_SUCCESS;
  if (signature->num_restrictions++ < MAX_KERNEL_ARGUMENTS) signature->restrictions[number] = rstr;
  return DeclareRestriction(signature, rstr, number);
}

void EmitKernelHead(Text *source, const Signature *signature, const char *name, Grid grid, int min_blocks) {
  source->has_failed |= signature->parameters.has_failed || signature->locals.has_failed;
  Emit(source, "JIT_KERNEL(%s, %d, %d)(%s) {", name, grid.num_threads, min_blocks, TextString(&signature->parameters));
  if (grid.shared_bytes) Emit(source, "JIT_SHARED_MEMORY(%zu);", grid.shared_bytes / sizeof(CeedScalar));
  TextAppend(source, "%s", TextString(&signature->locals));
}

static Argument Bind(const Operands *operands, Binding binding, int index) {
  switch (binding) {
    case BINDING_INPUT: return MemoryArgument(operands->inputs[index]);
    case BINDING_CONSTANTS: return MemoryArgument(operands->packed[index].constants);
    case BINDING_FLOATS: return MemoryArgument(operands->packed[index].floats);
    case BINDING_OUTPUT: return MemoryArgument(operands->outputs[index].data);
    case BINDING_OVERWRITE: return IntArgument(operands->outputs[index].overwrite);
    case BINDING_RESULT: return MemoryArgument(operands->result.data);
    case BINDING_RESULT_OFFSET: return SizeArgument(operands->result_offset);
    case BINDING_ASSEMBLED_QF: return MemoryArgument(operands->assembled_qf);
    case BINDING_COORDINATES: return MemoryArgument(operands->coordinates);
    default: return MemoryArgument(operands->context);
  }
}

int SignatureLaunch(Signature *signature, Kernel *kernel, Grid grid, const Operands *operands) {
  for (int i = 0; i < signature->count; i++) {
    const Binding binding = signature->sources[i].binding;

    if (binding == BINDING_SIZE) signature->arguments[i] = SizeArgument(*signature->sources[i].size);
    else if (binding != BINDING_FIXED) signature->arguments[i] = Bind(operands, binding, signature->sources[i].index);
  }
  return KernelLaunch(kernel, grid, signature->arguments, signature->count);
}

void SignatureFree(Signature *signature) {
  TextFree(&signature->parameters);
  TextFree(&signature->locals);
}
