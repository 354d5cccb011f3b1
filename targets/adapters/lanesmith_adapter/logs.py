"""Makes a failure's summary and log from what the compiler printed."""

import re

from .answers import Failure, Verdict
from .paths import without_local_paths

REPRODUCER_NAME = "reproducer.mlir"

# Compilers that catch their own aborts still print these.
ABORT = re.compile(r"Assertion .* failed|LLVM ERROR: .*|.*\n?UNREACHABLE executed|Fatal Python .*")
DIAGNOSTIC = re.compile(r"\berror: (.*)")
# MLIR prints the whole module with an error.
MODULE_DUMP = re.compile(r"^#\w+ = .*\n|^module .*\n(?: .*\n)*}.*\n|^{-#\n(?: .*\n)*#-}\n", re.M)
# Its reproducer is a module, followed by the pipeline that fails on it.
REPRODUCER = re.compile(
    r"^(?:#\w+ = .*\n)*module .*\n(?: .*\n|\n)*}.*\n(?:#\w+ = .*\n|\n)*{-#\n(?: .*\n)*#-}\n", re.M
)
REPRODUCER_PLACE = re.compile(r"(?<=reproducer generated at `)[^`]*")


def explain(failure: Failure, printed: str) -> Failure:
    """Names the assertion or the first diagnostic, since findings are grouped by the summary."""
    verdict: Verdict = failure.verdict
    summary, log = failure.summary, without_local_paths(printed)
    if reproducer := REPRODUCER.search(log):
        log = REPRODUCER_PLACE.sub(REPRODUCER_NAME, log.replace(reproducer[0], ""))
    log = re.sub(r"\n+", "\n", MODULE_DUMP.sub("", log))
    if verdict in ("compile-crash", "compile-error", "refused"):
        if verdict != "refused" and (abort := ABORT.search(log)):
            verdict, summary = "compile-crash", " ".join(abort[0].split())
        elif diagnostic := DIAGNOSTIC.search(log):
            summary = diagnostic[1]
    elif verdict == "unsupported" and (diagnostic := DIAGNOSTIC.search(log)):
        summary += f": {diagnostic[1]}"
    explained = Failure(
        verdict, without_local_paths(summary), log + without_local_paths(failure.log)
    )
    explained.reproducer = reproducer[0] if reproducer else ""
    return explained
