"""Reduces ten failures with lanesmith and with C-Vise, with the same predicate and cores."""

import argparse
import json
import os
import re
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# The first fault of each pass of the reference compiler, and two more of the largest passes.
FAULTS = [
    "adjacent-lane-bits",
    "absent-lane-combined",
    "i1-scratch-empty",
    "live-range-ends-early",
    "call-offset-unshifted",
    "callee-base-dropped",
    "write-back-hoisted",
    "private-temporary-global",
    "copies-summed-twice",
    "callee-entry-ignored",
]
OP = re.compile(r"\b(?:lane\.(?!program|layout|buffer|yield)|arith\.|scf\.(?!yield)|call\b)")


@dataclass
class Result:
    wall: float
    processor: float
    ops: int
    characters: int


def write_failure(judge: Path, fault: str, folder: Path) -> tuple[Path, Path]:
    """Writes the first program of seed 1 that shows the fault, and a predicate for its verdict."""
    case, predicate = folder / "case.mlir", folder / "predicate"
    check = [str(judge), "check", case.name, "--inject", fault, "--json", "--jobs", "1"]
    check += ["--on", "sim", "--assemble", "none"]
    for index in range(2000):
        generate = [str(judge), "gen", "--seed", "1", "--index", str(index)]
        case.write_bytes(subprocess.check_output(generate))
        checked = subprocess.run(check, cwd=folder, capture_output=True, check=False)
        if checked.returncode == 1:
            start = f'{{"file":"{case.name}","verdict":"{json.loads(checked.stdout)["verdict"]}"'
            predicate.write_text(f"#!/bin/sh\n{shlex.join(check)} 2>&1 | grep -qF '{start}'\n")
            predicate.chmod(0o755)
            return case, predicate
    raise SystemExit(f"no program shows {fault}")


def measure(command: list[str], case: Path, cap: int) -> Result:
    """Runs a reducer that leaves its best result in the case's file."""
    before, start = os.times(), time.monotonic()
    subprocess.run(
        ["timeout", "--signal=INT", "--kill-after=10", str(cap), *command],
        cwd=case.parent,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    wall, after = time.monotonic() - start, os.times()
    text = re.sub(r"//.*", "", case.read_text())
    spent = after.children_user + after.children_system
    spent -= before.children_user + before.children_system
    return Result(wall, spent, len(OP.findall(text)), len("".join(text.split())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lanesmith", type=Path)
    parser.add_argument("--judge", type=Path, help="the lanesmith of the predicate, if another")
    parser.add_argument("--jobs", default="1")
    parser.add_argument("--cap", type=int, default=300, help="seconds for each reduction")
    parser.add_argument("--faults", nargs="+", default=FAULTS)
    parser.add_argument("--tools", nargs="+", default=["lanesmith", "cvise"])
    options = parser.parse_args()
    ours = options.lanesmith.resolve()

    print(f"{'fault':26}{'tool':11}{'wall s':>8}{'cpu s':>8}{'ops':>5}{'chars':>7}", flush=True)
    for fault in options.faults:
        for tool in options.tools:
            with tempfile.TemporaryDirectory() as folder:
                case, test = write_failure((options.judge or ours).resolve(), fault, Path(folder))
                command = ["cvise", "--not-c", "--tidy", "-n", options.jobs, str(test), case.name]
                if tool == "lanesmith":
                    command = [str(ours), "reduce", case.name, "--output", case.name]
                    command += ["--jobs", options.jobs, "--test", str(test)]
                r = measure(command, case, options.cap)
            row = f"{fault:26}{tool:11}{r.wall:8.1f}{r.processor:8.1f}{r.ops:5}{r.characters:7}"
            print(row, flush=True)


if __name__ == "__main__":
    main()
