# The rules that vendors set for streams, graphs, memory and processes, and devices that are not at hand.
set(resources_of_graphs /gpu/cuda/gen /gpu/cuda/shared /gpu/cuda/ref /gpu/hip/gen /gpu/hip/shared /gpu/hip/ref)
set(resources_of_memory /gpu/cuda/gen /gpu/hip/gen /gpu/hip/shared)
set(resources_of_fork /gpu/opencl /gpu/cuda /gpu/hip)
foreach(name graphs memory fork)
  add_executable(vendors-${name} ${name}.c)
  target_link_libraries(vendors-${name} PRIVATE test_support)
  foreach(resource ${resources_of_${name}})
    sumac_add_test(vendors-${name} ${resource} vendors-${name} ${resource})
  endforeach()
endforeach()

add_executable(vendors-amd_limits amd_limits.c)
target_link_libraries(vendors-amd_limits PRIVATE ceed_with_faults)  # The shared library hides what it calls.
sumac_add_test(vendors-amd_limits "" vendors-amd_limits)

add_executable(vendors-dependencies dependencies.c ../support/test.c)
target_link_libraries(vendors-dependencies PRIVATE ceed_with_faults)
sumac_add_test(vendors-dependencies /cpu/self/ref/serial vendors-dependencies /cpu/self/ref/serial)

find_package(OpenCL QUIET)
foreach(name opencl_devices opencl_ptx)
  if(OpenCL_FOUND AND SUMAC_OPENCL)
    add_executable(vendors-${name} ${name}.c)
    target_link_libraries(vendors-${name} PRIVATE test_support OpenCL::OpenCL)
    target_link_options(vendors-${name} PRIVATE LINKER:--no-as-needed)
    set_target_properties(vendors-${name} PROPERTIES ENABLE_EXPORTS ON C_VISIBILITY_PRESET default)
    sumac_add_test(vendors-${name} /gpu/opencl vendors-${name} /gpu/opencl)
  else()
    sumac_skip_test(vendors-${name} "an OpenCL loader")
  endif()
endforeach()

add_subdirectory(hip-stand-in)
