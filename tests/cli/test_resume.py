"""A campaign that is killed, or whose disk fills, goes on as if nothing had happened.

LANESMITH_KILLS says how often. With LANESMITH_SMALL_DISK, the folder of a small file system, that
is really filled; without it, a limit on the size of files stands in.
"""

import os
import random
import resource
import signal
import sqlite3
import subprocess
import time
import unittest
from contextlib import closing, suppress
from pathlib import Path

from harness import LANESMITH, PATIENCE, CommandTest, inject

KILLS = int(os.environ.get("LANESMITH_KILLS", "5"))
SMALL_DISK = os.environ.get("LANESMITH_SMALL_DISK")
FAULTS = inject("adjacent-lane-bits", "callee-entry-ignored", "private-temporary-global")
CAMPAIGN = ["fuzz", "--seed", "1", "--no-steer", "--assemble", "none", "--jobs", "2", *FAULTS]
COUNTED = [*CAMPAIGN, "--count", str(25 * KILLS)]


def query(path, sql):
    with closing(sqlite3.connect(path, timeout=PATIENCE)) as database:
        return database.execute(sql).fetchall()


def children_of(pid):
    return [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def is_running(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


class Resume(CommandTest):
    patience = PATIENCE * KILLS
    unbroken = None

    def setUp(self):
        super().setUp()
        self.database = self.folder / "lanesmith.db"
        self.random = random.Random(1)
        self.keys, self.programs = set(), 0

    def start(self, command, **options):
        process = subprocess.Popen(
            [LANESMITH, *command, "--resume", "--db", self.database],
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def expect_nothing_lost(self):
        if not self.database.exists() or not query(self.database, "SELECT * FROM sqlite_schema"):
            return
        self.assertEqual(query(self.database, "PRAGMA integrity_check"), [("ok",)])
        self.assertEqual(query(self.database, "PRAGMA foreign_key_check"), [])
        keys = set(query(self.database, "SELECT key, finding FROM keys"))
        ((programs, failures, hits, waiting),) = query(
            self.database,
            "SELECT total(programs), total(failures), (SELECT total(hits) FROM sightings),"
            " (SELECT count(*) FROM pending) FROM campaign_list",
        )
        self.assertLessEqual(self.keys, keys)
        self.assertLessEqual(self.programs, programs)
        self.assertEqual(failures, hits + waiting)
        self.keys, self.programs = keys, programs

    def totals(self, summary):
        traits = sorted(finding["traits"] for finding in summary["findings"])
        hits = sum(finding["hits"] for finding in summary["findings"])
        return summary["programs"], summary["verdicts"], summary["features"], traits, hits

    def expect_the_totals_of_an_unbroken_run(self):
        summary = self.json(*COUNTED, "--resume", "--db", self.database, status=1)
        self.assertEqual(summary["resumed_from"], self.programs)
        self.expect_nothing_lost()
        Resume.unbroken = Resume.unbroken or self.json(*COUNTED, "--db", "whole.db", status=1)
        self.assertEqual(self.totals(summary), self.totals(Resume.unbroken))
        self.assertEqual(len(query(self.database, "SELECT * FROM campaigns")), 1)
        print(f"{KILLS} breaks, {summary['resumed_from']} programs: {self.totals(summary)[1::2]}")

    def test_kills_at_random_moments(self):
        for _ in range(KILLS):
            process = self.start(COUNTED)
            time.sleep(self.random.uniform(0, 1.2))
            self.assertIsNone(process.poll(), "the campaign is too short for so many kills")
            workers = children_of(process.pid)
            process.kill()
            process.communicate()
            self.wait_until(lambda workers=workers: not any(map(is_running, workers)))
            self.expect_nothing_lost()
        self.expect_the_totals_of_an_unbroken_run()

    def fill_the_disk(self):
        ballast = Path(SMALL_DISK) / "ballast"
        process = self.start(COUNTED)
        time.sleep(self.random.uniform(0, 0.6))
        with suppress(OSError), ballast.open("wb", buffering=0) as file:
            while True:
                file.write(bytes(1 << 16))
        self.addCleanup(ballast.unlink, missing_ok=True)
        errors = process.communicate(timeout=PATIENCE)[1]
        ballast.unlink(missing_ok=True)
        return process.returncode, errors

    def limit_the_files(self):
        limit = (self.random.randrange(40_000, 200_000),) * 2
        process = self.start(
            COUNTED, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
        )
        errors = process.communicate(timeout=PATIENCE)[1]
        return process.returncode, errors

    def test_a_full_disk(self):
        if SMALL_DISK:
            self.database = Path(SMALL_DISK) / "lanesmith.db"
        stops = 0
        for _ in range(KILLS):
            status, errors = self.fill_the_disk() if SMALL_DISK else self.limit_the_files()
            if status != 1:
                self.assertEqual(status, 3, errors)
                self.assertIn(f"error: {self.database}: ", errors)
                stops += 1
            self.expect_nothing_lost()
        self.assertGreater(stops, KILLS / 2)
        self.expect_the_totals_of_an_unbroken_run()

    def test_dead_workers_and_a_reader_change_nothing(self):
        process = self.start(COUNTED)
        self.assertIn("seed 1", process.stderr.readline())
        self.assertIn("finding 1", process.stderr.readline())
        self.assertEqual(self.json("findings", 1)["id"], 1)
        for worker in children_of(process.pid):
            os.kill(worker, signal.SIGKILL)
        process.communicate(timeout=self.patience)
        self.expect_nothing_lost()
        self.expect_the_totals_of_an_unbroken_run()

    def test_a_change_of_options_or_compiler_is_refused(self):
        process = self.start(CAMPAIGN)
        self.assertIn("seed 1", process.stderr.readline())
        process.terminate()
        process.communicate(timeout=PATIENCE)
        for change in (inject("swizzles-differ"), ("--arch", "sm_80"), ("--count", 3)):
            result = self.lanesmith(*CAMPAIGN, *change, "--resume", status=2)
            self.assertRegex(result.stderr, f"cannot resume .* is now .*{change[1]}")
        with closing(sqlite3.connect(self.database)) as database, database:
            database.execute("UPDATE campaigns SET version = '0.0.1'")
        self.assertIn("was '0.0.1'", self.lanesmith(*CAMPAIGN, "--resume", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
