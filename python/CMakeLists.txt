# Builds the library that goes into the Python package. pip starts here; see pyproject.toml.
cmake_minimum_required(VERSION 3.25)
project(SumacPython LANGUAGES C)

find_path(SUMAC_CUDA_INCLUDE_DIR nvrtc.h PATH_SUFFIXES nvidia/cu13/include)
# The library remembers where its headers and NVRTC were. pip's folders are temporary, and whoever made them again could
# plant code there.
set(CMAKE_INSTALL_INCLUDEDIR /nonexistent CACHE STRING "")
add_subdirectory(.. library EXCLUDE_FROM_ALL)
file(GLOB cuda_sources ../backends/cuda/*.c)
set_property(SOURCE ${cuda_sources} TARGET_DIRECTORY ceed PROPERTY COMPILE_DEFINITIONS VENDOR_ROOT="")

# With its own name, and its calls bound to itself, it can share a process with any libceed.so.
set_target_properties(ceed PROPERTIES OUTPUT_NAME sumac SUFFIX .so EXCLUDE_FROM_ALL OFF)
target_link_options(ceed PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic>)
install(TARGETS ceed LIBRARY DESTINATION sumac)
