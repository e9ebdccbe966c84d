# What the library and its threads do to the process that hosts them. The tests look into /proc.
if(NOT SUMAC_OPENMP OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

foreach(name pinning regions threads)
  add_executable(process-${name} ${name}.c observe.c visit.c)
  target_link_libraries(process-${name} PRIVATE test_support)
  target_compile_definitions(process-${name} PRIVATE _GNU_SOURCE)
  sumac_add_test(process-${name} /cpu/self process-${name} /cpu/self)
endforeach()

if(BUILD_SHARED_LIBS)
  add_executable(process-unloading unloading.c observe.c)  # Not linked with the library, which could then not unload.
  add_dependencies(process-unloading ceed)
  target_include_directories(process-unloading PRIVATE .. $<TARGET_PROPERTY:ceed,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(process-unloading PRIVATE ${CMAKE_DL_LIBS})
  sumac_add_test(process-unloading /cpu/self:threads=3 process-unloading /cpu/self:threads=3 $<TARGET_FILE:ceed>)
endif()

# GCC 12's LeakSanitizer guesses the bounds of an opened library's thread-local data, and crashes when it is wrong.
get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT_MODIFICATION
             ASAN_OPTIONS=string_append::intercept_tls_get_addr=0)
