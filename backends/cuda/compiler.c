// Finds and loads NVRTC, and compiles kernels with it.
#include "backends/cuda/compiler.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cuda/ptx.h"
#include "backends/cuda/state.h"

// What every compilation has, and so what every cached binary depends on.
#define COMPILER_OPTIONS "-default-device", "-w", "--ptxas-options=-v"

enum { MAX_ARCHITECTURES = 128 };

static bool CheckCompiler(Device *device, const char *function, nvrtcResult result) {
  return result == NVRTC_SUCCESS ||
         DriverFail(device, "%s failed: %s", function, CudaOf(device)->nvrtc.nvrtcGetErrorString(result));
}

#define CALL_NVRTC(function, ...) CheckCompiler(device, #function, CudaOf(device)->nvrtc.function(__VA_ARGS__))

// NVRTC opens this companion by its bare name, which the loader finds outside its search path only if already loaded.
static void PreloadBuiltins(const char *nvrtc_file, int major, int minor) {
  const char *slash = nvrtc_file ? strrchr(nvrtc_file, '/') : NULL;
  char        path[PATH_MAX];

  if (!slash) return;
  snprintf(path, sizeof path, "%.*s/libnvrtc-builtins.so.%d.%d", (int)(slash - nvrtc_file), nvrtc_file, major, minor);
  OpenLibrary(path, NULL, 0);
}

static bool AdoptCompiler(Device *device, void *library) {
  static const char *const names[] = {COMPILER_FUNCTIONS(SYMBOL_NAME)};
  Cuda                    *cuda    = CudaOf(device);
  int                      minor, count, known[MAX_ARCHITECTURES];

  if (!BindSymbols(device, library, names, COUNT_OF(names), &cuda->nvrtc)) return false;
  if (!CALL_NVRTC(nvrtcVersion, &cuda->nvrtc_major, &minor) || !CALL_NVRTC(nvrtcGetNumSupportedArchs, &count)) {
    return false;
  }
  if (count > MAX_ARCHITECTURES) return DriverFail(device, "NVRTC lists %d architectures, which is too many", count);
  if (!CALL_NVRTC(nvrtcGetSupportedArchs, known)) return false;
  for (int i = 0; i < count; i++) {
    if (known[i] <= cuda->architecture && known[i] > cuda->nvrtc_architecture) cuda->nvrtc_architecture = known[i];
  }
  cuda->nvrtc_file = LibraryFile(library, "nvrtcVersion");
  PreloadBuiltins(cuda->nvrtc_file, cuda->nvrtc_major, minor);
  return cuda->nvrtc_architecture ||
         DriverFail(device, "NVRTC %d.%d cannot compile for sm_%d", cuda->nvrtc_major, minor, cuda->architecture);
}

bool NvrtcLoad(Device *device) {
  const Cuda       *cuda    = CudaOf(device);
  const char       *chosen  = getenv("SUMAC_NVRTC_LIBRARY");
  const char *const roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), VENDOR_ROOT, "/usr/local/cuda"};

  if (cuda->nvrtc_architecture) return true;
  if (chosen && *chosen) {
    void *library = OpenLibrary(chosen, NULL, 0);

    return library ? AdoptCompiler(device, library)
                   : DriverFail(device, "SUMAC_NVRTC_LIBRARY is %s, which cannot be loaded", chosen);
  }
  DriverFail(device, "no libnvrtc.so of version %d to %d was found; set CUDA_HOME or SUMAC_NVRTC_LIBRARY", OLDEST_MAJOR,
             cuda->driver_major);
  for (int major = cuda->driver_major; major >= OLDEST_MAJOR; major--) {
    char name[32];

    snprintf(name, sizeof name, "libnvrtc.so.%d%s", major, major == 11 ? ".2" : "");
    void *library = OpenLibrary(name, roots, COUNT_OF(roots));

    if (library && AdoptCompiler(device, library)) return true;
  }
  return false;
}

static bool ReadLog(Device *device, nvrtcProgram program, Text *log) {
  size_t     size;
  char      *text    = NULL;
  const bool is_read = CALL_NVRTC(nvrtcGetProgramLogSize, program, &size) && DriverAllocate(device, size, &text) &&
                       CALL_NVRTC(nvrtcGetProgramLog, program, text);

  if (is_read) TextAppend(log, "%s", text);
  free(text);
  return is_read;
}

static bool ReadPtx(Device *device, nvrtcProgram program, size_t *size, void **ptx) {
  return CALL_NVRTC(nvrtcGetPTXSize, program, size) && DriverAllocate(device, *size, ptx) &&
         CALL_NVRTC(nvrtcGetPTX, program, *ptx);
}

static bool ReadUses(Device *device, nvrtcProgram program, KernelAttributes *attributes) {
  size_t     size;
  void      *ptx     = NULL;
  const bool is_read = ReadPtx(device, program, &size, &ptx) && PtxFindUses(device, ptx, attributes);

  free(ptx);
  return is_read;
}

// For a device that is newer than the compiler, the code is PTX, which the driver finishes.
static bool ReadCode(Device *device, nvrtcProgram program, bool is_native, Binary *binary) {
  if (!ReadUses(device, program, &binary->attributes)) return false;
  if (!is_native) return ReadPtx(device, program, &binary->size, &binary->code);
  return CALL_NVRTC(nvrtcGetCUBINSize, program, &binary->size) && DriverAllocate(device, binary->size, &binary->code) &&
         CALL_NVRTC(nvrtcGetCUBIN, program, binary->code);
}

bool NvrtcCompile(Device *device, const Compilation *compilation, Binary *binary, Text *log) {
  const Cuda  *cuda = CudaOf(device);
  nvrtcProgram program;
  char         architecture[32];

  if (!NvrtcLoad(device) ||
      !CALL_NVRTC(nvrtcCreateProgram, &program, compilation->source, "kernel.cu", compilation->num_headers,
                  compilation->header_texts, compilation->header_names)) {
    return false;
  }
  const bool is_native = cuda->nvrtc_architecture == cuda->architecture;

  snprintf(architecture, sizeof architecture, "-arch=%s_%d", is_native ? "sm" : "compute", cuda->nvrtc_architecture);
  // C++20 admits C's designated initialisers.
  const char       *standard  = cuda->nvrtc_major >= 12 ? "-std=c++20" : "-std=c++17";
  const char       *options[] = {architecture, standard, COMPILER_OPTIONS, "-lineinfo"};
  const nvrtcResult result =
      cuda->nvrtc.nvrtcCompileProgram(program, COUNT_OF(options) - !compilation->has_line_info, options);
  const bool is_done = ReadLog(device, program, log) &&
                       (result == NVRTC_ERROR_COMPILATION || (CheckCompiler(device, "nvrtcCompileProgram", result) &&
                                                              ReadCode(device, program, is_native, binary)));

  ReadAssemblerLog(TextString(log), &binary->attributes);
  binary->compiler_file = cuda->nvrtc_file;
  cuda->nvrtc.nvrtcDestroyProgram(&program);
  return is_done;
}

void NvrtcIdentify(Device *device) {
  static const char *const variables[] = {"SUMAC_NVRTC_LIBRARY", "LD_LIBRARY_PATH", "CUDA_HOME", "CUDA_PATH"};
  const Cuda              *cuda        = CudaOf(device);

  // In place of the compiler's version, all that decides which compiler is loaded.
  TextAppend(&device->identity, "CUDA %d sm_%d %s %s %s", cuda->driver_major, cuda->architecture, VENDOR_ROOT,
             EXPANDED_TEXT(COMPILER_OPTIONS), PTX_ANALYSIS_VERSION);
  for (int i = 0; i < COUNT_OF(variables); i++) {
    const char *value = getenv(variables[i]);

    TextAppend(&device->identity, "\n%s", value ? value : "");
  }
}
