"""Triton 3.6.0, whose bugs are known. test_triton_releases.py has the others."""

import shlex
import shutil
import sys
import textwrap
from unittest import mock

from harness import ROOT
from triton_harness import CASES, INPUTS, TritonTest, python_of, triton
from wheels import main

RELEASE, NEWEST = "3.6.0", "3.9.0"
TRITON = triton(RELEASE)
# What this release gets wrong needs one of these.
KNOWN_BAD = "scrambled,zero-bases,clusters,loops,encodings,memory-before-call,live-across-call"
KNOWN_BAD += ",products,handovers,fp8,flips,division,maths"
SUM = """#l = #lane.layout<register = [[1, 0], [2, 0], [4, 0]],
                  lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]]>
#rows = #lane.layout<register = [[1], [2], [4]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "ROUTE"} {
  func.func @main() {
    %0 = lane.load bits seed 1 : tensor<8x32xi32, #l>
    %1 = lane.reduce addi %0 axis 1 : tensor<8x32xi32, #l>
    lane.store %1 : tensor<8xi32, #rows>
    return
  }
}"""
BROKEN = """
from triton.backends.nvidia.compiler import CUDABackend
from triton.language.semantic import TritonSemantic

from lanesmith_adapter import serve
from lanesmith_triton.adapter import TritonAdapter
from lanesmith_triton.routes import source_of

def raising(error):
    def fail(*_):
        raise error
    return fail

class Broken(TritonAdapter):
    def compile(self, program):
        source = source_of(program, program.route)
{patch}
        return self._compile(source)

serve(Broken)
"""


class PinnedReleaseTest(TritonTest):
    def test_doctor_shows_what_the_probes_found(self):
        checks = self.json("doctor", "--python", python_of(RELEASE))["checks"]
        (found,) = [each["detail"] for each in checks if each["name"] == "triton"]
        version, ttgir, language, gluon, optimiser = found.splitlines()
        self.assertTrue(version.startswith(RELEASE))
        self.assertIn("cross-cta", ttgir)
        self.assertNotIn("calls", ttgir.split(","))
        self.assertIn("mma", language)
        self.assertIn("tensor-calls", gluon)
        self.assertNotIn("markers", gluon)
        self.assertIn("clusters", optimiser)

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
            names = self.generate(RELEASE, 4, "--route", route, "--without", KNOWN_BAD)
            for name in names:
                self.assertIn(f'route = "{route}"', (self.folder / name).read_text())
            results = self.json_lines("check", *names, *TRITON)
            self.assertEqual([each["verdict"] for each in results], 4 * ["pass"], route)

    def test_from_a_campaign_to_a_repro_that_fails(self):
        options = ("--seed", 1, "--count", 3, "--only", "split-lanes,i32,add")
        options += ("--route", "main", "--without", "cross-warp,clusters,calls")
        summary = self.json("fuzz", *TRITON, *options, status=1)
        (finding,) = summary["findings"]
        self.assertEqual(finding["pass"], "convert-triton-gpu-to-llvm")
        self.assertIn("reduce (split-lanes)", finding["title"])
        self.lanesmith("export", finding["id"], "-o", "out")
        self.assertIn("tt.reduce", (self.folder / "out/kernel.ttgir").read_text())
        self.assertIn("shfl", (self.folder / "out/stages/kernel.llir").read_text())
        self.assertIn("@gluon.jit", (self.folder / "out/repro.py").read_text())
        for name in ("repro.py", "repro_ttgir.py"):
            self.assertRegex(self.run_repro(RELEASE, f"out/{name}", 1), "of out0 is .*, expected")

        self.environment.update(PYTHON=python_of(RELEASE), BUILD="true")
        self.shell("out/bisect.sh", status=1)
        self.shell("out/bisect.sh --fixed", status=0)
        self.shell("out/bisect.sh compile-crash", status=125)
        self.shell("BUILD=false out/bisect.sh", status=125)
        self.shell("PYTHON=false out/bisect.sh", status=125)
        shutil.copy(CASES.parent / "upstream/call-chain.mlir", self.folder / "out/case.mlir")
        self.shell("out/bisect.sh", status=0)

    def test_hints_change_the_spelling_and_not_the_result(self):
        text = (INPUTS / "addresses.mlir").read_text()
        for route in ("language", "gluon"):
            self.write("case.mlir", text.replace("language", route))
            self.lanesmith("check", "case.mlir", *TRITON)
            source = self.lanesmith("compile", "case.mlir", *TRITON, "--emit", "source").stdout
            for spelling in (
                r"do_not_specialize=\['v\d+'\]",
                r"(in0_v\d+) = \1 \+ v\d+",
                r"while v\d+ < v\d+:",
                r"range\(-v\d+, -v\d+, -1\)",
                r"\n +return\n",
            ):
                self.assertRegex(source, spelling)

    def test_a_repro_passes_arrays_and_arguments(self):
        # The bug is in the adapter's own compilation alone, so the repro must pass.
        patch = """if "do_not_specialize" in source.text and "tl.load(in0_v" in source.text:
    source.text = source.text.replace("atomic_max", "atomic_min")"""
        (self.folder / "known").mkdir()
        shutil.copy(INPUTS / "addresses.mlir", self.folder / "known")
        options = ("--known", "known", "--seed", 1, "--count", 1, "--only", "f32,add,broadcast")
        (finding,) = self.json("fuzz", "--target", self.broken_by(patch), *options)["findings"]
        self.lanesmith("export", finding["id"], "-o", "out")
        self.assertIn("atomic_max", (self.folder / "out/repro.py").read_text())
        self.run_repro(RELEASE, "out/repro.py", 0)

    def test_a_repro_launches_a_grid_and_allows_for_rounding(self):
        # As above. The pinned release would race at the handover.
        patch = """program = source.program
if program.programs == 3 and program.hints and "atomic_cas" in source.text:
    source.text = source.text.replace("tl.exp(", "tl.exp2(")"""
        (self.folder / "known").mkdir()
        shutil.copy(INPUTS / "grid.mlir", self.folder / "known")
        options = ("--known", "known", "--seed", 1, "--count", 1, "--only", "f32,add,broadcast")
        target = self.broken_by(patch, NEWEST)
        (finding,) = self.json("fuzz", "--target", target, *options)["findings"]
        self.lanesmith("export", finding["id"], "-o", "out")
        repro = (self.folder / "out/repro.py").read_text()
        self.assertRegex(repro, r"(?s)kernel\[\(3, 1, 1\)\].*maxnreg=64.*allowed_error")
        self.run_repro(NEWEST, "out/repro.py", 0)
        self.write("wrong.py", repro.replace("tl.exp(", "tl.exp2("))
        self.assertIn("AssertionError: element", self.run_repro(NEWEST, "wrong.py", 1))

    def broken_by(self, patch, release=RELEASE):
        """A target in which `patch` has run once the probes are over."""
        self.write("broken.py", BROKEN.format(patch=textwrap.indent(patch, 8 * " ")))
        self.environment["PYTHONPATH"] = str(ROOT / "targets/adapters")
        return "exec:" + shlex.join([python_of(release), "-B", "broken.py"])

    def verdict_with(self, patch, route=""):
        """Of a sum of 8 rows."""
        self.write("case.mlir", SUM.replace("ROUTE", route))
        result = self.json("check", "case.mlir", "--target", self.broken_by(patch), status=(1, 3))
        return result["verdict"], result["problems"][0]["summary"]

    def test_ttgir_that_does_not_verify_is_our_fault(self):
        patch = 'source.text = source.text.replace("arith.addi", "arith.addf")'
        verdict, summary = self.verdict_with(patch)
        self.assertEqual(verdict, "unsupported")
        self.assertRegex(summary, "the TTGIR that the adapter wrote: .*addf")

    def test_whatever_a_stage_raises_is_a_compile_error(self):
        for error in ("ValueError('bad')", "KeyError('bad')", "AssertionError()"):
            verdict, summary = self.verdict_with(f"CUDABackend.make_llir = raising({error})")
            self.assertEqual(verdict, "compile-error")
            self.assertRegex(summary, f"^{error.partition('(')[0]} raised in fail")

    def test_the_front_end_is_blamed_for_a_slip_but_not_for_a_diagnostic(self):
        for patch, wanted in (
            ("TritonSemantic.reduction = lambda *_: None + 1", "compile-error"),
            ("TritonSemantic.reduction = raising(KeyError('i32'))", "compile-error"),
            ("CUDABackend.parse_options = lambda *_: [][0]", "compile-error"),
            ('source.text = source.text.replace("arange(0, 8)", "arange(0, 7)")', "unsupported"),
            ('source.text = source.text.replace("tl.load", "tl.fetch")', "unsupported"),
            ('source.text = source.text.replace("tl.load(", "tl.load(no=1, mask=")', "unsupported"),
            ('source.text += "nonsense("', "unsupported"),
            ("source.program.warps = 3", "unsupported"),
        ):
            with self.subTest(patch):
                self.assertEqual(self.verdict_with(patch, "language")[0], wanted)

    def test_a_variable_is_unset_or_else_names_the_build(self):
        def compiled(**variables):
            with mock.patch.dict(self.environment, variables):
                result = self.json("check", "case.mlir", *TRITON)
                checks = self.json("doctor", "--python", python_of(RELEASE))["checks"]
            (found,) = [each["detail"] for each in checks if each["name"] == "triton"]
            return result["warp_instructions"], found.splitlines()[0]

        self.write("case.mlir", SUM.replace("ROUTE", "language"))
        plain = compiled()
        senseless = {"TRITON_INTERPRET": "1", "TRITON_OVERRIDE_ARCH": "sm80"}
        self.assertEqual(compiled(**senseless, TRITON_DISABLE_LINE_INFO="1"), plain)
        instructions, build = compiled(DISABLE_LLVM_OPT="1", PTXAS_OPTIONS="-O1")
        self.assertNotEqual(instructions, plain[0])
        self.assertIn("DISABLE_LLVM_OPT=1, PTXAS_OPTIONS=-O1", build)

    def test_a_race_names_the_two_ops(self):
        result = self.json("check", CASES / "callee-entry-race.mlir", *TRITON, status=1)
        self.assertRegex(result["problems"][0]["detail"], r"(?s)local_load at .*local_store at ")

    def test_the_corpus_has_the_verdicts_that_it_expects(self):
        self.lanesmith("replay", CASES.parent, *TRITON, "--strict")


if __name__ == "__main__":
    main()
