"""The library's side of `skip` and `trace`, with a toy compiler."""

import json
import re
import sys
import unittest

from conversation import Conversation, names
from harness import ROOT

INPUTS = ROOT / "tests/targets/Inputs"
MANUAL = (ROOT / "docs/protocol.md").read_text()
EXAMPLES = [json.loads(each) for each in re.findall(r"```json\n(.*?)\n```", MANUAL, re.S)]
(PROGRAM,) = (each for each in EXAMPLES if "functions" in each)


class TracingTest(unittest.TestCase):
    def start(self, habit, script="staged_adapter.py"):
        adapter = Conversation([sys.executable, INPUTS / script, habit])
        self.addCleanup(adapter.close)
        return adapter

    def test_the_manuals_trace_is_what_the_library_gives(self):
        (example,) = (each for each in EXAMPLES if "stages" in each)
        answer = self.start("abort").compile(PROGRAM, trace="ir")
        self.assertEqual({name: answer[name] for name in example}, example)

    def test_runs_are_counted_with_the_skipped_ones_and_afresh_for_each_program(self):
        adapter = self.start("work")
        for skip, ptx, changed in (
            (["fold"], "X + 0", [True]),
            (["fold#1"], "X", [True, True]),
            (["fold#2"], "X", [True, True]),
            (["fold#1", "fold#2"], "X + 0", [True]),
            (["fold#3"], "X", [True, False, True]),
            ([], "X", [True, False, True]),
        ):
            self.assertEqual(adapter.compile(PROGRAM, skip=skip)["ptx"], ptx, skip)
            answer = adapter.compile(PROGRAM, skip=skip, trace="changes")
            self.assertEqual([run["changed"] for run in answer["passes"]], changed, skip)

    def test_a_required_pass_is_never_skipped(self):
        answer = self.start("work").compile(PROGRAM, skip=["lower"])
        self.assertEqual(answer["verdict"], "unsupported")
        self.assertIn("'lower' is not an optional pass", answer["summary"])

    def test_the_pass_that_fails_is_the_last(self):
        for habit, verdict, seconds in (
            ("abort", "compile-crash", 300),
            ("raise", "compile-error", 300),
            ("hang", "timeout", 2),
        ):
            answer = self.start(habit).compile(PROGRAM, trace="changes", seconds=seconds)
            self.assertEqual(answer["verdict"], verdict)
            self.assertEqual(names(answer["passes"]), ["fold", "fold", "lower"])
            self.assertEqual([run.get("failed") for run in answer["passes"]], [None, None, True])

    def test_a_summary_has_no_local_path(self):
        answer = self.start("raise").compile(PROGRAM)
        self.assertEqual(answer["summary"], "cannot open staged_adapter.py")

    def test_an_adapter_with_no_tracer_has_no_passes(self):
        adapter = self.start("decline", "unruly_adapter.py")
        answer = adapter.compile(PROGRAM, trace="ir")
        self.assertEqual((answer["verdict"], answer["passes"]), ("refused", []))
        self.assertEqual(adapter.passes(), {})
        self.assertEqual(names(adapter.attachments(PROGRAM)["files"]), ["notes/arch.txt"])


if __name__ == "__main__":
    unittest.main()
