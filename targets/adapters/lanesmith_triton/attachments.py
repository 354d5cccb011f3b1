"""What Triton's maintainers ask for in a bug report."""

import os
import re
import shlex
import tempfile
from pathlib import Path

import triton

from lanesmith_adapter import (
    Attachments,
    Compiled,
    Data,
    Failure,
    File,
    Listing,
    Op,
    Program,
    Report,
    Section,
    Tracer,
)
from lanesmith_adapter.logs import REPRODUCER_NAME
from lanesmith_adapter.report import environment_of
from lanesmith_adapter.sandbox import attempt

from .environment import settings
from .pipeline import compile_source
from .repro import print_repro
from .routes import GLUON, TTGIR, source_of
from .source import Source

# The instructions through which threads meet.
EXCHANGE = re.compile(r"\b(?:shfl|redux|bar|barrier|mapa|call|(?:ld|st)(?:matrix|\.shared))[\w.:]*")
SECTIONS = [
    Section("Describe the bug", ["summary", "source", "expected", "actual", "pass", "steps"]),
    Section("Environment details", ["environment"]),
]
SCOPE = Section(
    "Scope",
    text="The manual promises `warp_specialize` only for simple loops of a product on Blackwell. "
    "This kernel goes beyond that, so a clear error would be a fair answer.",
)
COMPILES = "compiles the kernel{}, and needs only Triton"
RUNS = (
    "runs the kernel{} and compares its result, and needs Triton, PyTorch and an NVIDIA GPU. "
    "With no GPU, run python -m lanesmith --arch {} {}"
)
BISECTS = "judges a commit for git bisect run, and needs lanesmith and a checkout of Triton"
REPRODUCES = "runs the failing pass on its input, and needs triton-opt --run-reproducer"


def _attempt(source: Source, seconds: float) -> tuple[Compiled | Failure, list[File]]:
    """Also gives the stages that ended."""
    with tempfile.TemporaryDirectory() as folder:

        def work(tracer: Tracer) -> Compiled:
            os.chdir(folder)
            return compile_source(source, tracer)

        outcome, stages = attempt(work, seconds)
    return outcome, [File(f"stages/kernel.{each.name}", each.text) for each in stages]


def _behaviour(outcome: Compiled | Failure) -> object:
    if isinstance(outcome, Failure):
        return outcome.verdict, outcome.summary
    return outcome.kernels[0].shared, EXCHANGE.findall(outcome.ptx)


def _bisect_script(compiles: bool) -> File:
    text = Path(__file__).with_name("bisect.sh").read_text()
    exports = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in settings().items())
    text = text.replace("\nfailures=", f"\n{exports}failures=", 1)
    if not compiles:
        text = re.sub("(?m)^failures=.*", 'failures="compile-crash compile-error timeout"', text)
    return File("bisect.sh", text, executable=True, purpose=BISECTS)


def _specializes_beyond_the_manual(program: Program) -> bool:
    def is_simple(loop: Op) -> bool:
        names = [op.name for op in loop.blocks[0].walk()]
        return names.count("dot") == 1 and not {"if", "call", "reduce", "scan"} & set(names)

    loops = [op for op in program.walk() if "warp_specialize" in op.attributes]
    return any(program.arch != "sm_100" or not is_simple(loop) for loop in loops)


def _report(source: Source) -> Report:
    language = "mlir" if source.language == "ttgir" else "python"
    environment = environment_of([f"Triton {triton.__version__}"], settings())
    sections = SECTIONS + [SCOPE] * _specializes_beyond_the_manual(source.program)
    return Report("Triton", Listing(source.file_name, language, source.text), environment, sections)


def attachments(program: Program, data: Data | None, seconds: float) -> Attachments:
    try:
        source = source_of(program, program.route)
    except Failure:
        return Attachments([])
    outcome, files = _attempt(source, seconds / 3)
    compiles = isinstance(outcome, Compiled)
    files += [File(source.file_name, source.text), _bisect_script(compiles)]
    if isinstance(outcome, Failure) and outcome.reproducer:
        files.append(File(REPRODUCER_NAME, outcome.reproducer, purpose=REPRODUCES))

    repros = {"repro.py": source}
    if program.route == TTGIR:
        # Gluon is easier to read, but it is optimised first and lacks tensor arguments. So it
        # stands in only where Triton treats it as it does the TTGIR.
        gluon = source_of(program, GLUON)
        if _behaviour(_attempt(gluon, seconds / 3)[0]) == _behaviour(outcome):
            repros = {"repro.py": gluon, "repro_ttgir.py": source}
    data = data if compiles else None
    for name, each in repros.items():
        origin = " from TTGIR" * (each.language == "ttgir")
        purpose = (RUNS if data else COMPILES).format(origin, program.arch, name)
        files.append(File(name, print_repro(name, each, data), purpose=purpose))
    return Attachments(files, _report(repros["repro.py"]))
