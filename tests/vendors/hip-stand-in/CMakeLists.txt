# HIP's two libraries, built on CUDA. They stay out of every search path, and a test gets them by LD_PRELOAD.
find_library(SUMAC_NVRTC_FILE NAMES nvrtc libnvrtc.so.13 libnvrtc.so.12 HINTS ${SUMAC_CUDA_INCLUDE_DIR}/..
             PATH_SUFFIXES lib64 lib)
if(NOT SUMAC_HIP OR NOT SUMAC_HIP_INCLUDE_DIR OR NOT SUMAC_CUDA_INCLUDE_DIR OR NOT SUMAC_NVRTC_FILE)
  sumac_skip_test(stand-in "HIP's headers and CUDA")
  return()
endif()

add_library(amdhip64 SHARED runtime.c)
add_library(hiprtc SHARED compiler.c)
add_dependencies(amdhip64 hiprtc)
target_compile_definitions(hiprtc PRIVATE NVRTC_FILE="${SUMAC_NVRTC_FILE}")
foreach(library amdhip64 hiprtc)
  target_include_directories(${library} SYSTEM PRIVATE ${SUMAC_HIP_INCLUDE_DIR} ${SUMAC_CUDA_INCLUDE_DIR})
  target_link_libraries(${library} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${library} PROPERTIES SOVERSION 7 C_VISIBILITY_PRESET default
                                              LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

function(add_stand_in_test program resource)
  sumac_add_test(stand-in-${program} ${resource} ${program} ${resource} ${ARGN})
  set_property(TEST stand-in-${program}${resource} APPEND PROPERTY
               ENVIRONMENT LD_PRELOAD=$<TARGET_SONAME_FILE:amdhip64>)
endfunction()

# This one needs no GPU. As with ROCm 7, it passes only if the driver finds hipRTC beside the runtime.
add_stand_in_test(compile-fused /gpu/hip:target=gfx950)
foreach(program device-streams vendors-fork)
  add_stand_in_test(${program} /gpu/hip)
endforeach()
foreach(program vendors-graphs vendors-memory)
  add_stand_in_test(${program} /gpu/hip/gen)
  add_stand_in_test(${program} /gpu/hip/shared)
endforeach()
add_stand_in_test(vendors-graphs /gpu/hip/ref)
