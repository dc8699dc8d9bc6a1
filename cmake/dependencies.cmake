# Everything comes from the distribution; `./dev setup` installs it.
find_package(PkgConfig REQUIRED)
set(library_modules
    glib-2.0>=2.68
    gmodule-no-export-2.0
    libcjson
    lua5.4
    stb
    libdeflate
    libjpeg
    libexif
    libgif
    libwebp
    libwebpdemux
    freetype2
    harfbuzz
    egl
)
pkg_check_modules(OrbweaveLibraries REQUIRED IMPORTED_TARGET ${library_modules})
set(library_dependencies PkgConfig::OrbweaveLibraries m)
# What only the program needs.
pkg_check_modules(OrbweaveEncoders REQUIRED IMPORTED_TARGET cgif libisal)

find_file(ORBWEAVE_DEFAULT_FONT DejaVuSans.ttf REQUIRED DOC "The font for text that names none"
          PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts ~/Library/Fonts C:/Windows/Fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu truetype TTF)
set_source_files_properties(core/asset/font.c PROPERTIES
                            COMPILE_DEFINITIONS ORBWEAVE_DEFAULT_FONT="${ORBWEAVE_DEFAULT_FONT}")

# Linking assimp would add about 5 ms to every start, so it is loaded by name when an FBX or OBJ file is read.
find_package(assimp REQUIRED CONFIG)
set(assimp_users core/model/assimp.c core/model/assimp_mesh.c core/model/assimp_scene.c)
set_source_files_properties(${assimp_users} PROPERTIES
    INCLUDE_DIRECTORIES $<TARGET_PROPERTY:assimp::assimp,INTERFACE_INCLUDE_DIRECTORIES>
    COMPILE_DEFINITIONS ORBWEAVE_ASSIMP_LIBRARY="$<TARGET_SONAME_FILE_NAME:assimp::assimp>")
