"""Asks the installed Triton which passes it has, by letting each stage build its pipeline."""

import contextlib
import itertools
from typing import Any

from triton._C.libtriton import ir
from triton.backends.compiler import Language
from triton.compiler.compiler import make_backend

from lanesmith_adapter import Tracer
from lanesmith_adapter.answers import AMD_ARCHITECTURES, ARCHITECTURES

from .gpus import Gpu
from .hooks import Pipeline, with_pipelines
from .passes import FRONT_END, LLVM_OPTIMISER, TO_LLVM_IR
from .proton import instrumentation

# No pass runs, so any number will do.
SHARED_BYTES = 48 << 10


def pass_names(with_proton: bool) -> list[str]:
    """For every architecture and language, in the order of the stages."""
    found: dict[str, list[str]] = {}
    gpus = [Gpu(arch) for arch in ARCHITECTURES + AMD_ARCHITECTURES]
    tracer, context = Tracer(), ir.context()
    ir.load_dialects(context)
    module = ir.builder(context).create_module()
    module.context = context

    class Unrun(Pipeline):
        def run(self, module: Any, *arguments: Any) -> None:
            found.setdefault(stage, []).extend(name for name, _ in self.steps)
            # AMD's stage for TTGIR has a second pipeline, which does not look at the module first.
            if "make_ttgir_early" not in arguments:
                raise RuntimeError("the rest of the stage needs a real module")

    with (
        instrumentation(SHARED_BYTES) if with_proton else contextlib.nullcontext(""),
        with_pipelines(lambda context: Unrun(tracer, context)),
    ):
        for gpu, language in itertools.product(gpus, Language):
            backend = make_backend(gpu.target)
            stages: dict[str, Any] = {}
            backend.add_stages(stages, backend.parse_options({}), language)
            for stage in itertools.takewhile(gpu.runs_passes_in, stages):
                # A stage that balks at an empty module costs only the names of its passes.
                with contextlib.suppress(Exception):
                    stages[stage](module, {})
    ends = (gpu.stages.values() for gpu in gpus)
    names = itertools.chain([FRONT_END], *found.values(), [TO_LLVM_IR, LLVM_OPTIMISER], *ends)
    return list(dict.fromkeys(names))
