"""Every release of Triton, for scripts/full/triton, which names them in LANESMITH_RELEASES."""

import collections
import os
import re
import shlex

from conversation import AdapterTest, adapter
from triton_harness import CASES, INPUTS, TritonTest, python_of, triton
from wheels import main

RELEASES = os.environ.get("LANESMITH_RELEASES", "").split()
SPLIT_LANES = shlex.split(
    "--seed 1 --count 3 --only split-lanes,i32,add --without cross-warp,clusters"
)
# What a repro says, where that is not the driver's report of a hazard.
SYMPTOMS = {
    "wrong-result": "AssertionError: element",
    "compile-error": "(Compilation|Runtime|PTXAS)Error|CompileTimeAssertionFailure",
    "compile-crash": "Assertion|LLVM ERROR|UNREACHABLE|PassManager::run failed|Stack dump",
}


class ReleasesTest(TritonTest):
    def test_the_corpus_has_the_verdicts_that_it_expects(self):
        table = collections.defaultdict(list)
        for release in RELEASES:
            for result in self.json_lines("replay", CASES.parent, *triton(release), "--strict"):
                if result["file"].startswith(str(CASES)):
                    table[os.path.basename(result["file"])].append(result["verdict"])
        for name, verdicts in [("Case", RELEASES), *table.items()]:
            print("|", " | ".join([name, *verdicts]), "|")

    def test_each_repro_fails_on_a_faulty_release_and_passes_on_a_later_fixed_one(self):
        for case in sorted(CASES.glob("*.mlir")):
            with self.subTest(case.stem):
                text = case.read_text()
                known = self.write(f"{case.stem}/known/case.mlir", text).removesuffix("/case.mlir")
                database = "--db", f"{case.stem}/lanesmith.db"
                fixed = None
                for release in reversed(RELEASES):
                    [result] = self.json_lines("check", case, *triton(release), status=(0, 1, 3))
                    if result["verdict"] not in ("pass", "refused", "unsupported"):
                        break
                    fixed = release if result["verdict"] == "pass" else fixed
                options = "--known", known, "--seed", 1, "--count", 1, "--only", "f32,add,broadcast"
                self.lanesmith("fuzz", *triton(release), *options, *database, status=(0, 1))
                self.lanesmith("export", 1, "-o", f"{case.stem}/out", *database)
                repro, arch = f"{case.stem}/out/repro.py", re.search(r" (sm_\d+) warps", text)[1]
                # A crash may end the process by a signal.
                errors = self.run_repro(release, repro, (1, -6, -11), arch)
                self.assertRegex(
                    errors, SYMPTOMS.get(result["verdict"], f"{result['verdict']} in kernel")
                )
                if fixed:
                    self.run_repro(fixed, repro, 0, arch)
                print(
                    f"{case.stem}: {result['verdict']} on {release}, passes on {fixed}", flush=True
                )

    def test_campaigns_judge_nearly_every_program(self):
        for release in RELEASES:
            options = ("--seed", 2, "--count", 300, "--db", f"{release}.db")
            summary = self.json("fuzz", *triton(release), *options, status=1)
            verdicts = collections.Counter(summary["verdicts"])
            self.assertLess(verdicts["unsupported"], 3, release)
            self.assertLess(verdicts["refused"], 45, release)

    def test_a_bug_is_a_regression_only_against_a_release_with_the_fix(self):
        old, new = RELEASES[0], RELEASES[-1]
        summary = self.json(
            "fuzz", *triton(old), "--baseline", python_of(new), *SPLIT_LANES, status=1
        )
        (finding,) = [each for each in summary["findings"] if each["verdict"] == "wrong-result"]
        self.lanesmith("export", finding["id"], "-o", "out")
        self.assertIn(f"passes on triton {new}", (self.folder / "out/report.md").read_text())
        self.run_repro(old, "out/repro.py", 1)
        self.run_repro(new, "out/repro.py", 0)
        for number, (release, baseline) in enumerate([(new, old), (old, old)]):
            options = ("--baseline", python_of(baseline), "--db", f"{number}.db", *SPLIT_LANES)
            self.assertEqual(self.json("fuzz", *triton(release), *options)["findings"], [])

    def test_a_feature_that_the_last_campaign_had_is_missed(self):
        options = ("--seed", 1, "--count", 1, "--without", "scrambled,calls,loops,cross-warp")
        self.lanesmith("fuzz", *triton(RELEASES[-1]), *options)
        findings = self.json("fuzz", *triton(RELEASES[0]), *options, status=1)["findings"]
        self.assertRegex(findings[0]["title"], "no longer accepts .*cross-cta")

    def verdicts_without(self, barrier, names):
        """Of the programs that have such a barrier, and pass with it."""
        newest = RELEASES[-1]
        command = shlex.join(
            [python_of(newest), "-B", str(INPUTS / "forgetful_triton.py"), barrier]
        )
        options = ("--assemble", "none")
        cut = self.json_lines("check", *names, "--target", f"exec:{command}", *options, status=1)
        cut = [each for each in cut if each["verdict"] not in ("refused", "compile-crash")]
        whole = self.json_lines("check", *(each["file"] for each in cut), *triton(newest), *options)
        self.assertEqual({each["verdict"] for each in whole}, {"pass"})
        counts = collections.Counter(each["verdict"] for each in cut)
        print(f"{barrier}: of {len(names)} programs, {dict(counts)}")
        return counts

    def test_the_barrier_after_a_call_at_an_offset_is_missed(self):
        counts = self.verdicts_without("call", [CASES.parent / "upstream/call-offset.mlir"])
        self.assertEqual(counts, {"race": 1})
        options = ("--only", "live-across-call,convert", "--without", "clusters")
        counts = self.verdicts_without("call", self.generate(RELEASES[-1], 100, *options))
        self.assertGreater(counts["race"], 0)

    def test_a_barrier_of_a_cluster_is_missed(self):
        names = self.generate(RELEASES[-1], 40, "--only", "cross-cta")
        counts = self.verdicts_without("cluster", names)
        self.assertGreater(counts["race"] + counts["bad-access"], counts["pass"])


class ThreadLocalityTest(AdapterTest):
    """https://github.com/triton-lang/triton/issues/11836"""

    command = adapter("triton", "triton", "3.8.0")

    def test_the_last_run_whose_skipping_cures_it_is_the_pass_that_upstream_fixed(self):
        case = INPUTS / "running-total.mlir"
        (program,) = self.programs(case)
        passes, counts, runs = self.adapter.passes(), collections.Counter(), []
        for run in self.adapter.compile(program, trace="changes")["passes"]:
            counts[run["name"]] += 1
            if run["changed"] and passes[run["name"]]["optional"]:
                runs.append(f"{run['name']}#{counts[run['name']]}")
        self.assertEqual(self.verdicts([case], []), ["wrong-result"])
        cures = (each for each in reversed(runs) if self.verdicts([case], [each]) == ["pass"])
        self.assertEqual(next(cures), "tritongpu-optimize-thread-locality#1")


if __name__ == "__main__":
    main()
