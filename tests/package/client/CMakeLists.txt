# An outside project. It takes the library from SUMAC_GIT_URL if that is set, and otherwise from an installation.
cmake_minimum_required(VERSION 3.25)
project(client LANGUAGES C)

if(SUMAC_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(sumac GIT_REPOSITORY ${SUMAC_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(sumac)
else()
  find_package(ceed 1.0 REQUIRED)
endif()

add_executable(client client.c)
target_link_libraries(client PRIVATE ceed::ceed)
