"""Asks the installed Triton which passes it has, by letting each stage build its pipeline."""

import contextlib
import itertools
from typing import Any

from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget, Language
from triton.compiler.compiler import make_backend

from lanesmith_adapter import Tracer
from lanesmith_adapter.answers import ARCHITECTURES

from .hooks import Pipeline, with_pipelines
from .passes import BACK_END, FRONT_END, LLVM_OPTIMISER, TO_LLVM_IR
from .proton import instrumentation

# No pass runs, so any number will do.
SHARED_BYTES = 48 << 10


def pass_names(with_proton: bool) -> list[str]:
    """For every architecture and language, in the order of the stages."""
    found: dict[str, list[str]] = {}
    tracer, context = Tracer(), ir.context()
    ir.load_dialects(context)
    module = ir.builder(context).create_module()
    module.context = context

    class Unrun(Pipeline):
        def run(self, module: Any, *arguments: Any) -> None:
            found.setdefault(stage, []).extend(name for name, _ in self.steps)
            raise RuntimeError("the rest of the stage needs a real module")

    with (
        instrumentation(SHARED_BYTES) if with_proton else contextlib.nullcontext(""),
        with_pipelines(lambda context: Unrun(tracer, context)),
    ):
        for language, arch in itertools.product(Language, ARCHITECTURES):
            backend = make_backend(GPUTarget("cuda", int(arch[3:]), 32))
            stages: dict[str, Any] = {}
            backend.add_stages(stages, backend.parse_options({}), language)
            for stage in itertools.takewhile(lambda name: name != "ptx", stages):
                # A stage that balks at an empty module costs only the names of its passes.
                with contextlib.suppress(Exception):
                    stages[stage](module, {})
    names = itertools.chain([FRONT_END], *found.values(), [TO_LLVM_IR, LLVM_OPTIMISER, BACK_END])
    return list(dict.fromkeys(names))
