# These use the library as a game does: through orbweave.h alone, with a GL loader of their own.
add_library(test_host_support STATIC host.c ${generated}/src/gl.c)
add_dependencies(test_host_support orbweave_engine) # which generates the loader
target_include_directories(test_host_support SYSTEM PUBLIC ${generated_includes})
target_link_libraries(test_host_support PUBLIC PkgConfig::Cmocka ${library_dependencies})

function(add_library_test name library)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE test_host_support ${library} ${CMAKE_DL_LIBS})
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

add_library_test(test_host_pictures orbweave::static)
add_library_test(test_host_state orbweave::orbweave)
add_library_test(test_host_life orbweave::orbweave)
# It replaces malloc, as the sanitizers do.
if(NOT ORBWEAVE_SANITIZE AND NOT ORBWEAVE_FUZZ)
    add_library_test(test_host_allocations orbweave::orbweave)
    set_tests_properties(test_host_allocations PROPERTIES ENVIRONMENT G_SLICE=always-malloc)
endif()

add_test(NAME test_host_state_in_gl_3_3 COMMAND test_host_state)
set_tests_properties(test_host_state_in_gl_3_3 PROPERTIES ENVIRONMENT MESA_GL_VERSION_OVERRIDE=3.3)
