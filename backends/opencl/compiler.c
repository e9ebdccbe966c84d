#include "backends/opencl/compiler.h"

#include <stdlib.h>
#include <string.h>

#include "backends/opencl/state.h"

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

// NVIDIA's messages ignore #line, and count through the whole text.
static void AppendLog(Text *log, const char *text, const char *source) {
  static const char unnamed[] = "<kernel>:";

  for (const char *place; (place = strstr(text, unnamed));) {
    char *rest;

    TextAppend(log, "%.*s", (int)(place - text), text);
    AppendPlace(log, source, strtol(place + strlen(unnamed), &rest, 10));
    text = rest;
  }
  TextAppend(log, "%s", text);
}

static bool ReadLog(Device *device, cl_program program, const char *source, Text *log) {
  cl_device_id id = OpenCLOf(device)->connection.id;
  size_t       size;
  char        *text    = NULL;
  const bool   is_read = CALL(clGetProgramBuildInfo, program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) &&
                       DriverAllocate(device, size, &text) &&
                       CALL(clGetProgramBuildInfo, program, id, CL_PROGRAM_BUILD_LOG, size + 1, text, NULL);

  if (is_read) AppendLog(log, text, source);
  free(text);
  return is_read;
}

static bool ReadCode(Device *device, cl_program program, Binary *binary) {
  return CALL(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof binary->size, &binary->size, NULL) &&
         DriverAllocate(device, binary->size, &binary->code) &&
         CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary->code, &binary->code, NULL);
}

bool OpenCLCompile(Device *device, const Compilation *compilation, Binary *binary, Text *log) {
  const OpenCL *cl     = OpenCLOf(device);
  const char   *source = compilation->source;
  cl_int        status;
  cl_program    program = cl->api.clCreateProgramWithSource(cl->connection.context, 1, &source, NULL, &status);

  if (!Check(device, "clCreateProgramWithSource", status)) return false;
  status = cl->api.clBuildProgram(program, 1, &cl->connection.id, cl->options, NULL, NULL);
  // NVIDIA reports a call of a function that has no definition as an invalid binary.
  const bool is_rejected = status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BINARY;
  const bool is_done     = ReadLog(device, program, source, log) &&
                       (is_rejected || Check(device, "clBuildProgram", status)) &&
                       (is_rejected || cl->skips_cache || ReadCode(device, program, binary));

  ReadAssemblerLog(TextString(log), &binary->attributes);
  if (is_done && !is_rejected) binary->module = program;
  else cl->api.clReleaseProgram(program);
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
