"""Answers lanesmith's requests."""

import re
import tempfile
from pathlib import Path

import tvm
import tvm_ffi
from cuda.bindings.nvrtc import nvrtcVersion

from lanesmith_adapter import Compiled, Data, Description, Failure, File, Program, Route, Sandbox
from lanesmith_adapter.environment import build_id
from lanesmith_adapter.probe import probe

from .environment import settings
from .graph import print_graph
from .nvrtc import Nvrtc
from .pipeline import compile_source
from .repro import print_repro
from .scheduled import print_scheduled

ROUTES = {"": print_scheduled, "relax": print_graph}
CONSTRUCTS = """tuples partial all-reduce inexact-sums special-floats broadcast convert elementwise
casts stages temporaries"""


class TvmAdapter:
    limitations = re.compile("No matched reducer for the identity and the combiner")

    def __init__(self) -> None:
        self._nvrtc = Nvrtc()
        # Each child then starts with TVM's modules loaded, and the headers compiled.
        for route in ROUTES:
            try:
                self.compile(probe("addi", "i32", route))
            except Failure as failure:
                raise SystemExit(f"this TVM cannot compile a sum: {failure.summary}") from failure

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
        binaries = "tvm-ffi {0}, NVRTC {2}.{3}".format(tvm_ffi.__version__, *nvrtcVersion())
        routes = [Route(accepted, name) for name in ROUTES]
        return Description("tvm", tvm.__version__, routes, build_id(binaries, settings()))

    def compile(self, program: Program) -> Compiled:
        return compile_source(ROUTES[program.route](program), program.arch, self._nvrtc)

    def attachments(self, program: Program, data: Data | None, seconds: float) -> list[File]:
        try:
            source = ROUTES[program.route](program)
        except Failure:
            return []
        # The stages go to disk as they end, so that a crash leaves those before it.
        with tempfile.TemporaryDirectory() as folder:

            def keep(name: str, stage: object) -> None:
                Path(folder, name).write_text(str(stage))

            def compile_for(arch: str) -> Compiled:
                return compile_source(source, arch, self._nvrtc, keep)

            try:
                with Sandbox(compile_for) as compiler:
                    compiler.call(program.arch, seconds)
            except Failure:
                data = None
            stages = [
                File(f"stages/{p.name}", p.read_text()) for p in sorted(Path(folder).iterdir())
            ]
        return [File("repro.py", print_repro(source, program.arch, data)), *stages]
