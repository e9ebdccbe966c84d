cmake_minimum_required(VERSION 3.25)
file(STRINGS include/ceed/sumac.h version_line REGEX "define SUMAC_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
set(api_version 1.1.0)  # Clients compare the version of the package "ceed" with libCEED's.
project(Sumac VERSION ${version} DESCRIPTION "Matrix-free high-order finite elements with the libCEED API" LANGUAGES C)
file(REAL_PATH ${PROJECT_SOURCE_DIR} source_dir)
file(REAL_PATH ${PROJECT_BINARY_DIR} binary_dir)
if(source_dir STREQUAL binary_dir)
  message(FATAL_ERROR "Build in a folder of its own: cmake -B build")
endif()

option(SUMAC_SINGLE_PRECISION "Make CeedScalar float" OFF)
option(SUMAC_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SUMAC_BUILD_PROGRAMS "Build the examples, benchmarks and tools" ${PROJECT_IS_TOP_LEVEL})
if(NOT DEFINED BUILD_SHARED_LIBS)
  set(BUILD_SHARED_LIBS ON)
endif()
# Clients look for the library under lib/, also where the system's own go to lib64/.
set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Where libraries are installed, relative to the prefix")
include(GNUInstallDirs)
include(cmake/compiler.cmake)

if(SUMAC_SINGLE_PRECISION)
  set(precision f32)
else()
  set(precision f64)
endif()
file(CONFIGURE OUTPUT include/ceed/precision.h CONTENT "#include <ceed/ceed-${precision}.h>\n")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.c interface/*.c gallery/*.c backends/ref/*.c backends/jit/*.c
     backends/device/*.c)
# The soname has no version, because programs linked against libCEED ask the loader for plain libceed.so.
add_library(ceed ${sources} backends/registry.c)
add_library(ceed::ceed ALIAS ceed)
target_include_directories(ceed PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                       $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                                PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(ceed PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
find_package(Threads REQUIRED)
target_link_libraries(ceed PRIVATE m Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(ceed PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON DEFINE_SYMBOL ""
                                      LIBRARY_OUTPUT_DIRECTORY lib ARCHIVE_OUTPUT_DIRECTORY lib)

include(cmake/build_facts.cmake)
include(cmake/cpu.cmake)
include(cmake/devices.cmake)
include(cmake/install.cmake)

if(SUMAC_BUILD_TESTS OR SUMAC_BUILD_PROGRAMS)
  include(cmake/testing.cmake)
endif()
if(SUMAC_BUILD_PROGRAMS)
  foreach(folder examples benchmarks tools docs)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
      add_subdirectory(${folder})
    endif()
  endforeach()
endif()
if(SUMAC_BUILD_TESTS)
  add_subdirectory(tests)
endif()
