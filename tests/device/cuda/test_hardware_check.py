"""scripts/hardware-check, on the stand-in driver. A ptxas that edits the PTX plants differences."""

import json
import math
import re
import shutil
import subprocess
import sys
import unittest

from harness import CASE, LANESMITH, ROOT, CommandTest
from stand_in import StandInTest

sys.path.insert(0, str(ROOT / "scripts/lib"))
from hardware_check import bounds, forms, instructions, product, tile_kernels, tiles, values  # noqa: E402

FORMS = r"^(min\.s32|add\.rn\.f32|ex2\.approx\.f32|shfl\.sync\.up\.b32 0|atom\.shared\.inc\.u32)$"
FORMS += r"|^cp\.async\.c"


class HardwareCheck(StandInTest):
    def check(self, *options, status):
        self.write("cases/sum.mlir", CASE.read_text())
        command = [ROOT / "scripts/hardware-check", "--lanesmith", LANESMITH, "--cases", "cases"]
        return self.execute([*command, "--forms", FORMS, "--count", "8", *options], status)

    def rows(self, output):
        return [line.split(" | ") for line in output.splitlines() if line.startswith("| ")][2:]

    def test_a_gpu_that_agrees_has_every_part_compared(self):
        self.gpu("ada", "exclusive")
        output = self.check(status=0).stdout
        self.assertIn("--arch native is sm_89", output)
        for line in (
            "corpus: 1 agree",
            "instructions: 5 agree",
            "tiles: 4 agree",
            "campaign: 8 agree",
        ):
            self.assertIn(f"- {line}, 0 disagree\n", output)
        self.assertRegex(output, r"- repros: [1-9] agree, 0 disagree")
        self.assertIn("No disagreement was found", output)

    def test_a_planted_instruction_is_shown_with_its_operands(self):
        self.ptxas("ptxas", edit=r"s/min\.s32/min.u32/; s/add\.rn\.f32/add.rz.f32/")
        rows = self.rows(self.check("--only", "instructions", status=1).stdout)
        self.assertEqual([row[1].split()[0] for row in rows], ["min.s32", "add.rn.f32"])
        numbers = [int(word, 16) for word in re.findall(r"0x\w+", " ".join(rows[0]))]
        *operands, simulated, on_gpu = numbers
        self.assertEqual((simulated, on_gpu), (max(operands), min(operands)))

    def test_an_approximation_disagrees_only_past_its_bound(self):
        # Adding to the bits of a normal result moves it by that many ulp.
        def moved_by(ulps):
            normal = ".reg .pred %n; setp.gt.f32 %n, %a0, 0.0; @%n testp.normal.f32 %n, %d0;"
            more = f"{normal} @%n sub.u32 %d0, %d0, {ulps};"
            self.ptxas("ptxas", edit=rf"s/ex2\.approx\.f32 .*/& {more}/")
            return self.check("--only", "instructions", status=int(ulps > 2)).stdout

        self.assertIn("instructions: 5 agree", moved_by(1))
        self.assertEqual([row[1].split()[0] for row in self.rows(moved_by(4))], ["ex2.approx.f32"])

    def test_a_planted_shuffle_is_found_by_the_programs(self):
        self.ptxas("ptxas", edit=r"s/shfl\.sync\.bfly/shfl.sync.idx/")
        rows = self.rows(self.check("--only", "corpus", "campaign", status=1).stdout)
        self.assertEqual({row[0] for row in rows}, {"| corpus", "| campaign"})
        self.assertEqual(rows[0][1:3], ["sum.mlir", "pass"])
        self.assertRegex(rows[0][3], "^wrong-result")

    def test_a_tensor_map_reaches_the_gpu_and_a_planted_copy_is_shown(self):
        options = "--only", "tiles", "--forms", "tensor.2d.* host 128|im2col"
        self.assertIn("tiles: 2 agree", self.check(*options, status=0).stdout)
        self.ptxas("ptxas", edit=r"s/{16, -2}/{16, -1}/")
        [row] = self.rows(self.check(*options, status=1).stdout)
        self.assertRegex(row[1], r"cp.async.bulk.tensor.2d.*, from byte 128$")

    def test_comparing_nothing_is_no_success(self):
        result = self.check("--only", "instructions", "--forms", "frobnicate", status=3)
        self.assertIn("NOT FINISHED: nothing could be compared", result.stdout)
        self.gpu("absent")
        self.assertIn("no usable GPU", self.check(status=3).stderr)


class Tiles(CommandTest):
    def test_each_kernel_passes_on_the_simulator_and_ptxas_takes_it(self):
        files = {}
        for kernel in tile_kernels.all_tile_kernels():
            target = next(filter(None, map(kernel.target_on, (80, 89, 90, 100, 120))))
            files[tiles.write_launch(self.folder / f"{len(files)}.json", kernel, target)] = target
        output = self.lanesmith("run", "--on", "sim", "--json", "--buffers", *files).stdout
        for line in map(json.loads, output.splitlines()):
            [written] = line["buffers"]
            self.assertGreater(len(set(bytes.fromhex(written["hex"]))), 2, line["file"])
        if not shutil.which("ptxas"):
            self.skipTest("there is no ptxas in PATH")
        for file, target in files.items():
            command = ["ptxas", "-O0", "-arch", target, file.with_suffix(".ptx"), "-o", "/dev/null"]
            done = subprocess.run(command, capture_output=True, text=True)
            if "Unsupported .version" in done.stderr or "gpu-name" in done.stderr:
                self.skipTest(f"this ptxas is too old for {target}")
            self.assertEqual(done.returncode, 0, done.stderr)


class Forms(unittest.TestCase):
    def test_the_edges_of_the_bounds(self):
        single = values.TYPES["f32"].format
        for opcode, inputs, right, wrong in (
            ("rcp.approx.f32", [-0.0], -math.inf, math.inf),
            ("rcp.approx.ftz.f32", [2.0**127], 0.0, 1e-37),
            ("sqrt.approx.f32", [-1.0], math.nan, 1.0),
            ("sin.approx.f32", [-0.0], -0.0, 0.0),
            ("sin.approx.f32", [7.0], math.sin(7) + 2**-15, math.sin(7) + 2**-14),
            ("lg2.approx.f32", [1.0], 2**-22, 2**-21),
            ("ex2.approx.f32", [128.0], math.inf, 1e38),
            ("div.full.f32", [0.0, 3.0], 0.0, 1e-30),
            ("div.full.f32", [math.inf, -3.0], -math.inf, math.inf),
        ):
            with self.subTest(opcode, inputs=inputs):
                self.assertTrue(bounds.admits(opcode, single, inputs, right))
                self.assertFalse(bounds.admits(opcode, single, inputs, wrong))

    @unittest.skipUnless(shutil.which("ptxas"), "there is no ptxas in PATH")
    def test_ptxas_knows_every_form_where_it_is_run(self):
        for target in ("sm_80", "sm_86", "sm_89", "sm_90", "sm_100a", "sm_120"):
            wanted = [form for form in forms.all_forms() if form.runs_on(target)]
            text = instructions.module(wanted, product.Machine("", target, 8.7))
            # One last error stops it once it has checked the others, before the slow part.
            log = subprocess.run(
                ["ptxas", "-arch", target, "/dev/stdin", "-o", "/dev/null"],
                input=text + ".entry last() { frobnicate; }\n",
                capture_output=True,
                text=True,
            ).stderr
            if "Unsupported .version" in log or "gpu-name" in log:
                self.skipTest(f"this ptxas is too old for the forms of {target}")
            self.assertEqual(re.findall("error.*: (.*)", log), ["'frobnicate'"], target)


if __name__ == "__main__":
    unittest.main()
