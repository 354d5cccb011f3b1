"""How a finding is to be written up for the compiler's own tracker."""

import platform
from dataclasses import dataclass
from typing import Literal

from .answers import File
from .environment import Settings
from .paths import without_local_paths

Part = Literal["summary", "source", "expected", "actual", "pass", "steps", "environment"]


@dataclass
class Listing:
    name: str
    language: str
    text: str


@dataclass
class Section:
    """It has parts, which lanesmith writes, or a fixed text."""

    heading: str
    parts: list[Part] | None = None
    text: str | None = None


@dataclass
class Report:
    compiler: str
    source: Listing
    environment: list[str]
    sections: list[Section]
    title_prefix: str = ""


@dataclass
class Attachments:
    files: list[File]
    report: Report | None = None


def environment_of(packages: list[str], settings: Settings) -> list[str]:
    """The lines of a report that say where the compiler ran."""
    return [
        *packages,
        f"Python {platform.python_version()}",
        f"{platform.system()} {platform.machine()}",
        *(without_local_paths(f"{name}={value}") for name, value in settings.items()),
    ]
