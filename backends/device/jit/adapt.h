// Fits the user's part of a source to a device compiler, and keeps its names apart from those of the kernel around it.
#pragma once

#include "backends/device/driver.h"

// The lines that enclose the user's part.
#define USER_SOURCE_BEGIN "#pragma jit user_source_begin"
#define USER_SOURCE_END "#pragma jit user_source_end"

typedef enum {
  READING_CXX,            // C++, or C that is also C++, for a C++ compiler.
  READING_C_FOR_CXX,      // Any C, for a C++ compiler.
  READING_C_FOR_OPENCL,   // C, for OpenCL C with generic addresses.
  READING_C_FOR_OPENCL_1  // The same without them, where the language also has no static variables.
} Reading;

// Appends `source`, whose includes have been expanded, to `text`. Every line of the user's keeps its number.
int AdaptSource(Ceed ceed, const char *source, Reading reading, Text *text);
