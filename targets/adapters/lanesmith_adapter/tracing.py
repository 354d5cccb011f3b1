"""Decides which passes are skipped, and records those that run."""

import json
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from .answers import Failure, PassRun, Stage
from .paths import without_local_paths

Detail = Literal["changes", "ir"]
Result = TypeVar("Result")


@dataclass
class Trace:
    passes: list[PassRun] = field(default_factory=list)
    stages: list[Stage] = field(default_factory=list)
    edges: list[int] = field(default_factory=list)


class Tracer:
    """An adapter that has passes keeps one as its `tracer`, and reports to it from `compile`.

    The record is a file, so that it outlives a child that crashes or hangs. IR may be any object:
    it is printed with `str` only if the request wants its text."""

    def __init__(self, optional: Iterable[str] = ()) -> None:
        self._optional = frozenset(optional)
        self._journal = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._skipped: frozenset[str] = frozenset()
        self._detail: Detail | None = None
        self._runs = Counter[str]()

    def __del__(self) -> None:
        self._journal.close()

    def begin(self, skip: Iterable[str] = (), detail: Detail | None = None) -> None:
        """Starts a compilation, in the process that does it."""
        self._skipped, self._detail = frozenset(skip), detail
        self._runs.clear()
        if required := {each.partition("#")[0] for each in self._skipped} - self._optional:
            raise Failure("unsupported", f"'{min(required)}' is not an optional pass")

    @property
    def is_recording(self) -> bool:
        return self._detail is not None

    @property
    def wants_ir(self) -> bool:
        return self._detail == "ir"

    @property
    def is_idle(self) -> bool:
        """Whether the compiler may run with no hooks at all."""
        return not self._skipped and not self.is_recording

    def skips(self, name: str) -> bool:
        """Ask once for each run of a pass, since this counts them."""
        self._runs[name] += 1
        return name in self._skipped or f"{name}#{self._runs[name]}" in self._skipped

    def start(self, name: str, before: object) -> None:
        """If no `finish` follows, this is the pass that failed."""
        self._write("start", name, before)

    def finish(self, changed: bool, after: object, touched: Iterable[str] = ()) -> None:
        """`touched` names the kinds of op that the pass added, removed or changed."""
        self._write("finish", [changed, sorted(touched)], after if changed else None)

    def took(self, edges: list[int]) -> None:
        self._write("edges", edges, None)

    def translate(self, name: str, before: object, work: Callable[[], Result]) -> Result:
        """Runs a pass from one language to another, such as a front end or a back end."""
        self.start(name, before)
        result = work()
        self.finish(True, result)
        return result

    def stage(self, name: str, ir: object) -> None:
        if self.wants_ir:
            self._write("stage", name, ir)

    def _write(self, kind: str, value: object, ir: object) -> None:
        if self.is_recording:
            text = without_local_paths(str(ir)) if self.wants_ir and ir is not None else None
            self._journal.write(json.dumps([kind, value, text]).encode() + b"\n")

    def take(self) -> Trace:
        """What has been recorded since the last call, by this process or by its children."""
        self._journal.seek(0)
        # A child may be killed in the middle of a line.
        *lines, _ = self._journal.read().split(b"\n")
        self._journal.seek(0)
        self._journal.truncate()
        trace = Trace()
        records: Iterable[list[Any]] = map(json.loads, lines)
        for kind, value, text in records:
            if kind == "stage":
                trace.stages.append(Stage(value, text))
            elif kind == "start":
                trace.passes.append(PassRun(value, changed=False, failed=True, before=text))
            elif kind == "edges":
                trace.edges = value
            else:
                run, (changed, touched) = trace.passes[-1], value
                before = run.before if changed else None
                trace.passes[-1] = PassRun(run.name, changed, None, before, text, touched or None)
        return trace
