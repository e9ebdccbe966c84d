# What the library reports about its own build.
set(git_version "")
find_package(Git QUIET)
if(GIT_FOUND AND EXISTS ${PROJECT_SOURCE_DIR}/.git)
  execute_process(COMMAND ${GIT_EXECUTABLE} describe --always --tags WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                  OUTPUT_VARIABLE git_version OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  # Each commit and checkout adds to this log, which keeps the description current.
  if(EXISTS ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
  endif()
endif()
if(git_version STREQUAL "")
  set(git_version unknown)
endif()

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}" flags)
string(REPLACE "\\" "\\\\" flags "${flags}")
file(CONFIGURE OUTPUT build_facts/build_facts.h ESCAPE_QUOTES @ONLY CONTENT [[
#define SUMAC_GIT_VERSION "@git_version@"
#define SUMAC_INCLUDE_DIR "@CMAKE_INSTALL_FULL_INCLUDEDIR@"
#define SUMAC_BUILD_CONFIGURATION \
  "CC = @CMAKE_C_COMPILER_ID@ @CMAKE_C_COMPILER_VERSION@\nCFLAGS = @flags@\nPRECISION = @precision@\n"
]])
set_property(SOURCE interface/ceed/jit.c interface/ceed/version.c APPEND PROPERTY INCLUDE_DIRECTORIES
             ${PROJECT_BINARY_DIR}/build_facts)
