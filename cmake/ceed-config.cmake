# find_package(ceed) gives the target ceed::ceed.
include("${CMAKE_CURRENT_LIST_DIR}/ceed-targets.cmake")
