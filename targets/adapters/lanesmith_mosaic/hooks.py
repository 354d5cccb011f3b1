"""Takes hold of the passes that Pallas runs from Python as it lowers a kernel."""

import contextlib
import functools
import re
from collections.abc import Callable, Iterator
from typing import Any

from jax._src.lib.mlir import passmanager
from jax._src.pallas.mosaic_gpu import lowering
from jax.experimental.mosaic import gpu as mgpu
from jax.experimental.mosaic.gpu import dialect_lowering, layout_inference

from lanesmith_adapter import Tracer
from lanesmith_adapter.patching import replacing

from .passes import PALLAS_LOWERING, PYTHON_PASSES

PassManager = passmanager.PassManager
# A list of passes with no options, which can be run one by one.
PLAIN_PIPELINE = re.compile(r"builtin\.module\(([\w,-]+)\)")


class _Pipeline:
    """Stands in for a pass manager, with one of its own for each pass."""

    def __init__(self, managers: list[tuple[str, Any]], run: Callable[..., Any]) -> None:
        self._managers, self._run = managers, run

    def __getattr__(self, method: str) -> Callable[..., None]:
        def set_option(*arguments: Any, **keywords: Any) -> None:
            for _, manager in self._managers:
                getattr(manager, method)(*arguments, **keywords)

        return set_option

    def run(self, module: Any) -> None:
        for name, manager in self._managers:
            self._run(name, manager.run, module)


class Recorder:
    """Pallas first builds a module, and then runs its passes on it in the same function."""

    def __init__(self, tracer: Tracer, show: Callable[[Any], str]) -> None:
        self._tracer, self._show = tracer, show
        # The module as the last pass left it; None until it has been built.
        self.text: str | None = None

    def _built(self, module: Any) -> str:
        if self.text is None:
            self.text = self._show(module)
            self._tracer.finish(True, self.text)
        return self.text

    def _run(
        self, name: str, work: Callable[..., Any], module: Any, *rest: Any, **keywords: Any
    ) -> Any:
        before = self._built(module)
        self._tracer.start(name, before)
        result = work(module, *rest, **keywords)
        self.text = self._show(module)
        self._tracer.finish(self.text != before, self.text)
        return result

    def parse(self, pipeline: str, *arguments: Any, **keywords: Any) -> Any:
        """Stands in for `PassManager.parse`."""
        if not (plain := PLAIN_PIPELINE.fullmatch(pipeline)):
            return PassManager.parse(pipeline, *arguments, **keywords)
        managers = [
            (name, PassManager.parse(f"builtin.module({name})", *arguments, **keywords))
            for name in plain[1].split(",")
        ]
        return _Pipeline(managers, self._run)

    @contextlib.contextmanager
    def lowering(self, jaxpr: object) -> Iterator[None]:
        lower = lowering.lower_jaxpr_to_module
        # Some releases call a pass through the package, and others through its own module.
        passes = [
            (owner, name, functools.partial(self._run, name, getattr(owner, name)))
            for owner in (mgpu, layout_inference, dialect_lowering)
            for name in PYTHON_PASSES
            if hasattr(owner, name)
        ]

        def lower_and_record(*arguments: Any, **keywords: Any) -> Any:
            with replacing((passmanager, "PassManager", self), *passes):
                result = lower(*arguments, **keywords)
            self._tracer.stage("mlir", self._built(result.module))
            return result

        # JAX's own work before that function is part of the lowering too.
        self._tracer.start(PALLAS_LOWERING, jaxpr)
        with replacing((lowering, "lower_jaxpr_to_module", lower_and_record)):
            yield
