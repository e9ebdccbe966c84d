// What the host's compiler is told, besides the user's options.
#pragma once

// Without start files, no option can add the constructor that flushes denormals. All symbols must resolve, and bind
// within the library, so that it can neither reach the program's functions and globals nor be reached by them. What the
// entry cannot reach is dropped first.
#define LIBRARY_FLAGS \
  "-shared -fPIC -nostartfiles -fvisibility=hidden -fno-exceptions -ffunction-sections -fdata-sections " LINKER_FLAGS
#ifdef __APPLE__
#define LINKER_FLAGS "-Wl,-dead_strip"
#else
#define LINKER_FLAGS "-Wl,--gc-sections,-z,defs"
#endif

// What C would silently take otherwise than a device does, such as `abs` of a real number, is left to C++.
#define C_FLAGS "-x c -Werror=implicit-function-declaration -Werror=absolute-value"
#define CXX_FLAGS "-x c++ -std=gnu++17"

// An optimiser would turn a variable that only the program changes into a constant.
#define SURVEY_FLAGS "-O0 -fno-lto"

#ifdef __x86_64__
#define WIDTH_FLAGS "-mprefer-vector-width=512"
#define CLANG_MATH_FLAGS "-fveclib=libmvec"
#else
#define WIDTH_FLAGS ""
#define CLANG_MATH_FLAGS ""
#endif

// These change no value. They let `sqrt` be an instruction, and both sides of a branch be computed.
#define VECTOR_FLAGS "-DJIT_VECTORISES -fno-math-errno -fno-trapping-math " WIDTH_FLAGS

// Both compilers unroll inner loops of constant length, up to a few thousand instructions, and test at run time that
// the rows of an output do not overlap, however many there are. GCC's PRE merges conditions into forms that it then
// cannot vectorise. The rest saves it time: JIT_UNROLL_OUTER on a loop of unknown length does nothing, and the last
// points are scalar.
#define GCC_FLAGS                                                                               \
  VECTOR_FLAGS                                                                                  \
  " --param max-completely-peeled-insns=4000 --param max-completely-peel-times=32"              \
  " --param max-peel-branches=256 --param vect-max-version-for-alias-checks=1000 -fno-tree-pre" \
  " -fdisable-rtl-loop2_unroll --param vect-epilogues-nomask=0 -fno-gcse-after-reload"
#define CLANG_FLAGS \
  VECTOR_FLAGS " -mllvm -unroll-threshold=5000 -mllvm -runtime-memory-check-threshold=1000 " CLANG_MATH_FLAGS
