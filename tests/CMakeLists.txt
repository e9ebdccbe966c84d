# Each C file is a program that takes a resource as its argument. Its folder says which resources it runs on.
set(host_resources /cpu/self/ref/serial /cpu/self/memcheck/serial /cpu/self)
set(resources_of_host /cpu/self/ref/serial)
set(resources_of_api ${host_resources} /gpu/opencl /gpu/cuda /gpu/hip)
set(resources_of_operator ${host_resources} /cpu/self:threads=2 /cpu/self:threads=5)
foreach(vendor opencl cuda hip)
  list(APPEND resources_of_operator /gpu/${vendor}/gen /gpu/${vendor}/shared /gpu/${vendor}/ref)
endforeach()
set(resources_of_operator-structured_bases ${resources_of_operator})
list(REMOVE_ITEM resources_of_operator-structured_bases /gpu/opencl/shared /gpu/opencl/ref)  # To spare PoCL's time.
set(resources_of_operator-packed_data ${resources_of_operator-structured_bases})
set(resources_of_cpu /cpu/self /cpu/self:threads=2 /cpu/self:threads=5)
set(resources_of_cpu-kernels /cpu/self)  # A program may have a list of its own.
set(resources_of_cpu-interleaved /cpu/self)
set(resources_of_device /gpu/opencl /gpu/cuda /gpu/hip)
set(resources_of_device-unified /gpu/opencl)
set(resources_of_cuda /gpu/cuda/gen /gpu/cuda/shared /gpu/cuda/ref)
# OpenCL with a target runs the plans that are made for that GPU's limits.
set(resources_of_schedules /gpu/opencl:target=sm_90 /gpu/opencl/shared:target=gfx90a /gpu/cuda/gen /gpu/cuda/shared
                           /gpu/hip/gen /gpu/hip/shared)
# With a target and no device, these only compile.
set(resources_of_compile /gpu/cuda:target=sm_90 /gpu/hip:target=gfx90a)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC ceed m Threads::Threads ${CMAKE_DL_LIBS})

foreach(folder host api operator cpu device schedules cuda compile)
  file(GLOB programs CONFIGURE_DEPENDS ${folder}/*.c)
  foreach(program ${programs})
    cmake_path(GET program STEM name)
    add_executable(${folder}-${name} ${program})
    target_link_libraries(${folder}-${name} PRIVATE test_support)
    if(NOT DEFINED resources_of_${folder}-${name})
      set(resources_of_${folder}-${name} ${resources_of_${folder}})
    endif()
    foreach(resource ${resources_of_${folder}-${name}})
      # PoCL would spend minutes on these kernels again, only to sum otherwise; the other programs cover that.
      if(NOT "${name}${resource}" MATCHES "^random.*/gpu/opencl/shared$")
        sumac_add_test(${folder}-${name} ${resource} ${folder}-${name} ${resource})
      endif()
    endforeach()
  endforeach()
endforeach()

foreach(resource ${resources_of_compile})
  sumac_add_test(device-sources ${resource} device-sources ${resource})
  sumac_add_test(device-meaning ${resource} device-meaning ${resource})
endforeach()
target_compile_definitions(device-meaning PRIVATE HOST_COMPILER="${CMAKE_C_COMPILER}")

find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
  target_link_libraries(cpu-shared_output PRIVATE OpenMP::OpenMP_C)
endif()

add_subdirectory(abi)
add_subdirectory(analysis)
add_subdirectory(derived)
add_subdirectory(failure)
add_subdirectory(fortran)
add_subdirectory(fuzz)
add_subdirectory(process)
set_target_properties(host-reference PROPERTIES ENABLE_EXPORTS ON)  # For its omp_in_parallel.
add_subdirectory(vendors)
