"""Takes hold of TVM's passes, through a pass instrument."""

import contextlib
import importlib
from collections.abc import Iterator
from typing import Any

import tvm

from lanesmith_adapter import Tracer
from lanesmith_adapter.patching import replacing
from lanesmith_adapter.tir import instruments_for

from .passes import CODEGEN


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
        yield instruments_for(tvm, tracer)
