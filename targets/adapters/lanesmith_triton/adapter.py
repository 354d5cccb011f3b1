"""Answers lanesmith's requests."""

import os
import re
import tempfile
import warnings
import zlib
from pathlib import Path

import triton
from triton._C import libtriton
from triton.backends.nvidia.compiler import get_ptxas

from lanesmith_adapter import (
    Attachments,
    Compiled,
    Data,
    Description,
    Failure,
    Program,
    Sandbox,
    Tracer,
)
from lanesmith_adapter.answers import ARCHITECTURES
from lanesmith_adapter.environment import build_id

from . import probes
from .attachments import attachments
from .environment import settings
from .passes import OPTIONAL, describe_passes
from .pipeline import compile_source
from .ptxas import ptxas_options
from .routes import TTGIR, WEIGHTS, source_of
from .source import Source
from .survey import pass_names

PROBE_SECONDS = 30


def _build() -> str:
    """A checksum of the compiler: the head of its library, which has the linker's own hash of it,
    and the Python that lists its passes."""
    library, package = Path(libtriton.__file__), Path(triton.__file__).parent
    with library.open("rb") as file:
        checksum = zlib.crc32(file.read(1 << 20), library.stat().st_size & 0xFFFFFFFF)
    for folder in ("backends/nvidia", "backends/amd", "compiler", "language"):
        for path in sorted((package / folder).glob("*.py")):
            checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"


class TritonAdapter:
    # Then come deliberate rules. A callee may run in a warp-specialised region, and Proton wants
    # one function in which each scope has one start and one end, and knows only some of
    # AMD's GPUs.
    limitations = re.compile(
        r"\bNYI\b|not (yet )?implemented|TODO: unsupported"
        r"|'ttng.cluster_barrier' op must be inside a kernel"
        r"|only one function per module|The scope name '|^We don't support"
        r"|^warp-specialized kernels requires num_warps|^LLVM ERROR: unsupported arch"
        r"|^only top-level kernel functions can be warp-specialized",
        re.I,
    )
    # A kernel in Python does not spell the type of a result, so the front end chose it. The second
    # is a limitation that only the verifier reports.
    slips = re.compile(r"(?<=during parsing: )('[\w.]+' op inferred type\(s\)|We don't support).*")

    def __init__(self) -> None:
        self.tracer = Tracer(OPTIONAL)
        self._folder = tempfile.TemporaryDirectory()
        os.environ["TRITON_CACHE_DIR"] = self._folder.name
        # Notices of future defaults would open the log of every finding.
        warnings.simplefilter("ignore")
        # Triton runs each ptxas once to learn its version. Here, every child inherits that.
        self._ptxas = {arch: get_ptxas(int(arch[3:])) for arch in ARCHITECTURES}
        with Sandbox(self._compile) as compiler:
            self._converts_among_ctas = not probes.failure_of(
                compiler, "convert-in-cluster", TTGIR, PROBE_SECONDS
            )

    def _compile(self, source: Source) -> Compiled:
        os.chdir(self._folder.name)
        return compile_source(source, self.tracer)

    def compile(self, program: Program) -> Compiled:
        source = source_of(program, program.route)
        self.tracer.stage("source", source.text)
        # Even if no element leaves its CTA. The release's own reason, "NYI", is never printed.
        if source.changes_block_bases() and not self._converts_among_ctas:
            raise Failure("refused", "this Triton has no conversion that changes the block bases")
        return self._compile(source)

    def describe(self, features: dict[str, str], seconds: float) -> Description:
        with Sandbox(self._compile) as compiler:
            found = [probes.route(compiler, name, seconds) for name in WEIGHTS]
        routes = [route for route in found if route]
        has_markers = any(route.features["markers"] for route in routes)
        for route in routes:
            route.features = {name: has for name, has in route.features.items() if name in features}
        ptxas = {arch: os.path.abspath(tool.path) for arch, tool in self._ptxas.items()}
        versions = " and ".join(sorted({tool.version for tool in self._ptxas.values()}))
        build = build_id(f"{_build()}, ptxas {versions}", settings())
        with Sandbox(pass_names) as surveyor:
            passes = describe_passes(surveyor.call(has_markers, seconds))
        options = ptxas_options()
        return Description("triton", triton.__version__, routes, build, ptxas, options, passes)

    def attachments(self, program: Program, data: Data | None, seconds: float) -> Attachments:
        return attachments(program, data, seconds)
