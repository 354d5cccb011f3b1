"""What it costs to count the programs that each of Triton's passes changes."""

import shlex
from pathlib import Path

from .bench import Bench, show
from .triton import ADAPTERS, LIBRARY

# As in campaign/ProgramSource.cpp.
ALL_TRACED, TRACE_EVERY = 1000, 53
NIGHT = 100_000


def _seconds(bench: Bench, script: Path) -> float:
    if not bench.triton:
        raise SystemExit("the cost of tracing needs --python")
    command = ["env", f"PYTHONPATH={ADAPTERS}", bench.triton, "-B", str(script)]
    programs = ("--seed", 1, "--count", min(bench.programs // 2, ALL_TRACED), "--no-steer")
    options = ("--on", "sim", "--assemble", "none", "--jobs", 1, "--db", f"{script.stem}.db")
    target = ("--target", "exec:" + shlex.join(command))
    seconds = bench.run("fuzz", *target, *programs, *options, "--json", allowed=(0, 1)).json()
    stages = ("generate", "interpret", "compile", "execute")
    return float(sum(seconds["seconds"][stage] for stage in stages))


def measure(bench: Bench) -> None:
    traced = _seconds(bench, ADAPTERS / "triton_adapter.py")
    plain = _seconds(bench, LIBRARY / "triton_without_passes.py")
    show("Programs on Triton with their passes traced, to without", traced, plain, "s")
    share = (ALL_TRACED + (NIGHT - ALL_TRACED) / TRACE_EVERY) / NIGHT
    night = plain + share * (traced - plain)
    show(f"The same at the share traced of {NIGHT:,} programs", night, plain, "s", most=1.05)
