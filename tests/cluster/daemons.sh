# shellcheck shell=bash
# Starts a Slurm of one node, or an sshd, with all their files in the current folder.

start_slurm() {
  head -c 128 /dev/urandom >munge.key
  chmod 600 munge.key
  munged --force --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" --pid-file="$PWD/munge.pid" \
    --log-file="$PWD/munge.log" --seed-file="$PWD/munge.seed"
  mkdir state spool
  export SLURM_CONF=$PWD/slurm.conf
  cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$PWD/munge.socket,cred_expire=5
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
  slurmctld
  slurmd
  await sh -c 'sinfo --noheader --format=%t | grep -qx idle'
}

# Its logins have their home in ./home.
start_sshd() {
  ssh-keygen -q -t ed25519 -N '' -f host_key
  ssh-keygen -q -t ed25519 -N '' -f user_key
  mkdir home
  mount -t tmpfs none /run
  mkdir /run/sshd
  cat >sshd_config <<CONF
ListenAddress 127.0.0.1:2222
HostKey $PWD/host_key
AuthorizedKeysFile $PWD/user_key.pub
PidFile $PWD/sshd.pid
StrictModes no
PasswordAuthentication no
ForceCommand cd $PWD/home && HOME=$PWD/home eval "\$SSH_ORIGINAL_COMMAND"
CONF
  echo "worker $(cat host_key.pub)" >known_hosts
  cat >ssh_config <<CONF
HostName 127.0.0.1
Port 2222
HostKeyAlias worker
IdentityFile $PWD/user_key
UserKnownHostsFile $PWD/known_hosts
BatchMode yes
CONF
  "$(command -v sshd)" -f sshd_config -E "$PWD/sshd.log"
  export PARALLEL_SSH="ssh -F $PWD/ssh_config"
  await ssh -F ssh_config worker true
}
