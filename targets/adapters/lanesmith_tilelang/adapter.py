"""Answers lanesmith's requests."""

import contextlib
import logging
import re
import zlib
from importlib import metadata
from pathlib import Path

import tilelang
from tilelang.contrib.nvrtc import get_nvrtc_version

from lanesmith_adapter import (
    Attachments,
    Compiled,
    Data,
    Description,
    Failure,
    File,
    Listing,
    Program,
    Report,
    Section,
    Tracer,
)
from lanesmith_adapter.blame import SOURCE_NAME
from lanesmith_adapter.environment import build_id
from lanesmith_adapter.probe import probe
from lanesmith_adapter.report import environment_of
from lanesmith_adapter.sandbox import attempt

from .environment import SETTINGS
from .kernel import print_kernel
from .passes import OPTIONAL, describe_passes
from .pipeline import Compiler, target_of
from .repro import repro_of
from .routes import routes

STAGE_FILES = {"lowered": "lowered.py", "cuda": "kernel.cu"}
COMPILES = "compiles the kernel, and needs TileLang, cuda-bindings and NVRTC but no GPU"
RUNS = "runs the kernel and compares its result, and needs TileLang and an NVIDIA GPU"
SECTIONS = [
    Section("Problem description", ["summary", "source", "actual", "pass"]),
    Section("Expected behavior", ["expected"]),
    Section("Reproducible example code", ["steps"]),
    Section("System information", ["environment"]),
]


def _dependencies() -> list[str]:
    return [
        f"tvm-ffi {metadata.version('apache-tvm-ffi')}",
        "NVRTC {}.{}".format(*get_nvrtc_version()),
    ]


def _build() -> str:
    """A checksum of the compiler's libraries and templates, which tells two checkouts apart."""
    checksum = 0
    templates = Path(tilelang.env.TILELANG_TEMPLATE_PATH, "tl_templates/cuda")
    for path in [Path(tilelang._LIB_PATH), *sorted(templates.rglob("*.h"))]:
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"


class TileLangAdapter:
    # Its inference of layouts is not complete, and its products and all-reduces take only some
    # shapes. It rejects an index that is always out of range, even under a mask, and some
    # dependencies between a pipeline's stages. Each of these tells the user so.
    limitations = re.compile(
        "no available layout found|Layout infer conflict|Get different layout for"
        "|must be divisible by|No valid warp partition|Mixed-dtype GEMM only supports"
        "|AllReduce requires|ReduceOp cannot lower a layout|make_mma_load_layout: Unsupported dtype"
        "|LegalizeNegativeIndex: negative index|exceeding the current policy limit"
        "|Multiple writes to overlapping buffer regions|A dependency on multiple async stages"
    )

    def __init__(self) -> None:
        self.tracer, self._compiler = Tracer(OPTIONAL), Compiler()
        # After any error, this prints the whole kernel as it has rewritten it.
        logging.getLogger("tilelang.language.eager.builder").disabled = True
        # Each child then starts with all that TileLang imports on its first use.
        self.tracer.begin(detail="changes")
        try:
            self.compile(probe("addi", "i32"))
        except Failure as failure:
            raise SystemExit(f"this TileLang cannot compile a sum: {failure.summary}") from failure
        self._passes = describe_passes([run.name for run in self.tracer.take().passes])
        self.tracer.begin()
        # The first error of a process takes a second, to read the symbols for its traceback.
        with contextlib.suppress(ValueError):
            tilelang.tvm.tirx.IntImm("bool", 2)

    def describe(self, features: dict[str, str], seconds: float) -> Description:
        build = build_id(", ".join([_build(), *_dependencies()]), SETTINGS)
        return Description("tilelang", tilelang.__version__, routes(), build, passes=self._passes)

    def compile(self, program: Program) -> Compiled:
        return self._compiler.compile(print_kernel(program), self.tracer)

    def attachments(self, program: Program, data: Data | None, seconds: float) -> Attachments:
        try:
            source = print_kernel(program)
        except Failure:
            return Attachments([])
        outcome, stages = attempt(lambda tracer: self._compiler.compile(source, tracer), seconds)
        data = data if isinstance(outcome, Compiled) else None
        script = repro_of(source, target_of(program.arch), data)
        text = script.text("TileLang", tilelang.__version__, SETTINGS)
        files = [File("repro.py", text, purpose=RUNS if data else COMPILES)]
        files += [
            File(f"stages/{STAGE_FILES[x.name]}", x.text) for x in stages if x.name in STAGE_FILES
        ]
        environment = environment_of(
            [f"TileLang {tilelang.__version__}", *_dependencies()], SETTINGS
        )
        listing = Listing(SOURCE_NAME, "python", source.text)
        return Attachments(files, Report("TileLang", listing, environment, SECTIONS, "[BUG] "))
