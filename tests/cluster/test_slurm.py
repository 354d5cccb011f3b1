"""scripts/slurm-campaign on a real Slurm. scripts/full/slurm runs this."""

import json
import os
import signal
import sqlite3
import unittest
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from harness import ROOT, CommandTest
from one_host_slurm import cluster, describe, output_of, wait_until

FAULTS = ("adjacent-lane-bits", "callee-entry-ignored", "swizzles-differ")
COUNT = 1000
SEED = 7
CAMPAIGN = ("--no-steer", "--jobs", "1", "--on", "sim", "--inject", ",".join(FAULTS))


def rows(path, query):
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        return database.execute(query).fetchall()


class Slurm(CommandTest):
    def setUp(self):
        super().setUp()
        self.campaign = self.folder / "shared/100% of it"
        self.team = self.folder / "shared/team.db"
        for name in ("shared", "local"):
            (self.folder / name).mkdir()

    def script(self, *arguments):
        """Returns the ids of the array and of the merge job."""
        command = [ROOT / "scripts/slurm-campaign", *map(str, arguments)]
        return self.execute(command, 0).stdout.split()

    def submit(self, shards, *fuzz_options):
        places = ("--db", self.team, "--folder", self.campaign, "--local", self.folder / "local")
        return self.script("--shards", shards, "--seed", SEED, *places, "--", *fuzz_options)

    def finish(self, merge, state="COMPLETED"):
        wait_until(lambda: not output_of("squeue", "-h"), "the queue to empty")
        logs = "".join(path.read_text() for path in sorted(self.campaign.glob("*.log")))
        self.assertEqual(describe(merge)["JobState"], state, logs)
        return json.loads((self.campaign / "merge.json").read_text())

    def wait_for_programs(self, shard):
        """Until the shard's database on the local disk counts 50. Returns its folder."""
        ours = f"seed = '{SEED}' AND shard = {shard}"
        query = f"SELECT 1 FROM campaign_list WHERE {ours} AND programs >= 50"
        found = []

        def has_some():
            for path in self.folder.glob("local/*/shard.db"):
                with suppress(sqlite3.Error):
                    found.extend(path.parent for _ in rows(path, query))
            return found

        wait_until(has_some, f"shard {shard} to judge some programs")
        return found[0]

    def requeue(self, task):
        output_of("scontrol", "requeue", task)
        wait_until(lambda: describe(task)["JobState"] == "PENDING", "the task to stop")
        # Slurm would hold it for two minutes.
        output_of("scontrol", "update", f"JobId={task}", "StartTime=now")

    def bugs(self, database):
        """For each finding, the faults that alone make its case fail."""
        bugs = []
        for finding in self.json("findings", "--db", database)["findings"]:
            case = self.json("findings", finding["id"], "--db", database)["case"]
            check = f"lanesmith check --on sim {self.write('case.mlir', case)} --inject"
            script = f"for f in {' '.join(FAULTS)}; do {check} $f >&2 || echo $f; done"
            bugs.append(tuple(self.shell(script).stdout.split()))
        return bugs

    def test_four_shards_with_requeued_tasks_are_one_run(self):
        earlier = ("fuzz", "--seed", 1, "--count", 10, "--only", "split-lanes,add,i32")
        self.lanesmith(*earlier, "--inject", FAULTS[0], "--db", self.team, status=1)
        self.lanesmith("findings", 1, "--mark", "known", "--db", self.team)
        self.write("one.db", self.team.read_bytes())

        array, merge = self.submit(4, "--count", COUNT, *CAMPAIGN)
        # One is preempted, and has time for a checkpoint.
        self.wait_for_programs(1)
        self.requeue(f"{array}_1")
        # Another loses its node, with all that was on its disk.
        lost = self.wait_for_programs(3)
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            with suppress(OSError):
                if os.fsencode(lost) in path.read_bytes():
                    os.kill(int(path.parent.name), signal.SIGKILL)
        self.requeue(f"{array}_3")
        self.lanesmith("findings", 1, "--note", "written meanwhile", "--db", self.team)
        merged = self.finish(merge)

        resumed = json.loads((self.campaign / "shard-1.json").read_text())["resumed_from"]
        self.assertGreaterEqual(resumed, 50)
        self.assertLess(resumed, COUNT / 4)
        self.assertEqual([describe(f"{array}_{i}")["Restarts"] for i in range(4)], list("0101"))
        self.assertEqual(
            merged["sharded"], [{"seed": SEED, "shards": 4, "missing": [], "unfinished": []}]
        )
        first = merged["findings"][0]
        self.assertEqual(
            [first[key] for key in ("id", "status", "note")], [1, "known", "written meanwhile"]
        )
        self.assertEqual(list((self.folder / "local").rglob("*")), [], f"{lost} was killed")
        self.assertIn("in 4 shards", (self.campaign / "report.html").read_text())

        whole = ("fuzz", "--seed", SEED, "--count", COUNT, *CAMPAIGN, "--db", "one.db")
        one = self.json(*whole, status=1)
        self.assertEqual((merged["programs"], merged["verdicts"]), (COUNT, one["verdicts"]))
        hits = "SELECT sum(hits) FROM finding_list"
        self.assertEqual(rows(self.team, hits), rows(self.folder / "one.db", hits))
        sharded_bugs, one_bugs = self.bugs(self.team), self.bugs("one.db")
        print(f"\n{one['verdicts']}; shard 1 resumed after {resumed}")
        print(f"findings of the shards: {Counter(sharded_bugs)}\nof one run: {Counter(one_bugs)}")
        # One bug may have several findings, and which they are depends on what was reduced first.
        for bugs in (sharded_bugs, one_bugs):
            self.assertEqual({bug[0] for bug in bugs if len(bug) == 1}, set(FAULTS))

        before = self.team.read_bytes()
        self.assertEqual(self.finish(self.script("--again", self.campaign)[1]), merged)
        self.assertEqual(self.team.read_bytes(), before)

    def test_a_cancelled_shard_is_named_and_can_go_on(self):
        array, merge = self.submit(2, "--count", 400, "--jobs", 1, "--on", "sim")
        self.wait_for_programs(1)
        output_of("scancel", f"{array}_1")
        self.assertEqual(self.finish(merge, "FAILED")["sharded"][0]["unfinished"], [1])
        report = (self.campaign / "report.html").read_text()
        self.assertIn("shard 1 of 2 is unfinished", report)

        merged = self.finish(self.script("--again", self.campaign)[1])
        self.assertEqual((merged["programs"], merged["sharded"][0]["unfinished"]), (400, []))


if __name__ == "__main__":
    with cluster(cpus=2):
        unittest.main()
