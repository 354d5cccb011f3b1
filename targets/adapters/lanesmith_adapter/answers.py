"""What an adapter tells lanesmith. The fields are those of the protocol."""

import traceback
from dataclasses import dataclass, field
from typing import Literal

ARCHITECTURES = ("sm_80", "sm_86", "sm_89", "sm_90", "sm_100", "sm_120")

Dim3 = tuple[int, int, int]
Verdict = Literal["compile-crash", "compile-error", "timeout", "refused", "unsupported"]


@dataclass
class Route:
    """A way into the compiler. It accepts a trait unless it says no, the rest if it says yes."""

    features: dict[str, bool]
    name: str = ""
    weight: int = 1
    # What the compiler takes its pointers to be aligned to.
    alignment: int = 256


@dataclass
class Description:
    name: str
    version: str
    routes: list[Route]
    build: str = ""
    ptxas: dict[str, str] = field(default_factory=dict)
    ptxas_options: list[str] = field(default_factory=list)


@dataclass
class Pointer:
    buffer: Literal["input", "output", "temporaries", "profile"]
    offset: int = 0


@dataclass
class Kernel:
    entry: str
    block: Dim3
    arguments: list[Pointer | bytes]
    grid: Dim3 = (1, 1, 1)
    cluster: Dim3 = (1, 1, 1)
    shared: int = 0


@dataclass
class Compiled:
    ptx: str
    kernels: list[Kernel]
    # How many row-major copies of each output are stored; None for a slot for every register.
    copies: list[int] | None = None
    # The least size of the buffer of temporaries, for a compiler that makes some of its own.
    temporaries: int = 0


@dataclass
class File:
    name: str
    text: str
    executable: bool = False


def summary_of(error: Exception) -> str:
    """Names the function that raised it, so that the summary alone tells which bug it is."""
    # A frame of C++ has its whole signature.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = frame.name.partition("(")[0].rpartition("::")[2]
    return f"{type(error).__name__} raised in {place}: {str(error).strip()}"


class Failure(Exception):
    """Raised instead of giving PTX. Any other exception is a fault of the adapter."""

    def __init__(self, verdict: Verdict, summary: str, log: str = "") -> None:
        super().__init__(verdict, summary, log)
        self.verdict, self.summary, self.log = verdict, summary, log
