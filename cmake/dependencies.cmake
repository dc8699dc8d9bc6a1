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
    egl
)
set(library_dependencies PkgConfig::Libraries m)
