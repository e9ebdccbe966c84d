# How everything in the project is compiled.
option(SUMAC_WERROR "Treat warnings as errors" OFF)
option(SUMAC_COVERAGE "Count the lines that run, for gcov" OFF)
set(SUMAC_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_POSIX_C_SOURCE=200809L)
if(APPLE)  # There the first macro hides all but POSIX, and one member that POSIX names has an older name.
  add_compile_definitions(_DARWIN_C_SOURCE st_mtim=st_mtimespec)
endif()
# Table entries and QFunctions have fixed signatures, so unused parameters are normal.
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wno-unused-parameter>")
# Our loop pragmas are only hints, but Clang warns when it does not follow one.
add_compile_options($<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-pass-failed>)
if(SUMAC_WERROR)
  add_compile_options(-Werror)
endif()

if(SUMAC_SANITIZE)
  add_compile_options(-fsanitize=${SUMAC_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SUMAC_SANITIZE})
  add_compile_definitions(SUMAC_SANITIZED)
endif()
if(SUMAC_COVERAGE)
  add_compile_options(--coverage)
  add_link_options(--coverage LINKER:--exclude-libs,libgcov.a)
endif()
