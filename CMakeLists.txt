cmake_minimum_required(VERSION 3.25)
# The version is that of the libCEED API.
project(Sumac VERSION 1.0.0 LANGUAGES C)

option(SUMAC_SINGLE_PRECISION "Make CeedScalar float" OFF)
option(SUMAC_WERROR "Treat warnings as errors" OFF)
option(SUMAC_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Table entries and QFunctions have fixed signatures, so unused parameters are normal.
add_compile_options(-Wall -Wextra -Wno-unused-parameter $<$<BOOL:${SUMAC_WERROR}>:-Werror>)
add_compile_definitions(_POSIX_C_SOURCE=200809L)

if(SUMAC_SINGLE_PRECISION)
  set(precision f32)
else()
  set(precision f64)
endif()
file(CONFIGURE OUTPUT include/ceed/precision.h CONTENT "#include <ceed/ceed-${precision}.h>\n")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.c interface/*.c gallery/*.c backends/ref/*.c backends/device/*.c)
add_library(ceed SHARED ${sources} backends/registry.c)
target_include_directories(ceed PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                       $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                                       $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include/ceed>
                                PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(ceed PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
target_link_libraries(ceed PRIVATE m ${CMAKE_DL_LIBS})
set_target_properties(ceed PROPERTIES C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY lib)

include(cmake/cpu.cmake)
include(cmake/devices.cmake)

if(SUMAC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
