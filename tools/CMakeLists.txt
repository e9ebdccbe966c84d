# The cache is no part of the public API, so the tool has its own copy of that code.
add_executable(sumac-info sumac-info.c ${PROJECT_SOURCE_DIR}/backends/jit/cache.c
                          ${PROJECT_SOURCE_DIR}/backends/jit/cache_folder.c)
target_include_directories(sumac-info PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(sumac-info PRIVATE ceed)
install(TARGETS sumac-info)

if(SUMAC_BUILD_TESTS)
  sumac_add_test(sumac-info "" ${CMAKE_COMMAND} -DTOOL=$<TARGET_FILE:sumac-info> -P
                 ${PROJECT_SOURCE_DIR}/tests/tools/sumac-info.cmake)
  foreach(target /gpu/cuda:target=sm_90 /gpu/hip:target=gfx90a /gpu/opencl)
    sumac_add_test(sumac-info ${target} ${CMAKE_COMMAND} -DTOOL=$<TARGET_FILE:sumac-info> -DRESOURCE=${target} -P
                   ${PROJECT_SOURCE_DIR}/tests/tools/sumac-info.cmake)
    set_tests_properties(sumac-info${target} PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
  endforeach()
endif()
