// What the HIP driver keeps for a device: the functions of ROCm's libraries and the architecture.
#pragma once

#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#include "backends/device/runtime/driver.h"

// clang-format off
#define RUNTIME_FUNCTIONS(X)                                                                                          \
  X(hipRuntimeGetVersion) X(hipGetErrorString) X(hipGetDeviceCount) X(hipGetDevice) X(hipSetDevice)                   \
  X(hipDeviceGetName) X(hipDeviceGetAttribute) X(hipDeviceSynchronize) X(hipStreamSynchronize) X(hipMalloc)           \
  X(hipFree) X(hipMemcpyAsync) X(hipMemsetAsync) X(hipMemRangeGetAttribute) X(hipGetLastError)                        \
  X(hipStreamIsCapturing) X(hipStreamCreateWithFlags) X(hipStreamDestroy) X(hipModuleLoadData)                        \
  X(hipModuleGetFunction) X(hipModuleUnload) X(hipFuncGetAttribute) X(hipModuleLaunchKernel)
#define COMPILER_FUNCTIONS(X)                                                                                         \
  X(hiprtcGetErrorString) X(hiprtcCreateProgram) X(hiprtcCompileProgram) X(hiprtcDestroyProgram)                      \
  X(hiprtcGetProgramLogSize) X(hiprtcGetProgramLog) X(hiprtcGetCodeSize) X(hiprtcGetCode)
// clang-format on

enum { OLDEST_MAJOR = 5, NEWEST_MAJOR = 7, ARCHITECTURE_CAPACITY = 256 };

typedef struct {
  struct {
    RUNTIME_FUNCTIONS(SYMBOL_POINTER)
  } api;
  struct {
    COMPILER_FUNCTIONS(SYMBOL_POINTER)
  } hiprtc;
  struct {
    int (*push)(const char *label);
    int (*pop)(void);
  } ranges;  // ROCTx
  bool  has_sought_ranges, has_ranges;
  void *library;
  int   version, id;
  hipError_t (*exchange_capture_mode)(hipStreamCaptureMode *mode);  // NULL before ROCm 5.2.
  char architecture[ARCHITECTURE_CAPACITY];                         // With its features: "gfx90a:sramecc+:xnack-".
} Hip;

static inline Hip *HipOf(const Device *device) { return device->state; }
