"""The loop that answers lanesmith's requests."""

import dataclasses
import json
import os
import re
import sys
from collections.abc import Callable
from typing import Any, Protocol

from .answers import Compiled, Description, Failure, File
from .program import Data, Program
from .sandbox import CALLS_PER_CHILD, Sandbox

PROTOCOL = 1
# Of the time that lanesmith allows, this much is used, so that the answer still arrives.
TIME_SHARE = 0.9


class Adapter(Protocol):
    """Only `compile` runs in a sandbox. The others use one of their own to run the compiler."""

    # Matches the summary of a rejection that the compiler means, which makes it `refused`.
    limitations: re.Pattern[str]

    def describe(self, features: dict[str, str], seconds: float) -> Description:
        """`features` has the group of each feature that this lanesmith knows."""

    def compile(self, program: Program) -> Compiled:
        """Raises a Failure if there is no PTX."""

    def attachments(self, program: Program, data: Data | None, seconds: float) -> list[File]:
        """What the compiler's maintainers want in a bug report."""


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return {name: each for name, each in fields.items() if each is not None}


def _answer(adapter: Adapter, compiler: Sandbox[Any, Compiled], request: dict[str, Any]) -> Any:
    seconds = request["seconds"] * TIME_SHARE
    if request["request"] == "describe":
        return adapter.describe(request["features"], seconds)
    if request["request"] == "attachments":
        data = request["data"] and Data.read(request["data"])
        return {"files": adapter.attachments(Program.read(request["program"]), data, seconds)}
    try:
        # A compiler may keep the first architecture that it sees, as JAX does.
        return compiler.call(request["program"], seconds, request["program"]["arch"])
    except Failure as failure:
        # What is the adapter's own fault is never the compiler's refusal.
        is_meant = failure.verdict != "unsupported" and adapter.limitations.search(failure.summary)
        verdict = "refused" if is_meant else failure.verdict
        return {"verdict": verdict, "summary": failure.summary, "log": failure.log}


def serve(start: Callable[[], Adapter], calls_per_child: int = CALLS_PER_CHILD) -> None:
    """Answers until the input ends. `start` imports the compiler, which may print as it likes.
    If one program can change how the next compiles, `calls_per_child` must be 1."""
    with open(os.dup(1), "w") as answers:
        os.dup2(2, 1)
        adapter = start()
        print(json.dumps({"protocol": PROTOCOL}), file=answers, flush=True)
        with Sandbox[Any, Compiled](
            lambda fields: adapter.compile(Program.read(fields)), calls_per_child
        ) as compiler:
            for line in sys.stdin.buffer:
                answer = _answer(adapter, compiler, json.loads(line))
                print(json.dumps(answer, default=_plain), file=answers, flush=True)
