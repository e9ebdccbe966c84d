// Compiles kernels with hipRTC.
#include "backends/hip/compiler.h"

#include <stdlib.h>
#include <string.h>

#include "backends/hip/state.h"

// The options of every compilation, which are part of the cache's key. The hardware's atomic sums are "unsafe" only
// in fine-grained memory, which hipMalloc does not give.
#define COMPILER_OPTIONS "-O3", "-std=c++17", "-munsafe-fp-atomics", "-Wno-c++11-narrowing", "-w"

static bool CheckCompiler(Device *device, const char *function, hiprtcResult result) {
  return result == HIPRTC_SUCCESS ||
         DriverFail(device, "%s failed: %s", function, HipOf(device)->hiprtc.hiprtcGetErrorString(result));
}

#define CALL_HIPRTC(function, ...) CheckCompiler(device, #function, HipOf(device)->hiprtc.function(__VA_ARGS__))

// A number from the code object's MessagePack notes, where it follows its key; zero if it is not there.
static size_t ReadNote(const Binary *binary, const char *key) {
  const unsigned char *code   = binary->code;
  const size_t         length = strlen(key);

  for (size_t i = 0; i + length + 5 <= binary->size; i++) {
    if (code[i] != '.' || memcmp(code + i, key, length)) continue;
    const unsigned char *value  = code + i + length;
    const int            width  = *value >= 0xcc && *value <= 0xce ? 1 << (*value - 0xcc) : 0;
    size_t               number = *value < 0x80 ? *value : 0;

    for (int j = 1; j <= width; j++) number = number << 8 | value[j];
    return number;
  }
  return 0;
}

static bool ReadLog(Device *device, hiprtcProgram program, Text *log) {
  size_t     size;
  char      *text    = NULL;
  const bool is_read = CALL_HIPRTC(hiprtcGetProgramLogSize, program, &size) && DriverAllocate(device, size, &text) &&
                       (!size || CALL_HIPRTC(hiprtcGetProgramLog, program, text));

  if (is_read) TextAppend(log, "%s", text);
  free(text);
  return is_read;
}

static bool ReadCode(Device *device, hiprtcProgram program, Binary *binary) {
  if (!CALL_HIPRTC(hiprtcGetCodeSize, program, &binary->size) || !DriverAllocate(device, binary->size, &binary->code) ||
      !CALL_HIPRTC(hiprtcGetCode, program, binary->code)) {
    return false;
  }
  binary->attributes.num_registers = (int)ReadNote(binary, ".vgpr_count");
  binary->attributes.spilled_bytes = ReadNote(binary, ".private_segment_fixed_size");
  return true;
}

bool HiprtcCompile(Device *device, const Compilation *compilation, Binary *binary, Text *log) {
  const Hip    *hip = HipOf(device);
  hiprtcProgram program;
  char          architecture[ARCHITECTURE_CAPACITY + 32];

  if (!CALL_HIPRTC(hiprtcCreateProgram, &program, compilation->source, "kernel.hip", compilation->num_headers,
                   compilation->header_texts, compilation->header_names))
    return false;
  snprintf(architecture, sizeof architecture, "--offload-arch=%s", hip->architecture);
  const char        *options[] = {architecture, COMPILER_OPTIONS, "-gline-tables-only"};
  const hiprtcResult result =
      hip->hiprtc.hiprtcCompileProgram(program, COUNT_OF(options) - !compilation->has_line_info, options);
  const bool is_done = ReadLog(device, program, log) &&
                       (result == HIPRTC_ERROR_COMPILATION ||
                        (CheckCompiler(device, "hiprtcCompileProgram", result) && ReadCode(device, program, binary)));

  hip->hiprtc.hiprtcDestroyProgram(&program);
  return is_done;
}

void HiprtcIdentify(Device *device) {
  const Hip *hip = HipOf(device);

  TextAppend(&device->identity, "HIP %d %s %s", hip->version, hip->architecture, EXPANDED_TEXT(COMPILER_OPTIONS));
}
