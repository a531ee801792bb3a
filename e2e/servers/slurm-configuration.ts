import os from "node:os";

interface Layout {
  folder: string;
  user: string;
  cpus: number;
  ports: { controller: number; node: number; ssh: number };
}

/** Slurm binds to whatever this name resolves to, so it must resolve to loopback. */
export const HOST_NAME = os.hostname().split(".")[0] ?? "localhost";

/** The files of a one-node cluster whose processors, memory and four GPUs are invented. */
export function configurationFiles({ folder, user, cpus, ports }: Layout): Record<string, string> {
  return {
    "slurm.conf": `ClusterName=test
SlurmctldHost=${HOST_NAME}(127.0.0.1)
SlurmctldPort=${ports.controller}
SlurmdPort=${ports.node}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
# A requeued job waits until its credential has expired.
AuthInfo=socket=${folder}/munge.sock,cred_expire=5
StateSaveLocation=${folder}/state
SlurmdSpoolDir=${folder}/spool
SlurmctldPidFile=${folder}/slurmctld.pid
SlurmdPidFile=${folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
ReturnToService=2
MessageTimeout=3
KillWait=5
GresTypes=gpu
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName=n1 NodeHostname=${HOST_NAME} NodeAddr=127.0.0.1 CPUs=${cpus} RealMemory=64000 Gres=gpu:a100:4
PartitionName=gpu Nodes=n1 Default=YES MaxTime=60 State=UP
PartitionName=wide Nodes=n1 MinNodes=2 State=UP
PartitionName=urgent Nodes=n1 PriorityTier=10 MaxTime=60 State=UP
`,
    "gres.conf": `NodeName=n1 Name=gpu Type=a100 File=${folder}/gpu[0-3]\n`,
    sshd_config: `ListenAddress 127.0.0.1:${ports.ssh}
HostKey ${folder}/host_key
PidFile none
AuthorizedKeysFile ${folder}/authorized_keys
AllowUsers ${user}
UsePAM no
StrictModes no
PasswordAuthentication no
KbdInteractiveAuthentication no
SetEnv SLURM_CONF=${folder}/slurm.conf HOME=${folder}/home
`,
    authorized_keys: "",
    // Real logins print greetings too.
    "home/.profile": `export PATH=${folder}/bin:$PATH\necho "Welcome to the test cluster"\n`,
  };
}
