"""The loop that answers lanesmith's requests."""

import dataclasses
import json
import os
import sys
from collections.abc import Callable
from typing import Any, Protocol

from .answers import Compiled, Description, Failure, File
from .paths import ptx_without_local_paths
from .program import Data, Program
from .report import Attachments
from .sandbox import CALLS_PER_CHILD, Sandbox
from .tracing import Tracer

PROTOCOL = 1
# Of the time that lanesmith allows, this much is used, so that the answer still arrives.
TIME_SHARE = 0.9


class Adapter(Protocol):
    """Only `compile` runs in a sandbox. The others use one of their own to run the compiler.

    An adapter whose compiler has passes also has a `tracer`, which is a Tracer. One may also have
    two patterns for the summary of a failure. `limitations` matches a rejection that the compiler
    means, which is `refused`, and `slips` the part of one that shows the compiler at fault."""

    def describe(self, features: dict[str, str], seconds: float) -> Description:
        """`features` has the group of each feature that this lanesmith knows."""

    def compile(self, program: Program) -> Compiled:
        """Raises a Failure if there is no PTX."""

    def attachments(
        self, program: Program, data: Data | None, seconds: float
    ) -> list[File] | Attachments:
        """What the compiler's maintainers want in a bug report."""


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return {name: each for name, each in fields.items() if each is not None}


class _Server:
    def __init__(self, adapter: Adapter, calls_per_child: int) -> None:
        self._adapter = adapter
        self._tracer: Tracer = getattr(adapter, "tracer", None) or Tracer()
        self.compiler = Sandbox(self._compile_in_child, calls_per_child)

    def answer(self, request: dict[str, Any]) -> Any:
        seconds = request["seconds"] * TIME_SHARE
        if request["request"] == "describe":
            return self._adapter.describe(request["features"], seconds)
        if request["request"] == "attachments":
            data = request["data"] and Data.read(request["data"])
            found = self._adapter.attachments(Program.read(request["program"]), data, seconds)
            return found if isinstance(found, Attachments) else Attachments(found)
        answer = self._compile(request, seconds)
        if detail := request.get("trace"):
            trace = self._tracer.take()
            answer["passes"] = trace.passes
            if trace.edges:
                answer["edges"] = trace.edges
            if detail == "ir":
                answer["stages"] = trace.stages
        return answer

    def _compile(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        try:
            # A compiler may keep the first architecture that it sees, as JAX does.
            compiled = self.compiler.call(request, seconds, request["program"]["arch"])
        except Failure as failure:
            verdict, summary = failure.verdict, failure.summary
            limitations, slips = (getattr(self._adapter, x, None) for x in ("limitations", "slips"))
            if verdict == "unsupported" and slips and (slip := slips.search(summary)):
                verdict, summary = "compile-error", slip[0]
            # What is the adapter's own fault is never the compiler's refusal.
            if verdict != "unsupported" and limitations and limitations.search(summary):
                verdict = "refused"
            return {"verdict": verdict, "summary": summary, "log": failure.log}
        return {**_plain(compiled), "ptx": ptx_without_local_paths(compiled.ptx)}

    def _compile_in_child(self, request: dict[str, Any]) -> Compiled:
        self._tracer.begin(request.get("skip", ()), request.get("trace"))
        return self._adapter.compile(Program.read(request["program"]))


def serve(start: Callable[[], Adapter], calls_per_child: int = CALLS_PER_CHILD) -> None:
    """Answers until the input ends. `start` imports the compiler, which may print as it likes.
    If one program can change how the next compiles, `calls_per_child` must be 1."""
    with open(os.dup(1), "w") as answers:
        os.dup2(2, 1)
        server = _Server(start(), calls_per_child)
        print(json.dumps({"protocol": PROTOCOL}), file=answers, flush=True)
        with server.compiler:
            for line in sys.stdin.buffer:
                answer = server.answer(json.loads(line))
                print(json.dumps(answer, default=_plain), file=answers, flush=True)
