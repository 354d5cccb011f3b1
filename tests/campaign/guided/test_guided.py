"""fuzz --guided and --corpus, minimise, and lanesmith-guided by itself."""

import os
import re
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import unittest
from contextlib import closing, suppress
from pathlib import Path

from harness import CASE, FAULT, LANESMITH, PATIENCE, ROOT, CommandTest

GUIDE = LANESMITH.with_name("lanesmith-guided")
CORPUS = "a 'corpus'; $(touch x)"
FUZZ = ("fuzz", "--seed", 1, "--assemble", "none", "--corpus", CORPUS)
GUIDED = (*FUZZ, "--guided")


def processes():
    """The name and the parent of each living process."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            name, state, parent = re.search(r"\((.*)\) (.) (\d+)", path.read_text(), re.S).groups()
            if state != "Z":
                found[int(path.parent.name)] = (name, int(parent))
    return found


class GuidedTest(CommandTest):
    def files(self):
        return set((self.folder / CORPUS).iterdir())

    def alone(self, *arguments, status=0):
        return self.execute([GUIDE, "-print_funcs=0", *arguments], status).stderr

    def grow(self, runs, *options):
        (self.folder / CORPUS).mkdir(exist_ok=True)
        self.alone("--lower-only", "-seed=1", f"-runs={runs}", *options, CORPUS)

    def reached(self):
        log = self.alone("--lower-only", "-runs=0", CORPUS)
        return tuple(map(int, re.search(r"DONE +cov: (\d+) ft: (\d+)", log).groups()))


class Campaigns(GuidedTest):
    def test_generated_programs_and_mutants_pass(self):
        summary = self.json(*GUIDED, "--count", 300, "--jobs", 1)
        self.assertEqual(summary["verdicts"]["pass"], 300)
        edges, features = self.reached()
        self.assertGreater(edges, 1000)
        self.assertGreater(features - edges, 1000)

    def test_a_failure_is_reduced_and_the_run_goes_on(self):
        summary = self.json(*GUIDED, "--count", 25, "--only", "split-lanes", *FAULT, status=1)
        self.assertEqual(summary["programs"], 25)
        self.assertEqual(summary["features"]["split-lanes"], 25)
        case = self.write("case.mlir", self.json("findings", 1)["case"])
        self.lanesmith("check", case, *FAULT, status=1)
        self.lanesmith("check", case)

    def test_the_next_campaign_starts_with_the_corpus(self):
        self.grow(6, "--only=clusters")
        count = len(self.files())
        (self.folder / CORPUS / ("0" * 40)).write_text("lane.program <cut sho")
        for options in (GUIDED, FUZZ):
            summary = self.json(*options, "--count", count)
            self.assertEqual(summary["features"]["clusters"], count)
        before = self.files()
        self.assertEqual(self.json(*FUZZ, "--count", count + 5)["programs"], count + 5)
        self.assertEqual(self.files(), before)

    def test_shards_split_a_corpus_and_what_follows_it(self):
        self.grow(7)
        whole = self.json(*FUZZ, "--count", 12)["features"]
        parts = [self.json(*FUZZ, "--count", 12, "--shard", f"{i}/2")["features"] for i in (0, 1)]
        self.assertEqual({name: parts[0][name] + parts[1][name] for name in whole}, whole)

    def test_a_resumed_campaign_goes_on_within_the_corpus(self):
        self.grow(30)
        campaign = (*FUZZ, "--count", 35, "--jobs", 1)
        whole = self.json(*campaign)["features"]
        # Its status depends on whether it has judged any by then.
        cut_short = [LANESMITH, *map(str, campaign), "--time", "0.3s"]
        subprocess.run(cut_short, cwd=self.folder, env=self.environment, capture_output=True)
        self.assertEqual(self.json(*campaign, "--resume")["features"], whole)

    def test_what_came_after_its_start_is_not_for_a_resumed_campaign(self):
        self.lanesmith(*GUIDED, "--count", 2)
        later = time.time() + 60
        os.utime(self.folder / self.write(f"{CORPUS}/bad.mlir", "text"), (later, later))
        self.assertEqual(self.json(*GUIDED, "--count", 2, "--resume")["resumed_from"], 2)
        self.lanesmith(*GUIDED, "--count", 2, status=2)

    def test_another_target_gets_the_corpus_and_only_what_it_accepts(self):
        adapter = ROOT / "tests/targets/Inputs/unruly_adapter.py"
        target = ("--target", "exec:" + shlex.join([sys.executable, str(adapter), "decline"]))
        self.grow(10, "--only=f32")
        for seed in range(6):
            case = self.lanesmith("gen", "--seed", seed, "--without", "max", *target).stdout
            self.write(f"{CORPUS}/{seed}.mlir", case)
        for options, count in ((FUZZ, 6), (GUIDED, 20)):
            summary = self.json(*options, *target, "--count", count, status=3)
            self.assertEqual(summary["verdicts"]["refused"], count)
            self.assertEqual(summary["features"]["f32"], 0)
            self.assertEqual(summary["features"]["max"] > 0, count > 6)

    def test_a_bad_corpus_is_an_error(self):
        self.assertIn("No such file", self.lanesmith(*FUZZ, status=2).stderr)
        self.write(f"{CORPUS}/notes", "text")
        self.assertIn("no case in this folder fits", self.lanesmith(*FUZZ, status=2).stderr)
        self.assertIn("no case", self.lanesmith("minimise", CORPUS, status=2).stderr)
        self.write(f"{CORPUS}/bad.mlir", "text")
        self.assertIn("bad.mlir:1:", self.lanesmith(*GUIDED, status=2).stderr)
        error = self.lanesmith("fuzz", "--guided", "--corpus", f"{CORPUS}/notes/x", status=2).stderr
        self.assertIn("cannot keep a corpus in", error)

    def test_a_missing_guide_is_an_error(self):
        copy = shutil.copy(LANESMITH, self.folder)
        self.assertIn("beside lanesmith", self.execute([copy, "fuzz", "--guided"], 3).stderr)


class FollowingTheTarget(GuidedTest):
    adapter = ROOT / "tests/targets/Inputs/picky_adapter.py"
    target = ("--target", "exec:" + shlex.join([sys.executable, str(adapter)]), "--arch", "gfx942")

    def campaign(self, count, *options):
        return self.json("fuzz", "--seed", 1, "--jobs", 1, "--count", count, *self.target, *options)

    def test_it_reaches_more_and_keeps_what_it_learned(self):
        plain = self.campaign(150)["reached"]
        guided = self.campaign(150, "--guided", "--corpus", CORPUS)["reached"]
        self.assertGreater(guided["changes"], plain["changes"])
        self.assertGreater(guided["edges"], 1)
        self.assertTrue(all("// changed-by:" in path.read_text() for path in self.files()))
        self.lanesmith("minimise", CORPUS)
        kept = self.campaign(len(self.files()), "--corpus", CORPUS)["reached"]
        # The last programs were judged too late for a guide to hear of them.
        self.assertGreater(kept["changes"], 0.95 * guided["changes"])

    def test_a_pass_gets_most_of_the_programs_and_nothing_is_left_behind(self):
        self.assertLess(self.campaign(300)["passes"]["rare"], 15)
        self.assertGreater(self.campaign(500, "--pass", "rare")["passes"]["rare"], 125)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["lanesmith.db"])

    def test_a_pass_skips_the_corpus_that_it_is_known_to_leave_alone(self):
        case = CASE.read_text().replace("sm_90", "gfx942")
        self.write(f"{CORPUS}/a.mlir", case + "// changed-by: lower\n")
        self.write(f"{CORPUS}/b.mlir", case.replace("addi", "xori") + "// changed-by: rare\n")
        summary = self.campaign(1, "--pass", "rare", "--corpus", CORPUS)
        self.assertEqual(summary["features"]["xor"], 1)

    def test_an_unknown_pass_is_an_error(self):
        error = self.lanesmith("fuzz", *self.target, "--pass", "rar", status=2).stderr
        self.assertIn("no pass 'rar'; it has rare, lower", error)

    def test_code_that_is_only_compiled_is_never_a_pass(self):
        summary = self.campaign(3)
        self.assertEqual(summary["verdicts"], {"compiled": 3, "pass": 0})
        text = self.lanesmith("fuzz", *self.target, "--count", 3).stdout
        self.assertIn("no value was checked", text)
        self.assertIn(
            "only compiled", self.lanesmith("fuzz", *self.target, "--on", "gpu", status=2).stderr
        )
        for options in (self.target[:2], self.target[2:]):
            self.assertIn("does not compile for", self.lanesmith("fuzz", *options, status=2).stderr)


class Stopping(GuidedTest):
    def start(self):
        command = [LANESMITH, *map(str, GUIDED), "--jobs", "2", "--resume"]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        process = subprocess.Popen(command, cwd=self.folder, env=self.environment, **streams)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)
        return result

    def guides(self, process):
        own = (GUIDE.name[:15], process.pid)
        return self.until(lambda: {pid for pid, each in processes().items() if each == own})

    def counted(self):
        uri = (self.folder / "lanesmith.db").as_uri() + "?mode=ro"
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(uri, uri=True)) as reader:
            return reader.execute("SELECT total(programs) FROM verdicts").fetchone()[0]
        return 0

    def test_a_signal_to_every_process_ends_it_with_a_summary(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            before, process = self.counted(), self.start()
            guides = self.guides(process)
            self.until(lambda before=before: self.counted() > before)
            for pid in (*guides, process.pid):
                os.kill(pid, number)
            self.assertIn("The programs had", process.communicate(timeout=PATIENCE)[0])
            self.assertEqual(process.returncode, 0)
            self.assertFalse(guides & processes().keys())

    def test_a_dead_guide_is_replaced_and_none_outlives_a_killed_campaign(self):
        process = self.start()
        self.until(self.counted)
        first = self.guides(process)
        for pid in first:
            os.kill(pid, signal.SIGKILL)
        second = self.until(lambda: self.guides(process) - first)
        before = self.counted()
        self.until(lambda: self.counted() > before)
        process.kill()
        process.wait()
        self.until(lambda: not second & processes().keys())

        done = self.counted()
        self.assertIn("--guided", self.lanesmith(*FUZZ, "--resume", status=2).stderr)
        self.assertEqual(self.json(*GUIDED, "--resume", "--time", "1s")["resumed_from"], done)


class ByItself(GuidedTest):
    def test_a_failure_is_saved_as_a_case(self):
        log = self.alone("-seed=1", "-runs=500", "=".join(FAULT), "-error_exitcode=9", status=9)
        saved = re.search(r"Test unit written to (.*)", log)[1]
        self.lanesmith("check", saved, *FAULT, status=1)
        self.assertIn("Executed", self.alone(saved))

    def test_bad_options_are_errors(self):
        self.assertIn("--inject FAULT", self.execute([GUIDE, "--help"], 0).stdout)
        self.assertIn("--OPTION=VALUE", self.alone("--arch", "sm_80", status=2))
        self.assertIn("and lanesmith is 0.0", self.alone("--campaign=0.0", status=3))

    def test_minimising_keeps_coverage_and_the_users_files(self):
        self.grow(150, "--only=i32,add")
        own = {self.write(f"{CORPUS}/{name}.mlir", CASE.read_text()) for name in ("a", "b")}
        own.add(self.write(f"{CORPUS}/{'0' * 40}", "no program"))
        before, reached = self.files(), self.reached()
        output = self.lanesmith("minimise", CORPUS).stdout
        after = self.files()
        self.assertEqual(output, f"kept {len(after) - 1} of {len(before) - 1} programs\n")
        self.assertLess(after, before)
        self.assertLess({self.folder / name for name in own}, after)
        # A few edges of hash tables depend on addresses.
        for now, was in zip(self.reached(), reached, strict=True):
            self.assertGreater(now, 0.99 * was)


if __name__ == "__main__":
    unittest.main()
