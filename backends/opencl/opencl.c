// Any OpenCL 1.2 device, through the ICD loader. Memory is shared virtual memory where the device has that, and buffers
// elsewhere.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "backends/device/backend.h"
#include "backends/device/runtime/targets.h"
#include "backends/opencl/compiler.h"
#include "backends/opencl/state.h"

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64, NVIDIA_KEPT_BYTES = 64 };
// Queries from vendors' extensions.
enum { DEVICE_COMPUTE_CAPABILITY_MAJOR_NV = 0x4000, DEVICE_WAVEFRONT_WIDTH_AMD = 0x4043 };

static Connection      connections[MAX_DEVICES];
static pthread_mutex_t connections_lock = PTHREAD_MUTEX_INITIALIZER;

// A number of either width, or zero if the device does not know the query.
static cl_ulong QueryNumber(const OpenCL *cl, cl_device_id id, cl_device_info query) {
  union {
    cl_ulong wide;
    cl_uint  narrow;
  } value     = {0};
  size_t size = 0;

  if (cl->api.clGetDeviceInfo(id, query, sizeof value, &value, &size) != CL_SUCCESS) return 0;
  return size == sizeof value.narrow ? value.narrow : value.wide;
}

typedef struct {
  char text[256];
} DeviceString;

static DeviceString QueryString(const OpenCL *cl, cl_device_id id, cl_device_info query) {
  DeviceString string = {""};

  cl->api.clGetDeviceInfo(id, query, sizeof string.text - 1, string.text, NULL);
  return string;
}

// The platform decides the compiler: PoCL and Mesa also drive NVIDIA's cards, under NVIDIA's vendor number.
static bool IsNvidiasPlatform(const OpenCL *cl, cl_device_id id) {
  cl_platform_id platform = NULL;
  DeviceString   vendor   = {""};

  cl->api.clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
  cl->api.clGetPlatformInfo(platform, CL_PLATFORM_VENDOR, sizeof vendor.text - 1, vendor.text, NULL);
  return strstr(vendor.text, "NVIDIA");
}

// The devices that can compute in CeedScalar, on the platform that the resource names or on all. GPUs come first.
static bool ListDevices(Device *device, cl_device_id *usable, int *num_usable) {
  const OpenCL  *cl     = OpenCLOf(device);
  const int      wanted = device->settings->platform_id;
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint        num_platforms = 0;
  int            num_gpus      = 0;

  if (!CALL(clGetPlatformIDs, MAX_PLATFORMS, platforms, &num_platforms) || !num_platforms) {
    return DriverFail(device, "no OpenCL platform is installed");
  }
  const int count = (int)SizeMin(num_platforms, MAX_PLATFORMS);

  if (wanted >= count) return DriverFail(device, "platform_id is %d; it must be below %d", wanted, count);
  for (int p = 0; p < count; p++) {
    cl_device_id ids[MAX_DEVICES];
    cl_uint      num_ids = 0;

    if (wanted >= 0 && p != wanted) continue;
    if (!CALL(clGetDeviceIDs, platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &num_ids)) continue;
    for (cl_uint d = 0; d < num_ids && d < MAX_DEVICES && *num_usable < MAX_DEVICES; d++) {
      if (sizeof(CeedScalar) > sizeof(float) && !QueryNumber(cl, ids[d], CL_DEVICE_DOUBLE_FP_CONFIG)) continue;
      const int place = QueryNumber(cl, ids[d], CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU ? num_gpus++ : *num_usable;

      memmove(&usable[place + 1], &usable[place], (size_t)((*num_usable)++ - place) * sizeof(cl_device_id));
      usable[place] = ids[d];
    }
  }
  return *num_usable || DriverFail(device, "no OpenCL device was found that has the precision of this build");
}

static bool CreateConnection(Device *device, cl_device_id id, Connection *connection) {
  const OpenCL *cl = OpenCLOf(device);
  cl_int        status;
  cl_context    context = cl->api.clCreateContext(NULL, 1, &id, NULL, NULL, &status);

  if (!Check(device, "clCreateContext", status)) return false;
  cl_command_queue queue = cl->api.clCreateCommandQueue(context, id, 0, &status);

  if (status == CL_SUCCESS) *connection = (Connection){id, context, queue, NULL, 0};
  else cl->api.clReleaseContext(context);
  return Check(device, "clCreateCommandQueue", status);
}

// Needs the lock, which also keeps threads from starting a platform at once; not all platforms survive that.
static bool Connect(Device *device) {
  const int    wanted = device->settings->device_id < 0 ? 0 : device->settings->device_id;
  cl_device_id usable[MAX_DEVICES];
  int          count = 0, slot = 0;

  if (!ListDevices(device, usable, &count)) return false;
  if (wanted >= count) return DriverFail(device, "device_id is %d; it must be below %d", wanted, count);
  while (slot < MAX_DEVICES && connections[slot].id && connections[slot].id != usable[wanted]) slot++;
  if (slot == MAX_DEVICES) return DriverFail(device, "a process can use at most %d devices", MAX_DEVICES);
  if (!connections[slot].id && !CreateConnection(device, usable[wanted], &connections[slot])) return false;
  OpenCLOf(device)->connection = connections[slot];
  device->queue_id             = 1 + slot;
  return true;
}

// Whether a kernel with so much shared memory builds and runs.
static bool RunsWithSharedBytes(Device *device, size_t bytes) {
  static const char format[] =
      "__kernel void Try(void) { __local volatile char s[%zu]; s[sizeof s - 1 - get_local_id(0)] = 0; }";
  const OpenCL *cl  = OpenCLOf(device);
  const size_t  one = 1;
  char          text[sizeof format + 20];
  const char   *source = text;

  snprintf(text, sizeof text, format, bytes);
  cl_program program  = cl->api.clCreateProgramWithSource(cl->connection.context, 1, &source, NULL, NULL);
  const bool is_built = program && CALL(clBuildProgram, program, 1, &cl->connection.id, "", NULL, NULL);
  cl_kernel  kernel   = is_built ? cl->api.clCreateKernel(program, "Try", NULL) : NULL;
  const bool has_run  = kernel && ENQUEUE(api, clEnqueueNDRangeKernel, kernel, 1, NULL, &one, &one) &&
                       CALL(clFinish, cl->connection.queue);

  if (kernel) cl->api.clReleaseKernel(kernel);
  if (program) cl->api.clReleaseProgram(program);
  return has_run;
}

// Needs the lock.
static Connection *SharedConnection(const OpenCL *cl) {
  Connection *shared = connections;

  while (shared->id != cl->connection.id) shared++;
  return shared;
}

// NVIDIA reports 48 kB, but recent drivers give an array of fixed size as much as CUDA would. Both keep a little back.
static size_t FindSharedBytes(Device *device, size_t reported, size_t under_cuda) {
  pthread_mutex_lock(&connections_lock);
  Connection *shared = SharedConnection(OpenCLOf(device));

  if (!shared->shared_bytes)
    shared->shared_bytes =
        (RunsWithSharedBytes(device, under_cuda - NVIDIA_KEPT_BYTES) ? under_cuda : reported) - NVIDIA_KEPT_BYTES;
  const size_t bytes = shared->shared_bytes;

  pthread_mutex_unlock(&connections_lock);
  return bytes;
}

// OpenCL does not tell how many threads and registers a multiprocessor has, so those are a typical GPU's.
static void ReadLimits(Device *device) {
  const OpenCL  *cl           = OpenCLOf(device);
  cl_device_id   id           = cl->connection.id;
  const size_t   shared_bytes = QueryNumber(cl, id, CL_DEVICE_LOCAL_MEM_SIZE);
  const cl_ulong width        = QueryNumber(cl, id, DEVICE_WAVEFRONT_WIDTH_AMD);

  device->limits = (DeviceLimits){
      .num_multiprocessors         = (int)QueryNumber(cl, id, CL_DEVICE_MAX_COMPUTE_UNITS),
      .warp_size                   = width ? (int)width : 32,
      .max_block_threads           = (int)SizeMin((CeedSize)QueryNumber(cl, id, CL_DEVICE_MAX_WORK_GROUP_SIZE), 1024),
      .max_multiprocessor_threads  = 2048,
      .multiprocessor_registers    = 65536,
      .max_thread_registers        = 255,
      .max_block_shared_bytes      = shared_bytes,
      .multiprocessor_shared_bytes = shared_bytes,
  };
  if (!cl->is_nvidia) return;
  char *target = device->architecture;

  snprintf(target, sizeof device->architecture, "sm_%d%d", (int)QueryNumber(cl, id, DEVICE_COMPUTE_CAPABILITY_MAJOR_NV),
           (int)QueryNumber(cl, id, DEVICE_COMPUTE_CAPABILITY_MAJOR_NV + 1));
  const DeviceLimits *typical = TargetLimits(target);

  device->limits.max_block_shared_bytes -= NVIDIA_KEPT_BYTES;
  if (!typical) return;
  device->limits.max_block_shared_bytes      = FindSharedBytes(device, shared_bytes, typical->max_block_shared_bytes);
  device->limits.multiprocessor_shared_bytes = typical->multiprocessor_shared_bytes;
  device->limits.max_multiprocessor_threads  = typical->max_multiprocessor_threads;
  device->limits.has_matrix_cores            = typical->has_matrix_cores;
  device->limits.blocks_can_wait             = typical->blocks_can_wait;
  device->limits.orders_blocks               = typical->orders_blocks;
  TextAppend(&device->definitions, "#define JIT_PTX_ARCHITECTURE %s\n", target + strlen("sm_"));
}

static void ChooseLanguage(Device *device) {
  OpenCL        *cl       = OpenCLOf(device);
  cl_device_id   id       = cl->connection.id;
  const cl_ulong type     = QueryNumber(cl, id, CL_DEVICE_TYPE) & ~(cl_ulong)CL_DEVICE_TYPE_DEFAULT;
  const bool     is_3     = !strncmp(QueryString(cl, id, CL_DEVICE_VERSION).text, "OpenCL 3", 8);
  const bool     is_c_2   = !strncmp(QueryString(cl, id, CL_DEVICE_OPENCL_C_VERSION).text, "OpenCL C 2", 10);
  const bool     has_ptx  = cl->is_nvidia && QueryNumber(cl, id, DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) >= 6;
  const char    *standard = "1.2";

  device->addresses = ADDRESSES_GENERIC;
  if (is_3 && QueryNumber(cl, id, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT)) standard = "3.0";
  else if (is_c_2 || (is_3 && has_ptx)) standard = "2.0";  // NVIDIA's compiler has generic addresses, but denies it.
  else device->addresses = type == CL_DEVICE_TYPE_CPU ? ADDRESSES_FLAT : ADDRESSES_DISJOINT;
  snprintf(cl->options, sizeof cl->options, "-w -cl-std=CL%s%s", standard, has_ptx ? " -cl-nv-verbose" : "");
  TextAppend(&device->definitions, "#define JIT_OPENCL\n%s", has_ptx ? "#define JIT_HAS_PTX\n" : "");
  // Oclgrind cannot run the marker that its compiler leaves where it inlines a function with such a parameter.
  if (strstr(device->name, "Oclgrind")) {
    TextAppend(&device->definitions, "#define restrict\n#define __restrict\n#define __restrict__\n");
  }
}

// Atomic sums of doubles take an optional extension.
static bool ChooseSums(Device *device) {
  cl_device_id id = OpenCLOf(device)->connection.id;
  size_t       size;
  char        *extensions = NULL;
  const bool   is_read    = CALL(clGetDeviceInfo, id, CL_DEVICE_EXTENSIONS, 0, NULL, &size) &&
                       DriverAllocate(device, size, &extensions) &&
                       CALL(clGetDeviceInfo, id, CL_DEVICE_EXTENSIONS, size, extensions, NULL);

  device->lacks_atomic_sums =
      is_read && sizeof(CeedScalar) > sizeof(float) && !strstr(extensions, "cl_khr_int64_base_atomics");
  if (device->lacks_atomic_sums) TextAppend(&device->definitions, "#define JIT_LACKS_ATOMIC_SUMS\n");
  free(extensions);
  return is_read;
}

static bool HasSharedVirtualMemory(Device *device, void *library) {
  static const char *const names[] = {SVM_FUNCTIONS(SYMBOL_NAME)};
  OpenCL                  *cl      = OpenCLOf(device);
  const char              *setting = getenv("SUMAC_OPENCL_SVM");

  return !(setting && !strcmp(setting, "0")) && QueryNumber(cl, cl->connection.id, CL_DEVICE_SVM_CAPABILITIES) &&
         BindSymbols(device, library, names, COUNT_OF(names), &cl->svm);
}

// PoCL has a cache of its own, and asking it for a binary as well would make it generate every kernel twice.
// Oclgrind's binaries depend on its command line.
static bool SkipsCache(const Device *device) {
  const OpenCL      *cl      = OpenCLOf(device);
  const DeviceString version = QueryString(cl, cl->connection.id, CL_DEVICE_VERSION);
  const char        *setting = getenv("POCL_KERNEL_CACHE");

  if (strstr(device->name, "Oclgrind")) return true;
  return (strstr(version.text, "PoCL") || strstr(version.text, "pocl")) && (!setting || *setting == '1');
}

// Like the connection, the stand-in buffer lasts as long as the process.
static bool ShareStandIn(Device *device) {
  OpenCL *cl = OpenCLOf(device);

  pthread_mutex_lock(&connections_lock);
  Connection *shared = SharedConnection(cl);

  if (!shared->stand_in) shared->stand_in = cl->svm.clSVMAlloc(shared->context, CL_MEM_READ_WRITE, 64, 0);
  cl->connection.stand_in = shared->stand_in;
  pthread_mutex_unlock(&connections_lock);
  return cl->connection.stand_in || DriverFail(device, "clSVMAlloc failed");
}

static bool Open(Device *device) {
  static const char *const names[] = {CORE_FUNCTIONS(SYMBOL_NAME)};
  static const char *const roots[] = {VENDOR_ROOT};
  static atomic_int        first_process;
  OpenCL                  *cl = OpenCLOf(device);
  // A tool such as Oclgrind preloads its own implementation, which is then among the program's symbols.
  void *library = OpenLibrary(NULL, NULL, 0);

  if (!library || !BindSymbols(device, library, names, COUNT_OF(names), &cl->api)) {
    library = OpenLibrary("libOpenCL.so.1", roots, COUNT_OF(roots));
    if (!library) return DriverFail(device, "the OpenCL loader, libOpenCL.so.1, is not installed");
    if (!BindSymbols(device, library, names, COUNT_OF(names), &cl->api)) return false;
  }
  if (!DriverStart(device, &first_process)) return false;
  pthread_mutex_lock(&connections_lock);
  const bool is_connected = Connect(device);

  pthread_mutex_unlock(&connections_lock);
  if (!is_connected) return false;
  cl_device_id id = cl->connection.id;

  snprintf(device->name, sizeof device->name, "%s", QueryString(cl, id, CL_DEVICE_NAME).text);
  cl->is_nvidia         = IsNvidiasPlatform(cl, id);
  device->is_cpu        = QueryNumber(cl, id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
  device->caches_itself = SkipsCache(device);
  ReadLimits(device);
  ChooseLanguage(device);
  if (!ChooseSums(device)) return false;
  device->has_pointers = HasSharedVirtualMemory(device, library);
  if (device->has_pointers) device->queue_id += MAX_DEVICES;  // The two kinds of memory do not mix.
  TextAppend(&device->identity, "%s\n%s\n%s\n%s", device->name, QueryString(cl, id, CL_DEVICE_VERSION).text,
             QueryString(cl, id, CL_DRIVER_VERSION).text, cl->options);
  return !device->has_pointers || ShareStandIn(device);
}

// Unlike the other vendors' compilers, this one is part of the runtime.
static bool Compile(Device *device, const Compilation *compilation, Binary *binary, Text *log) {
  return DriverCheckProcess(device) && OpenCLCompile(device, compilation, binary, log);
}

static bool Wait(Device *device) { return CALL(clFinish, OpenCLOf(device)->connection.queue); }

static bool Allocate(Device *device, size_t bytes, void **data) {
  const OpenCL *cl = OpenCLOf(device);
  cl_int        status;

  if (device->has_pointers) {
    *data = cl->svm.clSVMAlloc(cl->connection.context, CL_MEM_READ_WRITE, bytes, 0);
    return *data || DriverFail(device, "clSVMAlloc failed (the device allows %zu bytes at once)",
                               (size_t)QueryNumber(cl, cl->connection.id, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
  }
  *data = cl->api.clCreateBuffer(cl->connection.context, CL_MEM_READ_WRITE, bytes, NULL, &status);
  return Check(device, "clCreateBuffer", status);
}

static void Release(Device *device, void *data) {
  const OpenCL *cl = OpenCLOf(device);

  if (device->has_pointers) {
    cl->api.clFinish(cl->connection.queue);  // Unlike a buffer, it would be freed under the kernels that use it.
    cl->svm.clSVMFree(cl->connection.context, data);
  } else {
    cl->api.clReleaseMemObject(data);
  }
}

static bool Copy(Device *device, void *to, CeedMemType to_side, const void *from, CeedMemType from_side, size_t bytes) {
  if (device->has_pointers) return ENQUEUE(svm, clEnqueueSVMMemcpy, to_side != from_side, to, from, bytes);
  if (to_side == CEED_MEM_HOST) return ENQUEUE(api, clEnqueueReadBuffer, (cl_mem)from, CL_TRUE, 0, bytes, to);
  if (from_side == CEED_MEM_HOST) return ENQUEUE(api, clEnqueueWriteBuffer, to, CL_TRUE, 0, bytes, from);
  return ENQUEUE(api, clEnqueueCopyBuffer, (cl_mem)from, to, 0, 0, bytes);
}

static bool Zero(Device *device, void *data, size_t bytes) {
  static const CeedScalar zero  = 0;
  const size_t            width = bytes % sizeof zero ? 1 : sizeof zero;

  if (device->has_pointers) return ENQUEUE(svm, clEnqueueSVMMemFill, data, &zero, width, bytes);
  return ENQUEUE(api, clEnqueueFillBuffer, data, &zero, width, 0, bytes);
}

static bool Find(Device *device, void *module, const char *kernel_name, Function *function) {
  cl_int status;

  function->handle = OpenCLOf(device)->api.clCreateKernel(module, kernel_name, &status);
  return Check(device, "clCreateKernel", status);
}

static void Forget(Device *device, Function *function) { OpenCLOf(device)->api.clReleaseKernel(function->handle); }

// NVIDIA answers the general query with 256 whatever the kernel, but honours the size that it was compiled for.
static bool Inspect(Device *device, Function *function) {
  cl_device_id id      = OpenCLOf(device)->connection.id;
  size_t       largest = 0, required[3] = {0};
  const bool   is_read =
      CALL(clGetKernelWorkGroupInfo, function->handle, id, CL_KERNEL_WORK_GROUP_SIZE, sizeof largest, &largest, NULL) &&
      CALL(clGetKernelWorkGroupInfo, function->handle, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required,
           NULL);

  function->attributes.max_threads = (int)(OpenCLOf(device)->is_nvidia && required[0] ? required[0] : largest);
  return is_read;
}

static bool SetArgument(Device *device, cl_kernel kernel, cl_uint index, const Argument *argument) {
  static const size_t sizes[] = {[ARGUMENT_MEMORY] = sizeof(cl_mem),
                                 [ARGUMENT_INT]    = sizeof argument->integer,
                                 [ARGUMENT_SIZE]   = sizeof argument->size,
                                 [ARGUMENT_SCALAR] = sizeof argument->scalar,
                                 [ARGUMENT_STRUCT] = 0};

  if (argument->kind == ARGUMENT_MEMORY && device->has_pointers) {
    const OpenCL *cl = OpenCLOf(device);

    return Check(
        device, "clSetKernelArgSVMPointer",
        cl->svm.clSetKernelArgSVMPointer(kernel, index, argument->memory ? argument->memory : cl->connection.stand_in));
  }
  return CALL(clSetKernelArg, kernel, index, sizes[argument->kind], &argument->memory);
}

static bool Launch(Device *device, Function *function, Grid grid, const Argument *arguments, int num_arguments) {
  const size_t block = (size_t)grid.num_threads, total = block * (size_t)grid.num_blocks;

  for (cl_uint i = 0; i < (cl_uint)num_arguments; i++) {
    if (!SetArgument(device, function->handle, i, &arguments[i])) return false;
  }
  return ENQUEUE(api, clEnqueueNDRangeKernel, function->handle, 1, NULL, &total, &block);
}

const Driver opencl_driver = {
    .name        = "OpenCL",
    .extension   = "cl",
    .user_kernel = -1,
    .state_size  = sizeof(OpenCL),
    .open        = Open,
    .compile     = Compile,
    .runtime     = {.allocate = Allocate,
                    .release  = Release,
                    .copy     = Copy,
                    .zero     = Zero,
                    .load     = OpenCLLoad,
                    .unload   = OpenCLUnload,
                    .find     = Find,
                    .forget   = Forget,
                    .inspect  = Inspect,
                    .launch   = Launch,
                    .wait     = Wait},
};
