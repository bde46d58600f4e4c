#!/usr/bin/env bash
# Runs the demo matrix through config/profiles/slurm on a throw-away one-node Slurm that listens on
# loopback only. It cancels one training, and checks that it resumed.
#
# Needs root, `make install`, and Debian's slurm-wlm and munge. It refuses a machine that has a
# Slurm set-up already, and removes its own. KEEP=1 keeps the results and Slurm's logs.
set -euo pipefail

epochs=${EPOCHS:-4}
bin=$(cd "$(dirname "$0")/../.venv/bin" && pwd)

fail() {
  echo "check-slurm: $*" >&2
  exit 1
}

[ "$(id -u)" = 0 ] || fail "slurmd needs root"
for tool in mungekey munged slurmctld slurmd sbatch pgrep; do
  command -v "$tool" >/dev/null || fail "$tool is missing: apt-get install slurm-wlm munge procps"
done
for file in /etc/slurm/{slurm,gres}.conf /etc/slurm-llnl/slurm.conf /run/slurm/conf; do
  [ ! -e "$file" ] && [ ! -L "$file" ] || fail "$file exists, so this machine has a Slurm set-up"
done
[ -z "${SLURM_CONF:-}${SLURM_CONF_SERVER:-}" ] || fail "the environment names a Slurm set-up"
! pgrep -x 'slurmctld|slurmd' >/dev/null || fail "Slurm is running already"

work=$(mktemp -d)
slurm=$work/slurm
host=$(hostname -s)
made=()
workflow=

stop() {
  kill "$1" 2>/dev/null || return 0
  timeout 30 tail --pid="$1" -f /dev/null || kill -KILL "$1"
}

clean_up() {
  set +e
  [ -z "$workflow" ] || stop "$workflow"
  if [ -f "$slurm/slurmctld.pid" ]; then
    scancel --user=root
    for _ in $(seq 30); do [ -z "$(squeue --noheader)" ] && break || sleep 1; done
  fi
  for daemon in slurmd slurmctld munged; do
    [ ! -f "$slurm/$daemon.pid" ] || stop "$(cat "$slurm/$daemon.pid")"
  done
  rm -f "${made[@]}"
  if [ -n "${KEEP:-}" ]; then echo "check-slurm: kept $work"; else rm -rf "$work"; fi
}
trap clean_up EXIT

# The executor drops SLURM_CONF before its inner srun, so the files must be in Slurm's own folder.
configure() {
  (set -o noclobber && cat >"/etc/slurm/$1")
  made+=("/etc/slurm/$1")
}

mkdir -p "$slurm"/{state,spool} /etc/slurm
configure slurm.conf <<CONF
ClusterName=check
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$slurm/munge.socket
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
StateSaveLocation=$slurm/state
SlurmdSpoolDir=$slurm/spool
SlurmctldPidFile=$slurm/slurmctld.pid
SlurmdPidFile=$slurm/slurmd.pid
SlurmctldLogFile=$slurm/slurmctld.log
SlurmdLogFile=$slurm/slurmd.log
SlurmdParameters=config_overrides
JobCompType=jobcomp/filetxt
JobCompLoc=$slurm/jobs.txt
GresTypes=gpu
NodeName=$host NodeAddr=127.0.0.1 CPUs=4 RealMemory=16000 Gres=gpu:a100:1
PartitionName=cpu Nodes=ALL
PartitionName=gpu Nodes=ALL
CONF
mknod "$slurm/gpu0" c 1 3 # a stand-in: jobs ask for a GPU, and compute on the CPU
configure gres.conf <<<"Name=gpu Type=a100 File=$slurm/gpu0"

mungekey --create --keyfile="$slurm/munge.key"
munged --force --key-file="$slurm/munge.key" --socket="$slurm/munge.socket" \
  --pid-file="$slurm/munged.pid" --log-file="$slurm/munged.log" --seed-file="$slurm/munged.seed"
slurmctld
slurmd

# As a user would: copy the profile, and name the partitions in it.
mkdir "$work/project"
cd "$work/project"
"$bin/amrpipe" init
sed -i -E 's/# (slurm_partition|gpu_model):/\1:/' config/profiles/slurm/config.yaml
"$bin/amrpipe" run results/demo/ablations.md results/demo/report.html \
  --profile config/profiles/slurm --config epochs="$epochs" \
  --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2 &
workflow=$!

metrics=results/demo/full/seed-1/metrics.jsonl
# With the second epoch logged, the first one's checkpoint is on disk.
until [ "$(grep -cs '"epoch": *[12],' "$metrics")" = 2 ]; do
  kill -0 "$workflow" 2>/dev/null || fail "the workflow ended before the training could be cancelled"
  sleep 0.2
done
first_epoch=$(grep '"epoch": *1,' "$metrics")
job=$(squeue --noheader --format='%i %k' | awk '/rule_train_wildcards_demo_full_1$/ { print $1 }')
scancel "$job"

wait "$workflow" || fail "the workflow failed"
workflow=

grep -q "^JobId=$job .*JobState=CANCELLED" "$slurm/jobs.txt" || fail "job $job was not cancelled"
# The row holds the epoch's duration, which an epoch done again would not repeat.
grep -qxF "$first_epoch" "$metrics" || fail "the training started again instead of resuming"
[ "$(grep -c '"event": *"epoch"' "$metrics")" = "$epochs" ] || fail "epochs are missing or repeated"
[ -s results/demo/ablations.md ] && [ -s results/demo/report.html ] || fail "an output is empty"
MLFLOW_DISABLE_TELEMETRY=true "$bin/python" - <<'PYTHON'
from mlflow import MlflowClient

from amrpipe.config.workflow import DEFAULT_STORE, MATRIX

client = MlflowClient(DEFAULT_STORE)
runs = client.search_runs([each.experiment_id for each in client.search_experiments()])
found = sorted((run.data.tags["variant"], run.info.status) for run in runs)
assert found == sorted((name, "FINISHED") for name in (*MATRIX, "first-stage")), found
PYTHON

echo "Jobs by partition and end state:"
grep -oE 'JobState=\S+ Partition=\S+' "$slurm/jobs.txt" | sort | uniq -c
echo "check-slurm: passed. Job $job was cancelled, and its training resumed."
