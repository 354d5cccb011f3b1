"""Runs lanesmith, measures it, and prints ratios."""

import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Run:
    output: str
    wall: float
    # These two include the workers.
    processor: float
    peak_bytes: int

    def json(self) -> Any:
        return json.loads(self.output)

    def lines(self) -> list[Any]:
        return [json.loads(line) for line in self.output.splitlines()]


@dataclass
class Bench:
    lanesmith: Path
    folder: Path
    programs: int
    repeats: int
    triton: str | None
    torch: str | None

    def run(self, *arguments: object, allowed: tuple[int, ...] = (0,)) -> Run:
        command = list(map(str, (self.lanesmith, *arguments)))
        output, log = self.folder / "output", self.folder / "log"
        with output.open("w") as out, log.open("w") as err:
            start = time.monotonic()
            child = subprocess.Popen(command, cwd=self.folder, stdout=out, stderr=err)
            _, status, usage = os.wait4(child.pid, 0)
            wall = time.monotonic() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in allowed:
            raise SystemExit(f"{command[1]} exited with {child.returncode}:\n{log.read_text()}")
        processor = usage.ru_utime + usage.ru_stime
        return Run(output.read_text(), wall, processor, usage.ru_maxrss << 10)

    def has_gpu(self) -> bool:
        checks = self.run("doctor", "--json").json()["checks"]
        return any(each["name"] == "gpu" and each["usable"] for each in checks)


def show(
    what: str, over: float, under: float, unit: str, *, most: float = 0, least: float = 0
) -> None:
    """One row of the table. `most` or `least` is the aim."""
    ratio = over / under
    aim = f"at most {most:.3g}" if most else f"at least {least:.3g}" if least else ""
    missed = ratio > most if most else ratio < least
    parts = f"{_number(over)} / {_number(under)} {unit}".strip()
    print(f"| {what} | {parts} | {ratio:.2f} | {aim}{': missed' * missed} |", flush=True)


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
