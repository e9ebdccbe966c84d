// The parameters of a generated operator kernel. Each is declared once, which gives both its text and, at every run,
// its argument. Counts, strides and addresses are all arguments, so one compiled kernel serves every mesh.
#pragma once

#include "backends/device/runtime/kernel.h"

// Where an argument comes from at each run.
typedef enum {
  BINDING_FIXED,
  BINDING_SIZE,       // A CeedSize that the plan reads through an address
  BINDING_INPUT,      // Operands.inputs[index]
  BINDING_CONSTANTS,  // Of Operands.packed[index]
  BINDING_FLOATS,
  BINDING_OUTPUT,
  BINDING_OVERWRITE,  // Operands.outputs[index].overwrite, as an int
  BINDING_RESULT,
  BINDING_RESULT_OFFSET,
  BINDING_ASSEMBLED_QF,
  BINDING_COORDINATES,
  BINDING_CONTEXT,
} Binding;

// `Signature signature = {0}` is empty. Like a Text, it remembers a failure until it is checked.
typedef struct {
  Text     parameters;
  Text     locals;  // Statements for the top of the kernel, which build structs from parameters.
  int      count;   // May pass MAX_KERNEL_ARGUMENTS; see SignatureFits.
  Argument arguments[MAX_KERNEL_ARGUMENTS];
  struct {
    Binding         binding;
    int             index;
    const CeedSize *size;
  } sources[MAX_KERNEL_ARGUMENTS];
  CeedElemRestriction restrictions[MAX_KERNEL_ARGUMENTS];
  int                 num_restrictions;
  // Optional. All restrictions at points have the offsets of this one, so only its array goes to the device.
  CeedElemRestriction points;
} Signature;

// Adds a parameter, declared by `format`, with a fixed value. Returns its position, for SignatureSet.
int SignatureAdd(Signature *signature, Argument value, const char *format, ...) __attribute__((format(printf, 3, 4)));

// Changes the fixed value at `position`.
void SignatureSet(Signature *signature, int position, Argument value);

// Adds a parameter that each run binds, unless it is there already. Its name is in, constants, floats, out or
// overwrite, followed by the index; or result, result_offset, assembled_qf, coordinates or context.
void SignatureAddOperand(Signature *signature, Binding binding, int index);

// The position of a parameter that each run binds; -1 if there is none.
int SignatureFindOperand(const Signature *signature, Binding binding, int index);

// Gives the kernel a `const Restriction rstr<number>` (jit-source/common/restriction.h), once for each restriction.
int SignatureAddRestriction(Signature *signature, CeedElemRestriction rstr);
int SignatureRestrictionNumber(const Signature *signature, CeedElemRestriction rstr);

static inline bool SignatureFits(const Signature *signature) {
  return signature->count <= MAX_KERNEL_ARGUMENTS && signature->num_restrictions <= MAX_KERNEL_ARGUMENTS;
}

// Appends the kernel's head and opening statements; the caller closes the brace. If the grid has shared memory, the
// kernel sees it as `JIT_SHARED CeedScalar *s_memory`. The compiler is asked to leave room for `min_blocks` blocks on
// a multiprocessor.
void EmitKernelHead(Text *source, const Signature *signature, const char *name, Grid grid, int min_blocks);

int SignatureLaunch(Signature *signature, Kernel *kernel, Grid grid, const Operands *operands);

void SignatureFree(Signature *signature);
