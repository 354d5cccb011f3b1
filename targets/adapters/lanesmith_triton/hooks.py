"""Takes hold of Triton's passes, which its stages add to a pass manager from Python."""

import contextlib
import functools
import re
import types
from collections.abc import Callable, Iterator
from typing import Any

from triton._C import libtriton
from triton._C.libtriton import amd, ir, llvm, nvidia, passes

from lanesmith_adapter import Tracer
from lanesmith_adapter.changes import Ops
from lanesmith_adapter.edges import counting_edges
from lanesmith_adapter.patching import Replacement, replacing

from .passes import LINE_INFO, LLVM_OPTIMISER, TO_LLVM_IR

PassManager = ir.pass_manager
# The innermost name in a pipeline such as `builtin.module(tt.func(cse{option=1}))`.
FLAG = re.compile(r"(?:[\w.]+\()*([\w.-]+)(?:[{),]|$)")


class Pipeline:
    """Stands in for a pass manager. To record each pass, it runs each in a manager of its own."""

    def __init__(self, tracer: Tracer, context: Any) -> None:
        self._tracer, self._context, self._whole = tracer, context, PassManager(context)
        self.steps: list[tuple[str, Any]] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._whole, name)

    def add(self, name: str, add_to: Callable[[Any], None]) -> None:
        """`name` serves for a pass that has no flag in triton-opt."""
        add_to(alone := PassManager(self._context))
        if flag := FLAG.match(alone.get_pipeline_str()):
            name = flag[1]
        if not self._tracer.skips(name):
            add_to(self._whole)
            self.steps.append((name, alone))

    def run(self, module: Any, *arguments: Any) -> None:
        if not self._tracer.is_recording:
            self._whole.run(module, *arguments)
            return
        ops = Ops(text := module.str_nodebug())
        for name, alone in self.steps:
            # Locations are left out, except for the pass that changes nothing else.
            before = module.str() if name == LINE_INFO else text
            self._tracer.start(name, before)
            alone.run(module, *arguments)
            after, earlier = module.str() if name == LINE_INFO else module.str_nodebug(), ops
            if name != LINE_INFO and after != before:
                ops = Ops(text := after)
            self._tracer.finish(
                after != before, after, () if ops is earlier else ops.touched_since(earlier)
            )


def _adder(name: str, add: Callable[..., None]) -> Callable[..., None]:
    def add_to(pipeline: Pipeline, *arguments: Any, **keywords: Any) -> None:
        pipeline.add(name, lambda manager: add(manager, *arguments, **keywords))

    return add_to


def _adders_in(module: types.ModuleType) -> Iterator[Replacement]:
    for name, value in vars(module).items():
        if isinstance(value, types.ModuleType):
            yield from _adders_in(value)
        elif name.startswith("add_"):
            yield module, name, _adder(name.removeprefix("add_").replace("_", "-"), value)


def with_pipelines(make: Callable[[Any], Pipeline]) -> contextlib.AbstractContextManager[None]:
    """Within it, Triton's stages get a pass manager by calling `make` with their context."""
    # Triton can be built without Proton.
    owners = [
        passes,
        nvidia.passes,
        amd.passes,
        *filter(None, [getattr(libtriton, "proton", None)]),
    ]
    adders = (adder for owner in owners for adder in _adders_in(owner))
    return replacing((ir, "pass_manager", make), *adders)


@contextlib.contextmanager
def reporting_to(tracer: Tracer) -> Iterator[None]:
    """Within it, Triton's stages skip and record passes as the tracer wants."""
    if tracer.is_idle:
        yield
        return
    to_module, optimize_module = llvm.to_module, llvm.optimize_module

    def translate(module: Any, *arguments: Any) -> Any:
        return tracer.translate(TO_LLVM_IR, module, lambda: to_module(module, *arguments))

    def optimise(module: Any, *arguments: Any, **keywords: Any) -> None:
        if tracer.skips(LLVM_OPTIMISER):
            return
        before = str(module) if tracer.is_recording else ""
        tracer.start(LLVM_OPTIMISER, before)
        optimize_module(module, *arguments, **keywords)
        after = str(module) if tracer.is_recording else ""
        tracer.finish(after != before, after)

    with (
        counting_edges(libtriton.__file__, tracer),
        with_pipelines(functools.partial(Pipeline, tracer)),
        replacing((llvm, "to_module", translate), (llvm, "optimize_module", optimise)),
    ):
        yield
