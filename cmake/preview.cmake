# SDL and Cairo bring dozens of libraries, which would slow every start. So the window is linked only into a second
# copy of the program, and `orbweave preview` hands over to that.
pkg_check_modules(WindowLibraries REQUIRED IMPORTED_TARGET sdl2>=2.0.22 cairo)
file(GLOB preview_sources CONFIGURE_DEPENDS core/app/preview/*.c)
list(FILTER preview_sources EXCLUDE REGEX "/launch\\.c$")
add_executable(orbweave-preview ${preview_sources})
target_link_libraries(orbweave-preview PRIVATE orbweave_commands PkgConfig::WindowLibraries)
add_dependencies(orbweave orbweave-preview)

# For the desktop's own scale on a dense screen.
pkg_check_modules(Xlib QUIET IMPORTED_TARGET x11)
if(Xlib_FOUND)
    target_link_libraries(orbweave-preview PRIVATE PkgConfig::Xlib)
    set_source_files_properties(core/app/preview/display.c PROPERTIES COMPILE_DEFINITIONS ORBWEAVE_HAS_X11)
endif()
