"""Runs the executable within a time limit, and collects what a part of the check found."""

from __future__ import annotations

import json
import re
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


class Unable(Exception):
    """A part of the check cannot go on."""


@dataclass(frozen=True)
class Disagreement:
    subject: str
    simulator: str
    gpu: str


@dataclass
class Tally:
    agreed: int = 0
    disagreements: list[Disagreement] = field(default_factory=list)
    # What could not be compared, by the reason.
    left_out: dict[str, list[str]] = field(default_factory=dict)

    def leave_out(self, subject: str, reason: str) -> None:
        self.left_out.setdefault(reason, []).append(subject)


@dataclass(frozen=True)
class Product:
    path: Path
    folder: Path
    deadline: float

    def seconds_left(self) -> float:
        return max(self.deadline - time.monotonic(), 0)

    def execute(
        self, command: Sequence[object], inside: Path | None = None
    ) -> tuple[int, str, str]:
        try:
            done = subprocess.run(
                list(map(str, command)),
                cwd=inside or self.folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=self.seconds_left(),
            )
        except subprocess.TimeoutExpired:
            raise Unable("it ran out of time") from None
        except OSError as error:
            raise Unable(f"cannot run {command[0]}: {error.strerror}") from None
        return done.returncode, done.stdout, done.stderr

    def text(self, *arguments: object) -> str:
        status, output, log = self.execute([self.path, *arguments])
        if status != 0:
            raise Unable(log.strip() or f"{arguments[0]} ended with status {status}")
        return output

    def json_lines(self, *arguments: object, count: int) -> list[dict[str, Any]]:
        status, output, log = self.execute([self.path, *arguments, "--json"])
        lines = [json.loads(line) for line in output.split("\n") if line]
        if len(lines) != count:
            raise Unable(log.strip() or f"{arguments[0]} ended with status {status}")
        return lines

    def on_each(
        self, command: str, files: Sequence[Path], *options: str
    ) -> list[tuple[dict[str, Any], dict[str, Any]]]:
        """For each file, the line of JSON from the simulator alone and that from the GPU alone."""
        if not files:
            return []
        simulated, on_gpu = (
            self.json_lines(command, "--on", on, *options, *files, count=len(files))
            for on in ("sim", "gpu")
        )
        return list(zip(simulated, on_gpu, strict=True))


@dataclass(frozen=True)
class Machine:
    """The GPU's architecture, and the PTX that the reference compiler writes for it."""

    arch: str
    target: str
    version: float

    @staticmethod
    def of(product: Product) -> Machine:
        case = product.text("gen", "--seed", 1, "--arch", "native")
        (product.folder / "native.mlir").write_text(case)
        ptx = product.text("compile", "native.mlir", "--emit", "ptx")
        return Machine(
            re.findall(r"lane\.program version \d+ (\w+)", case)[0],
            re.findall(r"^\.target (\w+)", ptx, re.MULTILINE)[0],
            float(re.findall(r"^\.version ([\d.]+)", ptx, re.MULTILINE)[0]),
        )


def describe(line: dict[str, Any]) -> str:
    """A file's verdict with its first reason, or why it has none."""
    if not line["verdict"]:
        return str(line["error"])
    summaries = [each["summary"] for each in line["problems"] if each["verdict"] == line["verdict"]]
    return ": ".join([line["verdict"], *summaries[:1]])
