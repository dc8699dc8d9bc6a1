#!/bin/sh
# Makes the orb's and the moon's textures from the graphs in graphs/art/, then the docs' pictures of both.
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
