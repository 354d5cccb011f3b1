"""One short finding for each planted fault, alone and together. See docs/triage.md."""

import os
import shutil
import statistics
import unittest

from harness import ROOT, CommandTest, all_faults, inject

SEED = int(os.environ.get("LANESMITH_SEED", "1"))
# One of each pass of the reference compiler.
EIGHT = (
    "adjacent-lane-bits",
    "group-index-ignored",
    "swizzles-differ",
    "live-range-ends-early",
    "call-offset-unshifted",
    "cta-barrier-for-cluster",
    "write-back-hoisted",
    "shared-temporary-local",
)


class Findings(CommandTest):
    patience = None

    def campaign(self, name, count, faults, *options):
        """Returns its summary. Each finding is exported to the folder NAME-ID."""
        database = ("--db", f"{name}.db")
        programs = ("--seed", SEED, "--count", count, "--assemble", "none")
        summary = self.json("fuzz", *programs, *inject(*faults), *database, *options, status=1)
        for finding in summary["findings"]:
            finding["folder"] = f"{name}-{finding['id']}"
            self.lanesmith("export", finding["id"], "-o", finding["folder"], *database)
        return summary

    def fails(self, finding, *faults):
        case = f"{finding['folder']}/case.mlir"
        return self.json("check", case, *inject(*faults), status=(0, 1))["verdict"] != "pass"

    def test_each_fault_alone(self):
        sizes = []
        for fault in all_faults():
            with self.subTest(fault):
                findings = self.campaign(fault, 600, [fault])["findings"]
                for finding in findings:
                    print(f"{fault}: {finding['ops']} ops, {finding['title']}", flush=True)
                    sizes.append(finding["ops"])
                    folder = finding["folder"]
                    self.assertTrue(self.fails(finding, fault))
                    self.assertFalse(self.fails(finding))
                    if not finding["verdict"].startswith("compile"):
                        self.lanesmith("run", f"{folder}/launch.json", status=1)
                        if shutil.which("nvcc"):
                            self.shell("nvcc repro.cu -o repro", inside=folder)
                self.assertLessEqual(len(findings), 2)
        print(f"{len(sizes)} findings: median {statistics.median(sizes)} ops, most {max(sizes)}")
        self.assertLessEqual(statistics.median(sizes), 8)
        self.assertLessEqual(max(sizes), 20)

    def eight_at_once(self, *options):
        summary = self.campaign("eight", 5000, EIGHT, *options)
        found = set()
        for finding in summary["findings"]:
            faults = [fault for fault in EIGHT if self.fails(finding, fault)]
            print(f"{finding['hits']:5} hits, {finding['ops']} ops, {faults}: {finding['title']}")
            found.update(faults)
        print(options, summary["verdicts"], summary["seconds"], flush=True)
        self.assertEqual(found, set(EIGHT))
        self.assertLessEqual(len(summary["findings"]), 16)

    def test_eight_faults_at_once(self):
        self.eight_at_once()

    def test_eight_faults_without_steering(self):
        self.eight_at_once("--no-steer")

    def test_the_corpus_fails_with_any_fault(self):
        for fault in all_faults():
            with self.subTest(fault):
                self.lanesmith("replay", ROOT / "corpus/cases", *inject(fault), status=1)


if __name__ == "__main__":
    unittest.main()
