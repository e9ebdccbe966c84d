// AMD GPUs, through the HIP runtime and hipRTC of ROCm 5 to 7. One build serves all three, so this uses only what has
// kept its layout and its numbers across them.
#include <stdlib.h>
#include <string.h>

#include "backends/device/backend.h"
#include "backends/device/runtime/targets.h"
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

// A program may have found its runtime by a path of its own, and the hipRTC in that folder is the one that matches.
static void *OpenCompiler(const Hip *hip) {
  const char *runtime = LibraryFile(hip->library, "hipModuleLaunchKernel"),
             *slash   = runtime ? strrchr(runtime, '/') : NULL;
  const int major     = hip->version / 10000000;
  void     *compiler  = NULL;
  char      path[PATH_MAX];

  if (slash && snprintf(path, sizeof path, "%.*s/libhiprtc.so.%d", (int)(slash - runtime), runtime, major) < PATH_MAX) {
    compiler = OpenLibrary(path, NULL, 0);
  }
  return compiler ? compiler : OpenRocmLibrary("libhiprtc", major);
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
  void *compiler = OpenCompiler(hip);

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
  const Hip    *hip    = HipOf(device);
  DeviceLimits *limits = &device->limits;
  int           shared_bytes;

  snprintf(device->architecture, sizeof device->architecture, "%.*s", (int)strcspn(hip->architecture, ":"),
           hip->architecture);
  *limits = *NearestAmdLimits(hip->architecture);
  if (!CALL(hipDeviceGetAttribute, &limits->num_multiprocessors, hipDeviceAttributeMultiprocessorCount, hip->id) ||
      !CALL(hipDeviceGetAttribute, &limits->warp_size, hipDeviceAttributeWarpSize, hip->id) ||
      !CALL(hipDeviceGetAttribute, &limits->max_block_threads, hipDeviceAttributeMaxThreadsPerBlock, hip->id) ||
      !CALL(hipDeviceGetAttribute, &shared_bytes, hipDeviceAttributeMaxSharedMemoryPerBlock, hip->id)) {
    return false;
  }
  limits->max_block_shared_bytes      = (size_t)shared_bytes;
  limits->multiprocessor_shared_bytes = (size_t)SizeMax((CeedSize)limits->multiprocessor_shared_bytes, shared_bytes);
  return true;
}

static bool OpenHardware(Device *device) {
  static const char *const exchange_name = "hipThreadExchangeStreamCaptureMode";
  static atomic_int        first_process;
  Hip                     *hip = HipOf(device);
  int                      count;

  hip->id = device->settings->device_id;
  BindSymbols(device, hip->library, &exchange_name, 1, &hip->exchange_capture_mode);
  if (!DriverStart(device, &first_process) || !CALL(hipGetDeviceCount, &count)) return false;
  if (hip->id >= count) return DriverFail(device, "device_id is %d; it must be below %d", hip->id, count);
  if (!(hip->id < 0 ? CALL(hipGetDevice, &hip->id) : CALL(hipSetDevice, hip->id))) return false;
  device->has_pointers = true;
  device->queue_id     = 1 + hip->id;
  return ReadArchitecture(device) && ReadLimits(device) &&
         CALL(hipDeviceGetName, device->name, sizeof device->name, hip->id);
}

static bool OpenTarget(Device *device) {
  // An older hipRTC ends the process.
  static const struct {
    const char *prefix;
    int         major, minor;
  } first_releases[]  = {{"gfx94", 5, 7}, {"gfx95", 7, 0}, {"gfx11", 5, 5}};
  Hip        *hip     = HipOf(device);
  const char *target  = device->settings->target;
  const int   release = hip->version / 100000;

  snprintf(hip->architecture, sizeof hip->architecture, "%s", target);
  snprintf(device->name, sizeof device->name, "%s (compiling only)", target);
  for (int i = 0; i < COUNT_OF(first_releases); i++) {
    const int major = first_releases[i].major, minor = first_releases[i].minor;

    if (strstr(target, first_releases[i].prefix) == target && release < 100 * major + minor) {
      return DriverFail(device, "%s needs ROCm %d.%d or newer; this is %d.%d", target, major, minor, release / 100,
                        release % 100);
    }
  }
  return true;
}

static bool Open(Device *device) {
  if (!LoadLibraries(device) || !(device->only_compiles ? OpenTarget(device) : OpenHardware(device))) return false;
  TextAppend(&device->definitions, "#define JIT_HIP\n");
  HiprtcIdentify(device);
  return true;
}

enum { NUM_CAPTURE_MODES = 3 };

static int ExchangeCaptureMode(const Hip *hip, int wanted) {
  hipStreamCaptureMode mode = (hipStreamCaptureMode)wanted;

  if (hip->exchange_capture_mode) (void)hip->exchange_capture_mode(&mode);
  return (int)mode;
}

// The relaxed mode lets this thread allocate and load while a stream is being captured. `previous` holds the caller's
// device and mode.
static bool Enter(Device *device, int *previous) {
  const Hip *hip = HipOf(device);
  int        id;

  if (!CALL(hipGetDevice, &id) || (id != hip->id && !CALL(hipSetDevice, hip->id))) return false;
  *previous = id * NUM_CAPTURE_MODES + ExchangeCaptureMode(hip, hipStreamCaptureModeRelaxed);
  return true;
}

static void Leave(Device *device, int previous) {
  const Hip *hip = HipOf(device);

  ExchangeCaptureMode(hip, previous % NUM_CAPTURE_MODES);
  if (previous / NUM_CAPTURE_MODES != hip->id) (void)hip->api.hipSetDevice(previous / NUM_CAPTURE_MODES);
}

// For the whole device, because the caller may have destroyed the stream that was in use.
static bool Wait(Device *device) {
  return Check(device, "hipDeviceSynchronize", HipOf(device)->api.hipDeviceSynchronize());
}

// The null stream cannot be captured.
static bool IsRecording(Device *device) {
  hipStreamCaptureStatus status;

  return device->stream && CALL(hipStreamIsCapturing, device->stream, &status) && status != hipStreamCaptureStatusNone;
}

static bool UseStream(Device *device) { return DriverUseStream(device, &hip_driver.runtime); }

// The hardware's atomic sums do nothing in fine-grained memory, except on the MI300 and its successors.
static bool TakesAtomicSums(Device *device, const void *data) {
  const Hip *hip  = HipOf(device);
  uint32_t   mode = hipMemRangeCoherencyModeCoarseGrain;

  if (!strncmp(hip->architecture, "gfx94", 5) || !strncmp(hip->architecture, "gfx95", 5)) return true;
  if (hip->api.hipMemRangeGetAttribute(&mode, sizeof mode, hipMemRangeAttributeCoherencyMode, data, 1) != hipSuccess) {
    // A system without managed memory refuses the query, which is no error of the caller's.
    (void)hip->api.hipGetLastError();
    return true;
  }
  return mode != hipMemRangeCoherencyModeFineGrain ||
         DriverFail(device,
                    "the output array at %p is fine-grained memory, where %s loses atomic sums; use memory from "
                    "hipMalloc, or the resource /gpu/hip/shared",
                    data, hip->architecture);
}

static bool Allocate(Device *device, size_t bytes, void **data) { return CALL(hipMalloc, data, bytes); }

// hipFree does not wait for the device if the memory is from a pool, as a caller's may be.
static void Release(Device *device, void *data) {
  if (!device->was_recording) Wait(device);
  (void)HipOf(device)->api.hipFree(data);
}

static bool CopyInStream(Device *device, void *to, const void *from, size_t bytes, hipStream_t stream, bool waits) {
  return CALL(hipMemcpyAsync, to, from, bytes, hipMemcpyDefault, stream) &&
         (!waits || CALL(hipStreamSynchronize, stream));
}

static bool Copy(Device *device, void *to, CeedMemType to_side, const void *from, CeedMemType from_side, size_t bytes) {
  return UseStream(device) && CopyInStream(device, to, from, bytes, device->stream, to_side != from_side);
}

static bool UploadAside(Device *device, void *to, const void *from, size_t bytes) {
  hipStream_t aside;

  if (!CALL(hipStreamCreateWithFlags, &aside, hipStreamNonBlocking)) return false;
  const bool is_copied = CopyInStream(device, to, from, bytes, aside, true);

  (void)HipOf(device)->api.hipStreamDestroy(aside);
  return is_copied;
}

static bool Zero(Device *device, void *data, size_t bytes) {
  return UseStream(device) && CALL(hipMemsetAsync, data, 0, bytes, device->stream);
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
  return UseStream(device) &&
         CALL(hipModuleLaunchKernel, function->handle, (unsigned)grid.num_blocks, 1, 1, (unsigned)grid.num_threads, 1,
              1, (unsigned)grid.shared_bytes, device->stream, addresses, NULL);
}

// rocprofv3 listens to the first of these libraries, and older profilers to the second.
static void BindRanges(Device *device) {
  static const char *const files[] = {"librocprofiler-sdk-roctx.so.1", "libroctx64.so.4"};
  static const char *const names[] = {"roctxRangePushA", "roctxRangePop"};
  const char *const        roots[] = {getenv("ROCM_PATH"), VENDOR_ROOT, "/opt/rocm"};
  Hip                     *hip     = HipOf(device);

  hip->has_sought_ranges = true;
  for (int i = 0; i < COUNT_OF(files) && !hip->has_ranges; i++) {
    void *library = OpenLibrary(files[i], roots, COUNT_OF(roots));

    hip->has_ranges = library && BindSymbols(device, library, names, COUNT_OF(names), &hip->ranges);
  }
}

static void MarkRange(Device *device, const char *label) {
  const Hip *hip = HipOf(device);

  if (!hip->has_sought_ranges) BindRanges(device);
  if (hip->has_ranges && label) hip->ranges.push(label);
  else if (hip->has_ranges) hip->ranges.pop();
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
    .mark_range    = MarkRange,
    .runtime       = {.enter             = Enter,
                      .leave             = Leave,
                      .is_recording      = IsRecording,
                      .upload_aside      = UploadAside,
                      .takes_atomic_sums = TakesAtomicSums,
                      .allocate          = Allocate,
                      .release           = Release,
                      .copy              = Copy,
                      .zero              = Zero,
                      .load              = Load,
                      .unload            = Unload,
                      .find              = Find,
                      .inspect           = Inspect,
                      .launch            = Launch,
                      .wait              = Wait},
};
