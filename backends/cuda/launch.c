#include "backends/cuda/launch.h"

#include <stdlib.h>

#include "backends/cuda/state.h"

#define CALL_GRAPH(function, ...) Check(device, #function, CudaOf(device)->graphs.function(__VA_ARGS__))

// Shared memory and the L1 cache divide one store. This asks for as much of it as the resident blocks can use.
static bool PrepareSharedMemory(Device *device, Function *function, Grid grid) {
  const CUfunction_attribute carve_out = CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT;
  CUfunction                 handle    = function->handle;
  int                        num_blocks;

  if (grid.shared_bytes == function->shared_bytes) return true;
  if (!CALL(cuFuncSetAttribute, handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)grid.shared_bytes) ||
      !CALL(cuFuncSetAttribute, handle, carve_out, CU_SHAREDMEM_CARVEOUT_MAX_SHARED) ||
      !CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor, &num_blocks, handle, grid.num_threads, grid.shared_bytes)) {
    return false;
  }
  const CeedSize block_bytes = RoundUp((CeedSize)grid.shared_bytes + CudaOf(device)->reserved_shared_bytes, 256);
  const CeedSize percent =
      DivideUp(100 * block_bytes * num_blocks, (CeedSize)device->limits.multiprocessor_shared_bytes);

  if (!CALL(cuFuncSetAttribute, handle, carve_out, (int)SizeMin(percent, 100))) return false;
  function->shared_bytes = grid.shared_bytes;
  return true;
}

bool CudaLaunch(Device *device, Function *function, Grid grid, const Argument *arguments, int num_arguments) {
  void *addresses[MAX_KERNEL_ARGUMENTS];

  if (!PrepareSharedMemory(device, function, grid)) return false;
  ArgumentAddresses(arguments, num_arguments, addresses);
  return CALL(cuLaunchKernel, function->handle, (unsigned)grid.num_blocks, 1, 1, (unsigned)grid.num_threads, 1, 1,
              (unsigned)grid.shared_bytes, device->stream, addresses, NULL);
}

// An update names a node of the graph from which the executable was made, so that graph is kept too.
typedef struct {
  CUgraph     graph;
  CUgraphExec executable;
  CUgraphNode nodes[];  // By command.
} CudaGraph;

static CUDA_MEMSET_NODE_PARAMS ZeroingOf(const CommandList *list, const Command *command) {
  return (CUDA_MEMSET_NODE_PARAMS){.dst         = (uintptr_t)ArgumentsOf(list, command)->memory,
                                   .elementSize = sizeof(uint32_t),
                                   .width       = command->zeroed_bytes / sizeof(uint32_t),
                                   .height      = 1};
}

static CUDA_KERNEL_NODE_PARAMS LaunchOf(const CommandList *list, const Command *command, void **addresses) {
  ArgumentAddresses(ArgumentsOf(list, command), command->num_arguments, addresses);
  return (CUDA_KERNEL_NODE_PARAMS){.func           = command->function->handle,
                                   .gridDimX       = (unsigned)command->grid.num_blocks,
                                   .gridDimY       = 1,
                                   .gridDimZ       = 1,
                                   .blockDimX      = (unsigned)command->grid.num_threads,
                                   .blockDimY      = 1,
                                   .blockDimZ      = 1,
                                   .sharedMemBytes = (unsigned)command->grid.shared_bytes,
                                   .kernelParams   = addresses};
}

// `awaited` has room for a node for each command.
static bool AddNode(Device *device, CudaGraph *graph, const CommandList *list, int index, CUgraphNode *awaited) {
  const Command *command = &list->commands[index];
  CUgraphNode   *node    = &graph->nodes[index];
  const int      count   = command->num_dependencies;
  void          *addresses[MAX_KERNEL_ARGUMENTS];

  for (int i = 0; i < count; i++) awaited[i] = graph->nodes[list->dependencies[command->first_dependency + i]];
  if (!command->function) {
    const CUDA_MEMSET_NODE_PARAMS zeroing = ZeroingOf(list, command);

    return CALL_GRAPH(cuGraphAddMemsetNode, node, graph->graph, awaited, count, &zeroing, CudaOf(device)->context);
  }
  const CUDA_KERNEL_NODE_PARAMS launch = LaunchOf(list, command, addresses);

  return PrepareSharedMemory(device, command->function, command->grid) &&
         CALL_GRAPH(cuGraphAddKernelNode, node, graph->graph, awaited, count, &launch);
}

static bool Build(Device *device, CudaGraph *graph, const CommandList *list) {
  CUgraphNode *awaited  = NULL;
  bool         is_built = DriverAllocate(device, list->num_commands * sizeof(CUgraphNode), &awaited) &&
                  CALL_GRAPH(cuGraphCreate, &graph->graph, 0);

  for (int i = 0; is_built && i < list->num_commands; i++)
    is_built = AddNode(device, graph, list, list->order[i], awaited);
  free(awaited);
  return is_built && CALL_GRAPH(cuGraphInstantiateWithFlags, &graph->executable, graph->graph, 0);
}

bool CudaCreateGraph(Device *device, const CommandList *list, void **graph) {
  CudaGraph *fresh;

  if (!DriverAllocate(device, sizeof *fresh + list->num_commands * sizeof(CUgraphNode), &fresh)) return false;
  const bool is_built = Build(device, fresh, list);

  if (is_built) *graph = fresh;
  else CudaDestroyGraph(device, fresh);
  return is_built;
}

bool CudaUpdateGraph(Device *device, void *graph, const CommandList *list, int index) {
  const CudaGraph *built   = graph;
  const Command   *command = &list->commands[index];
  void            *addresses[MAX_KERNEL_ARGUMENTS];

  if (!command->function) {
    const CUDA_MEMSET_NODE_PARAMS zeroing = ZeroingOf(list, command);

    return CALL_GRAPH(cuGraphExecMemsetNodeSetParams, built->executable, built->nodes[index], &zeroing,
                      CudaOf(device)->context);
  }
  const CUDA_KERNEL_NODE_PARAMS launch = LaunchOf(list, command, addresses);

  return CALL_GRAPH(cuGraphExecKernelNodeSetParams, built->executable, built->nodes[index], &launch);
}

bool CudaLaunchGraph(Device *device, void *graph) {
  return CALL_GRAPH(cuGraphLaunch, ((CudaGraph *)graph)->executable, device->stream);
}

void CudaDestroyGraph(Device *device, void *graph) {
  CudaGraph *built = graph;

  if (built->executable) CudaOf(device)->graphs.cuGraphExecDestroy(built->executable);
  if (built->graph) CudaOf(device)->graphs.cuGraphDestroy(built->graph);
  free(built);
}
