# Sources made at build time: the GL loader, and the built-in nodes, shaders and Lua as C strings.
set(generated ${PROJECT_BINARY_DIR}/generated)

find_program(GLAD glad REQUIRED)
add_custom_command(
    OUTPUT ${generated}/src/gl.c ${generated}/include/glad/gl.h
    COMMAND ${GLAD} --quiet --reproducible --out-path ${generated} --api gl:core=4.5
            --extensions GL_NV_compute_shader_derivatives,GL_EXT_texture_sRGB_decode c --mx
    VERBATIM)

file(GLOB_RECURSE embedded_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     nodes/*.glsl nodes/*.json shaders/*.glsl scripts/library/*.lua templates/*)
# Written only when the list changes, so that a file that is gone leaves the table too.
file(CONFIGURE OUTPUT ${generated}/embedded.list CONTENT "${embedded_files}")
add_custom_command(
    OUTPUT ${generated}/embedded.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded_files}"
            -DOUTPUT=${generated}/embedded.c -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${embedded_files} ${generated}/embedded.list cmake/embed.cmake
    VERBATIM)

set(generated_sources ${generated}/src/gl.c ${generated}/embedded.c)
set(generated_includes ${generated}/include)
