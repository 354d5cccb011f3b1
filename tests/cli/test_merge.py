"""merge: shards, duplicates, ids, marks and history."""

import shutil
import sqlite3
import unittest
from contextlib import closing

from harness import FAULT, FOREIGN, CommandTest

BRIEF = ("--without", "calls,loops,branches,clusters,stages,all-reduce", "--assemble", "none")
# Many of these programs show FAULT, and many of the next show OTHER_FAULT.
SPLIT = (
    "--only",
    "split-lanes,add,i32,scrambled",
    "--without",
    "cross-warp,partial",
    *BRIEF,
    "--no-steer",
    "--jobs",
    1,
)
PARTIAL = ("--only", "partial,mul,i32", *BRIEF, "--no-steer", "--jobs", 1)
OTHER_FAULT = ("--inject", "padding-not-identity")


class Merge(CommandTest):
    def fuzz(self, database, *options, seed=1, count=8):
        command = ["fuzz", "--seed", seed, "--count", count, "--db", database, *options]
        return self.json(*command, status=1 if "--inject" in options else 0)

    def shard(self, index, of, *options, start=None, **campaign):
        """Runs one, from a copy of `start` if there is one."""
        name = f"shard-{index}.db"
        if start:
            shutil.copy(self.folder / start, self.folder / name)
        self.fuzz(name, "--shard", f"{index}/{of}", *options, **campaign)
        return name

    def sql(self, query, database="team.db"):
        with closing(sqlite3.connect(self.folder / database)) as connection, connection:
            return connection.execute(query).fetchall()

    def merge(self, *others):
        """Also checks that merging again changes no byte."""
        merged = self.json("merge", *others, "--db", "team.db")
        before = (self.folder / "team.db").read_bytes()
        self.assertEqual(self.json("merge", *reversed(others), "--db", "team.db"), merged)
        self.assertEqual((self.folder / "team.db").read_bytes(), before)
        self.assertEqual(self.sql("PRAGMA foreign_key_check"), [])
        return merged

    def finding(self, number, *changes, database="team.db"):
        return self.json("findings", number, *changes, "--db", database)

    def history(self, number):
        return [event["kind"] for event in self.finding(number)["history"]]

    def test_shards_sum_to_one_run_and_their_duplicates_join(self):
        one = self.fuzz("one.db", *SPLIT, *FAULT, count=25)
        merged = self.merge(*(self.shard(i, 3, *SPLIT, *FAULT, count=25) for i in range(3)))
        self.assertEqual((merged["programs"], merged["verdicts"]), (25, one["verdicts"]))
        self.assertEqual(
            sum(f["hits"] for f in merged["findings"]), one["verdicts"]["wrong-result"]
        )
        keys = {key for i in range(3) for key in self.sql("SELECT key FROM keys", f"shard-{i}.db")}
        self.assertCountEqual(self.sql("SELECT key FROM keys"), keys)
        self.assertEqual(len(merged["findings"]), len(one["findings"]))
        self.assertEqual(self.sql("SELECT count(*) FROM sightings WHERE finding = 1"), [(3,)])
        self.lanesmith("export", 1, "-o", "out", "--db", "team.db")
        self.assertTrue((self.folder / "out/kernel.ptx").exists())
        self.lanesmith("check", "out/case.mlir", *FAULT, status=1)

    def test_it_says_which_shards_are_missing_or_unfinished(self):
        shards = [self.shard(i, 7, *SPLIT) for i in (0, 4, 5)]
        self.sql("UPDATE runs SET finished = 0", shards[1])
        self.assertEqual(
            self.merge(*shards)["sharded"],
            [{"seed": 1, "shards": 7, "missing": [1, 2, 3, 6], "unfinished": [4]}],
        )
        warnings = self.lanesmith("merge", shards[0], "--db", "team.db").stderr
        self.assertIn("seed 1: shards 1-3, 6 of 7 are missing\n", warnings)
        self.assertIn("seed 1: shard 4 of 7 is unfinished\n", warnings)

        # The rest come later, and the unfinished one is begun again.
        (self.folder / shards[1]).unlink()
        rest = [self.shard(i, 7, *SPLIT) for i in (1, 2, 3, 4, 6)]
        self.assertEqual(self.merge(*rest)["programs"], 8)
        self.assertEqual(self.lanesmith("merge", *rest, "--db", "team.db").stderr, "")

    def test_an_earlier_night_with_the_same_seed_hides_no_missing_shard(self):
        self.merge(self.shard(0, 2, *SPLIT), self.shard(1, 2, *SPLIT))
        merged = self.merge(self.shard(1, 2, *SPLIT, start="team.db"))
        self.assertEqual((merged["programs"], merged["sharded"][0]["missing"]), (4, [0]))

    def test_a_shard_that_is_run_again_counts_once(self):
        once = self.merge(self.shard(0, 2, *SPLIT, *FAULT))
        self.fuzz("again.db", "--shard", "0/2", *SPLIT, *FAULT)
        twice = self.merge("again.db")
        self.assertEqual(twice["verdicts"], once["verdicts"])
        self.assertEqual(twice["findings"][0]["hits"], once["findings"][0]["hits"])
        self.assertEqual(self.sql("SELECT programs FROM campaign_list"), [(4,)])

    def test_ids_marks_and_notes_of_both_sides_stay(self):
        [ours] = self.fuzz("team.db", *SPLIT, *FAULT)["findings"]
        [theirs] = self.fuzz("other.db", *PARTIAL, *OTHER_FAULT)["findings"]
        self.fuzz("other.db", *SPLIT, *FAULT, *OTHER_FAULT, seed=2)
        self.finding(1, "--mark", "known", "--note", "ours")
        self.finding(1, "--mark", "ignored", "--note", "it's theirs", database="other.db")
        self.finding(2, "--link", "https://example.org/1", database="other.db")
        self.assertEqual(
            [
                (f["id"], f["title"], f["status"], f["note"], f["link"])
                for f in self.merge("other.db")["findings"]
            ],
            [
                (1, ours["title"], "known", "ours", "https://example.org/1"),
                (2, theirs["title"], "ignored", "it's theirs", None),
            ],
        )

    def test_an_id_is_kept_if_it_is_free_and_never_given_twice(self):
        self.fuzz("team.db", *SPLIT)
        # As if the findings up to 5 had joined others.
        self.sql("INSERT INTO sqlite_sequence VALUES ('findings', 5)")
        self.fuzz("low.db", *SPLIT, *FAULT)
        self.fuzz("high.db", *SPLIT)
        self.sql("INSERT INTO sqlite_sequence VALUES ('findings', 40)", "high.db")
        self.fuzz("high.db", *PARTIAL, *OTHER_FAULT)
        self.assertEqual([f["id"] for f in self.merge("low.db", "high.db")["findings"]], [6, 41])

    def test_what_all_shards_see_is_one_event(self):
        self.fuzz("team.db", *SPLIT, *FAULT)
        self.merge(*[self.shard(i, 3, *SPLIT, start="team.db") for i in range(3)][::-1])
        self.assertEqual(self.history(1), ["fixed"])
        later = (*SPLIT, *FAULT, "--verify-each")
        self.merge(*[self.shard(i, 2, *later, start="team.db") for i in range(2)])
        self.assertEqual(self.history(1), ["fixed", "back"])
        self.merge(*[self.shard(i, 3, *SPLIT, "--verify-each", start="team.db") for i in range(3)])
        self.assertEqual(self.history(1), ["fixed", "back", "fixed"])

    def pass_for_fixed(self):
        """Gives finding 1 a small case that passes, as after a fix that leaves the bug in place."""
        self.fuzz("team.db", *SPLIT, *FAULT)
        empty = "lane.program version 1 sm_90 warps 1 ctas 1 { func.func @main() { return } }"
        self.sql(f"UPDATE reductions SET reduced = '{empty}', original = '{empty}', ops = 0")

    def assert_back_with_a_case_that_fails(self):
        self.assertEqual(self.history(1), ["fixed", "back"])
        self.lanesmith("check", self.write("a.mlir", self.finding(1)["case"]), *FAULT, status=1)

    def test_a_late_shard_does_not_fix_what_another_has_met_again(self):
        self.pass_for_fixed()
        early = self.shard(0, 9, *SPLIT, *FAULT, start="team.db", count=8 * 9)
        # It starts later, and has no program that could meet the bug.
        shutil.copy(self.folder / "team.db", self.folder / "late.db")
        late = ("--shard", "8/9", "--db", "late.db", *SPLIT, *FAULT)
        self.lanesmith("fuzz", "--seed", 1, "--count", 8, *late)
        self.assertEqual(self.finding(1, database="late.db")["status"], "fixed")
        self.merge("late.db", early)
        self.assert_back_with_a_case_that_fails()

    def test_a_fixed_finding_that_another_database_has_met_since_is_back(self):
        self.pass_for_fixed()
        self.finding(1, "--mark", "fixed")
        self.fuzz("other.db", *SPLIT, *FAULT, seed=2)
        self.merge("other.db")
        self.assert_back_with_a_case_that_fails()

    def test_a_failure_that_a_shard_has_reduced_waits_no_longer(self):
        self.fuzz("team.db", *SPLIT, *FAULT)
        failure = "7, campaign, 99, verdict, '', '', 0, original"
        self.sql(f"INSERT INTO failures SELECT {failure} FROM reductions")
        shutil.copy(self.folder / "team.db", self.folder / "start.db")
        first, second = (self.shard(i, 2, *SPLIT, *FAULT, start="start.db") for i in range(2))
        for name, waiting in ((second, 1), (first, 0), ("start.db", 0)):
            self.merge(name)
            self.assertEqual(self.json("findings", "--db", "team.db")["pending"], waiting)

    def test_a_bad_database_stops_it_before_any_change(self):
        self.fuzz(FOREIGN, *SPLIT)
        for bad in (self.write("notes.txt", "mine"), "absent.db"):
            result = self.lanesmith("merge", FOREIGN, bad, "--db", "team.db", status=2)
            self.assertIn(f"error: {bad}: ", result.stderr)
            self.assertFalse((self.folder / "team.db").exists())
        before = (self.folder / FOREIGN).read_bytes()
        self.assertEqual(self.merge(FOREIGN, FOREIGN)["programs"], 8)
        self.lanesmith("merge", FOREIGN, "--db", FOREIGN)
        self.assertEqual((self.folder / FOREIGN).read_bytes(), before)


if __name__ == "__main__":
    unittest.main()
