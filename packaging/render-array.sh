#!/bin/sh
#SBATCH --job-name=orbweave
#
# Renders a sequence as a Slurm job array, each task taking an even share of the frames:
#
#     sbatch --array=0-7 render-array.sh FIRST-LAST GRAPH -o frames/%04d.png [OPTION...]
#
# All after FIRST-LAST goes to `orbweave render`. ORBWEAVE names the program, if it is not on the path.
set -eu

fail() {
    printf 'render-array.sh: %s\n' "$*" >&2
    exit 2
}

usage="usage: sbatch --array=0-7 render-array.sh FIRST-LAST GRAPH -o frames/%04d.png [OPTION...]"
if [ $# -lt 2 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then fail "$usage"; fi
# Leading zeros go, since the shell would take such a number for octal.
range=$(printf '%s\n' "$1" | sed -nE 's/^0*([0-9]{1,9})-0*([0-9]{1,9})$/\1 \2/p')
first=${range% *} last=${range#* }
if [ -z "$range" ] || [ "$first" -gt "$last" ]; then fail "\"$1\" is not a range of frames such as 0-239"; fi
shift

output='' before=''
for word; do
    case $before in -o | --output) output=$word ;; esac
    case $word in --output=*) output=$word ;; esac
    before=$word
done
printf '%s\n' "$output" | grep -qE '%[0-9]*d' ||
    fail "the tasks would overwrite each other's file; write a sequence, such as -o frames/%04d.png"

lowest=${SLURM_ARRAY_TASK_MIN:-0} step=${SLURM_ARRAY_TASK_STEP:-1} tasks=$SLURM_ARRAY_TASK_COUNT
[ $((lowest + (tasks - 1) * step)) = "$SLURM_ARRAY_TASK_MAX" ] ||
    fail "--array must be one range, such as 0-7"
task=$(((SLURM_ARRAY_TASK_ID - lowest) / step)) frames=$((last - first + 1))
from=$((first + frames * task / tasks)) to=$((first + frames * (task + 1) / tasks - 1))
[ "$from" -le "$to" ] || exit 0
exec "${ORBWEAVE:-orbweave}" render --frames "$from-$to" "$@"
