#!/usr/bin/env bash
# Usage, as root: unshare --net --pid --fork --mount-proc one_node_slurm.sh FOLDER COMMAND...
# Runs COMMAND beside a private one-node Slurm. The namespaces give it only a loopback network,
# and end the daemons with it.
set -euo pipefail
state=$1
shift
ip link set lo up
ip address add 127.0.0.2/8 dev lo
mkdir -p "$state"/{controller,node,etc/slurm}

cat > "$state/etc/slurm/slurm.conf" <<CONFIG
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
SlurmctldLogFile=$state/controller.log
SlurmdLogFile=$state/node.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MinJobAge=3600
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=8 RealMemory=64000
PartitionName=all Nodes=ALL Default=YES State=UP
CONFIG
# The executor clears SLURM_CONF, so the config must lie in /etc. Only this namespace sees it.
mount -t overlay overlay -o "lowerdir=$state/etc:/etc" /etc

mungekey --create --keyfile "$state/munge.key"
munged --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
    --pid-file "$state/munge.pid" --log-file "$state/munge.log" --seed-file "$state/munge.seed"
slurmctld
slurmd
timeout 60 srun true
"$@"
