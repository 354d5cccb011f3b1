"""A Slurm cluster of one host, for a process in namespaces of its own."""

import contextlib
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

# It asks for no credentials, since nothing outside the namespace can reach it.
CONFIGURATION = """
ClusterName=lanesmith
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/none
CredType=cred/none
SlurmUser=root
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
PlugStackConfig={folder}/plugstack.conf
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
MinJobAge=3600
NodeName=localhost NodeAddr=127.0.0.1 CPUs={cpus} RealMemory=8192
PartitionName=all Nodes=localhost Default=YES State=UP
"""


def output_of(*command):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout.strip()


def wait_until(condition, what, seconds=1200):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.3)


def describe(job):
    """The fields of a job that have no space in them."""
    words = output_of("scontrol", "--oneliner", "show", "job", job).split()
    return dict(word.split("=", 1) for word in words if "=" in word)


@contextlib.contextmanager
def cluster(cpus):
    if [name for _, name in socket.if_nameindex()] != ["lo"] or os.getppid() != 1:
        raise RuntimeError("this needs namespaces of its own; run scripts/full/slurm")
    socket.sethostname("localhost")
    output_of("ip", "link", "set", "lo", "up")
    # With no address but 127.0.0.1, the C library resolves no IPv4 address for Slurm.
    output_of("ip", "address", "add", "127.0.0.2/8", "dev", "lo")
    for name in [name for name in os.environ if name.startswith(("SLURM", "SBATCH"))]:
        del os.environ[name]
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="lanesmith-slurm-")))
        for name in ("state", "spool"):
            (folder / name).mkdir()
        (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder, cpus=cpus))
        os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
        log = stack.enter_context((folder / "log").open("w"))
        for name in ("slurmctld", "slurmd"):
            daemon = stack.enter_context(subprocess.Popen([name, "-D"], stdout=log, stderr=log))
            stack.callback(daemon.terminate)
        try:
            wait_until(lambda: output_of("sinfo", "-h", "-o", "%T") == "idle", "the node", 60)
        except (TimeoutError, subprocess.CalledProcessError) as error:
            raise RuntimeError((folder / "log").read_text()) from error
        yield
