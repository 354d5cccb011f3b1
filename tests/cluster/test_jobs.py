"""scripts/slurm-campaign with a stand-in for sbatch. Each test runs the jobs as Slurm might."""

import json
import re
import shutil
import unittest

from harness import FAULT, LANESMITH, ROOT, CommandTest

SCRIPT = ROOT / "scripts/slurm-campaign"
BRIEF = ("--without", "calls,loops,branches,clusters,stages,all-reduce", "--assemble", "none")
FAILING = ("--count", "8", "--only", "split-lanes,add,i32", *BRIEF, "--jobs", "1", *FAULT)
TEAM = "it's $(shared)/team.db"
RUN = "it's $(shared)/100% run"


class Jobs(CommandTest):
    def setUp(self):
        super().setUp()
        for name in ("sbatch", "scancel"):
            self.command(name, f"printf '%s\\n' \"$@\" >>{name}.log; echo '7;cluster'")
        self.environment["PATH"] = f"{self.folder / 'bin'}:{self.environment['PATH']}"
        (self.folder / TEAM).parent.mkdir()

    def command(self, name, body):
        (self.folder / self.write(f"bin/{name}", f"#!/bin/bash\n{body}\n")).chmod(0o755)

    def submit(self, *options, fuzz=FAILING, status=0):
        places = ("--db", TEAM, "--folder", RUN, "--local", self.folder)
        command = [SCRIPT, "--shards", "2", "--seed", "1", *places, *options, "--", *fuzz]
        return self.execute(command, status)

    def job(self, mode, task="", status=0):
        self.environment.update(SLURM_JOB_ID="7", SLURM_ARRAY_TASK_ID=str(task))
        result = self.execute([self.folder / RUN / "job", mode, self.folder / RUN], status, RUN)
        self.assertEqual(list(self.folder.glob("lanesmith.??????")), [])
        return result

    def merged(self):
        return json.loads((self.folder / RUN / "merge.json").read_text())

    def test_the_merge_job_follows_the_array(self):
        result = self.submit("--sbatch", "--account=a b", "--sbatch-shard", "--gpus=1")
        self.assertEqual(result.stdout, "7 7\n")
        _, array, merge = (self.folder / "sbatch.log").read_text().split("--job-name=")
        self.assertIn("\n--account=a b\n--gpus=1\n--array=0-1\n", array)
        self.assertIn("\n--account=a b\n--dependency=afterany:7\n", merge)

    def requests(self, *options, fuzz=FAILING):
        """The words that the array and the merge job were submitted with."""
        self.submit(*options, fuzz=fuzz)
        log = self.folder / "sbatch.log"
        _, *jobs = log.read_text().split("--job-name=")
        log.unlink()
        shutil.rmtree(self.folder / RUN)
        return [job.splitlines() for job in jobs]

    def test_jobs_ask_for_processors_and_memory_unless_the_user_has(self):
        def resources(*options, fuzz=("--time", "1h")):
            jobs = self.requests(*options, fuzz=fuzz)
            return [" ".join(w for w in job if re.match("-c|--cpus|--mem", w)) for job in jobs]

        merge = "--cpus-per-task=1 --mem=4G"
        self.assertEqual(resources(), ["--cpus-per-task=4 --mem-per-cpu=2G", merge])
        for jobs in (("--jobs", "12"), ("--jobs=12",), ("-j12",), ("-j", "12")):
            found = resources(fuzz=("--time", "1h", *jobs))
            self.assertEqual(found, ["--cpus-per-task=12 --mem-per-cpu=2G", merge])
        own = ("--sbatch-shard", "-c32", "--sbatch", "--mem=9G")
        self.assertEqual(resources(*own), ["--mem=9G -c32", "--cpus-per-task=1 --mem=9G"])

    def test_a_shard_has_a_worker_for_each_processor_that_it_was_given(self):
        self.command("spy", 'echo "$*" >arguments; exit 3')
        self.submit("--lanesmith", "spy", fuzz=("--time", "1h"))
        self.environment["SLURM_CPUS_ON_NODE"] = "3"
        self.job("--run-shard", 0, status=3)
        self.assertIn(" --jobs 3 ", (self.folder / "arguments").read_text())

    def test_the_merge_job_goes_to_the_cluster_that_took_the_array(self):
        _, merge = self.requests("--sbatch", "--clusters=other,cluster")
        named = [word for word in merge if word.startswith("--clusters")]
        self.assertEqual(named[-1], "--clusters=cluster")

    def test_shards_start_from_the_teams_findings_and_a_lost_one_is_named(self):
        self.lanesmith("fuzz", "--seed", 2, *FAILING, "--db", TEAM, status=1)
        self.lanesmith("findings", 1, "--mark", "known", "--db", TEAM)
        (self.folder / TEAM).chmod(0o664)
        self.submit()
        self.assertIn("no shard left a checkpoint", self.job("--run-merge", status=3).stderr)
        self.job("--run-shard", 1)
        summary = json.loads((self.folder / RUN / "shard-1.json").read_text())
        self.assertEqual(summary["findings"][0]["status"], "known")
        self.assertIn("did not finish: 0;", self.job("--run-merge", status=3).stderr)
        self.assertIn("shard 0 of 2 is missing", (self.folder / RUN / "report.html").read_text())

        self.job("--run-shard", 0)
        self.job("--run-merge")
        self.assertEqual(self.merged()["programs"], 8)
        self.assertEqual((self.folder / TEAM).stat().st_mode & 0o777, 0o664)

    def test_a_task_that_is_requeued_after_its_end_does_nothing(self):
        self.submit(fuzz=("--time", "0.1s", "--jobs", "1"))
        self.job("--run-shard", 0)
        before = (self.folder / RUN / "shard-0.db").read_bytes()
        self.job("--run-shard", 0)
        self.assertEqual((self.folder / RUN / "shard-0.db").read_bytes(), before)

    def test_a_task_whose_node_was_lost_goes_on_from_its_checkpoint(self):
        self.environment["REAL"] = str(LANESMITH)
        # The first run ends early, and takes its local folder with it.
        self.command(
            "preempted",
            """if [[ $1 == fuzz ]] && mkdir once 2>/dev/null; then
              "$REAL" "$@" &
              until "$REAL" merge "$TMPDIR/shard.db" --db once/copy.db --json 2>/dev/null |
                grep -q '"programs":[1-9]'; do sleep 0.1; done
              kill -TERM $!; wait $!; exit 3
            fi
            exec "$REAL" "$@" """,
        )
        self.submit("--lanesmith", "preempted", fuzz=("--time", "8s", "--jobs", "1", *BRIEF))
        self.job("--run-shard", 0, status=3)
        self.job("--run-shard", 0)
        summary = json.loads((self.folder / RUN / "shard-0.json").read_text())
        self.assertGreater(summary["resumed_from"], 0)
        self.job("--run-merge", status=3)
        self.assertEqual(self.merged()["programs"], summary["programs"])

    def test_a_note_that_is_written_during_the_merge_stays(self):
        self.lanesmith("fuzz", "--seed", 2, *FAILING, "--db", TEAM, status=1)
        self.environment.update(REAL=str(LANESMITH), TEAM=str(self.folder / TEAM))
        self.command(
            "meddler",
            """if [[ $1 == merge && -n $SLURM_JOB_ID ]] && mkdir once 2>/dev/null; then
              "$REAL" findings 1 --note meanwhile --db "$TEAM" >&2
            fi
            exec "$REAL" "$@" """,
        )
        self.submit("--lanesmith", "meddler")
        for task in (0, 1):
            self.job("--run-shard", task)
        self.job("--run-merge")
        finding = self.json("findings", 1, "--db", TEAM)
        self.assertEqual(finding["note"], "meanwhile")
        self.assertEqual(finding["hits"], self.merged()["findings"][0]["hits"])

    def test_bad_usage_submits_nothing(self):
        self.write("notes.txt", "mine")
        for options, fuzz, cause in (
            (("--shards", "0"), FAILING, "--shards needs a number"),
            (("--count", "5"), FAILING, "unknown option '--count'"),
            (("--lanesmith", "absent"), FAILING, "cannot run 'absent'"),
            (("--db", "notes.txt"), FAILING, "notes.txt is no database"),
            (("--folder", "bin"), FAILING, "use --again"),
            ((), ("--jobs", "1"), "needs --time or --count"),
            ((), (*FAILING, "--shard=0/2"), "--shard is set by this script"),
        ):
            self.assertIn(cause, self.submit(*options, fuzz=fuzz, status=2).stderr)
        self.assertFalse((self.folder / "sbatch.log").exists())
        self.assertFalse((self.folder / RUN).exists())

    def test_shards_without_a_merge_job_are_cancelled(self):
        self.command("sbatch", "[[ $* == *--array* ]] && echo '7;far'")
        self.submit(status=3)
        self.assertEqual((self.folder / "scancel.log").read_text(), "--clusters=far\n7\n")


if __name__ == "__main__":
    unittest.main()
