"""An adapter whose compiler has passes over a string. Its argument says what `lower` does."""

import os
import re
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "targets/adapters"))

from lanesmith_adapter import Compiled, Description, Failure, Pass, Tracer, serve  # noqa: E402


def lower(text):
    if sys.argv[1] == "abort":
        os.abort()
    if sys.argv[1] == "hang":
        time.sleep(600)
    if sys.argv[1] == "raise":
        raise Failure("compile-error", f"cannot open {__file__}")
    return text.upper()


class Staged:
    limitations = re.compile("(?!)")

    def __init__(self):
        self.tracer = Tracer(optional=["fold"])

    def describe(self, features, seconds):
        passes = [Pass("fold", optional=True), Pass("lower", lowers=["reduce", "barrier"])]
        return Description("staged", "1", [], passes=passes)

    def compile(self, program):
        text = "x + 0"
        self.tracer.stage("source", text)
        for _ in range(2):
            if not self.tracer.skips("fold"):
                self.tracer.start("fold", before := text)
                text = text.removesuffix(" + 0")
                self.tracer.finish(text != before, text)
        return Compiled(self.tracer.translate("lower", text, lambda: lower(text)), [])


serve(Staged)
