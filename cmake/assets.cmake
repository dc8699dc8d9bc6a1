# orbweave_add_asset(<target> RENDER|BAKE|EXPORT <graph> OUTPUT <path> [OPTIONS <word>...])
#
# Adds a target, built by default, that runs that command of orbweave whenever the graph, a file that it uses or the
# program has changed. <graph> is relative to the source folder; <path> and paths in OPTIONS, to the build folder.
cmake_policy(VERSION 3.21)

function(orbweave_add_asset target)
    cmake_parse_arguments(PARSE_ARGV 1 asset "" "RENDER;BAKE;EXPORT;OUTPUT" OPTIONS)
    set(graph ${asset_RENDER} ${asset_BAKE} ${asset_EXPORT})
    list(LENGTH graph graphs)
    if(NOT graphs EQUAL 1 OR NOT DEFINED asset_OUTPUT OR DEFINED asset_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "Usage: orbweave_add_asset(<target> RENDER|BAKE|EXPORT <graph> OUTPUT <path> [OPTIONS ...])")
    endif()
    cmake_path(ABSOLUTE_PATH graph NORMALIZE)
    cmake_path(ABSOLUTE_PATH asset_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} NORMALIZE)

    # The stamp stands for outputs whose names are known only afterwards: a sequence, or a folder.
    set(stamp ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.stamp)
    set(outputs ${stamp})
    if(DEFINED asset_EXPORT)
        set(command export)
    elseif(DEFINED asset_BAKE)
        set(command bake)
        cmake_path(REPLACE_EXTENSION asset_OUTPUT LAST_ONLY .json OUTPUT_VARIABLE sheet_json)
        list(APPEND outputs ${asset_OUTPUT} ${sheet_json})
    else()
        set(command render)
        if(NOT asset_OUTPUT MATCHES "%[0-9]*d")
            list(APPEND outputs ${asset_OUTPUT})
        endif()
    endif()

    add_custom_command(
        OUTPUT ${outputs}
        COMMAND orbweave::program ${command} ${graph} -o ${asset_OUTPUT} ${asset_OPTIONS}
                --depfile ${stamp}.d --depfile-target ${stamp}
        # With Make, CMake 3.25 adds each depfile to this cache and drops nothing, so that an input that has been
        # deleted would make the asset stale for ever.
        COMMAND ${CMAKE_COMMAND} -E rm -f CMakeFiles/${target}.dir/compiler_depend.internal
        COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
        DEPENDS orbweave::program ${graph}
        DEPFILE ${stamp}.d
        COMMENT "Making the asset ${target}"
        VERBATIM)
    add_custom_target(${target} ALL DEPENDS ${stamp})
endfunction()
