"""What an adapter tells lanesmith. The fields are those of the protocol."""

import traceback
from dataclasses import dataclass, field
from typing import Literal

ARCHITECTURES = ("sm_80", "sm_86", "sm_89", "sm_90", "sm_100", "sm_120")
# Code for these is compiled and not run.
AMD_ARCHITECTURES = ("gfx942", "gfx950", "gfx1100", "gfx1201")

Dim3 = tuple[int, int, int]
Verdict = Literal["compile-crash", "compile-error", "timeout", "refused", "unsupported", "compiled"]


@dataclass
class Route:
    """A way into the compiler. It accepts a trait unless it says no, the rest if it says yes."""

    features: dict[str, bool]
    name: str = ""
    weight: int = 1
    # What the compiler takes its pointers to be aligned to.
    alignment: int = 256
    # Sets of features that most programs are to lack, since the compiler often refuses them.
    often_refused: list[list[str]] = field(default_factory=list)
    # Empty for all of NVIDIA's.
    architectures: list[str] = field(default_factory=list)
    # The compiler gets the same source whatever the program's layouts are.
    ignores_layouts: bool = False
    # It gets a ragged program as masked tiles, whose extents are powers of two.
    pads_tiles: bool = False
    # The ops that it does not take, each by a few words: "sort", "cmpf ueq", "maxnumf nan".
    declines: list[str] = field(default_factory=list)


@dataclass
class Pass:
    name: str
    # Whether the compiler is still correct without it.
    optional: bool = False
    # The ops of a program whose instructions it makes, or "elementwise" or "barrier".
    lowers: list[str] = field(default_factory=list)


@dataclass
class Description:
    name: str
    version: str
    routes: list[Route]
    build: str = ""
    ptxas: dict[str, str] = field(default_factory=dict)
    ptxas_options: list[str] = field(default_factory=list)
    passes: list[Pass] = field(default_factory=list)


@dataclass
class TensorMap:
    """As in a launch file. Axis 0 is the contiguous one."""

    type: str
    extents: list[int]
    # In bytes, from axis 1 on.
    strides: list[int]
    box: list[int]
    steps: list[int] | None = None
    swizzle: int = 0
    fill_nan: bool = False


@dataclass
class Pointer:
    buffer: Literal["input", "output", "temporaries", "profile"]
    offset: int = 0
    # With this, the argument is a map of the tensor at that address.
    tensor_map: TensorMap | None = None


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
    # False for a compiler whose markers make records in a format of its own.
    profile: bool = True


@dataclass
class PassRun:
    name: str
    changed: bool
    failed: bool | None = None
    before: str | None = None
    after: str | None = None
    touched: list[str] | None = None


@dataclass
class Stage:
    name: str
    text: str


@dataclass
class File:
    name: str
    text: str
    executable: bool = False
    # Follows its name in the report: "compiles the kernel, and needs only Triton".
    purpose: str | None = None


def summary_of(error: Exception) -> str:
    """Names the function that raised it, so that the summary alone tells which bug it is."""
    # A frame of C++ has its whole signature, and a logger may throw for its caller.
    frame = [x for x in traceback.extract_tb(error.__traceback__) if "LogFatal" not in x.name][-1]
    place = frame.name.partition("(")[0].rpartition("::")[2]
    return f"{type(error).__name__} raised in {place}: {str(error).strip()}"


class Failure(Exception):
    """Raised instead of giving PTX, so also for code of another kind, which is `compiled`.

    Any other exception is a fault of the adapter."""

    def __init__(self, verdict: Verdict, summary: str, log: str = "") -> None:
        super().__init__(verdict, summary, log)
        self.verdict, self.summary, self.log = verdict, summary, log
        # The reproducer that MLIR printed, which a Sandbox takes out of the log.
        self.reproducer = ""
