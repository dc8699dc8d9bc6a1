# liborbweave, as orbweave::orbweave (shared) and orbweave::static. Each shows only what orbweave.h declares.
include(GNUInstallDirs)

add_library(orbweave_shared SHARED $<TARGET_OBJECTS:orbweave_engine>)
set_target_properties(orbweave_shared PROPERTIES EXPORT_NAME orbweave VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# An archive ignores visibility, so a host with a GL loader of its own would clash with ours. Linking the objects into
# one lets its hidden names become local.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    target_link_options(orbweave_shared PRIVATE LINKER:--as-needed)
    add_custom_command(
        OUTPUT ${generated}/orbweave.o
        COMMAND ${CMAKE_LINKER} -r -o ${generated}/orbweave.o $<TARGET_OBJECTS:orbweave_engine>
        COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${generated}/orbweave.o
        DEPENDS orbweave_engine $<TARGET_OBJECTS:orbweave_engine>
        COMMAND_EXPAND_LISTS VERBATIM)
    add_library(orbweave_static STATIC ${generated}/orbweave.o)
else()
    add_library(orbweave_static STATIC $<TARGET_OBJECTS:orbweave_engine>)
endif()
set_target_properties(orbweave_static PROPERTIES EXPORT_NAME static)

foreach(library orbweave_shared orbweave_static)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME orbweave LINKER_LANGUAGE C)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>
                                                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${library} PRIVATE ${library_dependencies})
endforeach()
add_library(orbweave::orbweave ALIAS orbweave_shared)
add_library(orbweave::static ALIAS orbweave_static)
