# Compiles each public header of GROUP alone, and included twice, in the oldest LANGUAGE that we promise.
cmake_minimum_required(VERSION 3.25)

set(flags_C -x c -std=c99)
set(flags_CXX -x c++ -std=c++11)
if(GROUP STREQUAL core)
  file(GLOB_RECURSE headers FOLLOW_SYMLINKS RELATIVE ${INCLUDE_DIR} ${INCLUDE_DIR}/*.h)
  list(REMOVE_ITEM headers ceed/cuda.h ceed/hip.h ceed/fortran.h ceedf.h)
else()
  set(headers ceed/${GROUP}.h)
  set(vendor_flags -idirafter ${VENDOR_DIR} -D__HIP_PLATFORM_AMD__)
endif()
if(NOT headers)
  message(FATAL_ERROR "${INCLUDE_DIR} holds no headers")
endif()

function(expect_to_compile what text)
  set(source headers-${GROUP}-${LANGUAGE}.txt)
  file(WRITE ${source} "${text}\nint main(void) { return 0; }\n")
  execute_process(COMMAND ${COMPILER} ${flags_${LANGUAGE}} -fsyntax-only -Wall -Wextra -Wpedantic -Wundef -Werror
                          -I${INCLUDE_DIR} ${vendor_flags} ${source} RESULT_VARIABLE failed)
  if(failed)
    message(SEND_ERROR "${what} does not compile")
  endif()
endfunction()

foreach(header ${headers})
  expect_to_compile("${header} alone" "#include <${header}>\n#include <${header}>")
endforeach()
expect_to_compile("A helper under the user's own CEED_QFUNCTION_ATTR" "#define CEED_QFUNCTION_ATTR
#include <ceed/types.h>
CEED_QFUNCTION_HELPER int One(void) { return 1; }
int Two(void) { return One() + 1; }")
