// The marks that a generated source puts around the user's part, and the ways in which a compiler may read that part.
#pragma once

// The lines that enclose the user's part.
#define USER_SOURCE_BEGIN "#pragma jit user_source_begin"
#define USER_SOURCE_END "#pragma jit user_source_end"
// The line that comes before them if the host certainly compiled the source as C.
#define USER_SOURCE_IS_C "#define JIT_SOURCE_IS_C"

// Where the device would give the source another meaning, the adapted one has an undeclared word that starts so. The
// compiler rejects it only if that place is not skipped, and quotes the word, which ends in the reason.
#define DECLINED "jit_declined_"

typedef enum {
  READING_CXX,            // C++, or C that is also C++, for a C++ compiler.
  READING_C_FOR_CXX,      // Any C, for a C++ compiler.
  READING_C_FOR_OPENCL,   // C, for OpenCL C with generic addresses.
  READING_C_FOR_OPENCL_1  // The same without them, where the language also has no static variables.
} Reading;
