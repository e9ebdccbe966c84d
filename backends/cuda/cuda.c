// NVIDIA GPUs, through the driver API and NVRTC. Work goes to the device's primary context, which the CUDA runtime and
// every library built on it share, and to the legacy default stream unless the caller names another.
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/compiler.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/ranges.h"
#include "backends/cuda/state.h"
#include "backends/device/backend.h"
#include "backends/device/runtime/targets.h"

static bool ReadLimits(Device *device, CUdevice handle) {
  Cuda         *cuda   = CudaOf(device);
  DeviceLimits *limits = &device->limits;
  int           major, minor, block_shared, multiprocessor_shared;
  const struct {
    CUdevice_attribute attribute;
    int               *value;
  } queries[] = {
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &limits->num_multiprocessors},
      {CU_DEVICE_ATTRIBUTE_WARP_SIZE, &limits->warp_size},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &limits->max_block_threads},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, &limits->max_multiprocessor_threads},
      {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, &limits->multiprocessor_registers},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &block_shared},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, &multiprocessor_shared},
      {CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK, &cuda->reserved_shared_bytes},
  };

  for (int i = 0; i < COUNT_OF(queries); i++) {
    if (!CALL(cuDeviceGetAttribute, queries[i].value, queries[i].attribute, handle)) return false;
  }
  cuda->architecture = 10 * major + minor;
  snprintf(device->architecture, sizeof device->architecture, "sm_%d", cuda->architecture);
  const DeviceLimits *typical = TargetLimits(device->architecture);

  limits->max_thread_registers        = 255;
  limits->max_block_shared_bytes      = (size_t)SizeMax(block_shared, 48 << 10);
  limits->multiprocessor_shared_bytes = (size_t)multiprocessor_shared;
  limits->blocks_can_wait             = major >= 7;
  limits->orders_blocks               = typical && typical->orders_blocks;
  // Cards for graphics have the instruction, but gain nothing by it.
  limits->has_matrix_cores = major >= 8 && major <= 10 && minor == 0;
  return major >= 6 || DriverFail(device, "the device is sm_%d; atomic sums need sm_60 or newer", cuda->architecture);
}

// The device that the resource names, else the caller's current one, else the first.
static bool ChooseDevice(Device *device, CUcontext current, CUdevice *handle) {
  const int id = device->settings->device_id;
  int       count;

  if (!CALL(cuDeviceGetCount, &count)) return false;
  if (id >= count) return DriverFail(device, "device_id is %d; it must be below %d", id, count);
  if (id < 0 && current && CALL(cuCtxGetDevice, handle)) return true;
  return CALL(cuDeviceGet, handle, id < 0 ? 0 : id);
}

// Like the CUDA runtime, we keep the primary context until the process ends: it takes long to make, and callers may
// still hold memory in it.
static bool OpenHardware(Device *device) {
  static const char *const names[]       = {DRIVER_FUNCTIONS(SYMBOL_NAME)};
  static const char *const graph_names[] = {GRAPH_FUNCTIONS(SYMBOL_NAME)};
  static atomic_int        first_process;
  Cuda                    *cuda    = CudaOf(device);
  void                    *library = OpenLibrary("libcuda.so.1", NULL, 0);
  CUcontext                current;
  CUdevice                 handle = 0;
  int                      version;

  if (!library) return DriverFail(device, "NVIDIA's driver, libcuda.so.1, is not installed");
  if (!DriverStart(device, &first_process) || !BindSymbols(device, library, names, COUNT_OF(names), &cuda->api) ||
      !CALL(cuInit, 0) || !CALL(cuDriverGetVersion, &version) || !CALL(cuCtxGetCurrent, &current) ||
      !ChooseDevice(device, current, &handle) || !ReadLimits(device, handle) ||
      !CALL(cuDeviceGetName, device->name, sizeof device->name, handle) ||
      !CALL(cuDevicePrimaryCtxRetain, &cuda->context, handle)) {
    return false;
  }
  cuda->driver_major   = version / 1000;
  device->has_pointers = true;
  device->has_graphs   = BindSymbols(device, library, graph_names, COUNT_OF(graph_names), &cuda->graphs);
  device->queue_id     = 1 + (int)handle;
  return (current && device->settings->device_id < 0) || CALL(cuCtxSetCurrent, cuda->context);
}

static bool OpenTarget(Device *device) {
  Cuda *cuda = CudaOf(device);

  cuda->architecture = (int)strtol(device->settings->target + strlen("sm_"), NULL, 10);
  cuda->driver_major = NEWEST_MAJOR;
  device->has_graphs = true;
  snprintf(device->name, sizeof device->name, "%s (compiling only)", device->settings->target);
  return NvrtcLoad(device);
}

static bool Open(Device *device) {
  if (!(device->only_compiles ? OpenTarget(device) : OpenHardware(device))) return false;
  TextAppend(&device->definitions, "#define JIT_CUDA\n");
  NvrtcIdentify(device);
  return true;
}

// The relaxed mode lets this thread allocate and load while a stream is being captured. `previous` holds the caller's
// mode and, in its lowest bit, whether our context was pushed.
static bool Enter(Device *device, int *previous) {
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  CUcontext           current;

  if (!CALL(cuCtxGetCurrent, &current)) return false;
  const bool pushes = current != CudaOf(device)->context;

  if (pushes && !CALL(cuCtxPushCurrent, CudaOf(device)->context)) return false;
  CudaOf(device)->api.cuThreadExchangeStreamCaptureMode(&mode);
  *previous = 2 * (int)mode + pushes;
  return true;
}

static void Leave(Device *device, int previous) {
  CUstreamCaptureMode mode = (CUstreamCaptureMode)(previous / 2);
  CUcontext           ours;

  CudaOf(device)->api.cuThreadExchangeStreamCaptureMode(&mode);
  if (previous % 2) CudaOf(device)->api.cuCtxPopCurrent(&ours);
}

// For the whole context, because the caller may have destroyed the stream that was in use.
static bool Wait(Device *device) { return Check(device, "cuCtxSynchronize", CudaOf(device)->api.cuCtxSynchronize()); }

// The legacy default stream cannot be captured.
static bool IsRecording(Device *device) {
  CUstreamCaptureStatus status;

  return device->stream && CALL(cuStreamIsCapturing, device->stream, &status) &&
         status != CU_STREAM_CAPTURE_STATUS_NONE;
}

static bool UseStream(Device *device) { return DriverUseStream(device, &cuda_driver.runtime); }

static bool Allocate(Device *device, size_t bytes, void **data) {
  CUdeviceptr address;

  if (!CALL(cuMemAlloc, &address, bytes)) return false;
  *data = (void *)(uintptr_t)address;
  return true;
}

// cuMemFree waits for the device, except for memory from a pool, which a caller may have handed over.
static void Release(Device *device, void *data) {
  CUmemoryPool pool = NULL;

  CudaOf(device)->api.cuPointerGetAttribute(&pool, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, (uintptr_t)data);
  if (pool && !device->was_recording) Wait(device);
  CudaOf(device)->api.cuMemFree((uintptr_t)data);
}

static bool CopyInStream(Device *device, void *to, const void *from, size_t bytes, CUstream stream, bool waits) {
  return CALL(cuMemcpyAsync, (uintptr_t)to, (uintptr_t)from, bytes, stream) &&
         (!waits || CALL(cuStreamSynchronize, stream));
}

static bool Copy(Device *device, void *to, CeedMemType to_side, const void *from, CeedMemType from_side, size_t bytes) {
  return UseStream(device) && CopyInStream(device, to, from, bytes, device->stream, to_side != from_side);
}

static bool UploadAside(Device *device, void *to, const void *from, size_t bytes) {
  CUstream aside;

  if (!CALL(cuStreamCreate, &aside, CU_STREAM_NON_BLOCKING)) return false;
  const bool is_copied = CopyInStream(device, to, from, bytes, aside, true);

  CudaOf(device)->api.cuStreamDestroy(aside);
  return is_copied;
}

static bool Zero(Device *device, void *data, size_t bytes) {
  return UseStream(device) && CALL(cuMemsetD8Async, (uintptr_t)data, 0, bytes, device->stream);
}

static bool Load(Device *device, const Binary *binary, void **module) {
  CUmodule loaded;

  if (!CALL(cuModuleLoadData, &loaded, binary->code)) return false;
  *module = loaded;
  return true;
}

static void Unload(Device *device, void *module) { CudaOf(device)->api.cuModuleUnload(module); }

static bool Find(Device *device, void *module, const char *kernel_name, Function *function) {
  CUfunction handle;

  if (!CALL(cuModuleGetFunction, &handle, module, kernel_name)) return false;
  function->handle = handle;
  return true;
}

static bool Inspect(Device *device, Function *function) {
  KernelAttributes *attributes  = &function->attributes;
  int               local_bytes = 0;
  const bool        is_read =
      CALL(cuFuncGetAttribute, &attributes->num_registers, CU_FUNC_ATTRIBUTE_NUM_REGS, function->handle) &&
      CALL(cuFuncGetAttribute, &attributes->max_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function->handle) &&
      CALL(cuFuncGetAttribute, &local_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function->handle);

  attributes->spilled_bytes = (size_t)local_bytes;
  return is_read;
}

static bool Launch(Device *device, Function *function, Grid grid, const Argument *arguments, int num_arguments) {
  return UseStream(device) && CudaLaunch(device, function, grid, arguments, num_arguments);
}

static bool LaunchGraph(Device *device, void *graph) { return UseStream(device) && CudaLaunchGraph(device, graph); }

const Driver cuda_driver = {
    .name          = "CUDA",
    .extension     = "cu",
    .target_prefix = "sm_",
    .compiles_cxx  = true,
    .reports_uses  = true,
    .user_kernel   = USER_KERNEL_CUDA,
    .state_size    = sizeof(Cuda),
    .open          = Open,
    .compile       = NvrtcCompile,
    .mark_range    = NvtxMarkRange,
    .runtime       = {.enter        = Enter,
                      .leave        = Leave,
                      .is_recording = IsRecording,
                      .upload_aside = UploadAside,
                      .allocate     = Allocate,
                      .release      = Release,
                      .copy         = Copy,
                      .zero         = Zero,
                      .load         = Load,
                      .unload       = Unload,
                      .find         = Find,
                      .inspect      = Inspect,
                      .launch       = Launch,
                      .wait         = Wait,
                      .graph        = {.create  = CudaCreateGraph,
                                       .update  = CudaUpdateGraph,
                                       .launch  = LaunchGraph,
                                       .destroy = CudaDestroyGraph}},
};
