"""Runs launches, and keeps what they showed until a script's end or a test's."""

import argparse
import itertools
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

from . import cuda, report
from .launch import Launch
from .memory import AddressSpace
from .options import HAZARDS, Expectation
from .report import Hazard
from .simulator import Problem, SimulatorError, find_architecture
from .tensors import SimulatedTensors


@dataclass
class Findings:
    judged: int = 0
    hazards: list[Hazard] = field(default_factory=list)
    expected: list[Hazard] = field(default_factory=list)
    # Why each launch that could not be judged could not.
    unjudged: list[str] = field(default_factory=list)


class Session:
    """`stop` is told why a launch cannot be judged. It must raise, as outputs are missing."""

    def __init__(
        self,
        options: argparse.Namespace,
        stop: Callable[[str], NoReturn],
        announce: Callable[[Hazard], None] = lambda _: None,
    ) -> None:
        self.architecture = find_architecture(options.lanesmith_arch)
        self.addresses = AddressSpace()
        self.expectations: list[Expectation] = list(options.lanesmith_expect)
        self.save_folder: Path | None = options.lanesmith_save
        self.pedantic: bool = options.lanesmith_pedantic
        self.warp_instructions = 0
        self._threads: int = options.lanesmith_threads
        self._stop, self._announce = stop, announce
        self._findings = Findings()
        self._saved = itertools.count(1)

    def install(self) -> None:
        cuda.install(self.architecture)
        SimulatedTensors(self.addresses, self.give_up).install()

    def take_findings(self) -> Findings:
        findings, self._findings = self._findings, Findings()
        return findings

    def give_up(self, reason: str) -> NoReturn:
        __tracebackhide__ = True
        self._findings.unjudged.append(reason)
        self._stop(reason)

    def _save(self, launch: Launch, parent: Path) -> None:
        parent.mkdir(parents=True, exist_ok=True)
        for number in self._saved:
            folder = parent / f"{number}-{launch.kernel[:150]}"
            try:
                folder.mkdir()
            except FileExistsError:
                continue
            try:
                return launch.module.save(launch.self_contained_request(), folder)
            except SimulatorError as error:
                raise OSError(f"cannot save the launch of {launch.kernel}: {error}") from None

    def _note(self, launch: Launch, problem: Problem) -> None:
        hazard = report.describe(launch, problem)
        is_expected = any(each.covers(hazard.verdict, hazard.kernel) for each in self.expectations)
        seen = self._findings.expected if is_expected else self._findings.hazards
        if not any(
            (each.kernel, each.verdict, each.lines) == (hazard.kernel, hazard.verdict, hazard.lines)
            for each in seen
        ):
            seen.append(hazard)
            if not is_expected:
                self._announce(hazard)

    def run(self, launch: Launch) -> None:
        __tracebackhide__ = True
        if self.save_folder:
            self._save(launch, self.save_folder)
        try:
            outcome = launch.module.launch(launch.request(), self._threads)
        except SimulatorError as error:
            self.give_up(str(error))
        self.warp_instructions += outcome.warp_instructions
        if outcome.printed:
            print(outcome.printed, end="", flush=True)
        for problem in outcome.problems:
            if problem.verdict in HAZARDS:
                self._note(launch, problem)
        for problem in outcome.problems:
            if problem.verdict in ("unsupported", "timeout"):
                self.give_up(re.sub(r"^line \d+: ", "", problem.summary))
        self._findings.judged += 1
        for problem in outcome.problems:
            # A program may expect an assertion to fail, so that is an exception, as on a GPU.
            if problem.verdict == "device-fault":
                print(report.describe(launch, problem).text, end="", file=sys.stderr)
                raise RuntimeError(f"CUDA error: device-side assert triggered: {problem.summary}")
            if problem.stopped_run:
                raise RuntimeError(f"{launch.kernel} did not finish: {problem.summary}")
