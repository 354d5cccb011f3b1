"""A campaign that is killed, or whose disk fills, goes on as if nothing had happened.

LANESMITH_KILLS says how often. With LANESMITH_SMALL_DISK, the folder of a small file system, that
is really filled; without it, a limit on the size of files stands in.
"""

import os
import random
import resource
import shutil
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
        limit = (self.random.randrange(40_000, 300_000),) * 2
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
        process = self.start_until_a_finding()
        self.assertEqual(self.json("findings", 1)["id"], 1)
        for worker in children_of(process.pid):
            os.kill(worker, signal.SIGKILL)
        process.communicate(timeout=self.patience)
        self.expect_nothing_lost()
        self.expect_the_totals_of_an_unbroken_run()

    def start_until_a_finding(self, *options):
        process = self.start([*COUNTED, *options])
        self.assertIn("seed 1", process.stderr.readline())
        self.assertTrue(any(": finding " in line for line in process.stderr))
        return process

    def test_the_one_file_has_the_findings_after_a_kill(self):
        process = self.start_until_a_finding()
        # Between two transactions, since a copy needs the journal of one that is cut short.
        with closing(sqlite3.connect(self.database, timeout=PATIENCE)) as holder:
            holder.execute("BEGIN IMMEDIATE")
            process.kill()
            process.communicate()
        self.assertEqual([path.name for path in self.folder.iterdir()], ["lanesmith.db"])
        shutil.copy(self.database, self.folder / "copy.db")
        self.assertEqual(self.json("findings", 1, "--db", "copy.db")["id"], 1)

    def test_it_waits_for_another_writer_and_outlasts_a_reader(self):
        self.lanesmith("fuzz", "--count", 1, "--db", "empty.db")
        self.lanesmith("merge", "empty.db")
        with closing(sqlite3.connect(self.database, timeout=PATIENCE)) as holder:
            holder.execute("BEGIN EXCLUSIVE")
            process = self.start(COUNTED)
            time.sleep(2)
            holder.rollback()
            self.assertIn("seed 1", process.stderr.readline())
            holder.execute("BEGIN")
            holder.execute("SELECT * FROM campaign_list").fetchall()
            time.sleep(2)
        errors = process.communicate(timeout=self.patience)[1]
        self.assertEqual(process.returncode, 1, errors)
        self.expect_nothing_lost()

    def test_a_checkpoint_keeps_what_it_had_and_outlives_the_database(self):
        team = self.folder / "team.db"
        other = ("fuzz", "--seed", 1, "--count", 8, "--only", "partial,mul,i32", "--db", team)
        [theirs] = self.json(*other, *inject("padding-not-identity"), status=1)["findings"]
        self.lanesmith("findings", 1, "--note", "theirs", "--db", team)
        process = self.start_until_a_finding("--checkpoint", team)
        process.terminate()
        process.communicate(timeout=PATIENCE)
        [_, (done,)] = query(self.database, "SELECT programs FROM campaign_list ORDER BY id")
        self.database.unlink()

        summary = self.json(*COUNTED, "--resume", "--checkpoint", team, status=1)
        self.assertEqual((summary["resumed_from"], summary["finished"]), (done, True))
        kept = self.json("findings", "--db", team)["findings"]
        self.assertEqual((kept[0]["title"], kept[0]["note"]), (theirs["title"], "theirs"))
        self.assertEqual(kept, self.json("findings")["findings"])
        self.assertGreater(len(kept), 1)

    def test_copies_that_were_resumed_apart_merge_to_their_union(self):
        process = self.start_until_a_finding()
        process.terminate()
        process.communicate(timeout=PATIENCE)
        shutil.copy(self.database, self.folder / "apart.db")
        whole = self.json(*COUNTED, "--resume", "--db", "apart.db", status=1)
        for _ in range(3):
            self.lanesmith(*COUNTED, "--resume", "--time", "0.2s", status=(1, 3))
        merged = self.json("merge", "apart.db")
        self.assertEqual(merged["verdicts"], whole["verdicts"])
        self.assertEqual(self.json("findings")["pending"], 0)
        self.assertEqual(sum(f["hits"] for f in merged["findings"]), self.totals(whole)[-1])

    def test_a_change_of_options_or_compiler_is_refused(self):
        process = self.start(CAMPAIGN)
        self.assertIn("seed 1", process.stderr.readline())
        process.terminate()
        process.communicate(timeout=PATIENCE)
        for change in (inject("swizzles-differ"), ("--arch", "sm_80"), ("--count", 3)):
            result = self.lanesmith(*CAMPAIGN, *change, "--resume", status=2)
            self.assertRegex(result.stderr, f"cannot resume .* is now .*{change[1]}")
        with closing(sqlite3.connect(self.database)) as database, database:
            database.execute("UPDATE runs SET version = '0.0.1'")
        self.assertIn("was '0.0.1'", self.lanesmith(*CAMPAIGN, "--resume", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
