# The manual's programs are cut out of their pages, so the pages cannot go stale.
function(add_program_from page name)
  foreach(file ${ARGN})
    add_custom_command(OUTPUT ${file} DEPENDS ${page} extract.cmake VERBATIM
                       COMMAND ${CMAKE_COMMAND} -DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/${page} -DOUTPUT=${file}
                               -P ${CMAKE_CURRENT_SOURCE_DIR}/extract.cmake)
  endforeach()
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ceed::ceed m)
  foreach(resource /cpu/self/memcheck/serial /cpu/self)
    sumac_add_test(${name} ${resource} ${name} ${resource})
  endforeach()
endfunction()

add_program_from(tutorial.md tutorial tutorial.c physics.h)
add_program_from(points.md particles particles.c)
add_program_from(points.md edges edges.c)

# The API reference. Any warning, such as one for an undocumented function, fails the build.
find_package(Doxygen QUIET)
if(DOXYGEN_FOUND)
  set(DOXYGEN_HTML_OUTPUT reference)
  set(DOXYGEN_USE_MDFILE_AS_MAINPAGE ${CMAKE_CURRENT_SOURCE_DIR}/reference.md)
  set(DOXYGEN_STRIP_FROM_PATH ${PROJECT_SOURCE_DIR}/include)
  set(DOXYGEN_EXCLUDE_PATTERNS */fortran.h */ceedf.h)  # They are Fortran.
  set(DOXYGEN_OPTIMIZE_OUTPUT_FOR_C YES)
  set(DOXYGEN_MACRO_EXPANSION YES)
  set(DOXYGEN_EXPAND_ONLY_PREDEF YES)
  set(DOXYGEN_PREDEFINED CEED_EXTERN= "CEED_RENAMED_TO(name)=static inline")
  set(DOXYGEN_EXTRACT_STATIC YES)
  set(DOXYGEN_DISTRIBUTE_GROUP_DOC YES)
  set(DOXYGEN_JAVADOC_AUTOBRIEF YES)
  set(DOXYGEN_SORT_MEMBER_DOCS NO)
  set(DOXYGEN_HAVE_DOT NO)
  set(DOXYGEN_QUIET YES)
  set(DOXYGEN_WARN_AS_ERROR FAIL_ON_WARNINGS)
  doxygen_add_docs(reference ${PROJECT_SOURCE_DIR}/include reference.md)
endif()
