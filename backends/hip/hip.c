// AMD GPUs, through the HIP runtime and hipRTC of ROCm 5 to 7. One build serves all three, so this uses only what has
// kept its layout and its numbers across them.
#include <stdlib.h>
#include <string.h>

#include "backends/device/backend.h"
#include "backends/hip/compiler.h"
#include "backends/hip/state.h"

static bool Check(Device *device, const char *function, hipError_t result) {
  return result == hipSuccess ||
         DriverFail(device, "%s failed: %s (%d)", function, HipOf(device)->api.hipGetErrorString(result), (int)result);
}

#define CALL(function, ...) Check(device, #function, HipOf(device)->api.function(__VA_ARGS__))

static void *OpenRocmLibrary(const char *stem, int major) {
  const char *const roots[] = {getenv("ROCM_PATH"), VENDOR_ROOT, "/opt/rocm"};
  char              name[32];

  snprintf(name, sizeof name, "%s.so.%d", stem, major);
  return OpenLibrary(name, roots, COUNT_OF(roots));
}

// Early releases have hipRTC only inside the runtime, and late ones only beside it.
static bool LoadLibraries(Device *device) {
  static const char *const runtime_names[]  = {RUNTIME_FUNCTIONS(SYMBOL_NAME)};
  static const char *const compiler_names[] = {COMPILER_FUNCTIONS(SYMBOL_NAME)};
  Hip                     *hip              = HipOf(device);
  int                      major            = NEWEST_MAJOR + 1;

  // A runtime that the program has linked is the one that owns its memory and streams.
  void *program = OpenLibrary(NULL, NULL, 0);

  if (program && LibraryFile(program, "hipModuleLaunchKernel")) hip->library = program;
  while (!hip->library && --major >= OLDEST_MAJOR) hip->library = OpenRocmLibrary("libamdhip64", major);
  if (!hip->library) {
    return DriverFail(device, "no libamdhip64.so of version %d to %d was found; set ROCM_PATH", OLDEST_MAJOR,
                      NEWEST_MAJOR);
  }
  if (!BindSymbols(device, hip->library, runtime_names, COUNT_OF(runtime_names), &hip->api) ||
      !CALL(hipRuntimeGetVersion, &hip->version)) {
    return false;
  }
  void *compiler = OpenRocmLibrary("libhiprtc", hip->version / 10000000);

  return BindSymbols(device, compiler ? compiler : hip->library, compiler_names, COUNT_OF(compiler_names),
                     &hip->hiprtc);
}

// Only the properties hold the architecture. Their layout changed in ROCm 6, which gave the function a new name.
static bool ReadArchitecture(Device *device) {
  static const struct {
    const char *function;
    size_t      offset;
  } layouts[] = {{"hipGetDevicePropertiesR0600", 1160}, {"hipGetDeviceProperties", 396}};
  Hip *hip    = HipOf(device);

  for (int i = 0; i < COUNT_OF(layouts); i++) {
    _Alignas(16) char properties[4096] = "";
    hipError_t (*get)(void *properties, int id);

    if (!BindSymbols(device, hip->library, &layouts[i].function, 1, &get)) continue;
    if (!Check(device, layouts[i].function, get(properties, hip->id))) return false;
    memcpy(hip->architecture, properties + layouts[i].offset, ARCHITECTURE_CAPACITY - 1);
    return true;
  }
  return false;
}

// What the runtime does not report in the same way in all releases comes from the architecture.
static bool ReadLimits(Device *device) {
  const Hip          *hip    = HipOf(device);
  const DeviceLimits *known  = TargetLimits(hip->architecture);
  DeviceLimits       *limits = &device->limits;
  int                 shared_bytes;

  *limits = known ? *known : *TargetLimits("gfx908");
  if (!CALL(hipDeviceGetAttribute, &limits->num_multiprocessors, hipDeviceAttributeMultiprocessorCount, hip->id) ||
      !CALL(hipDeviceGetAttribute, &limits->warp_size, hipDeviceAttributeWarpSize, hip->id) ||
      !CALL(hipDeviceGetAttribute, &limits->max_block_threads, hipDeviceAttributeMaxThreadsPerBlock, hip->id) ||
      !CALL(hipDeviceGetAttribute, &shared_bytes, hipDeviceAttributeMaxSharedMemoryPerBlock, hip->id)) {
    return false;
  }
  limits->max_block_shared_bytes = limits->multiprocessor_shared_bytes = (size_t)shared_bytes;
  return true;
}

static bool OpenHardware(Device *device) {
  Hip *hip = HipOf(device);
  int  count;

  hip->id = device->settings->device_id;
  if (!CALL(hipGetDeviceCount, &count)) return false;
  if (hip->id >= count) return DriverFail(device, "device_id is %d; it must be below %d", hip->id, count);
  if (!(hip->id < 0 ? CALL(hipGetDevice, &hip->id) : CALL(hipSetDevice, hip->id))) return false;
  device->has_pointers = true;
  device->queue_id     = 1 + hip->id;
  return ReadArchitecture(device) && ReadLimits(device) &&
         CALL(hipDeviceGetName, device->name, sizeof device->name, hip->id);
}

static bool OpenTarget(Device *device) {
  Hip        *hip    = HipOf(device);
  const char *target = device->settings->target;

  snprintf(hip->architecture, sizeof hip->architecture, "%s", target);
  snprintf(device->name, sizeof device->name, "%s (compiling only)", target);
  // An older hipRTC ends the process.
  return strncmp(target, "gfx94", 5) || hip->version >= VERSION_WITH_GFX942 ||
         DriverFail(device, "%s needs ROCm 5.7 or newer; this is %d.%d", target, hip->version / 10000000,
                    hip->version / 100000 % 100);
}

static bool Open(Device *device) {
  if (!LoadLibraries(device) || !(device->only_compiles ? OpenTarget(device) : OpenHardware(device))) return false;
  TextAppend(&device->definitions, "#define JIT_HIP\n");
  HiprtcIdentify(device);
  return true;
}

static bool Enter(Device *device, int *previous) {
  return CALL(hipGetDevice, previous) && (*previous == HipOf(device)->id || CALL(hipSetDevice, HipOf(device)->id));
}

static void Leave(Device *device, int previous) {
  if (previous != HipOf(device)->id) (void)HipOf(device)->api.hipSetDevice(previous);
}

// For the whole device, because the caller may have destroyed the stream that was in use.
static bool Wait(Device *device) {
  return Check(device, "hipDeviceSynchronize", HipOf(device)->api.hipDeviceSynchronize());
}

static bool SetStream(Device *device, void *handle) {
  hipStream_t stream = *(hipStream_t *)handle;

  if (stream != HipOf(device)->stream && !Wait(device)) return false;
  HipOf(device)->stream      = stream;
  device->has_callers_stream = stream != NULL;
  return true;
}

static bool Allocate(Device *device, size_t bytes, void **data) { return CALL(hipMalloc, data, bytes); }

static void Release(Device *device, void *data) { (void)HipOf(device)->api.hipFree(data); }

static bool Copy(Device *device, void *to, CeedMemType to_side, const void *from, CeedMemType from_side, size_t bytes) {
  hipStream_t stream = HipOf(device)->stream;

  return CALL(hipMemcpyAsync, to, from, bytes, hipMemcpyDefault, stream) &&
         (to_side == from_side || CALL(hipStreamSynchronize, stream));
}

static bool Zero(Device *device, void *data, size_t bytes) {
  return CALL(hipMemsetAsync, data, 0, bytes, HipOf(device)->stream);
}

static bool Load(Device *device, const Binary *binary, void **module) {
  hipModule_t loaded;

  if (!CALL(hipModuleLoadData, &loaded, binary->code)) return false;
  *module = loaded;
  return true;
}

static void Unload(Device *device, void *module) { (void)HipOf(device)->api.hipModuleUnload(module); }

static bool Find(Device *device, void *module, const char *kernel_name, Function *function) {
  hipFunction_t handle;

  if (!CALL(hipModuleGetFunction, &handle, module, kernel_name)) return false;
  function->handle = handle;
  return true;
}

static bool Inspect(Device *device, Function *function) {
  KernelAttributes *attributes  = &function->attributes;
  int               local_bytes = 0;
  const bool        is_read =
      CALL(hipFuncGetAttribute, &attributes->num_registers, HIP_FUNC_ATTRIBUTE_NUM_REGS, function->handle) &&
      CALL(hipFuncGetAttribute, &attributes->max_threads, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function->handle) &&
      CALL(hipFuncGetAttribute, &local_bytes, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function->handle);

  attributes->spilled_bytes = (size_t)local_bytes;
  return is_read;
}

static bool Launch(Device *device, Function *function, Grid grid, const Argument *arguments, int num_arguments) {
  void *addresses[MAX_KERNEL_ARGUMENTS];

  if (grid.num_blocks * grid.num_threads > UINT32_MAX)
    return DriverFail(device, "a launch must have under 2^32 threads");
  ArgumentAddresses(arguments, num_arguments, addresses);
  return CALL(hipModuleLaunchKernel, function->handle, (unsigned)grid.num_blocks, 1, 1, (unsigned)grid.num_threads, 1,
              1, (unsigned)grid.shared_bytes, HipOf(device)->stream, addresses, NULL);
}

const Driver hip_driver = {
    .name          = "HIP",
    .extension     = "hip",
    .target_prefix = "gfx",
    .compiles_cxx  = true,
    .user_kernel   = USER_KERNEL_HIP,
    .state_size    = sizeof(Hip),
    .open          = Open,
    .compile       = HiprtcCompile,
    .runtime       = {.enter      = Enter,
                      .leave      = Leave,
                      .set_stream = SetStream,
                      .allocate   = Allocate,
                      .release    = Release,
                      .copy       = Copy,
                      .zero       = Zero,
                      .load       = Load,
                      .unload     = Unload,
                      .find       = Find,
                      .inspect    = Inspect,
                      .launch     = Launch,
                      .wait       = Wait},
};
