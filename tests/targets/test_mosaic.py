"""Mosaic GPU in JAX 0.10.2. test_tvm_and_jax_releases.py has the newest."""

from conversation import CASES, AdapterTest, adapter, names
from harness import ROOT
from wheels import main, python_with


class MosaicTest(AdapterTest):
    release = "0.10.2"
    command = adapter("mosaic", "jax", release)

    def test_a_few_programs_pass(self):
        target = ("--target", "mosaic", "--python", python_with("jax", self.release))
        options = (
            "--only",
            "i32,f32,add,rank-2,mma",
            "--without",
            "clusters,buffers,convert,elementwise,casts,maths,approximations",
        )
        summary = self.json("fuzz", *target, "--seed", 1, "--count", 4, *options)
        self.assertEqual(summary["verdicts"]["pass"], 4)

    def test_operands_in_different_layouts_meet(self):
        self.assertEqual(
            self.verdicts([ROOT / "tests/targets/Inputs/arithmetic.mlir"], []), ["pass"]
        )

    def test_a_kernel_with_no_input_is_compiled_for_the_gpu(self):
        case = """lane.program version 1 sm_90 warps 1 ctas 1 {
          func.func @main() {
            %one = arith.constant dense<1.0> : tensor<f32>
            lane.store %one : tensor<f32>
            return
          }
        }"""
        self.assertEqual(self.verdicts([self.folder / self.write("a.mlir", case)], []), ["pass"])

    def test_each_route_is_traced_through_passes_that_are_listed(self):
        listed = list(self.adapter.passes())
        (program,) = self.programs(CASES / "upstream/funky-1.mlir")
        lane, warpgroup = (self.traced({**program, "route": each}) for each in ("", "warpgroup"))
        self.assertEqual(names(warpgroup["passes"]), listed)
        self.assertEqual(names(lane["passes"]), [*listed[:2], listed[-1]])
        self.assertEqual(names(lane["stages"]), ["source", "jaxpr", "mlir", "ptx"])
        (lowering,) = (run for run in warpgroup["passes"] if run["name"] == "lower_mgpu_dialect")
        self.assertIn("multi_reduction", lowering["before"])
        self.assertNotIn("multi_reduction", lowering["after"])

    def test_an_error_names_its_pass(self):
        cases = {"missing-scratch": "lower_jaxpr_to_module", "axis-of-one": "infer_layout"}
        programs = self.programs(*(CASES / f"mosaic/{name}.mlir" for name in cases))
        for program, wanted in zip(programs, cases.values(), strict=True):
            last = self.traced(program)["passes"][-1]
            self.assertEqual((last["name"], last["failed"]), (wanted, True))
        files, report = self.reported(programs[0])
        self.assertIn("no GPU", files["repro.py"]["purpose"])
        self.assertNotIn("hasattr", report["source"]["text"])


if __name__ == "__main__":
    main()
