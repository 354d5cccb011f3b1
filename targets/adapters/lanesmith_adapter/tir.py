"""For compilers that are built on TVM: their passes, and their call of NVRTC."""

import importlib
import os
import re
from collections import Counter
from pathlib import Path
from typing import Any

from .answers import Failure
from .blame import is_deliberate
from .tracing import Tracer

# TVM reports these lists of passes as if they were passes.
PIPELINES = ("sequential", "_pipeline")
CALL = re.compile(r"\bT\.(\w+)")
DTYPE = re.compile(r'"((?:u?int|b?float)\d\w*)"')
# An error in the options has no line, and a missing header is a "catastrophic error".
SOURCE_ERROR = re.compile(r"\(\d+\): error(?: #[\w-]+)?: (.*)")


def calls_touched(before: str, after: str) -> set[str]:
    """Each call of TVMScript on a line that was added or removed, with each type on that line."""
    old, new = (Counter(map(str.strip, text.splitlines())) for text in (before, after))
    return {
        f"{call} {dtype}".rstrip()
        for line in (old - new) + (new - old)
        for call in CALL.findall(line)
        for dtype in DTYPE.findall(line) or [""]
    }


class _Instrument:
    """What a pass runs within itself counts as part of it."""

    def __init__(self, tracer: Tracer) -> None:
        self.tracer, self.are_equal = tracer, importlib.import_module("tvm_ffi").structural_equal
        self.running: Any = None
        self.seen: Any = None
        self.text = ""

    def is_pass(self, info: Any) -> bool:
        return self.running is None and info.name not in PIPELINES

    def look_at(self, module: Any) -> bool:
        """Says whether it has changed since the last look. Printing is slow, and waits for that."""
        if not self.tracer.is_recording:
            return False
        if self.seen is not None and self.are_equal(self.seen, module):
            return False
        # Some passes change the module in place.
        self.seen, self.text = module.clone(), str(module)
        return True

    def should_run(self, module: Any, info: Any) -> bool:
        return not (self.is_pass(info) and self.tracer.skips(str(info.name)))

    def run_before_pass(self, module: Any, info: Any) -> None:
        if self.is_pass(info):
            self.running = info
            self.look_at(module)
            self.tracer.start(str(info.name), self.text)

    def run_after_pass(self, module: Any, info: Any) -> None:
        if self.running is not None and info.same_as(self.running):
            self.running, before = None, self.text
            changed = self.look_at(module)
            self.tracer.finish(
                changed, self.text, calls_touched(before, self.text) if changed else ()
            )


def instruments_for(tvm: Any, tracer: Tracer) -> list[Any]:
    """Those with which a `PassContext` of this copy of TVM skips and records passes."""
    return [] if tracer.is_idle else [tvm.instrument.pass_instrument(_Instrument)(tracer)]


def is_diagnostic(error: Exception) -> bool:
    """For `blaming_front_end`."""
    return is_deliberate(error) and type(error).__name__ != "InternalError"


def find_cuda_headers() -> str:
    """By itself, TVM finds a toolkit but no wheel. Gives the folder of CCCL's headers."""
    find = importlib.import_module("cuda.pathfinder").find_nvidia_header_directory
    runtime, cccl = find("cudart"), find("cccl")
    if not runtime or not cccl:
        raise SystemExit("CUDA's headers are missing: pip install nvidia-cuda-{cccl,crt,runtime}")
    os.environ.setdefault("CUDA_PATH", str(Path(runtime).parent))
    return str(cccl)


def nvrtc_failure(compiler: str, error: Exception, log: str) -> Exception:
    """What to raise for an error of NVRTC. Only one in the source is the compiler's fault."""
    if not (first := SOURCE_ERROR.search(log)):
        return error
    return Failure(
        "compile-error", f"NVRTC rejects {compiler}'s CUDA: {first[1]}", log.replace("\0", "")
    )
