#include "backends/device/generic/kernels.h"

#include "core/attachment.h"

#include <stdlib.h>

static const char *const files[] = {
    [GENERIC_VECTOR] = "generic/vector.h", [GENERIC_RESTRICTION] = "generic/restriction.h",
    [GENERIC_BASIS] = "generic/basis.h",   [GENERIC_ASSEMBLY] = "generic/assembly.h",
    [GENERIC_SCREEN] = "generic/screen.h", [GENERIC_PACKING] = "generic/packing.h",
};

static const struct {
  const char   *name;
  GenericSource source;
  size_t        shared_bytes;
} catalogue[NUM_GENERIC_KERNELS] = {
    [KERNEL_UPDATE]              = {"Update", GENERIC_VECTOR, 0},
    [KERNEL_REDUCE]              = {"Reduce", GENERIC_VECTOR, GENERIC_THREADS * sizeof(CeedScalar)},
    [KERNEL_COPY_ROWS]           = {"CopyRows", GENERIC_VECTOR, 0},
    [KERNEL_GATHER]              = {"Gather", GENERIC_RESTRICTION, 0},
    [KERNEL_SCATTER]             = {"Scatter", GENERIC_RESTRICTION, 0},
    [KERNEL_CONTRACT]            = {"Contract", GENERIC_BASIS, 0},
    [KERNEL_TABULATE]            = {"Tabulate", GENERIC_BASIS, 0},
    [KERNEL_EVALUATE_AT_POINTS]  = {"EvaluateAtPoints", GENERIC_BASIS, 0},
    [KERNEL_INTEGRATE_AT_POINTS] = {"IntegrateAtPoints", GENERIC_BASIS, 0},
    [KERNEL_BLOCK_ENTRIES]       = {"BlockEntries", GENERIC_ASSEMBLY, 0},
    [KERNEL_MATRIX_ENTRIES]      = {"MatrixEntries", GENERIC_ASSEMBLY, 0},
    [KERNEL_GATHER_ENDS]         = {"GatherEnds", GENERIC_SCREEN, 0},
    [KERNEL_FIT_CONSTANTS]       = {"FitConstants", GENERIC_PACKING, 2 * GENERIC_THREADS * sizeof(CeedScalar)},
    [KERNEL_NARROW]              = {"Narrow", GENERIC_PACKING, 0},
};

typedef struct {
  Attachment attachment;
  Ceed       ceed;
  Kernel    *kernels[NUM_GENERIC_KERNELS];
  void      *workspace;
  CeedSize   workspace_length;
  void     **outgrown;  // Earlier workspaces that were recorded.
  int        num_outgrown;
  bool       is_recorded;  // A graph of the caller's may hold the workspace's address.
} GenericKernels;

static void DestroyGenericKernels(Attachment *attachment) {
  GenericKernels *generic = (GenericKernels *)attachment;

  for (int i = 0; i < generic->num_outgrown; i++) DeviceFree(generic->ceed, generic->outgrown[i]);
  DeviceFree(generic->ceed, generic->workspace);
  free(generic->outgrown);
  free(generic);
}

static int GenericKernelsOf(Ceed ceed, GenericKernels **generic) {
  *generic = AttachmentFirst(ceed, DestroyGenericKernels);
  if (*generic) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(ceed, 1, generic));
  (*generic)->ceed = ceed;
  AttachmentPublish(ceed, &(*generic)->attachment, DestroyGenericKernels);
  return CEED_ERROR_SUCCESS;
}

static int FindKernel(Ceed ceed, GenericKernel which, Kernel **kernel) {
  int             err    = CEED_ERROR_SUCCESS;
  Text            source = {0};
  GenericKernels *generic;

  CEED_CALL(GenericKernelsOf(ceed, &generic));
  *kernel = generic->kernels[which];
  if (*kernel) return CEED_ERROR_SUCCESS;
  Emit(&source, "#include \"jit-source/%s\"", files[catalogue[which].source]);
  CEED_TRY(KernelBuild(ceed, NULL, &source, catalogue[which].name, kernel, NULL));
  generic->kernels[which] = *kernel;
done:
  TextFree(&source);
  return err;
}

int GenericBuild(Ceed ceed, GenericSource source) {
  Kernel *kernel;

  for (int i = 0; i < NUM_GENERIC_KERNELS; i++) {
    if (catalogue[i].source == source) CEED_CALL(FindKernel(ceed, (GenericKernel)i, &kernel));
  }
  return CEED_ERROR_SUCCESS;
}

int GenericLaunch(Ceed ceed, GenericKernel which, CeedSize num_threads, const Argument *arguments, int num_arguments) {
  const Grid grid = {DivideUp(num_threads, GENERIC_THREADS), GENERIC_THREADS, catalogue[which].shared_bytes};
  Kernel    *kernel;

  CEED_CALL(FindKernel(ceed, which, &kernel));
  return KernelLaunch(kernel, grid, arguments, num_arguments);
}

int WorkspaceReserve(Ceed ceed, CeedSize length) {
  GenericKernels *generic;
  void           *larger;

  CEED_CALL(GenericKernelsOf(ceed, &generic));
  if (length <= generic->workspace_length) return CEED_ERROR_SUCCESS;
  if (generic->is_recorded) CEED_CALL(CEED_RESIZE(ceed, generic->num_outgrown + 1, &generic->outgrown));
  CEED_CALL(DeviceAllocate(ceed, (size_t)SizeProduct(length, sizeof(CeedScalar)), &larger));
  if (generic->is_recorded) generic->outgrown[generic->num_outgrown++] = generic->workspace;
  else DeviceFree(ceed, generic->workspace);
  generic->is_recorded      = false;
  generic->workspace        = larger;
  generic->workspace_length = length;
  return CEED_ERROR_SUCCESS;
}

CeedScalar *Workspace(Ceed ceed) {
  GenericKernels *generic = AttachmentFirst(ceed, DestroyGenericKernels);

  generic->is_recorded = generic->is_recorded || DeviceIsRecording(ceed);
  return generic->workspace;
}

CeedSize ChunkSize(Ceed ceed, CeedSize count, CeedSize length, CeedSize multiple) {
  const CeedSize room = (CeedSize)(DeviceTuningOf(ceed)->workspace_bytes / sizeof(CeedScalar));
  const CeedSize most = SizeMax(room / SizeMax(length, 1) / multiple, 1) * multiple;

  // Chunks of equal size leave no small one at the end.
  return RoundUp(DivideUp(count, DivideUp(count, most)), multiple);
}
