// What the OpenCL driver keeps for a device: the loader's functions, the context and the queue.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include "backends/device/runtime/driver.h"

// clang-format off
#define CORE_FUNCTIONS(X)                                                                                             \
  X(clGetPlatformIDs) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateContext) X(clReleaseContext)                     \
  X(clCreateCommandQueue) X(clFinish) X(clCreateBuffer) X(clReleaseMemObject)                                         \
  X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer)                        \
  X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clBuildProgram) X(clGetProgramBuildInfo)                \
  X(clGetProgramInfo) X(clReleaseProgram) X(clCreateKernel) X(clGetKernelWorkGroupInfo) X(clReleaseKernel)            \
  X(clSetKernelArg) X(clEnqueueNDRangeKernel) X(clGetPlatformInfo)
#define SVM_FUNCTIONS(X) \
  X(clSVMAlloc) X(clSVMFree) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill) X(clSetKernelArgSVMPointer)
// clang-format on

// All Ceeds on a device share its context and its queue until the process ends, so that, as on CUDA, memory from one is
// good in another and their work is ordered.
typedef struct {
  cl_device_id     id;
  cl_context       context;
  cl_command_queue queue;
  void            *stand_in;  // For NULL arguments, which NVIDIA refuses once a shared pointer has held their place.
  size_t           shared_bytes;  // What a block has been found to get; zero until that is tried.
} Connection;

typedef struct {
  struct {
    CORE_FUNCTIONS(SYMBOL_POINTER)
  } api;
  struct {
    SVM_FUNCTIONS(SYMBOL_POINTER)
  } svm;
  Connection connection;
  char       options[64];
  bool       is_nvidia;
} OpenCL;

static inline OpenCL *OpenCLOf(const Device *device) { return device->state; }

static inline bool Check(Device *device, const char *function, cl_int status) {
  const bool is_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;

  return status == CL_SUCCESS ||
         DriverFail(device, "%s failed with error %d%s", function, (int)status, is_memory ? " (out of memory)" : "");
}

#define CALL(function, ...) Check(device, #function, OpenCLOf(device)->api.function(__VA_ARGS__))
// Puts a command in the queue, with no events. `table` is `api` or `svm`.
#define ENQUEUE(table, function, ...) \
  Check(device, #function,            \
        OpenCLOf(device)->table.function(OpenCLOf(device)->connection.queue, __VA_ARGS__, 0, NULL, NULL))
