# What `cmake --install` puts in place, and the packages that `cpack` makes of it.
include(CMakePackageConfigHelpers)

set(data_folder ${CMAKE_INSTALL_DATADIR}/orbweave)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/orbweave)

install(TARGETS orbweave orbweave_shared orbweave_static EXPORT orbweave-targets)
if(ORBWEAVE_PREVIEW)
    install(TARGETS orbweave-preview)
endif()
install(FILES core/include/orbweave.h TYPE INCLUDE)
# Graphs find their scripts and the schema by relative paths, so the layout is the checkout's.
install(DIRECTORY graphs scripts docs examples DESTINATION ${data_folder})
install(PROGRAMS packaging/render-array.sh DESTINATION ${data_folder})
install(FILES orbweave.schema.json DESTINATION ${data_folder})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH data_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_DATADIR}/orbweave)
set(graphs_from_package ../../${data_from_lib}/graphs)
list(JOIN OrbweaveLibraries_LDFLAGS " " private_libraries)
string(APPEND private_libraries " -lm")
configure_file(packaging/orbweave.pc.in ${generated}/orbweave.pc @ONLY)
configure_package_config_file(packaging/orbweave-config.cmake.in ${generated}/orbweave-config.cmake
                              INSTALL_DESTINATION ${package_folder} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(${generated}/orbweave-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${generated}/orbweave.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${generated}/orbweave-config.cmake ${generated}/orbweave-config-version.cmake cmake/assets.cmake
        DESTINATION ${package_folder})
install(EXPORT orbweave-targets NAMESPACE orbweave:: DESTINATION ${package_folder})

# The program prints these from its own table of commands, so they cannot go stale.
function(install_printed name destination)
    add_custom_command(OUTPUT ${generated}/${name} COMMAND orbweave ${ARGN} > ${generated}/${name} DEPENDS orbweave
                       VERBATIM)
    add_custom_target(print_${name} ALL DEPENDS ${generated}/${name})
    install(FILES ${generated}/${name} DESTINATION ${destination})
endfunction()
if(NOT CMAKE_CROSSCOMPILING)
    install_printed(orbweave.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
    install_printed(orbweave.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completion bash)
    install_printed(_orbweave ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions completion zsh)
    install_printed(orbweave.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completion fish)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Orbweave project")
set(CPACK_PACKAGE_DESCRIPTION "Effects are JSON graphs, animated with Lua and compiled to GLSL. This package
holds the program, the C library and the shipped graphs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps finds what is linked. These are opened while running.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl-mesa0, libgl1-mesa-dri, libassimp${assimp_VERSION_MAJOR}, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, glslang-tools, spirv-cross")
include(CPack)
