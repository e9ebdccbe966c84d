// Launching kernels in the device's stream, singly or as a graph. The functions are those of a Runtime.
#pragma once

#include "backends/device/runtime/driver.h"

bool CudaLaunch(Device *device, Function *function, Grid grid, const Argument *arguments, int num_arguments);

bool CudaCreateGraph(Device *device, const CommandList *list, void **graph);
bool CudaUpdateGraph(Device *device, void *graph, const CommandList *list, int index);
bool CudaLaunchGraph(Device *device, void *graph);
void CudaDestroyGraph(Device *device, void *graph);
