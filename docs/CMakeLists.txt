# The tutorial's program is cut out of its page, so the page cannot go stale.
foreach(file tutorial.c physics.h)
  add_custom_command(OUTPUT ${file} DEPENDS tutorial.md extract.cmake VERBATIM
                     COMMAND ${CMAKE_COMMAND} -DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/tutorial.md -DOUTPUT=${file}
                             -P ${CMAKE_CURRENT_SOURCE_DIR}/extract.cmake)
endforeach()
add_executable(tutorial tutorial.c physics.h)
target_link_libraries(tutorial PRIVATE ceed::ceed m)
foreach(resource /cpu/self/memcheck/serial /cpu/self)
  sumac_add_test(tutorial ${resource} tutorial ${resource})
endforeach()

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
