"""Runs the shell steps of the workflows. scripts/lint checks the rest, with actionlint."""

import os
import re
import sqlite3
import subprocess
import time
import unittest
from contextlib import closing
from xml.etree import ElementTree

from harness import CASE, LANESMITH, ROOT, CommandTest
from wheels import python_with


class Workflows(CommandTest):
    def prepare(self, name, **settings):
        """Returns the workflow's text and its scripts."""
        text = (ROOT / ".github/workflows" / name).read_text()
        self.environment.update(re.findall(r"^  ([A-Z]+): (.*)$", text, re.MULTILINE))
        self.environment.update(settings, GITHUB_STEP_SUMMARY=str(self.folder / "summary.md"))
        self.write(f"{self.environment['CASES']}/a.mlir", CASE.read_text())
        return text, re.findall(r"^ {8}run: \|\n((?: {10}.*\n)+)", text, re.MULTILINE)

    def run_steps(self, name, **settings):
        """Returns the paths that the workflow uploads or saves, which must all be there."""
        text, scripts = self.prepare(name, **settings)
        for script in scripts:
            self.execute(["sh", "-e", "-c", script], 0)
        paths = " ".join(re.findall(r"^ {10}path: \|?(.*\n(?: {12}.*\n)*)", text, re.MULTILINE))
        for path in paths.split():
            self.assertTrue((self.folder / path).exists(), path)
        return set(paths.split())

    def test_replay_writes_the_results_that_it_uploads(self):
        [results] = self.run_steps("replay.yml")
        self.assertEqual(ElementTree.parse(self.folder / results).getroot().get("tests"), "1")

    @unittest.skipUnless(LANESMITH.with_name("lanesmith-guided").exists(), "needs a clang build")
    def test_the_second_night_goes_on_from_what_the_first_saved(self):
        self.assertIn("campaign-state", self.run_steps("nightly.yml", TIME="8s"))
        self.assertTrue(list(self.folder.glob("campaign-state/corpus/*")))
        self.run_steps("nightly.yml", TIME="8s")
        merged = self.lanesmith("merge", "campaign-state/lanesmith.db").stdout
        self.assertIn("has 2 campaigns", merged)
        self.assertIn("0 new", (self.folder / "summary.md").read_text())

    @unittest.skipUnless(LANESMITH.with_name("lanesmith-guided").exists(), "needs a clang build")
    def test_a_pull_request_is_aimed_at_the_passes_that_it_names(self):
        python = python_with("triton", "3.9.0")
        if not os.path.exists(python):
            self.skipTest("there is no Triton, which scripts/test installs")
        description = "It is quicker.\r\nFuzz-passes: `cse`, triton-licm\r\n$(touch x)"
        self.run_steps(
            "pull-request.yml",
            CHANGE=python,
            BASE=python,
            TIME="15s",
            DESCRIPTION=description,
            CASES="cases",
        )
        with closing(sqlite3.connect(self.folder / "lanesmith.db")) as database:
            self.assertIn("--pass cse,triton-licm ", "".join(database.iterdump()))
        self.assertFalse((self.folder / "x").exists())

    @unittest.skipUnless(LANESMITH.with_name("lanesmith-guided").exists(), "needs a clang build")
    def test_a_cancelled_night_stops_its_campaign_before_the_report(self):
        _, (fuzz, stop, report, *_) = self.prepare("nightly.yml", TIME="1h")
        # As in a container, the step gets no signal, and the next ones start beside it.
        campaign = subprocess.Popen(
            ["sh", "-e", "-c", fuzz], cwd=self.folder, env=self.environment, stdout=subprocess.PIPE
        )
        self.addCleanup(campaign.communicate)
        self.addCleanup(campaign.kill)
        while not list(self.folder.glob("campaign-state/corpus/*")):
            self.assertIsNone(campaign.poll())
            time.sleep(0.1)
        self.execute(["sh", "-e", "-c", stop], 0)
        self.assertGreaterEqual(campaign.wait(timeout=10), 0, "it was killed")
        self.assertEqual([path.name for path in self.folder.glob("*/*.db*")], ["lanesmith.db"])
        self.execute(["sh", "-e", "-c", report], 0)


if __name__ == "__main__":
    unittest.main()
