#!/bin/sh
# Makes the orb's and the moon's textures from the graphs in graphs/art/, then the docs' pictures of both,
# then the gallery's.
# Usage: tools/make_art.sh [PATTERN [FOLDER]]
# Only files whose paths hold PATTERN are made. They go under FOLDER, which is the project unless told.
set -eu
cd "$(dirname "$0")/.."
only=${1:-} folder=${2:-.} orbweave=${ORBWEAVE:-build/orbweave}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# make_file FILE COMMAND GRAPH [OPTION...]; the scratch folder keeps the JSON that `bake` also writes.
make_file() {
    file=$1
    shift
    case $file in *"$only"*) echo "$file" ;; *) return 0 ;; esac
    "$orbweave" "$@" --small -o "$scratch/${file##*/}"
    mkdir -p "$folder/${file%/*}"
    mv "$scratch/${file##*/}" "$folder/$file"
}

for name in liquid bubbles ball glass; do
    make_file "graphs/assets/orb/$name.png" render "graphs/art/orb/$name.json"
done
# At this size the 512 px orb does not shrink it, which makes reading it quicker.
make_file graphs/assets/orb/waterline.png render graphs/art/orb/waterline.json --size 384x960

art=graphs/art/moon assets=graphs/assets/moon
for part in patterns:facets patterns:ripples discs:sliced discs:shattered discs:gem \
    eclipses:crescent eclipses:twins eclipses:annulus layers:layer-air layers:layer-clouds layers:layer-land; do
    make_file "$assets/${part#*:}.png" render "$art/${part%:*}.json" --node "${part#*:}"
done
for sky in dusk night dawn; do
    make_file "$assets/$sky.png" render "$art/$sky.json"
    make_file "$assets/$sky-gradient.png" render "$art/$sky.json" --node gradient --size 1x256
done
make_file "$assets/frame.png" bake "$art/frame.json" --columns 16

make_file docs/images/orb.webp render graphs/art/docs/orbs.json --quality 72
make_file docs/images/moon.webp render graphs/art/docs/moon.json --quality 82
for picture in fills variants parts; do
    make_file "docs/images/effects-$picture.webp" render "graphs/art/docs/$picture.json" --quality 88
done
make_file docs/images/effects-layers.webp render graphs/moon-layers.json --size 960x540 --time 3 --quality 88
for step in docs/tutorial/[1-6]-*.json; do
    make_file "${step%.json}.webp" render "$step" --size 256 --time 0.3 --quality 90
done
make_file docs/tutorial/7-motion.webp render docs/tutorial/7-motion.json --size 256 --time 0.3 --quality 90 --set fill=0.15

gallery=graphs/gallery pictures=docs/images/gallery
make_file $gallery/assets/hero.png render $gallery/parts/hero.json
make_file $gallery/assets/walk.png bake graphs/sprite-baker.json --size 64 --columns 4 \
    --set clips=walk --set direction=2 --set frames=8 --set pitch=8
make_file $pictures/sheet.webp render graphs/art/docs/gallery.json --quality 88
# To keep the animations small, they come from copies that run at fewer frames a second.
cp -R graphs "$scratch/"
for clip in fire:256:30 water:320x180:15 portal:256:15 shield-hit:256:30 dissolve:256:15 lightning:256:15 \
    explosion:256:30 planet:224:8 crt:320x240:12 holo-card:256:15 transition:320x180:15 color-grade:320x180:12; do
    name=${clip%%:*} size=${clip#*:}
    sed "s/\"fps\": 30/\"fps\": ${clip##*:}/" "$gallery/$name.json" >"$scratch/$gallery/$name.json"
    make_file "$pictures/$name.webp" render "$scratch/$gallery/$name.json" --size "${size%:*}" \
        --background '#14121e' --quality 55
done
