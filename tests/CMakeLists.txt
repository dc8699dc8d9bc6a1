pkg_check_modules(Cmocka REQUIRED IMPORTED_TARGET cmocka)

# One cmocka program for each file of unit/, run from the top of the checkout.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_tests)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE orbweave_core PkgConfig::Cmocka)
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

add_subdirectory(fuzz)
add_subdirectory(library)
