"""Answers lanesmith's requests."""

import os
import re
import tempfile
import warnings
import zlib
from dataclasses import replace
from pathlib import Path

import triton
from triton._C import libtriton
from triton.backends.nvidia.compiler import get_ptxas

from lanesmith_adapter import Compiled, Data, Description, Failure, File, Program, Route, Sandbox

from . import probes
from .attachments import attachments
from .pipeline import SHARED_BYTES, compile_source
from .routes import LANGUAGE, TTGIR, WEIGHTS, source_of


def _build() -> str:
    """A checksum of the compiler: the head of its library, which has the linker's own hash of it,
    and the Python that lists its passes."""
    library, package = Path(libtriton.__file__), Path(triton.__file__).parent
    with library.open("rb") as file:
        checksum = zlib.crc32(file.read(1 << 20), library.stat().st_size & 0xFFFFFFFF)
    for folder in ("backends/nvidia", "compiler", "language"):
        for path in sorted((package / folder).glob("*.py")):
            checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"


class TritonAdapter:
    # The last is a deliberate rule: a callee may run in a warp-specialised region.
    limitations = re.compile(
        r"\bNYI\b|not (yet )?implemented|'ttng.cluster_barrier' op must be inside a kernel", re.I
    )

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory()
        os.environ["TRITON_CACHE_DIR"] = self._folder.name
        # Notices of future defaults would open the log of every finding.
        warnings.simplefilter("ignore")
        # Triton runs each ptxas once to learn its version. Here, every child inherits that.
        self._ptxas = {arch: get_ptxas(int(arch[3:])) for arch in SHARED_BYTES}

    def compile(self, program: Program) -> Compiled:
        os.chdir(self._folder.name)
        return compile_source(source_of(program, program.route))

    def describe(self, features: dict[str, str], seconds: float) -> Description:
        with Sandbox(self.compile) as compiler:
            found = [self._probe(compiler, route, seconds) for route in WEIGHTS]
        routes = [route for route in found if route]
        for route in routes:
            route.features = {name: has for name, has in route.features.items() if name in features}
        ptxas = {arch: os.path.abspath(tool.path) for arch, tool in self._ptxas.items()}
        versions = " and ".join(sorted({tool.version for tool in self._ptxas.values()}))
        build = f"{_build()}, ptxas {versions}"
        return Description("triton", triton.__version__, routes, build, ptxas)

    def _probe(
        self, compiler: Sandbox[Program, Compiled], name: str, seconds: float
    ) -> Route | None:
        accepted = dict.fromkeys(probes.CERTAIN[name], True)
        for feature, needs in probes.NEEDS.items():
            accepted[feature] = all(accepted[each] for each in needs)
            accepted[feature] &= name != LANGUAGE or feature not in probes.NOT_IN_LANGUAGE
            try:
                if accepted[feature]:
                    compiler.call(replace(probes.probe(feature), route=name), seconds)
            except Failure as failure:
                accepted[feature] = False
                if feature == probes.BASIC and name == TTGIR:
                    why = f"this Triton cannot compile a plain sum: {failure.summary}"
                    raise SystemExit(why) from failure
        if name == LANGUAGE:
            # Triton itself chooses which axis the CTAs share out.
            accepted["clusters"] = accepted["cross-cta"]
        # A buffer in a cluster is filled by a conversion.
        accepted["cta-exchange"] = accepted[
            "cross-cta" if name == LANGUAGE else "convert-in-cluster"
        ]
        return Route(accepted, name, WEIGHTS[name]) if accepted[probes.BASIC] else None

    def attachments(self, program: Program, data: Data | None, seconds: float) -> list[File]:
        return attachments(program, data, seconds)
