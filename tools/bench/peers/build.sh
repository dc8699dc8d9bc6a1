#!/bin/sh
# build.sh FOLDER: builds the peers, with copies of their libraries so that the folder runs on another machine.
set -eu
here=$(dirname "$0") out=$1
mkdir -p "$out/lib"
# shellcheck disable=SC2016
beside='-Wl,--disable-new-dtags,-rpath,$ORIGIN/lib'
is_fresh() {
    [ -n "$(find "$out/$1" -newer "$here/$2" 2>/dev/null)" ]
}
is_fresh handwritten handwritten.c ||
    cc -O2 -Wall "$here/handwritten.c" -o "$out/handwritten" "$beside" -lEGL -lOpenGL -lstb -lm
# shellcheck disable=SC2046
is_fresh comp_movit comp_movit.cpp ||
    c++ -std=c++17 -O2 -pthread "$here/comp_movit.cpp" -o "$out/comp_movit" "$beside" \
        $(pkg-config --cflags --libs movit epoxy libpng libdeflate)
cp -RT "$(pkg-config --variable=shaderdir movit)" "$out/movit"
ldd "$out/handwritten" "$out/comp_movit" | awk '$1 ~ /^lib(stb|movit|epoxy|fftw3|png16|deflate)\./ { print $3 }' |
    while read -r library; do [ "$(dirname "$library")" = "$(realpath "$out/lib")" ] || cp "$library" "$out/lib/"; done
