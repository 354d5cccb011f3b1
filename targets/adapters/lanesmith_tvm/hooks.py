"""Takes hold of TVM's passes, through a pass instrument."""

import contextlib
import importlib
from collections.abc import Iterator
from typing import Any

import tvm
import tvm_ffi

from lanesmith_adapter import Tracer
from lanesmith_adapter.patching import replacing

from .passes import CODEGEN

# TVM reports these lists of passes as if they were passes.
PIPELINES = ("sequential", "_pipeline")


@tvm.instrument.pass_instrument
class _Instrument:
    """What a pass runs within itself counts as part of it."""

    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer
        self.running: Any = None
        self.seen: Any = None
        self.text = ""

    def is_pass(self, info: Any) -> bool:
        return self.running is None and info.name not in PIPELINES

    def look_at(self, module: Any) -> bool:
        """Says whether it has changed since the last look. Printing is slow, and waits for that."""
        if not self.tracer.is_recording:
            return False
        if self.seen is not None and tvm_ffi.structural_equal(self.seen, module):
            return False
        # Some passes change the module in place.
        self.seen = module.clone()
        self.text = str(module) if self.tracer.wants_ir else ""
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
            self.running = None
            changed = self.look_at(module)
            self.tracer.finish(changed, self.text)


@contextlib.contextmanager
def reporting_to(tracer: Tracer) -> Iterator[list[Any]]:
    """Gives the instruments with which `tvm.compile` skips and records passes."""
    if tracer.is_idle:
        yield []
        return
    build: Any = importlib.import_module("tvm.tirx.build")
    codegen_build = build.codegen_build

    def generate(module: Any, target: Any) -> Any:
        if target.kind.name != "cuda":
            return codegen_build(module, target)
        tracer.start(CODEGEN, module)
        built = codegen_build(module, target)
        tracer.finish(True, built.inspect_source())
        return built

    with replacing((build, "codegen_build", generate)):
        yield [_Instrument(tracer)]
