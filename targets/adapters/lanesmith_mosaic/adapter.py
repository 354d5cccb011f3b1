"""Answers lanesmith's requests."""

import re

import jax
import jaxlib
from jax.experimental.mosaic.gpu import layout_inference
from jax.experimental.pallas import mosaic_gpu as plgpu

from lanesmith_adapter import (
    Attachments,
    Compiled,
    Data,
    Description,
    Failure,
    Program,
    Route,
    Sandbox,
    Tracer,
)
from lanesmith_adapter.environment import build_id
from lanesmith_adapter.probe import probe
from lanesmith_adapter.sandbox import attempt

from .attachments import attachments
from .environment import settings
from .kernel import SEMANTICS, Source, Transfers, print_kernel
from .passes import describe_passes
from .pipeline import NO_LAYOUTS, compile_source, description_of, lower_traced, trace_source
from .simplify import parts_of

FEATURES = """i16 i32 i64 f16 bf16 f32 f64 add min max rank-1 rank-2 rank-3 rank-4 blocked mma
scrambled tuples inexact-sums special-floats convert buffers clusters elementwise casts division
splats maths rounding approximations"""
# JAX has no fused multiply-add, and Pallas lacks some functions.
OFTEN_REFUSED = [["maths"], ["approximations"]]
# What only some releases have, under only some semantics.
PROBES = {"mul": ("muli", "i32"), "i8": ("addi", "i8")}
# Where no layouts fit, JAX's search backtracks for minutes with its own 100,000 steps.
LAYOUT_SEARCH_STEPS = 200
OUT_OF_STEPS = "Consider adding layout annotations"
TRANSFERS = Transfers.CURRENT if hasattr(plgpu, "store") else Transfers.EARLY


def _source_of(program: Program) -> Source:
    return print_kernel(program, TRANSFERS)


def _fail_as_a_part_does(program: Program) -> None:
    """If no layouts fit a part, then no number of steps would find some for the whole."""
    for part in parts_of(program):
        try:
            lower_traced(trace_source(_source_of(part), description_of(part)))
        except Failure as failure:
            if NO_LAYOUTS in failure.summary:
                raise


class MosaicAdapter:
    # Besides any NotImplementedError.
    limitations = re.compile(f"exceeds available shared memory|{OUT_OF_STEPS}")

    def __init__(self) -> None:
        self.tracer = Tracer()
        layout_inference.infer_layout.__kwdefaults__["fuel"] = LAYOUT_SEARCH_STEPS

    def describe(self, features: dict[str, str], seconds: float) -> Description:
        routes = []
        with Sandbox(self.compile) as compiler:
            try:
                compiler.call(probe("addi", "i32"), seconds)
            except Failure as failure:
                raise SystemExit(
                    f"this JAX cannot compile a plain sum: {failure.summary}"
                ) from failure
            for route in SEMANTICS:
                # The CTAs of a program are a grid, and do not meet.
                accepted = {**dict.fromkeys(FEATURES.split(), True), "cta-exchange": False}
                for feature, (combiner, element) in PROBES.items():
                    try:
                        accepted[feature] = bool(
                            compiler.call(probe(combiner, element, route), seconds)
                        )
                    except Failure as failure:
                        accepted[feature] = failure.verdict != "refused"
                routes.append(Route(accepted, route, often_refused=OFTEN_REFUSED))
        build = build_id(f"jaxlib {jaxlib.__version__}", settings())
        return Description("mosaic", jax.__version__, routes, build, passes=describe_passes())

    def compile(self, program: Program) -> Compiled:
        try:
            return compile_source(_source_of(program), description_of(program), self.tracer)
        except Failure as failure:
            if OUT_OF_STEPS in failure.summary:
                _fail_as_a_part_does(program)
            raise

    def attachments(self, program: Program, data: Data | None, seconds: float) -> Attachments:
        try:
            source = _source_of(program)
        except Failure:
            return Attachments([])
        if isinstance(attempt(lambda _: self.compile(program), seconds)[0], Failure):
            data = None
        portable = (
            print_kernel(program, Transfers.EITHER) if TRANSFERS is Transfers.EARLY else source
        )
        return attachments(source, portable, program, data)
