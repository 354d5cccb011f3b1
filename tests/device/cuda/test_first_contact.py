"""What a user meets on a machine with a GPU, on the stand-in driver, and what a target is given."""

import json
import re
import shlex
import shutil
import sys
import unittest
from pathlib import Path

from harness import CASE, FAULT, ROOT
from stand_in import StandInTest

COMPILER = [sys.executable, str(Path(__file__).with_name("Inputs") / "copying_compiler.py")]
COPY = """#l = #lane.layout<lane = [[1], [2], [4], [8], [16]]>
lane.program version 1 ARCH warps 1 ctas 1 {
  func.func @main() {
    %x = lane.load bits seed 1 : tensor<32xi32, #l>
    %y = lane.load bits seed 2 : tensor<32xi32, #l>
    lane.store %x : tensor<32xi32, #l>
    return
  }
}
"""
CAMPAIGN = ("fuzz", "--seed", 1, "--count", 6, "--jobs", 3)
SIMPLE = ("--only", "i32,scrambled", "--without", "calls,loops,buffers,clusters")
OLD_PTXAS = """#!/bin/sh
[ "$1" = --version ] && echo "Cuda compilation tools, release 11.0, V11.0.1" && exit
echo "ptxas fatal   : Unsupported .version 8.7; current version is '7.0'" >&2; exit 255
"""


def copying(*options):
    return "--target", "exec:" + shlex.join([*COMPILER, *map(str, options)])


class ContactTest(StandInTest):
    def copy_case(self, arch="sm_90"):
        return self.write("copy.mlir", COPY.replace("ARCH", arch))


class Architectures(ContactTest):
    def test_native_programs_run_on_each_model(self):
        for model, arch in (("ampere", 86), ("ada", 89), ("b200", 100), ("blackwell", 120)):
            with self.subTest(model):
                self.gpu(model)
                native = self.lanesmith("gen", "--seed", 1, "--arch", "native").stdout
                self.assertEqual(native, self.lanesmith("gen", "--seed", 1, "--arch", arch).stdout)
                summary = self.json(*CAMPAIGN, "--arch", "native", "--on", "both")
                self.assertEqual((summary["verdicts"]["pass"], summary["ran_on_gpu"]), (6, 6))

    def test_native_needs_a_gpu(self):
        self.gpu("absent")
        self.assertIn("needs a GPU", self.lanesmith(*CAMPAIGN, "--arch", "native", status=3).stderr)

    def test_a_gpu_that_is_too_old_for_the_default_is_not_passed_over_in_silence(self):
        self.gpu("ampere")
        self.assertRegex(
            self.lanesmith(*CAMPAIGN).stderr, "simulator alone: .* sm_86.*--arch native"
        )
        self.gpu("absent")
        self.assertNotIn("alone", self.lanesmith(*CAMPAIGN).stderr)

    def test_ptx_for_another_gpu_is_not_said_to_have_run(self):
        self.gpu("blackwell")
        command = ("check", self.copy_case(), *copying("--suffix", "a"))
        result = self.json(*command)
        self.assertEqual((result["verdict"], result["on"]), ("pass", "sim"))
        self.assertRegex(result["notes"][0], "cannot run PTX for sm_90a.*--arch native")
        self.assertIn("1 case on the simulator: 1 pass", self.lanesmith(*command).stdout)
        self.copy_case("sm_120")
        result = self.json(*command)
        self.assertEqual((result["verdict"], result["on"], result["notes"]), ("pass", "both", []))

    def test_a_kernel_that_exceeds_a_smaller_gpu_keeps_the_simulators_verdict(self):
        self.gpu("blackwell")
        large = "lane.program version 1 sm_90 warps 1 ctas 16 { func.func @main() { return } }"
        case = self.write("large.mlir", large)
        self.assertIn("needs more than it has", self.json("check", case)["notes"][0])
        self.lanesmith("check", case, "--on", "both", status=3)
        self.write(case, large.replace("sm_90", "sm_120"))
        self.assertIn("at most 8 CTAs", self.lanesmith("check", case, status=2).stderr)


class Drivers(ContactTest):
    def test_cubins_that_are_too_new_leave_the_simulator(self):
        self.ptxas("ptxas", release=13)
        result = self.lanesmith(*CAMPAIGN, "--json")
        summary = json.loads(result.stdout)
        self.assertEqual((summary["on"], summary["verdicts"]["pass"]), ("sim", 6))
        self.assertRegex(result.stderr, "(?s)simulator alone: .*CUDA 12.8.*a ptxas from CUDA 12")
        self.lanesmith(*CAMPAIGN, "--on", "both", status=3)

    def test_a_ptxas_whose_cubins_load_is_preferred(self):
        del self.environment["LANESMITH_PTXAS"]
        newer = Path(self.ptxas("newer/ptxas", release=13))
        self.ptxas("toolkit/bin/ptxas", release=12)
        self.environment["PATH"] = f"{newer.parent}:{self.environment['PATH']}"
        self.environment["CUDA_HOME"] = str(self.folder / "toolkit")
        self.assertEqual(self.json("check", CASE)["on"], "both")

    def test_one_process_holds_an_exclusive_gpu_through_a_reduction(self):
        self.gpu("exclusive")
        summary = self.json(
            *CAMPAIGN, *FAULT, *SIMPLE, "--arch", "native", "--on", "both", status=1
        )
        self.assertTrue(summary["findings"][0]["reduced"])
        self.assertRegex(self.json("findings", summary["findings"][0]["id"])["blame"], "20 of 20")
        self.assertEqual(set((self.folder / "claims").read_text().split()), {"granted"})

    def test_a_kernels_own_cluster_is_launched(self):
        self.write("out.bin", b"\2\0\0\0")
        self.write(
            "k.ptx",
            """.version 8.0\n.target sm_90\n.address_size 64
            .visible .entry k(.param .u64 out) .explicitcluster .reqnctapercluster 2 {
              .reg .b64 %out; .reg .b32 %size;
              ld.param.u64 %out, [out]; mov.u32 %size, %cluster_nctarank;
              st.global.u32 [%out], %size; ret; }""",
        )
        out = {"bytes": 4, "fill": 0, "expect": "out.bin"}
        launch = {"ptx": "k.ptx", "entry": "k", "grid": [4], "block": [1], "args": [out]}
        for on in ("sim", "gpu", "both"):
            self.lanesmith("run", "--on", on, self.write("k.json", json.dumps(launch)))
            other = self.write("other.json", json.dumps({**launch, "cluster": [4]}))
            self.assertIn(
                ".reqnctapercluster", self.lanesmith("run", "--on", on, other, status=2).stderr
            )


class Assemblers(ContactTest):
    def test_an_old_ptxas_is_left_out(self):
        self.gpu("absent")
        self.executable("ptxas", OLD_PTXAS)
        self.assertIn("note: ptxas was left out", self.lanesmith("check", CASE).stdout)
        self.assertEqual(self.json("check", CASE, *FAULT, status=1)["verdict"], "wrong-result")

    def test_a_compilers_own_ptxas_gets_its_options(self):
        own = {"ptxas": {"sm_90": self.ptxas("own")}, "ptxas_options": ["--regAllocOptLevel=2"]}
        for on in ("sim", "both"):
            self.write("own.log", "")
            self.lanesmith(
                "check", self.copy_case(), "--on", on, *copying("--describe", json.dumps(own))
            )
            self.assertIn(
                "--regAllocOptLevel=2", (self.folder / "own.log").read_text().splitlines()[-1]
            )
        self.assertFalse((self.folder / "ptxas.log").exists())


class Memory(ContactTest):
    def check(self, *options, status=0):
        result = self.json(
            "check", self.copy_case(), "--on", "sim", *copying(*options), status=status
        )
        return result, json.loads((self.folder / "offsets.json").read_text())

    def test_offsets_are_as_aligned_as_the_route_asks_and_no_more(self):
        self.assertEqual({offset % 256 for offset in self.check()[1]}, {0})
        self.assertEqual(
            {offset % 32 for offset in self.check("--route", '{"alignment": 16}')[1]}, {16}
        )
        odd = copying("--route", '{"alignment": 24}')
        self.assertIn("alignment", self.lanesmith("check", CASE, *odd, status=3).stderr)

    def test_a_read_past_one_input_is_a_bad_access(self):
        for route in ("{}", '{"alignment": 16}'):
            for skew in (4, 128, -4):
                with self.subTest(route=route, skew=skew):
                    result, _ = self.check("--route", route, f"--skew={skew}", status=1)
                    self.assertEqual(result["verdict"], "bad-access")


@unittest.skipUnless(shutil.which("nvcc"), "there is no nvcc in PATH")
class CudaProgram(ContactTest):
    def test_the_cubin_runs_where_the_ptx_is_too_new_and_the_manuals_command_works(self):
        summary = self.json(*CAMPAIGN, *FAULT, *SIMPLE, "--on", "sim", status=1)
        self.lanesmith("export", summary["findings"][0]["id"], "-o", "finding")
        source = self.folder / "finding/repro.cu"
        source.write_text(source.read_text().replace(".version 8.0", ".version 9.4"))
        self.shell("nvcc -o repro repro.cu -ldl", inside="finding")
        self.assertIn("wrong values", self.shell("./repro", 1, "finding").stdout)
        self.gpu("outdated")
        self.assertRegex(self.shell("./repro", 2, "finding").stdout, "the PTX .* the cubin ")

        ptx = self.folder / "finding/kernel.ptx"
        ptx.write_text(ptx.read_text().replace("sm_90", "sm_90a"))
        [command] = re.findall("^ptxas .*", (ROOT / "docs/gpu.md").read_text(), re.M)
        self.shell(command, inside="finding")
        self.assertTrue((self.folder / "finding/kernel.cubin").stat().st_size)


if __name__ == "__main__":
    unittest.main()
