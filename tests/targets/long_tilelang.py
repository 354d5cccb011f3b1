"""The newest TileLang, for scripts/full/tilelang, which names it."""

import os

from harness import ROOT, CommandTest
from wheels import main, python_with

PYTHON = python_with("tilelang", os.environ.get("LANESMITH_TILELANG_RELEASE"))
TILELANG = ("--target", "tilelang", "--python", PYTHON)
CASES = ROOT / "corpus/cases/tilelang"
SILENT = ("wrong-result", "race", "uninitialized", "bad-access", "barrier-error")
PROGRAM = """
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {{
  func.func @main() {{
    %x = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    {}
    return
  }}
}}"""
DEAD_ALL_REDUCE = """
    %zero = arith.constant 0 : i32
    %never = arith.cmpi sgt, %zero, %zero : i32
    scf.if %never {
      %sum = lane.reduce addf %x axis 0 allreduce : tensor<2xf32, #l>
      lane.store %sum : tensor<f32>
    }
    lane.store %x : tensor<2xf32, #l>"""
MASKED_NEGATIVE_INDEX = """
    %at = arith.constant dense<-9> : tensor<2xi32, #l>
    %zero = arith.constant dense<0.0> : tensor<2xf32, #l>
    %never = arith.cmpf olt, %x, %zero : tensor<2xf32, #l>
    lane.atomic addf relaxed %x to range(-8, 8) seed 2 length 1 at %at if %never
      : tensor<2xf32, #l> at tensor<2xi32, #l>"""
TWO_WRITES_IN_PIPELINE = """
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    scf.for %i = %zero to %one step %one : i32 {
      %buffer = lane.alloc : !lane.buffer<f32>
      %y = lane.load range(1, 99) seed 2 : tensor<f32>
      lane.write %y to %buffer : tensor<f32> to !lane.buffer<f32>
      lane.write %y to %buffer : tensor<f32> to !lane.buffer<f32>
    } {num_stages = 2 : i32}"""
LARGE_FLIP = """
#l = #lane.layout<register = [[1], [2], [4], [8], [16], [32]],
  lane = [[64], [128], [256], [512], [1024]], warp = [[2048], [4096], [8192], [16384]]>
lane.program version 2 sm_90 warps 16 ctas 1 {
  func.func @main() {
    %x = lane.load range(1, 99) seed 1 : tensor<32768xf64, #l>
    %y = lane.flip %x axis 0 : tensor<32768xf64, #l>
    lane.store %y : tensor<32768xf64, #l>
    return
  }
}"""
FULL_BLOCK_IN_PIPELINE = """
#l = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]],
  warp = [[1, 0], [2, 0], [4, 0], [8, 0], [16, 0]]>
lane.program version 2 sm_90 warps 32 ctas 1 {
  func.func @main() {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %three = arith.constant 3 : i32
    scf.for %i = %zero to %three step %one : i32 {
      %x = lane.load range(1, 99) seed 1 : tensor<32x32xf32, #l>
      lane.store %x : tensor<32x32xf32, #l>
    } {num_stages = 2 : i32}
    return
  }
}"""


class TileLangTest(CommandTest):
    patience = None

    def only_finding(self, name, *options, status=1):
        self.write("corpus/case.mlir", (CASES / name).read_text())
        corpus = ("--corpus", "corpus", "--arch", "sm_80", "--count", 1)
        return self.json("fuzz", *TILELANG, *corpus, *options, status=status)

    def test_the_corpus_has_the_verdicts_that_it_expects(self):
        self.lanesmith("replay", CASES, *TILELANG, "--strict")

    def test_what_tilelang_forbids_in_dead_code_is_no_finding(self):
        for body, verdict in ((DEAD_ALL_REDUCE, "pass"), (MASKED_NEGATIVE_INDEX, "refused")):
            with self.subTest(verdict):
                expectation = f"// expect: tilelang {verdict}"
                self.write(f"{verdict}/case.mlir", expectation + PROGRAM.format(body))
                self.lanesmith("replay", verdict, *TILELANG, "--strict")

    def test_a_stated_limit_of_pipelines_is_no_finding(self):
        text = "// expect: tilelang refused" + PROGRAM.format(TWO_WRITES_IN_PIPELINE)
        self.write("limit/case.mlir", text)
        self.lanesmith("replay", "limit", *TILELANG, "--strict")

    def test_a_kernel_that_needs_more_than_the_gpu_has_is_refused(self):
        self.write("large/memory.mlir", "// expect: tilelang refused" + LARGE_FLIP)
        self.write("large/threads.mlir", "// expect: tilelang refused" + FULL_BLOCK_IN_PIPELINE)
        self.lanesmith("replay", "large", *TILELANG, "--strict")

    def test_the_repro_of_an_error_fails_with_no_gpu(self):
        (finding,) = self.only_finding("sum-of-fill.mlir")["findings"]
        self.assertEqual(finding["pass"], "tl.LayoutInference")
        self.lanesmith("export", finding["id"], "-o", "out")
        self.assertIn("can not be inferred", self.execute([PYTHON, "-B", "out/repro.py"], 1).stderr)
        self.assertIn("T.reduce_sum", (self.folder / "out/report.md").read_text())

    def test_a_bug_of_the_baseline_is_no_regression(self):
        summary = self.only_finding("sum-of-fill.mlir", "--baseline", PYTHON, status=0)
        self.assertEqual(summary["failed_on_baseline"], 1)

    def test_a_guided_campaign_finds_silent_bugs_with_no_hint(self):
        options = ("--guided", "--seed", 1, "--count", 200, "--reduce-share", 0)
        summary = self.json("fuzz", *TILELANG, *options, status=1)
        self.assertLess(summary["verdicts"].get("unsupported", 0), 3)
        self.assertGreater(sum(summary["verdicts"].get(each, 0) for each in SILENT), 4)
        self.assertGreater(summary["reached"]["changes"], 100)


if __name__ == "__main__":
    main()
