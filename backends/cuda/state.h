// What the CUDA driver keeps for a device: the functions of NVIDIA's libraries and the context.
#pragma once

#include <cuda.h>
#include <nvrtc.h>

#include "backends/device/runtime/driver.h"

// clang-format off
#define DRIVER_FUNCTIONS(X)                                                                                           \
  X(cuInit) X(cuDriverGetVersion) X(cuGetErrorString)                                                                 \
  X(cuDeviceGet) X(cuDeviceGetCount) X(cuDeviceGetName) X(cuDeviceGetAttribute) X(cuDevicePrimaryCtxRetain)           \
  X(cuCtxGetCurrent) X(cuCtxSetCurrent) X(cuCtxPushCurrent) X(cuCtxPopCurrent) X(cuCtxGetDevice) X(cuCtxSynchronize)  \
  X(cuMemAlloc) X(cuMemFree) X(cuMemcpyAsync) X(cuMemsetD8Async) X(cuStreamSynchronize)                               \
  X(cuModuleLoadData) X(cuModuleGetFunction) X(cuModuleUnload) X(cuFuncGetAttribute) X(cuFuncSetAttribute)            \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor) X(cuLaunchKernel) X(cuStreamIsCapturing) X(cuPointerGetAttribute)    \
  X(cuThreadExchangeStreamCaptureMode) X(cuStreamCreate) X(cuStreamDestroy)
#define GRAPH_FUNCTIONS(X)                                                                                            \
  X(cuGraphCreate) X(cuGraphDestroy) X(cuGraphAddKernelNode) X(cuGraphAddMemsetNode) X(cuGraphInstantiateWithFlags)   \
  X(cuGraphExecKernelNodeSetParams) X(cuGraphExecMemsetNodeSetParams) X(cuGraphLaunch) X(cuGraphExecDestroy)
#define COMPILER_FUNCTIONS(X)                                                                                         \
  X(nvrtcVersion) X(nvrtcGetErrorString) X(nvrtcGetNumSupportedArchs) X(nvrtcGetSupportedArchs)                       \
  X(nvrtcCreateProgram) X(nvrtcCompileProgram) X(nvrtcDestroyProgram) X(nvrtcGetProgramLogSize) X(nvrtcGetProgramLog) \
  X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN) X(nvrtcGetPTXSize) X(nvrtcGetPTX)
// clang-format on

enum { OLDEST_MAJOR = 11, NEWEST_MAJOR = 14 };

typedef struct {
  struct {
    DRIVER_FUNCTIONS(SYMBOL_POINTER)
  } api;
  struct {
    GRAPH_FUNCTIONS(SYMBOL_POINTER)
  } graphs;  // An old driver may lack these.
  CUcontext context;
  int       architecture;           // 90 for sm_90.
  int       driver_major;           // No newer compiler's code loads.
  int       reserved_shared_bytes;  // What the system takes for each block.

  // NVRTC is over 100 MB, so it is loaded only when something has to be compiled.
  struct {
    COMPILER_FUNCTIONS(SYMBOL_POINTER)
  } nvrtc;
  const char *nvrtc_file;
  int         nvrtc_major;
  int         nvrtc_architecture;  // The newest that it knows and the device runs; zero until it is loaded.
} Cuda;

static inline Cuda *CudaOf(const Device *device) { return device->state; }

static inline bool Check(Device *device, const char *function, CUresult result) {
  const char *reason = NULL;

  if (result == CUDA_SUCCESS) return true;
  CudaOf(device)->api.cuGetErrorString(result, &reason);
  return DriverFail(device, "%s failed: %s (%d)", function, reason ? reason : "unknown error", (int)result);
}

#define CALL(function, ...) Check(device, #function, CudaOf(device)->api.function(__VA_ARGS__))
