"""What release 0.1.0 (commit 9ce77bd) stored opens whole.

That release wrote the databases and the case in Inputs/release-0.1.0, and had merged `shard.db`
into `lanesmith.db`. `shown.json` holds what its `findings --json` then said, and the SHA-256 of
each file of its exports.
"""

import hashlib
import json
import lzma
import sqlite3
import unittest
from contextlib import closing

from harness import FAULT, INPUTS, CommandTest, inject

RELEASE = INPUTS / "release-0.1.0"
# The build of its last campaign, for which failures wait.
LAST_BUILD = (*FAULT, *inject("callee-entry-ignored", "callee-base-dropped"))
VIEWS = {
    "finding_list": "*",
    "campaign_list": "*",
    "verdicts": "campaign, verdict, programs",
    "findings": "id, target, title, traits",
    "symptoms": "finding, symptom",
    "sightings": "finding, campaign, hits, first_seen, last_seen",
    "events": "finding, time, kind, text, campaign",
    "cases": "finding, reduced, original, origin, evidence, blame",
    "files": "finding, name, contents",
    "pending": "campaign, program, original",
}


def unpacked(name):
    return lzma.decompress((RELEASE / f"{name}.xz").read_bytes())


class ReleaseFiles(CommandTest):
    def setUp(self):
        super().setUp()
        self.shown = json.loads(unpacked("shown.json"))
        for name in ("lanesmith.db", "shard.db"):
            self.write(name, unpacked(name))

    def rows(self, name):
        with closing(sqlite3.connect(self.folder / name)) as database:
            return {
                view: sorted(database.execute(f"SELECT {columns} FROM {view}"), key=str)
                for view, columns in VIEWS.items()
            }

    def assert_shown_as_before(self, *database):
        listed = self.json("findings", *database)
        self.assertEqual(listed["pending"], self.shown["list"]["pending"])
        self.assertEqual(len(listed["findings"]), len(self.shown["each"]))
        for before in self.shown["each"]:
            now = self.json("findings", before["id"], *database)
            self.assertEqual({field: now[field] for field in before}, before)

    def test_a_database_is_backed_up_and_shows_the_same(self):
        before = self.rows("lanesmith.db")
        self.assert_shown_as_before()
        self.assertEqual(self.rows("lanesmith.db"), before)
        self.assertEqual(self.rows("lanesmith.db.v2.bak"), before)
        for number, files in enumerate(self.shown["exports"], 1):
            self.lanesmith("export", number, "-o", number)
            written = (self.folder / str(number)).iterdir()
            now = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in written}
            # The report is written anew from what was stored.
            self.assertEqual({**now, "report.md": ""}, {**files, "report.md": ""})

    def test_a_merge_reads_one_without_changing_it_and_counts_nothing_twice(self):
        self.lanesmith("merge", "lanesmith.db", "shard.db", "lanesmith.db", "--db", "team.db")
        self.assert_shown_as_before("--db", "team.db")
        self.assertEqual((self.folder / "shard.db").read_bytes(), unpacked("shard.db"))
        self.assertEqual(list(self.folder.glob("*.bak")), [])

    def test_the_log_of_a_killed_campaign_is_folded_in(self):
        with closing(sqlite3.connect(self.folder / "lanesmith.db")) as database:
            database.executescript(
                "PRAGMA journal_mode = WAL;"
                "INSERT INTO events VALUES (3, '2099-01-01T00:00:00.000Z', 'note', 'late', NULL)"
            )
            for ending in ("", "-wal"):
                self.write(
                    f"killed.db{ending}", (self.folder / f"lanesmith.db{ending}").read_bytes()
                )
        self.assertEqual(self.json("findings", 3, "--db", "killed.db")["note"], "late")
        self.assertFalse((self.folder / "killed.db-wal").exists())

    def test_its_findings_recur_and_its_failures_are_reduced(self):
        self.lanesmith("findings", 3, "--mark", "known")
        self.lanesmith("fuzz", "--seed", 1, "--count", 1, "--assemble", "none")
        self.assertEqual(self.json("findings")["pending"], 5)
        summary = self.json("fuzz", "--seed", 1, "--count", 1, *LAST_BUILD, status=1)
        met = {finding["id"]: finding["status"] for finding in summary["findings"]}
        self.assertEqual((met[1], met[3], summary["pending"]), ("back", "known", 0))
        renewed = self.json("findings", 3)
        # Its callee overwrites its caller's buffer, which is the work of callee-base-dropped.
        self.assertEqual((renewed["pass"], renewed["variants"]), ("lane-lower-memory", 1))
        self.assertTrue(all(finding["reduced"] for finding in self.json("findings")["findings"]))

    def test_a_fresh_seed_joins_its_findings(self):
        fresh = ("fuzz", "--seed", 5, "--count", 30, "--only", "split-lanes", "--assemble", "none")
        findings = self.json(*fresh, *FAULT, status=(0, 1))["findings"]
        hits = {each["id"]: each["hits"] for each in findings}
        self.assertGreater(hits[1], 0)

    def test_a_promoted_case_still_shows_what_it_expects(self):
        self.assertEqual(
            self.json("replay", RELEASE, *LAST_BUILD, "--strict")["standing"], "expected"
        )


if __name__ == "__main__":
    unittest.main()
