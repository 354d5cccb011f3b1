"""An adapter whose compiler does what its argument names."""

import os
import re
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "targets/adapters"))

from lanesmith_adapter import Description, Failure, File, Route, serve  # noqa: E402


class Unruly:
    limitations = re.compile("not implemented")

    def describe(self, features, seconds):
        accepted = dict.fromkeys(["i32", "add", "max", "rank-1", "blocked"], True)
        return Description("unruly", "1", [Route(accepted)])

    def compile(self, program):
        print("chatter on standard output")
        habit = sys.argv[1]
        if habit == "abort":
            print(f"cc: Lower.cpp:7: Assertion `warps < {program.warps}' failed.", flush=True)
            os.abort()
        if habit == "hang":
            time.sleep(600)
        if habit == "decline":
            raise Failure("compile-error", "sums are not implemented")
        raise KeyError("oops")

    def attachments(self, program, data, seconds):
        return [File("notes/arch.txt", program.arch)]


serve(Unruly)
