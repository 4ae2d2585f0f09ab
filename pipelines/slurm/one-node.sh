#!/usr/bin/env bash
# Runs a command beside a throwaway one-node Slurm that listens on loopback only, to try the profile.
# It needs root, and Debian's slurm-wlm and munge. Usage: one-node.sh snakemake --profile pipelines/slurm ...
set -euo pipefail
# Slurm binds to the address of the host's name, so it gets a namespace in which that name is localhost.
[[ $(hostname) == localhost ]] || exec unshare --uts bash -c 'hostname localhost && exec "$@"' - "$0" "$@"

home=$(mktemp -d)
chmod 755 "$home"
trap 'kill $(jobs -p); wait; rm -rf "$home"' EXIT
export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=gsim
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=$(free -m | awk '/^Mem/ { print int($2 * 0.9) }')
PartitionName=all Nodes=localhost Default=YES State=UP
END

mungekey --create --keyfile="$home/munge.key"
munged --foreground --force --key-file="$home/munge.key" --socket="$home/munge.socket" \
  --pid-file="$home/munged.pid" --seed-file="$home/munged.seed" >"$home/log" 2>&1 &
sleep 1
slurmctld -D >>"$home/log" 2>&1 &
slurmd -D >>"$home/log" 2>&1 &
for _ in {1..30}; do
  [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]] && { "$@"; exit; }
  sleep 1
done
cat "$home/log" >&2
echo "Slurm did not start" >&2
exit 1
