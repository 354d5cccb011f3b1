"""The newest Triton, and its passes. test_triton.py has a release whose bugs are known."""

import shlex

from conversation import CASES, AdapterTest, adapter, names
from harness import ROOT
from wheels import main, python_with

RELEASE = "3.9.0"
INPUTS = ROOT / "tests/targets/Inputs"
RUNNING_TOTAL = INPUTS / "running-total.mlir"
MARKERS = INPUTS / "markers.mlir"
LOWERING = "convert-triton-gpu-to-llvm"


class NewestTritonTest(AdapterTest):
    command = adapter("triton", "triton", RELEASE)

    def test_a_few_programs_pass(self):
        target = ("--target", "triton", "--python", python_with("triton", RELEASE))
        with_known_bugs = "clusters,scrambled,products,warp-specialization"
        options = ("--seed", 1, "--count", 8, "--without", with_known_bugs)
        self.assertEqual(self.json("fuzz", *target, *options)["verdicts"]["pass"], 8)

    def test_a_grid_hands_over_inexact_values(self):
        self.assertEqual(self.verdicts([INPUTS / "grid.mlir"], []), ["pass"])

    def pipelined_product(self, arch):
        return self.write(
            f"{arch}.mlir", (INPUTS / "product.mlir").read_text().replace("sm_90", arch)
        )

    def test_a_product_reaches_each_generations_tensor_cores_and_copies(self):
        for arch, wanted in (
            ("sm_80", ["mma.sync", "cp.async.cg"]),
            ("sm_90", ["wgmma.mma_async", "cp.async.bulk.tensor"]),
            ("sm_100", ["tcgen05.mma", "cp.async.bulk.tensor"]),
        ):
            case = self.folder / self.pipelined_product(arch)
            self.assertEqual(self.verdicts([case], []), ["pass"])
            answer = self.traced(*self.programs(case))
            for instruction in wanted:
                self.assertIn(instruction, answer["ptx"])
            (matmul,) = (run for run in answer["passes"] if "accelerate-matmul" in run["name"])
            self.assertIn("tt.dot ttg.dot_op", matmul["touched"])

    def test_amds_code_is_compiled_with_its_own_passes_and_buffer_instructions(self):
        target = ("--target", "triton", "--python", python_with("triton", RELEASE))
        for arch, instruction in (("gfx942", "v_mfma"), ("gfx1201", "v_wmma")):
            case = self.pipelined_product(arch)
            self.assertEqual(self.json("check", case, *target)["verdict"], "compiled")
            (program,) = self.programs(self.folder / case)
            answer = self.adapter.compile(program, trace="ir")
            self.assertLessEqual(set(names(answer["passes"])), set(self.adapter.passes()))
            self.assertIn(instruction, answer["stages"][-1]["text"])
            self.assertIn("buffer_store", answer["stages"][-1]["text"])
        self.write("repro.py", self.reported(program)[0]["repro.py"]["text"])
        self.environment["TRITON_CACHE_DIR"] = str(self.folder / "cache")
        self.shell(shlex.join([self.command[0], "repro.py"]))

    def test_each_route_is_traced_through_passes_that_are_listed(self):
        listed = self.adapter.passes()
        (program,) = self.programs(RUNNING_TOTAL)
        for route, stages in (
            ("", ["llir", "ptx"]),
            ("language", ["ttir", "ttgir", "llir", "ptx"]),
            ("optimiser", ["ttgir", "llir", "ptx"]),
            ("gluon", ["glir", "ttgir", "llir", "ptx"]),
        ):
            answer = self.traced({**program, "route": route})
            self.assertEqual(names(answer["stages"])[1:], stages)
            self.assertLessEqual(set(names(answer["passes"])), set(listed))
            (lowering,) = (run for run in answer["passes"] if run["name"] == LOWERING)
            self.assertIn("tt.reduce", lowering["before"])
            self.assertNotIn("tt.reduce", lowering["after"])

    def test_the_optimiser_starts_from_the_programs_layouts(self):
        (program,) = self.programs(RUNNING_TOTAL)
        runs = self.traced({**program, "route": "optimiser"})["passes"]
        (coalesce,) = (run for run in runs if run["name"] == "tritongpu-coalesce")
        self.assertNotIn("#ttg.blocked", coalesce["before"])
        self.assertIn("#ttg.blocked", coalesce["after"])

    def test_markers_are_lowered_by_proton(self):
        self.assertEqual(self.verdicts([MARKERS], []), ["pass"])
        (program,) = self.programs(MARKERS)
        answer = self.traced(program)
        self.assertIn("%clock", answer["ptx"])
        self.assertIn("convert-proton-to-protongpu", names(answer["passes"]))
        self.assertLessEqual(set(names(answer["passes"])), set(self.adapter.passes()))
        # The next program is not instrumented.
        (plain,) = self.programs(RUNNING_TOTAL)
        self.assertNotIn("proton", " ".join(names(self.traced(plain)["passes"])))

    def test_a_repro_that_only_compiles_has_proton_lower_its_markers(self):
        files, _ = self.reported(*self.programs(MARKERS))
        repro = files["repro.py"]["text"].replace(
            "    triton.compile(", "    made = triton.compile("
        )
        check = '\n    assert "%clock" in made.asm["ptx"]\n\n\nif __name__'
        self.write("repro.py", repro.replace("\n\n\nif __name__", check))
        self.environment["TRITON_CACHE_DIR"] = str(self.folder / "cache")
        self.shell(shlex.join([self.command[0], "repro.py"]))

    def test_an_error_that_the_front_end_only_tried_is_not_the_summary(self):
        self.assertEqual(self.verdicts([INPUTS / "join-and-callee.mlir"], []), ["refused"])

    def test_a_scope_with_no_end_is_refused(self):
        text = MARKERS.read_text().replace('lane.record end "all"', "")
        self.assertEqual(self.verdicts([self.folder / self.write("a.mlir", text)], []), ["refused"])

    def test_no_pass_that_lowers_is_optional(self):
        lowering = {name: each for name, each in self.adapter.passes().items() if each["lowers"]}
        self.assertEqual(set(lowering), {LOWERING, "triton-nvidia-gpu-membar"})
        self.assertFalse(any(each["optional"] for each in lowering.values()))

    def test_the_compiler_is_correct_without_its_optional_passes(self):
        optional = [name for name, each in self.adapter.passes().items() if each["optional"]]
        (program,) = self.programs(RUNNING_TOTAL)
        skipped = self.adapter.compile(program, skip=optional, trace="changes")
        self.assertFalse(set(optional) & set(names(skipped["passes"])))
        self.assertEqual(skipped["ptx"], self.adapter.compile(program, skip=optional)["ptx"])
        self.assertNotEqual(skipped["ptx"], self.adapter.compile(program)["ptx"])
        self.assertEqual(self.verdicts([RUNNING_TOTAL], optional), ["pass"])

    def test_a_crash_names_its_pass_and_keeps_mlirs_reproducer(self):
        (program,) = self.programs(CASES / "triton/warp-bits-out-of-order.mlir")
        answer = self.traced(program)
        self.assertEqual(answer["verdict"], "compile-crash")
        self.assertEqual([run["name"] for run in answer["passes"] if "failed" in run], [LOWERING])
        self.assertIn("generated at `reproducer.mlir`", answer["log"])
        files, report = self.reported(program)
        self.assertRegex(files["reproducer.mlir"]["text"], f"(?s)tt.reduce.*pipeline: .*{LOWERING}")
        self.assertIn("only Triton", files["repro.py"]["purpose"])
        self.assertIn("@gluon.jit", report["source"]["text"])


if __name__ == "__main__":
    main()
