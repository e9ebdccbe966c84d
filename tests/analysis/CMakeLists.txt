# The analysis layer is not exported, so this program is linked with the library's own objects.
add_executable(analysis-bases bases.c ../support/test.c ../support/random_tables.c ../support/structured_basis.c
                              $<TARGET_OBJECTS:ceed>)
target_include_directories(analysis-bases PRIVATE .. $<TARGET_PROPERTY:ceed,INCLUDE_DIRECTORIES>)
target_link_libraries(analysis-bases PRIVATE $<TARGET_PROPERTY:ceed,LINK_LIBRARIES>)
sumac_add_test(analysis-bases /cpu/self/ref/serial analysis-bases /cpu/self/ref/serial)
