"""Answers lanesmith's requests."""

import re

import tvm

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

from .attachments import attachments, dependencies
from .environment import settings
from .graph import print_graph
from .nvrtc import Nvrtc
from .passes import OPTIONAL, describe_passes
from .pipeline import compile_source
from .scheduled import print_scheduled

ROUTES = {"": print_scheduled, "relax": print_graph}
CONSTRUCTS = """tuples partial all-reduce inexact-sums special-floats broadcast convert elementwise
casts stages temporaries division splats transposes flips reshapes joins gathers ragged
ragged-threads"""


class TvmAdapter:
    limitations = re.compile("No matched reducer for the identity and the combiner")

    def __init__(self) -> None:
        self.tracer, self._nvrtc = Tracer(OPTIONAL), Nvrtc()
        # Each child then starts with TVM's modules loaded, and the headers compiled.
        # The graph goes first, since its passes come first.
        self.tracer.begin(detail="changes")
        for route in reversed(ROUTES):
            try:
                self.compile(probe("addi", "i32", route))
            except Failure as failure:
                raise SystemExit(f"this TVM cannot compile a sum: {failure.summary}") from failure
        self._passes = describe_passes([run.name for run in self.tracer.take().passes])
        self.tracer.begin()

    def describe(self, features: dict[str, str], seconds: float) -> Description:
        accepted = {
            name: group != "construct" or name in CONSTRUCTS.split()
            for name, group in features.items()
        }
        accepted["xor-bases"] = False
        with Sandbox(self.compile) as compiler:
            try:
                compiler.call(probe("ori", "i32"), seconds)
            except Failure as failure:
                # The scheduler of some releases cannot match a combiner with a bitwise op.
                if self.limitations.search(failure.summary):
                    accepted |= dict.fromkeys(["and", "or", "xor"], False)
        build = build_id(", ".join(dependencies()), settings())
        routes = [Route(accepted, name) for name in ROUTES]
        return Description("tvm", tvm.__version__, routes, build, passes=self._passes)

    def compile(self, program: Program) -> Compiled:
        return compile_source(
            ROUTES[program.route](program), program.arch, self._nvrtc, self.tracer
        )

    def attachments(self, program: Program, data: Data | None, seconds: float) -> Attachments:
        try:
            source = ROUTES[program.route](program)
        except Failure:
            return Attachments([])
        return attachments(source, program.arch, data, self._nvrtc, seconds)
