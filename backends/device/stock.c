#include "backends/device/stock.h"

#include <stdlib.h>

static const char *const files[] = {
    [STOCK_VECTOR]      = "stock-vector.h",
    [STOCK_RESTRICTION] = "stock-restriction.h",
    [STOCK_BASIS]       = "stock-basis.h",
    [STOCK_ASSEMBLY]    = "stock-assembly.h",
};

static const struct {
  const char *name;
  StockSource source;
  size_t      shared_bytes;
} catalogue[NUM_STOCK_KERNELS] = {
    [KERNEL_UPDATE]              = {"Update", STOCK_VECTOR, 0},
    [KERNEL_REDUCE]              = {"Reduce", STOCK_VECTOR, STOCK_THREADS * sizeof(CeedScalar)},
    [KERNEL_COPY_ROWS]           = {"CopyRows", STOCK_VECTOR, 0},
    [KERNEL_GATHER]              = {"Gather", STOCK_RESTRICTION, 0},
    [KERNEL_SCATTER]             = {"Scatter", STOCK_RESTRICTION, 0},
    [KERNEL_CONTRACT]            = {"Contract", STOCK_BASIS, 0},
    [KERNEL_WEIGH]               = {"Weigh", STOCK_BASIS, 0},
    [KERNEL_TABULATE]            = {"Tabulate", STOCK_BASIS, 0},
    [KERNEL_EVALUATE_AT_POINTS]  = {"EvaluateAtPoints", STOCK_BASIS, 0},
    [KERNEL_INTEGRATE_AT_POINTS] = {"IntegrateAtPoints", STOCK_BASIS, 0},
    [KERNEL_BLOCK_ENTRIES]       = {"BlockEntries", STOCK_ASSEMBLY, 0},
    [KERNEL_MATRIX_ENTRIES]      = {"MatrixEntries", STOCK_ASSEMBLY, 0},
};

typedef struct {
  Attachment attachment;
  Ceed       ceed;
  Kernel    *kernels[NUM_STOCK_KERNELS];
  void      *workspace;
  CeedSize   workspace_length;
  void     **outgrown;  // Earlier workspaces that were recorded.
  int        num_outgrown;
  bool       is_recorded;  // A graph of the caller's may hold the workspace's address.
} Stock;

static void DestroyStock(Attachment *attachment) {
  Stock *stock = (Stock *)attachment;

  for (int i = 0; i < stock->num_outgrown; i++) DeviceFree(stock->ceed, stock->outgrown[i]);
  DeviceFree(stock->ceed, stock->workspace);
  free(stock->outgrown);
  free(stock);
}

static int StockOf(Ceed ceed, Stock **stock) {
  *stock = ObjectFindAttachment(ceed, DestroyStock);
  if (*stock) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(ceed, 1, stock));
  (*stock)->ceed = ceed;
  ObjectAttach(ceed, &(*stock)->attachment, DestroyStock);
  return CEED_ERROR_SUCCESS;
}

static int FindKernel(Ceed ceed, StockKernel which, Kernel **kernel) {
  int    err    = CEED_ERROR_SUCCESS;
  Text   source = {0};
  Stock *stock;

  CEED_CALL(StockOf(ceed, &stock));
  *kernel = stock->kernels[which];
  if (*kernel) return CEED_ERROR_SUCCESS;
  Emit(&source, "#include \"jit-source/%s\"", files[catalogue[which].source]);
  CEED_TRY(KernelBuild(ceed, NULL, &source, catalogue[which].name, kernel, NULL));
  stock->kernels[which] = *kernel;
done:
  TextFree(&source);
  return err;
}

int StockBuild(Ceed ceed, StockSource source) {
  Kernel *kernel;

  for (int i = 0; i < NUM_STOCK_KERNELS; i++) {
    if (catalogue[i].source == source) CEED_CALL(FindKernel(ceed, (StockKernel)i, &kernel));
  }
  return CEED_ERROR_SUCCESS;
}

int StockLaunch(Ceed ceed, StockKernel which, CeedSize num_threads, const Argument *arguments, int num_arguments) {
  const Grid grid = {DivideUp(num_threads, STOCK_THREADS), STOCK_THREADS, catalogue[which].shared_bytes};
  Kernel    *kernel;

  CEED_CALL(FindKernel(ceed, which, &kernel));
  return KernelLaunch(kernel, grid, arguments, num_arguments);
}

int WorkspaceReserve(Ceed ceed, CeedSize length) {
  Stock *stock;
  void  *larger;

  CEED_CALL(StockOf(ceed, &stock));
  if (length <= stock->workspace_length) return CEED_ERROR_SUCCESS;
  if (stock->is_recorded) CEED_CALL(CEED_RESIZE(ceed, stock->num_outgrown + 1, &stock->outgrown));
  CEED_CALL(DeviceAllocate(ceed, (size_t)SizeProduct(length, sizeof(CeedScalar)), &larger));
  if (stock->is_recorded) stock->outgrown[stock->num_outgrown++] = stock->workspace;
  else DeviceFree(ceed, stock->workspace);
  stock->is_recorded      = false;
  stock->workspace        = larger;
  stock->workspace_length = length;
  return CEED_ERROR_SUCCESS;
}

CeedScalar *Workspace(Ceed ceed) {
  Stock *stock = ObjectFindAttachment(ceed, DestroyStock);

  stock->is_recorded = stock->is_recorded || DeviceIsRecording(ceed);
  return stock->workspace;
}

CeedSize ChunkSize(Ceed ceed, CeedSize count, CeedSize length, CeedSize multiple) {
  const CeedSize room = (CeedSize)(DeviceTuningOf(ceed)->workspace_bytes / sizeof(CeedScalar));
  const CeedSize most = SizeMax(room / SizeMax(length, 1) / multiple, 1) * multiple;

  // Chunks of equal size leave no small one at the end.
  return RoundUp(DivideUp(count, DivideUp(count, most)), multiple);
}
