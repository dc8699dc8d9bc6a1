# Everything comes from the distribution; `./dev setup` installs it.
find_package(PkgConfig REQUIRED)
pkg_check_modules(Libraries REQUIRED IMPORTED_TARGET
    glib-2.0>=2.68
    libcjson
    lua5.4
    stb
    libdeflate
    libisal
    cgif
    libjpeg
    libexif
    libgif
    libwebp
    libwebpdemux
    freetype2
    harfbuzz
    egl
)
set(library_dependencies PkgConfig::Libraries m)

find_file(ORBWEAVE_DEFAULT_FONT DejaVuSans.ttf REQUIRED DOC "The font for text that names none"
          PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts ~/Library/Fonts C:/Windows/Fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu truetype TTF)
set_source_files_properties(core/asset/font.c PROPERTIES
                            COMPILE_DEFINITIONS ORBWEAVE_DEFAULT_FONT="${ORBWEAVE_DEFAULT_FONT}")
