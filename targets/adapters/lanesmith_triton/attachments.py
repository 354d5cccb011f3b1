"""What Triton's maintainers ask for in a bug report."""

import os
import re
import shlex
import tempfile
from pathlib import Path

from lanesmith_adapter import Compiled, Data, Failure, File, Program, Sandbox

from .environment import settings
from .pipeline import compile_source
from .repro import print_repro
from .routes import GLUON, TTGIR, source_of
from .source import Source

# The instructions through which threads meet.
EXCHANGE = re.compile(r"\b(?:shfl|redux|bar|barrier|mapa|call|(?:ld|st)(?:matrix|\.shared))[\w.:]*")


def _attempt(source: Source, seconds: float) -> tuple[Compiled | Failure, list[File]]:
    """The stages go to disk as they end, so that a crash leaves those before it."""
    with tempfile.TemporaryDirectory() as folder:
        stages = Path(folder, "stages")
        stages.mkdir()

        def work(_: None) -> Compiled:
            os.chdir(folder)
            return compile_source(
                source, lambda name, module: (stages / f"kernel.{name}").write_text(str(module))
            )

        outcome: Compiled | Failure
        try:
            with Sandbox(work) as compiler:
                outcome = compiler.call(None, seconds)
        except Failure as failure:
            outcome = failure
        return outcome, [File(f"stages/{p.name}", p.read_text()) for p in sorted(stages.iterdir())]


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
    return File("bisect.sh", text, executable=True)


def attachments(program: Program, data: Data | None, seconds: float) -> list[File]:
    try:
        source = source_of(program, program.route)
    except Failure:
        return []
    outcome, files = _attempt(source, seconds / 3)
    compiles = isinstance(outcome, Compiled)
    files += [File(source.file_name, source.text), _bisect_script(compiles)]

    repros = {"repro.py": source}
    if program.route == TTGIR:
        # Gluon is easier to read, but it is optimised first and lacks tensor arguments. So it
        # stands in only where Triton treats it as it does the TTGIR.
        gluon = source_of(program, GLUON)
        if _behaviour(_attempt(gluon, seconds / 3)[0]) == _behaviour(outcome):
            repros = {"repro.py": gluon, "repro_ttgir.py": source}
    for name, each in repros.items():
        files.append(File(name, print_repro(name, each, data if compiles else None)))
    return files
