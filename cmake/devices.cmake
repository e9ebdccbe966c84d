# The drivers whose vendors' headers are present, and the kernel sources that the library embeds.
# A vendor's libraries are opened at run time, so none is linked.
option(SUMAC_CUDA "Build the CUDA driver if its headers are found" ON)
option(SUMAC_HIP "Build the HIP driver if its headers are found" ON)
option(SUMAC_OPENCL "Build the OpenCL driver if its headers are found" ON)

file(GLOB_RECURSE embedded_names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} jit-source/*.h gallery/*.h)
list(TRANSFORM embedded_names PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
foreach(name ceed/types.h ceed/macros.h ceed/ceed-f32.h ceed/ceed-f64.h)
  list(APPEND embedded_names ${name})
  list(APPEND embedded_paths ${PROJECT_SOURCE_DIR}/include/${name})
endforeach()
list(APPEND embedded_names ceed/precision.h)
list(APPEND embedded_paths ${PROJECT_BINARY_DIR}/include/ceed/precision.h)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/embedded.c
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${PROJECT_BINARY_DIR}/embedded.c "-DNAMES=${embedded_names}"
          "-DPATHS=${embedded_paths}" -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  DEPENDS ${embedded_paths} ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  COMMENT "Embedding the kernel sources"
  VERBATIM)
target_sources(ceed PRIVATE ${PROJECT_BINARY_DIR}/embedded.c)

# Adds backends/<vendor>/ if `header` is found, under the usual prefixes or those that follow it.
function(sumac_add_driver vendor header)
  string(TOUPPER ${vendor} name)
  if(SUMAC_${name})
    find_path(SUMAC_${name}_INCLUDE_DIR ${header} HINTS ${ARGN} PATH_SUFFIXES include DOC "The folder of ${header}")
  endif()
  if(NOT SUMAC_${name} OR NOT SUMAC_${name}_INCLUDE_DIR)
    message(STATUS "Sumac: /gpu/${vendor} is left out")
    return()
  endif()
  message(STATUS "Sumac: /gpu/${vendor} uses the headers in ${SUMAC_${name}_INCLUDE_DIR}")
  file(GLOB sources CONFIGURE_DEPENDS backends/${vendor}/*.c)
  cmake_path(GET SUMAC_${name}_INCLUDE_DIR PARENT_PATH root)
  target_sources(ceed PRIVATE ${sources})
  target_include_directories(ceed SYSTEM PRIVATE ${SUMAC_${name}_INCLUDE_DIR})
  set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_DEFINITIONS VENDOR_ROOT="${root}")
  set_property(SOURCE backends/registry.c APPEND PROPERTY COMPILE_DEFINITIONS SUMAC_HAS_${name})
endfunction()

sumac_add_driver(cuda nvrtc.h ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda)
sumac_add_driver(hip hip/hiprtc.h ENV ROCM_PATH ENV HIP_PATH PATHS /opt/rocm)
sumac_add_driver(opencl CL/cl.h ENV OpenCL_ROOT PATHS /usr/local/cuda /opt/rocm)
