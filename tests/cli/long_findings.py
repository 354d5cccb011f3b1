"""One short finding for each planted fault, alone and together. See docs/reduction.md."""

import os
import random
import shutil
import statistics
import unittest

from harness import ROOT, CommandTest, all_faults, inject

SEED = int(os.environ.get("LANESMITH_SEED", random.randrange(1 << 32)))
CALL_FAULTS = ["call-offset-unshifted", "callee-entry-ignored", "callee-base-dropped"]


class Findings(CommandTest):
    patience = None

    def campaign(self, name, count, faults):
        """Returns its summary. Each finding is exported to the folder NAME-ID."""
        database = ("--db", f"{name}.db")
        programs = ("--seed", SEED, "--count", count, "--assemble", "none")
        summary = self.json("fuzz", *programs, *inject(*faults), *database, status=1)
        for finding in summary["findings"]:
            finding["folder"] = f"{name}-{finding['id']}"
            self.lanesmith("export", finding["id"], "-o", finding["folder"], *database)
        return summary

    def fails(self, finding, *faults):
        case = (f"{finding['folder']}/case.mlir", "--assemble", "none")
        return self.json("check", *case, *inject(*faults), status=(0, 1))["verdict"] != "pass"

    def test_each_fault_alone(self):
        found, reducing, blaming = [], 0, 0
        for fault, guilty in all_faults().items():
            with self.subTest(fault):
                summary = self.campaign(fault, 1000, [fault])
                reducing += summary["seconds"]["reduce"]
                blaming += summary["seconds"]["blame"]
                found += summary["findings"]
                for finding in summary["findings"]:
                    print(f"{fault}: {finding['ops']} ops, {finding['title']}", flush=True)
                for finding in summary["findings"]:
                    self.assertIn(finding["pass"], (guilty, None))
                    self.assertTrue(self.fails(finding, fault))
                    self.assertFalse(self.fails(finding))
                    if not finding["verdict"].startswith("compile"):
                        self.lanesmith("run", f"{finding['folder']}/launch.json", status=1)
                        if shutil.which("nvcc"):
                            self.shell("nvcc repro.cu -o repro", inside=finding["folder"])
                self.assertLessEqual(len(summary["findings"]), 2)
        sizes = [finding["ops"] for finding in found]
        named = sum(finding["pass"] is not None for finding in found)
        print(f"{len(found)} findings, of which {named} name a pass")
        print(f"median {statistics.median(sizes)} ops, most {max(sizes)}")
        print(f"blame took {blaming / reducing:.1%} of the time of reduction")
        self.assertLessEqual(len(found), 1.25 * len(all_faults()))
        self.assertLessEqual(statistics.median(sizes), 8)
        self.assertLessEqual(max(sizes), 20)
        self.assertLessEqual(blaming, reducing / 2)

    def test_several_faults_at_once(self):
        draw, passes = random.Random(SEED), all_faults()
        drawn = [draw.sample(list(passes), draw.randint(3, 8)) for _ in range(9)]
        for number, faults in enumerate([CALL_FAULTS, *drawn]):
            with self.subTest(" ".join(faults)):
                summary = self.campaign(f"set{number}", 1500, faults)
                print(faults, summary["verdicts"], summary["avoided"])
                shown, misblamed = set(), []
                for finding in summary["findings"]:
                    alone = [fault for fault in faults if self.fails(finding, fault)]
                    print(f"{finding['hits']:5} hits, {alone}: {finding['title']}", flush=True)
                    shown.update(alone)
                    if alone and finding["pass"] not in (None, *map(passes.get, alone)):
                        misblamed.append(finding["title"])
                self.assertEqual(shown, set(faults))
                self.assertEqual(misblamed, [])

    def test_the_corpus_fails_with_any_fault(self):
        for fault in all_faults():
            with self.subTest(fault):
                options = ("--assemble", "none", *inject(fault))
                self.lanesmith("replay", ROOT / "corpus/cases/faults", *options, status=1)


if __name__ == "__main__":
    print(f"LANESMITH_SEED={SEED}", flush=True)
    unittest.main()
