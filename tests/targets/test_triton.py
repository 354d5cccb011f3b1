"""Triton 3.6.0, whose bugs are known. test_triton_releases.py has the others."""

import shutil
import sys

from triton_harness import CASES, TritonTest, python_of, triton
from wheels import main

RELEASE = "3.6.0"
TRITON = triton(RELEASE)
# What this release gets wrong needs one of these.
KNOWN_BAD = "scrambled,zero-bases,clusters,loops,memory-before-call,live-across-call"


class PinnedReleaseTest(TritonTest):
    def test_doctor_shows_what_the_probes_found(self):
        checks = self.json("doctor", "--python", python_of(RELEASE))["checks"]
        (found,) = [each["detail"] for each in checks if each["name"] == "triton"]
        version, ttgir, language = found.splitlines()
        self.assertTrue(version.startswith(RELEASE))
        self.assertIn("cross-cta", ttgir)
        self.assertNotIn("calls", ttgir)
        self.assertIn("tensor-calls", language)

    def test_a_python_without_triton_is_an_error(self):
        bare = self.folder / self.write("python", f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
        bare.chmod(0o755)
        result = self.lanesmith("fuzz", "--target", "triton", "--python", bare, status=3)
        self.assertIn("cannot import Triton", result.stderr)

    def test_no_false_alarm_away_from_the_known_bugs(self):
        options = ("--seed", 1, "--count", 60, "--without", KNOWN_BAD)
        summary = self.json("fuzz", *TRITON, *options)
        self.assertEqual(summary["verdicts"]["pass"], 60)
        self.assertGreater(summary["assembled"], 0)

    def test_each_route_takes_generated_programs(self):
        for route in ("language", "gluon"):
            without = f"{KNOWN_BAD},mma,convert,buffers,tensor-calls"
            names = self.generate(RELEASE, 4, "--without", without)
            for path in map(self.folder.joinpath, names):
                text = path.read_text().replace(' attributes {route = "language"}', "")
                path.write_text(text.replace("ctas 1", f'ctas 1 attributes {{route = "{route}"}}'))
            results = self.json_lines("check", *names, *TRITON)
            self.assertEqual([each["verdict"] for each in results], 4 * ["pass"], route)

    def test_from_a_campaign_to_a_repro_that_fails(self):
        options = ("--seed", 1, "--count", 3, "--only", "split-lanes,i32,add")
        summary = self.json("fuzz", *TRITON, *options, "--without", "cross-warp,clusters", status=1)
        (finding,) = summary["findings"]
        self.assertIn("lane bits are not adjacent", finding["title"])
        self.lanesmith("export", finding["id"], "-o", "out")
        self.assertIn("tt.reduce", (self.folder / "out/kernel.ttgir").read_text())
        self.assertIn("shfl", (self.folder / "out/stages/kernel.llir").read_text())
        self.assertIn("@gluon.jit", (self.folder / "out/repro.py").read_text())
        for name in ("repro.py", "repro_ttgir.py"):
            self.assertIn("tensors are not close", self.run_repro(RELEASE, f"out/{name}", 1))

        self.environment.update(PYTHON=python_of(RELEASE), BUILD="true")
        self.shell("out/bisect.sh", status=1)
        self.shell("out/bisect.sh --fixed", status=0)
        self.shell("out/bisect.sh compile-crash", status=125)
        self.shell("BUILD=false out/bisect.sh", status=125)
        self.shell("PYTHON=false out/bisect.sh", status=125)
        shutil.copy(CASES.parent / "upstream/call-chain.mlir", self.folder / "out/case.mlir")
        self.shell("out/bisect.sh", status=0)

    def test_a_race_names_the_two_ops(self):
        result = self.json("check", CASES / "callee-entry-race.mlir", *TRITON, status=1)
        self.assertRegex(result["problems"][0]["detail"], r"(?s)local_load at .*local_store at ")

    def test_the_corpus_has_the_verdicts_that_it_expects(self):
        self.lanesmith("replay", CASES.parent, *TRITON, "--strict")


if __name__ == "__main__":
    main()
