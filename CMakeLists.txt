cmake_minimum_required(VERSION 3.21)
project(orbweave VERSION 0.1.0 LANGUAGES C DESCRIPTION "A node-graph compositor for games")

option(ORBWEAVE_TESTS "Build the tests" OFF)
option(ORBWEAVE_WERROR "Treat warnings as errors" OFF)
option(ORBWEAVE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ORBWEAVE_FUZZ "Build tests/fuzz/ with libFuzzer and the sanitizers (needs clang and ORBWEAVE_TESTS)" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra $<$<BOOL:${ORBWEAVE_WERROR}>:-Werror>)
if(ORBWEAVE_FUZZ)
    # Warnings are the ordinary build's job; instrumentation adds some of its own.
    add_compile_options(-fsanitize=fuzzer-no-link -w)
endif()
if(ORBWEAVE_SANITIZE OR ORBWEAVE_FUZZ)
    add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -g)
    add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/dependencies.cmake)
include(cmake/generated.cmake)

# The engine is what liborbweave holds. The program and the unit tests add the code that writes files.
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS core/*.c)
file(GLOB_RECURSE writer_sources CONFIGURE_DEPENDS core/output/*.c core/export/*.c)
list(FILTER engine_sources EXCLUDE REGEX "/core/(app|output|export)/")
add_library(orbweave_engine OBJECT ${engine_sources} ${generated_sources})
target_include_directories(orbweave_engine PUBLIC core core/include)
target_include_directories(orbweave_engine SYSTEM PUBLIC ${generated_includes})
target_compile_definitions(orbweave_engine PRIVATE ORBWEAVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(orbweave_engine PUBLIC ${library_dependencies})

add_library(orbweave_core STATIC ${writer_sources})
target_link_libraries(orbweave_core PUBLIC orbweave_engine PkgConfig::OrbweaveEncoders)

file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS core/app/*.c)
add_executable(orbweave ${program_sources})
target_link_libraries(orbweave PRIVATE orbweave_core)

set_target_properties(orbweave PROPERTIES EXPORT_NAME program)
add_executable(orbweave::program ALIAS orbweave)

include(cmake/library.cmake)
include(cmake/assets.cmake)
set(ORBWEAVE_GRAPHS_DIR ${PROJECT_SOURCE_DIR}/graphs CACHE INTERNAL "The shipped graphs")
if(PROJECT_IS_TOP_LEVEL)
    include(cmake/install.cmake)
else()
    # Inside another project, only what that one uses is built.
    set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(ORBWEAVE_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(examples/game)
endif()
