# The installation, its pkg-config and CMake packages, and the archive. Nothing installed names the prefix, so the
# whole tree can be moved.
include(CMakePackageConfigHelpers)

# What a program must link besides a static libceed, as plain names and paths: a client that does not compile C could
# not find the imported targets again.
get_target_property(system_libraries ceed LINK_LIBRARIES)
list(TRANSFORM system_libraries REPLACE "^Threads::Threads$" pthread)
list(REMOVE_DUPLICATES system_libraries)

if(NOT BUILD_SHARED_LIBS)
  set_target_properties(ceed PROPERTIES INTERFACE_LINK_LIBRARIES "${system_libraries}")
  # Visibility means nothing in an archive. Merged into one object, its internal names can be made local, so that they
  # cannot clash with a program's own.
  separate_arguments(compiler_arguments NATIVE_COMMAND "${CMAKE_C_COMPILER_ARG1}")
  # Apple's linker does that as it merges.
  if(NOT APPLE)
    set(localize COMMAND ${CMAKE_OBJCOPY} --localize-hidden ceed.o)
  endif()
  add_custom_command(TARGET ceed POST_BUILD VERBATIM COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_C_COMPILER} ${compiler_arguments} -r -nostdlib $<TARGET_OBJECTS:ceed> -o ceed.o
    ${localize}
    COMMAND ${CMAKE_COMMAND} -E rm $<TARGET_FILE:ceed>
    COMMAND ${CMAKE_AR} rcs $<TARGET_FILE:ceed> ceed.o)
endif()

set(origin "$ORIGIN")
if(APPLE)  # A program finds a library there only through a path of its own.
  set(origin @loader_path)
  set(rpath_flag " -Wl,-rpath,\${libdir}")
endif()

# Writes a ceed.pc that finds the headers and the library from its own place, <libdir>/pkgconfig.
function(write_pkg_config output libdir includedir)
  cmake_path(ABSOLUTE_PATH libdir BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  cmake_path(ABSOLUTE_PATH includedir BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${libdir}/pkgconfig OUTPUT_VARIABLE prefix)
  cmake_path(RELATIVE_PATH libdir BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  cmake_path(RELATIVE_PATH includedir BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  list(TRANSFORM system_libraries PREPEND -l REGEX "^[^/-]")
  list(JOIN system_libraries " " libs_private)
  configure_file(cmake/ceed.pc.in ${output} @ONLY)
endfunction()

write_pkg_config(install/ceed.pc ${CMAKE_INSTALL_LIBDIR} ${CMAKE_INSTALL_INCLUDEDIR})
write_basic_package_version_file(install/ceed-config-version.cmake VERSION ${api_version} COMPATIBILITY SameMajorVersion)
configure_file(cmake/ceed-config.cmake.in install/ceed-config.cmake @ONLY)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ceed)
install(TARGETS ceed EXPORT ceed INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT ceed NAMESPACE ceed:: FILE ceed-targets.cmake DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/install/ceed-config.cmake ${PROJECT_BINARY_DIR}/install/ceed-config-version.cmake
        DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/install/ceed.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/include/ceed/precision.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ceed)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/sumac)

# Installed tools find the library beside them.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE to_lib)
list(APPEND CMAKE_INSTALL_RPATH "${origin}/${to_lib}")

# The build tree has the shape of an installation, so that CEED_DIR may name either.
write_pkg_config(lib/pkgconfig/ceed.pc lib include)
file(GLOB public_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} include/*.h include/ceed/*)
foreach(header ${public_headers})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${header} ${PROJECT_BINARY_DIR}/${header} SYMBOLIC)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME sumac-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  include(CPack)
endif()
