"""fuzz and selftest, and the way from a campaign to a bug report."""

import os
import pty
import re
import signal
import sqlite3
import subprocess
import unittest
from contextlib import closing
from xml.etree import ElementTree

from harness import FAULT, LANESMITH, PATIENCE, CommandTest

SMALL = ("--without", "loops,branches,clusters,stages,markers", "--assemble", "none")


def without_comments(text):
    """LLVM's comments number the calls of all the programs that a worker has compiled."""
    return re.sub("//.*", "", text)


class Loop(CommandTest):
    def follow(self, fault, features):
        """From a campaign to a replayed export. Returns the finding."""
        inject = ("--inject", fault)
        summary = self.json(
            "fuzz", "--seed", 1, "--count", 60, "--only", features, *SMALL, *inject, status=1
        )
        self.assertEqual(self.json("findings")["findings"], summary["findings"])
        failures = summary["programs"] - summary["verdicts"]["pass"]
        self.assertEqual(sum(f["hits"] for f in summary["findings"]), failures)
        finding = self.json("findings", 1)

        self.lanesmith("export", 1, "-o", "bug report")
        names = ("case.mlir", "original.mlir", "report.md", "kernel.ptx")
        files = {name: (self.folder / "bug report" / name).read_text() for name in names}
        self.assertEqual(files["case.mlir"], finding["case"])
        shown = self.lanesmith("findings", 1).stdout
        for text in (files["report.md"], shown):
            self.assertIn(finding["title"], text)
            self.assertIn(finding["blame"], text)
        self.assertNotRegex(shown, r"[`\\]")
        self.assertIn(self.lanesmith("--version").stdout, files["report.md"])
        self.assertLessEqual(len(files["case.mlir"]), len(files["original.mlir"]))
        generated = self.shell(re.search("`(lanesmith gen .*)`", files["report.md"])[1]).stdout
        self.assertEqual(generated.split("\n", 1)[1], files["original.mlir"])
        compiled = self.lanesmith("compile", "bug report/case.mlir", *inject).stdout
        self.assertEqual(without_comments(files["kernel.ptx"]), without_comments(compiled))

        self.lanesmith("run", "bug report/launch.json", status=1)
        again = self.shell(finding["command"], status=1, inside="bug report").stdout
        self.assertIn(f"case.mlir: {finding['verdict']}\n", again)
        self.assertIn(finding["evidence"].splitlines()[0], again)
        for options, failures in ((inject, 2), ((), 0)):
            self.lanesmith(
                "replay", "bug report", *options, "--junit", "j.xml", status=failures // 2
            )
            suite = ElementTree.parse(self.folder / "j.xml").getroot()
            self.assertEqual((len(suite), len(suite.findall("*/failure"))), (2, failures))
        return finding

    def expect_race(self, finding):
        self.assertEqual(finding["verdict"], "race")
        self.assertGreater(finding["calls"], 0)
        ptx = (self.folder / "bug report/kernel.ptx").read_text().splitlines()
        self.assertIn(
            "may still give the right", (self.folder / "bug report/report.md").read_text()
        )
        evidence = finding["evidence"]
        self.assertRegex(evidence, r"bytes? \d+")
        self.assertRegex(evidence, r"in \w+, called at kernel.ptx:\d+\n")
        accesses = re.findall(r"by (thread .*):\n +kernel.ptx:(\d+): (.*)", evidence)[:2]
        self.assertEqual(len({thread for thread, _, _ in accesses}), 2)
        for _, line, instruction in accesses:
            self.assertEqual(ptx[int(line) - 1].split(), instruction.split())

    def test_adjacent_lane_bits(self):
        finding = self.follow("adjacent-lane-bits", "split-lanes")
        self.assertRegex(finding["evidence"], r"element \[[\d, ]*\]: expected .*, found ")

    def test_call_offset_unshifted(self):
        self.expect_race(self.follow("call-offset-unshifted", "live-across-call"))

    def test_callee_entry_ignored(self):
        self.expect_race(self.follow("callee-entry-ignored", "live-across-call"))

    def test_callee_base_dropped(self):
        self.assertGreater(self.follow("callee-base-dropped", "live-across-call")["calls"], 0)


class Fuzz(CommandTest):
    def start(self, **streams):
        process = subprocess.Popen(
            [LANESMITH, "fuzz", "--seed", "1", "--jobs", "1", *SMALL, *FAULT],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            text=True,
            **streams,
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def test_a_clean_campaign_and_its_json(self):
        result = self.lanesmith("fuzz", "--count", 1, "--only", "i32")
        self.assertRegex(result.stdout, r"Seed \d+: 1 program in .* on the simulator")
        self.assertIn(re.search(r"Seed (\d+)", result.stdout)[1], result.stderr)

        summary = self.json("fuzz", "--seed", 2**64 - 1, "--count", 6, "--without", "calls")
        expected = {"seed": 2**64 - 1, "programs": 6, "resumed_from": 0, "findings": []}
        self.assertEqual({name: summary[name] for name in expected}, expected)
        self.assertEqual(summary["verdicts"], {"pass": 6})
        self.assertEqual(summary["features"]["calls"], 0)
        self.assertGreater(sum(summary["features"].values()), 0)
        self.assertCountEqual(
            summary["seconds"],
            ["wall", "generate", "interpret", "compile", "assemble", "execute", "reduce", "blame"],
        )

    def test_the_number_of_workers_changes_nothing(self):
        def logged(jobs):
            name = f"{jobs}.db"
            options = ("--seed", 2, "--count", 30, "--only", "split-lanes", *SMALL, *FAULT)
            self.lanesmith("fuzz", *options, "--jobs", jobs, "--db", name, status=1)
            with closing(sqlite3.connect(self.folder / name)) as database:
                tables = ("verdicts", "findings", "symptoms", "cases", "hits")
                return [database.execute(f"SELECT * FROM {table}").fetchall() for table in tables]

        self.assertEqual(logged(1), logged(2))

    def test_a_share_of_0_reduces_nothing_when_the_count_is_reached(self):
        options = ("--seed", 2, "--count", 30, "--only", "split-lanes", *SMALL, *FAULT)
        summary = self.json("fuzz", *options, "--reduce-share", 0, status=1)
        self.assertTrue(summary["finished"])
        self.assertEqual({finding["reduced"] for finding in summary["findings"]}, {False})

    def test_time_ends_a_campaign_that_has_no_count(self):
        self.assertGreaterEqual(
            self.json("fuzz", "--seed", 1, "--time", "2s", *SMALL)["seconds"]["wall"], 2
        )

    def test_too_many_unsupported_programs_exit_3(self):
        ptxas = self.write(
            "ptxas", '#!/bin/sh\n[ "$1" = --version ] || kill -9 $$\necho release 1.2, V1.2.3\n'
        )
        (self.folder / ptxas).chmod(0o700)
        self.environment["LANESMITH_PTXAS"] = str(self.folder / ptxas)
        # The sample of four programs is the first.
        campaign = ("fuzz", "--seed", 1, "--count", 4)
        result = self.lanesmith(*campaign, status=3)
        self.assertIn("program 0: unsupported", result.stderr)
        self.assertIn("3 pass, 1 unsupported.\nToo many were unsupported", result.stdout)
        self.lanesmith(*campaign, "--max-unsupported", 25)

    def test_a_signal_ends_it_with_a_summary(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGPIPE):
            process = self.start(stderr=subprocess.PIPE)
            self.assertIn("seed 1", process.stderr.readline())
            self.assertIn("finding 1", process.stderr.readline())
            # Twice, as `timeout` sends it.
            process.send_signal(number)
            process.send_signal(number)
            output, _ = process.communicate(timeout=PATIENCE)
            self.assertEqual(process.returncode, 1)
            self.assertIn("To read one:   lanesmith findings 1\n", output)

    def test_a_terminal_gets_one_line_of_progress_which_is_then_erased(self):
        terminal, its_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        process = self.start(stderr=its_end)
        shown = b""
        while b"finding 1" not in shown:
            shown += os.read(terminal, 4096)
        process.terminate()
        process.communicate(timeout=PATIENCE)
        os.write(its_end, b"$")
        os.close(its_end)
        while not shown.endswith(b"$"):
            shown += os.read(terminal, 4096)
        self.assertRegex(shown, rb"\d+ s  \d+ programs  \d+/s")
        screen = [line.split(b"\r\x1b[K")[-1] for line in shown.split(b"\r\n")]
        self.assertRegex(screen[1], rb"^program \d+: finding 1, [a-z0-9,:() -]+$")
        self.assertEqual(screen[-1], b"$")


class Selftest(CommandTest):
    def test_faults_are_caught_and_reduced(self):
        names = ["adjacent-lane-bits", "callee-entry-ignored"]
        faults = self.json("selftest", "--seed", 1, "--inject", ",".join(names))["faults"]
        self.assertEqual([fault["name"] for fault in faults], names)
        for fault in faults:
            self.assertIs(fault["caught"], True)
            self.assertIn(fault["verdict"], ("bad-access", "race", "uninitialized", "wrong-result"))
            self.assertGreater(fault["programs"], 0)
            self.assertGreater(fault["ops"], 0)

    def test_a_miss_exits_1(self):
        # One program without profiling markers cannot show a fault in their lowering.
        seed = next(
            seed
            for seed in range(100)
            if "record" not in self.lanesmith("gen", "--seed", seed).stdout
        )
        options = ("--seed", seed, "--count", 1, "--inject", "write-back-hoisted")
        self.assertIn("MISSED", self.lanesmith("selftest", *options, status=1).stdout)
        (fault,) = self.json("selftest", *options, status=1)["faults"]
        self.assertEqual((fault["caught"], fault["verdict"], fault["programs"]), (False, None, 1))


if __name__ == "__main__":
    unittest.main()
