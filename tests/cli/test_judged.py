"""Exit 0 means that the work was judged."""

import json
import os
import shlex
import sys
import unittest

from harness import CASE, FAULT, INPUTS, CommandTest

REFUSED = ("refused", "a tile of 64 rows is not supported")
UNSUPPORTED = ("unsupported", "the adapter cannot say this")
CAMPAIGN = ("fuzz", "--seed", 1, "--count", 12, "--assemble", "none", "--jobs", 1)


class Judged(CommandTest):
    def command(self, name, answers, **more):
        self.write(f"{name}.json", json.dumps({"build": name, "answers": answers, **more}))
        script = INPUTS / "scripted_compiler.py"
        return shlex.join([sys.executable, str(script), str(self.folder / f"{name}.json")])

    def target(self, *answers, **more):
        return "--target", "exec:" + self.command("a", answers, **more)

    def interpreter(self, name, *answers):
        """Stands in for a Python that holds Triton."""
        path = self.folder / self.write(name, f"#!/bin/sh\nexec {self.command(name, answers)}\n")
        path.chmod(0o700)
        return path

    def test_a_campaign_that_judged_nothing_exits_3_with_the_reasons(self):
        command = (*CAMPAIGN, *self.target(REFUSED, UNSUPPORTED), "--max-unsupported", 100)
        summary = self.json(*command, status=3)
        self.assertEqual(summary["refusals"], {REFUSED[1]: summary["verdicts"]["refused"]})
        self.assertEqual(
            summary["unsupported"], {UNSUPPORTED[1]: summary["verdicts"]["unsupported"]}
        )
        output = self.lanesmith(*command, status=3).stdout
        self.assertRegex(output, rf"Too many were refused.*\n +\d+  {REFUSED[1]}")
        self.assertIn("No program was judged", output)

    def test_a_few_known_failures_do_not_make_up_for_refusing_the_rest(self):
        crash = ("compile-crash", "Assertion failed")
        command = (*CAMPAIGN, *self.target(REFUSED, REFUSED, crash, REFUSED))
        verdicts = self.json(*command, status=1)["verdicts"]
        self.assertLess(verdicts["compile-crash"], verdicts["refused"])
        self.lanesmith("findings", 1, "--mark", "known")
        self.lanesmith(*command, status=3)

    def test_check_exits_3_when_its_cases_were_refused(self):
        self.assertEqual(
            self.json("check", CASE, *self.target(REFUSED), status=3)["verdict"], "refused"
        )

    def test_a_baseline_gets_a_table_of_every_pair_of_verdicts(self):
        error, late = ("compile-error", "no"), ("timeout", "late")
        base = self.interpreter("base", error, REFUSED)
        change = self.interpreter("change", late, REFUSED)
        command = (*CAMPAIGN, "--target", "triton", "--python", change, "--baseline", base)
        summary = self.json(*command, status=1)
        verdicts = summary["verdicts"]
        self.assertEqual(
            summary["baseline"],
            {
                "compile-error": {"timeout": verdicts["timeout"]},
                "refused": {"refused": verdicts["refused"]},
            },
        )
        self.assertTrue(all(finding["regression"] for finding in summary["findings"]))
        self.assertIn("gives compile-error on scripted 1", self.lanesmith("findings", 1).stdout)

        command = (*CAMPAIGN, "--target", "triton", "--python", base, "--baseline", change)
        output = self.lanesmith(*command, "--db", "other.db", status=(0, 3)).stdout
        self.assertRegex(
            output, rf"refused +compile-error\n.*\n +timeout +\. +{verdicts['timeout']}\n"
        )
        self.assertEqual(self.json("findings", "--db", "other.db")["findings"], [])

    def test_attachments_with_names_that_clash_are_all_exported(self):
        names = ["a", "a/b", "report.md", "a"]
        files = [{"name": name, "text": f"attachment {i}"} for i, name in enumerate(names)]
        target = self.target(("compile-crash", "Assertion failed"), files=files)
        self.lanesmith(*CAMPAIGN, *target, status=1)
        self.lanesmith("export", 1, "-o", "out")
        written = [path.read_text() for path in (self.folder / "out").rglob("*") if path.is_file()]
        self.assertLessEqual({file["text"] for file in files}, set(written))
        self.assertIn("lane.program", (self.folder / "out/report.md").read_text())

    def test_replay_judges_every_case_that_a_folder_seems_to_hold(self):
        self.write("cases/BAD.MLIR", CASE.read_text())
        self.write("elsewhere/b.mlir", CASE.read_text())
        (self.folder / "cases/linked").symlink_to("../elsewhere")
        (self.folder / "elsewhere/loop").symlink_to("../cases")
        lines = self.json_lines("replay", "cases", *FAULT, status=1)
        self.assertEqual(
            [line["file"] for line in lines], ["cases/BAD.MLIR", "cases/linked/b.mlir"]
        )
        os.mkfifo(self.folder / "cases/pipe.mlir")
        self.assertIn("cases/pipe.mlir", self.lanesmith("replay", "cases", status=2).stderr)

    def test_an_expectation_is_honoured_or_is_an_error(self):
        text = "// Expect: reference race\n" + CASE.read_text()
        self.write("cases/a.mlir", text.replace("\n", "\r"))
        self.lanesmith("replay", "cases", "--strict", status=1)
        self.write("cases/a.mlir", "\n" + text.replace("reference", "refrence"))
        self.assertIn("a.mlir:2: ", self.lanesmith("replay", "cases", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
