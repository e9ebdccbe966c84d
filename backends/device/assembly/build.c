#include "backends/device/assembly/build.h"

#include "backends/device/source/qfunction.h"

int AssemblyBuild(const Problem *problem, const Signature *signature, AssemblySource *source, Kernel **kernel,
                  Text *objection) {
  Text *text = &source->preamble;

  CEED_CALL(TextCheck(problem->ceed, &source->body));
  if (!SignatureFits(signature)) {
    TextAppend(objection, "its kernel would have %d arguments", signature->count);
    return CEED_ERROR_SUCCESS;
  }
  if (!ReadsAssembledQFunction(problem)) CEED_CALL(EmitQFunction(text, problem->qf, problem->context_size));
  EmitKernelHead(text, signature, source->name, source->grid, source->blocks_per_sm);
  TextAppend(text, "%s}\n", TextString(&source->body));
  CEED_CALL(KernelBuild(problem->ceed, problem->qf, text, source->name, kernel, objection));
  if (*kernel && KernelAttributesOf(*kernel)->max_threads < source->grid.num_threads) {
    TextAppend(objection, "its kernel cannot run with %d threads in a block", source->grid.num_threads);
  }
  return CEED_ERROR_SUCCESS;
}

void AssemblySourceFree(AssemblySource *source) {
  TextFree(&source->preamble);
  TextFree(&source->body);
}
