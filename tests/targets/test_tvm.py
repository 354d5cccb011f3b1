"""TVM 0.26.0, whose bugs are known. test_tvm_and_jax_releases.py has the others."""

from collections import Counter
from unittest import mock

from harness import ROOT, CommandTest
from wheels import main, python_with

PYTHON = python_with("tvm", "0.26.0")
TVM = ("--target", "tvm", "--python", PYTHON)
CASES = ROOT / "corpus/cases/tvm"
REPRO_OF_A_SUM = """
from lanesmith_adapter.probe import probe
from lanesmith_tvm.repro import print_repro
from lanesmith_tvm.scheduled import print_scheduled
print(print_repro(print_scheduled(probe("addi", "i32")), "sm_90", None))
"""
RUN_WITHOUT_A_TOOLKIT = """
import os, runpy
exists = os.path.exists
os.path.exists = lambda path: not str(path).startswith("/usr/local/cuda") and exists(path)
runpy.run_path("repro.py", run_name="__main__")
"""
LOCKSTEP = "race between lanes at a volatile access"


class PinnedReleaseTest(CommandTest):
    def export_only_finding(self, name):
        self.write("corpus/case.mlir", (CASES / name).read_text())
        summary = self.json("fuzz", *TVM, "--corpus", "corpus", "--count", 1, status=1)
        (finding,) = summary["findings"]
        self.lanesmith("export", finding["id"], "-o", "out")
        return finding

    def test_a_campaign_away_from_the_known_bugs_meets_only_two_of_them(self):
        options = ("--seed", 1, "--count", 24, "--only", "i32,f32,add,rank-1,rank-2", "--no-steer")
        # Either may take the bits of a constant, which is the known case bits-of-constant.
        options += ("--without", "casts,nan-propagation")
        summary = self.json("fuzz", *TVM, *options, status=(0, 1))
        verdicts = Counter(summary["verdicts"])
        self.assertEqual(
            sum(verdicts[each] for each in ("pass", "race", "refused", "compile-error")), 24
        )
        self.assertLessEqual(verdicts["refused"], 2)
        self.assertGreater(verdicts["pass"], verdicts["race"])
        for finding in summary["findings"]:
            # No feature keeps a comparison from being unsigned, as the case unsigned-below needs.
            self.assertRegex(finding["title"], f"{LOCKSTEP}|StmtSimplify: Check failed: .*pa->ty")

    def test_the_repro_of_an_error_needs_no_gpu_and_has_the_variables_that_count(self):
        with mock.patch.dict(
            self.environment, TVM_USE_RUNTIME_LIB="1", TVM_CUDA_NVRTC_EXTRA_OPTS="--fmad=false"
        ):
            self.export_only_finding("argmax-of-one.mlir")
        result = self.execute([PYTHON, "-B", "out/repro.py"], 1)
        self.assertIn("Cannot allocate global memory", result.stderr)
        for name in ("report.md", "repro.py"):
            text = (self.folder / "out" / name).read_text()
            self.assertRegex(text, "EXTRA.?_OPTS.{1,4}--fmad=false")
            self.assertNotIn("RUNTIME", text)

    def test_the_repro_of_a_fixed_error_passes_with_only_the_wheels(self):
        self.environment["PYTHONPATH"] = str(ROOT / "targets/adapters")
        self.write("repro.py", self.execute([PYTHON, "-Bc", REPRO_OF_A_SUM], 0).stdout)
        self.environment["PATH"] = "/usr/bin"
        self.environment.pop("CUDA_PATH", None)
        self.execute([PYTHON, "-Bc", RUN_WITHOUT_A_TOOLKIT], 0)

    def test_the_repro_of_a_race_expects_what_the_cpu_gives(self):
        self.assertIn(LOCKSTEP, self.export_only_finding("lockstep-tail.mlir")["title"])
        self.assertIn("volatile", (self.folder / "out/stages/kernels.cu").read_text())
        self.execute([PYTHON, "-B", "out/repro.py", "--cpu"], 0)

    def test_one_program_does_not_change_the_next(self):
        lines = (CASES / "reducer-mistaken.mlir").read_text().splitlines(keepends=True)
        names = [
            self.write(f"{gone}.mlir", "".join(each for each in lines if f"%{gone} " not in each))
            for gone in (2, 1)
        ]
        results = self.json_lines("check", *names, *TVM, "--jobs", 1)
        self.assertEqual([each["verdict"] for each in results], ["pass", "pass"])

    def test_the_corpus_has_the_verdicts_that_it_expects(self):
        self.lanesmith("replay", CASES.parent, *TVM, "--strict")


if __name__ == "__main__":
    main()
