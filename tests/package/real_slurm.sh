#!/bin/sh
# Runs packaging/render-array.sh on a real one-node Slurm, and compares its frames with those of one run.
# It is not among the default tests: run it as root, with Debian's slurm-wlm and iproute2 installed.
set -eu

# The daemons live in a network of their own, which has only a loopback interface.
[ "${1:-}" = inside ] || exec unshare --net --uts "$0" inside
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with only 127.0.0.1, the resolver takes IPv4 for unavailable
hostname localhost

root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
daemons=
# shellcheck disable=SC2086
trap 'kill $daemons; wait; rm -r "$work"' EXIT
chmod 755 "$work"
cd "$work"
export ORBWEAVE="${ORBWEAVE:-$root/build/orbweave}" SLURM_CONF="$work/slurm.conf"

cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES
END
mungekey --keyfile munge.key
munged --foreground --key-file "$work/munge.key" --socket "$work/munge.socket" --pid-file "$work/munge.pid" \
    --seed-file "$work/munge.seed" 2>munged.log &
daemons=$!
sleep 1
slurmctld -D >slurmctld.log 2>&1 &
daemons="$! $daemons"
slurmd -D >slurmd.log 2>&1 &
daemons="$! $daemons"

graph=$root/graphs/orb.json
timeout 180 sbatch --wait --array=0-3 "$root/packaging/render-array.sh" 0-29 "$graph" --size 128 -o parts/%04d.png || {
    tail ./*.log ./*.out
    exit 1
}
scontrol --oneliner show job | grep -oE 'ArrayTaskId=[0-9]+|JobState=[A-Z]+' | xargs -n 2
"$ORBWEAVE" render "$graph" --size 128 --frames 0-29 -o whole/%04d.png
diff -r whole parts
echo "$(find parts -type f | wc -l) frames from $(sbatch --version) are byte for byte those of one run"
