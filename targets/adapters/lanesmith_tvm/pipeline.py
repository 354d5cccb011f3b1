"""Runs `tvm.compile` on a source, and keeps what is needed to launch its kernels."""

import contextlib
import traceback
from typing import Any

import tvm

from lanesmith_adapter import Compiled, Failure, Tracer
from lanesmith_adapter.answers import summary_of
from lanesmith_adapter.blame import blaming_front_end, run_source
from lanesmith_adapter.tir import is_diagnostic

from .hooks import reporting_to
from .launches import Host
from .nvrtc import Nvrtc
from .passes import BACK_END, FRONT_END, SCHEDULE
from .tensors import Source

# It would run a kernel that has no inputs on the CPU, and leave a constant to be uploaded.
DISABLED_PASSES = ["FoldConstant"]
# The passes after which the module is kept, and the names of those stages.
STAGES = {"AttachGlobalSymbol": "graph", "tirx.SplitHostDevice": "lowered"}


def _cuda_in(module: Any) -> str:
    if module.kind == "cuda":
        return str(module.inspect_source())
    return "".join(map(_cuda_in, module.imports))


def _compiles_by_default(module: Any, target: Any) -> bool:
    """An error that needs `DISABLED_PASSES` is none that a user would see."""
    with contextlib.suppress(Exception):
        tvm.compile(module, target)
        return True
    return False


def compile_source(source: Source, arch: str, nvrtc: Nvrtc, tracer: Tracer) -> Compiled:
    stages: dict[str, Any] = {}

    @tvm.instrument.pass_instrument
    class Watcher:
        def run_after_pass(self, module: Any, info: Any) -> None:
            if name := STAGES.get(info.name):
                stages[name] = module
                tracer.stage(name, module)

    names: dict[str, Any] = {}

    def define() -> Any:
        names.update(run_source(source.text))
        return names["define"]()

    tracer.stage("source", source.text)
    with blaming_front_end("TVM", is_diagnostic):
        module = tracer.translate(FRONT_END, source.text, define)
        if not source.is_relax:
            module = tracer.translate(SCHEDULE, module, lambda: names["schedule"](module))
    tracer.stage("input", module)

    # The host's code never runs, and C is quicker to print than LLVM is to compile.
    target = tvm.target.Target({"kind": "cuda", "arch": arch}, host="c")
    try:
        with (
            reporting_to(tracer) as hooks,
            tvm.transform.PassContext(
                disabled_pass=DISABLED_PASSES, instruments=[*hooks, Watcher()]
            ),
        ):
            cuda = _cuda_in(tvm.compile(module, target).mod)
    except Exception as error:
        if source.is_relax and _compiles_by_default(names["define"](), target):
            raise Failure("refused", "by default, TVM folds the part that it fails on") from error
        raise Failure("compile-error", summary_of(error), traceback.format_exc()) from error
    tracer.stage("cuda", cuda)

    host = Host(stages["lowered"])
    inputs, outputs = ([each.pointer for each in side] for side in (source.inputs, source.outputs))
    if source.is_relax:
        host.run_graph(stages["graph"]["main"], inputs, outputs)
    else:
        spares = [host.allocate(each.shape, each.dtype) for each in source.spares]
        host.call("main", inputs + outputs + spares)
    ptx = tracer.translate(BACK_END, cuda, lambda: nvrtc.compile(cuda, arch))
    tracer.stage("ptx", ptx)
    return Compiled(ptx, host.kernels, [1] * len(outputs), host.temporary_bytes)
