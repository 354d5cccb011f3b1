"""A compiler for AMD alone. Its pass `rare` changes only a sort of 16-bit integers."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "targets/adapters"))

from lanesmith_adapter import Description, Failure, Pass, Route, Tracer, serve  # noqa: E402


class Picky:
    def __init__(self):
        self.tracer = Tracer()

    def describe(self, features, seconds):
        route = Route(dict.fromkeys(features, True), architectures=["gfx942"])
        elsewhere = Route(route.features, "elsewhere", architectures=["gfx950"])
        return Description("picky", "1", [route, elsewhere], passes=[Pass("rare"), Pass("lower")])

    def compile(self, program):
        kinds = {f"{op.name} {v.type.element}" for op in program.walk() for v in op.results}
        self.tracer.start("rare", "")
        self.tracer.finish("sort i16" in kinds, "")
        self.tracer.start("lower", "")
        self.tracer.finish(True, "", kinds)
        self.tracer.took([len(program.functions)])
        raise Failure("compiled", "")


serve(Picky)
