"""Runs a compiler in a forked child, so that an abort costs a fork and not a new interpreter."""

import multiprocessing
import os
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar, cast

from .answers import Failure, Stage
from .logs import explain
from .tracing import Tracer

Argument = TypeVar("Argument")
Result = TypeVar("Result")

# A compiler's caches and leaks go with its process.
CALLS_PER_CHILD = 200
MOST_LOG_BYTES = 1 << 20


def discard_log() -> None:
    """For the child: what it has printed so far cannot explain a later failure."""
    sys.stdout.flush()
    os.ftruncate(2, 0)
    os.lseek(2, 0, os.SEEK_SET)


class Sandbox(Generic[Argument, Result]):
    """Calls `work` in a child that is kept for the next call, unless this one fails."""

    def __init__(self, work: Callable[[Argument], Result], calls: int = CALLS_PER_CHILD) -> None:
        self._work, self._most_calls = work, calls
        self._log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._child: tuple[int, Connection[Any, Any]] | None = None
        self._calls, self._setting = 0, ""

    def __enter__(self) -> "Sandbox[Argument, Result]":
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._log.close()

    def call(self, argument: Argument, seconds: float, setting: str = "") -> Result:
        """Raises a Failure, with what the child printed, if it raises one, dies or hangs. Calls
        share a child only if they have the same `setting`."""
        if self._calls >= self._most_calls or setting != self._setting:
            self._stop()
        self._setting = setting
        _, pipe = self._child or self._start()
        self._calls += 1
        self._log.seek(0)
        self._log.truncate()
        outcome: Result | Failure
        try:
            pipe.send(argument)
            late = Failure("timeout", f"the compiler gave no answer in {seconds:.0f} s")
            outcome = pipe.recv() if pipe.poll(seconds) else late
        except (EOFError, OSError):
            outcome = Failure("compile-crash", f"the compiler ended with {self._stop(wait=True)}")
        if not isinstance(outcome, Failure):
            return cast(Result, outcome)
        # A compiler that has failed may have left its own state broken.
        self._stop()
        self._log.seek(0)
        raise explain(outcome, self._log.read(MOST_LOG_BYTES).decode(errors="replace"))

    def _start(self) -> "tuple[int, Connection[Any, Any]]":
        ours, theirs = multiprocessing.Pipe()
        sys.stdout.flush()
        if (pid := os.fork()) == 0:
            try:
                ours.close()
                self._serve(theirs)
            finally:
                os._exit(1)
        theirs.close()
        self._child, self._calls = (pid, ours), 0
        return self._child

    def _serve(self, pipe: "Connection[Any, Any]") -> None:
        os.dup2(self._log.fileno(), 1)
        os.dup2(self._log.fileno(), 2)
        while True:
            argument = pipe.recv()
            outcome: Result | Failure
            try:
                outcome = self._work(argument)
            except Failure as failure:
                outcome = failure
            except Exception as error:
                summary = f"the adapter failed: {type(error).__name__}: {error}"
                outcome = Failure("unsupported", summary, traceback.format_exc())
            sys.stdout.flush()
            pipe.send(outcome)

    def _stop(self, wait: bool = False) -> str:
        """Says how the child ended."""
        if not self._child:
            return ""
        (pid, pipe), self._child = self._child, None
        pipe.close()
        if not wait:
            os.kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        if status >= 0:
            return f"exit status {status}"
        return f"signal {-status} ({signal.strsignal(-status)})"


def attempt(
    work: Callable[[Tracer], Result], seconds: float
) -> tuple[Result | Failure, list[Stage]]:
    """Compiles once in a sandbox, for a report. Also gives the stages that ended."""
    tracer = Tracer()

    def traced(_: None) -> Result:
        tracer.begin(detail="ir")
        return work(tracer)

    outcome: Result | Failure
    try:
        with Sandbox(traced) as compiler:
            outcome = compiler.call(None, seconds)
    except Failure as failure:
        outcome = failure
    return outcome, tracer.take().stages
