"""The options that a script and pytest have in common."""

import argparse
import fnmatch
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HAZARDS = ("race", "bad-access", "barrier-error", "uninitialized")


@dataclass(frozen=True)
class Expectation:
    """Hazards that are known, and are no failure."""

    verdict: str
    # A pattern as the shell has them.
    kernel: str = "*"

    def __post_init__(self) -> None:
        if self.verdict not in HAZARDS:
            raise ValueError(f"expected one of {', '.join(HAZARDS)}, found {self.verdict!r}")

    def covers(self, verdict: str, kernel: str) -> bool:
        return verdict == self.verdict and fnmatch.fnmatchcase(kernel, self.kernel)


def _expectation(text: str) -> Expectation:
    verdict, _, kernel = text.partition(":")
    if not kernel:
        raise argparse.ArgumentTypeError(f"expected VERDICT:KERNEL, found {text!r}")
    try:
        return Expectation(verdict, kernel)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 1024:
        raise argparse.ArgumentTypeError(f"expected 1 to 1024, found {text!r}")
    return int(text)


def add_options(add: Callable[..., Any], prefix: str) -> None:
    def option(name: str, metavar: str, purpose: str, **how: Any) -> None:
        add(f"--{prefix}{name}", dest=f"lanesmith_{name}", metavar=metavar, help=purpose, **how)

    option("arch", "A", "the GPU to simulate (default: sm_90)", default="sm_90")
    option(
        "expect",
        "VERDICT:KERNEL",
        "a known hazard that is no failure, such as race:lock_*; may be repeated",
        type=_expectation,
        action="append",
        default=[],
    )
    add(
        f"--{prefix}pedantic",
        dest="lanesmith_pedantic",
        action="store_true",
        help="also report what the ISA forbids but mainstream compilers emit",
    )
    option(
        "save",
        "FOLDER",
        "write each launch there as a launch file",
        type=lambda text: Path(text).absolute(),
    )
    option(
        "threads",
        "N",
        "the most threads for one launch (default: one for each core)",
        type=_count,
        default=len(os.sched_getaffinity(0)),
    )
