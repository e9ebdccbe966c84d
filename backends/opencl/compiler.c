// Builds OpenCL programs from source or from a cached binary, and puts the user's files and lines in the log.
#include "backends/opencl/compiler.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "backends/opencl/headers.h"
#include "backends/opencl/state.h"

// Reaching an occupancy loses more than it gains if that adds more than a byte of spills for every two registers.
enum { REGISTERS_PER_SPILLED_BYTE = 2 };

// Appends the file and line that the #line directives of `source` give to its line `wanted`.
static void AppendPlace(Text *log, const char *source, long wanted) {
  const char *file = "\"<kernel>\"";
  long        line = 1;

  for (const char *end; wanted > 1 && (end = strchr(source, '\n')); source = end + 1, wanted--) {
    char *rest;

    line++;
    if (strncmp(source, "#line ", strlen("#line "))) continue;
    line = strtol(source + strlen("#line "), &rest, 10);
    if (!strncmp(rest, " \"", 2)) file = rest + 1;
  }
  TextAppend(log, "%.*s:%ld", (int)SizeMax((CeedSize)strcspn(file, "\n") - 2, 0), file + 1, line);
}

// NVIDIA's messages ignore #line, and count through the whole text or header.
static void AppendLog(Text *log, const char *text, const Compilation *compilation, const char *folder) {
  while (*text) {
    const char *source = NULL, *colon = text + strcspn(text, ":\n");
    char       *rest;

    if (!strncmp(text, "<kernel>:", strlen("<kernel>:"))) source = compilation->source;
    for (int i = 0; *folder && !strncmp(text, folder, strlen(folder)) && i < compilation->num_headers; i++) {
      const char *name = text + strlen(folder) + 1, *wanted = compilation->header_names[i];

      if (!strncmp(name, wanted, strlen(wanted))) source = compilation->header_texts[i];
    }
    if (source && *colon == ':') {
      AppendPlace(log, source, strtol(colon + 1, &rest, 10));
      text = rest;
    }
    const size_t length = strcspn(text, "\n");

    TextAppend(log, "%.*s\n", (int)length, text);
    text += length + (text[length] != '\0');
  }
}

static bool ReadLog(Device *device, cl_program program, const Compilation *compilation, const char *folder, Text *log) {
  cl_device_id id = OpenCLOf(device)->connection.id;
  size_t       size;
  char        *text    = NULL;
  const bool   is_read = CALL(clGetProgramBuildInfo, program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) &&
                       DriverAllocate(device, size, &text) &&
                       CALL(clGetProgramBuildInfo, program, id, CL_PROGRAM_BUILD_LOG, size + 1, text, NULL);

  if (is_read) AppendLog(log, text, compilation, folder);
  free(text);
  return is_read;
}

static bool ReadCode(Device *device, cl_program program, Binary *binary) {
  return CALL(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof binary->size, &binary->size, NULL) &&
         DriverAllocate(device, binary->size, &binary->code) &&
         CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary->code, &binary->code, NULL);
}

static bool Build(Device *device, const Compilation *compilation, const HeaderFolder *folder, Binary *binary,
                  Text *log) {
  const OpenCL *cl     = OpenCLOf(device);
  const char   *source = compilation->num_headers ? folder->source.data : compilation->source;
  cl_int        status;
  cl_program    program = cl->api.clCreateProgramWithSource(cl->connection.context, 1, &source, NULL, &status);

  if (!Check(device, "clCreateProgramWithSource", status)) return false;
  status = cl->api.clBuildProgram(program, 1, &cl->connection.id, cl->options, NULL, NULL);
  // NVIDIA reports a call of a function that has no definition as an invalid binary.
  const bool is_rejected = status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BINARY;
  const bool is_done     = ReadLog(device, program, compilation, folder->path, log) &&
                       (is_rejected || Check(device, "clBuildProgram", status)) &&
                       (is_rejected || device->caches_itself || ReadCode(device, program, binary));

  ReadAssemblerLog(TextString(log), &binary->attributes);
  if (is_done && !is_rejected) binary->module = program;
  else cl->api.clReleaseProgram(program);
  return is_done;
}

// Copies the directive of JIT_EXACT_OCCUPANCY from its comment to the head of the kernel. Returns false if it
// cannot. The time keeps the text out of the driver's cache, which would give no log and so no count of registers.
static bool AppendPtxWithOccupancy(Text *text, const char *ptx) {
  const char *comment = strstr(ptx, "// .minnctapersm "), *block_size = strstr(ptx, "\n.reqntid ");

  if (!comment || !block_size) return false;
  const char     *directive = comment + strlen("// ");
  struct timespec now       = {0};

  timespec_get(&now, TIME_UTC);
  TextAppend(text, "%.*s\n%.*s // %lld.%09ld%s", (int)(block_size - ptx), ptx, (int)strcspn(directive, "\n"), directive,
             (long long)now.tv_sec, now.tv_nsec, block_size);
  return !text->has_failed;
}

// A binary from the driver's cache has no attributes to compare with.
static bool SpillsFarMore(KernelAttributes amended, KernelAttributes first) {
  const size_t allowed = first.spilled_bytes + (size_t)amended.num_registers / REGISTERS_PER_SPILLED_BYTE;

  return first.num_registers && amended.spilled_bytes > allowed;
}

// Left to guess a kernel's occupancy, NVIDIA's assembler takes too few registers to keep loads in flight, or too many.
// OpenCL C cannot tell it, and -cl-nv-maxrregcount is ignored for a kernel with a required block size. But the binary
// is PTX, so it is amended and assembled again. If that fails, the first binary serves.
static void AssembleForOccupancy(Device *device, const Compilation *compilation, Binary *binary) {
  Text       ptx = {0}, log = {0};
  const bool is_amended = binary->code && AppendPtxWithOccupancy(&ptx, binary->code);
  Binary     other      = {.code = ptx.data, .size = ptx.length + 1};

  if (is_amended && OpenCLLoad(device, &other, &other.module) && ReadLog(device, other.module, compilation, "", &log)) {
    ReadAssemblerLog(TextString(&log), &other.attributes);
    if (!SpillsFarMore(other.attributes, binary->attributes)) {
      const Binary first = *binary;

      *binary = other;
      other   = first;
    }
  }
  if (other.module) OpenCLUnload(device, other.module);
  free(other.code);
  TextFree(&log);
}

bool OpenCLCompile(Device *device, const Compilation *compilation, Binary *binary, Text *log) {
  HeaderFolder folder  = {0};
  const bool   is_done = (!compilation->num_headers || HeaderFolderCreate(device, compilation, &folder)) &&
                       Build(device, compilation, &folder, binary, log);

  HeaderFolderRemove(compilation, &folder);
  if (is_done) AssembleForOccupancy(device, compilation, binary);
  return is_done;
}

void OpenCLUnload(Device *device, void *module) { OpenCLOf(device)->api.clReleaseProgram(module); }

bool OpenCLLoad(Device *device, const Binary *binary, void **module) {
  const OpenCL        *cl   = OpenCLOf(device);
  const unsigned char *code = binary->code;
  cl_int               status;
  cl_program program = cl->api.clCreateProgramWithBinary(cl->connection.context, 1, &cl->connection.id, &binary->size,
                                                         &code, NULL, &status);

  if (!Check(device, "clCreateProgramWithBinary", status)) return false;
  const bool is_built = CALL(clBuildProgram, program, 1, &cl->connection.id, cl->options, NULL, NULL);

  if (is_built) *module = program;
  else OpenCLUnload(device, program);
  return is_built;
}
