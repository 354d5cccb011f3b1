"""gen, check, compile, reduce and profile."""

import json
import os
import re
import shlex
import shutil
import unittest

from harness import CASE, FAULT, FOREIGN, ROOT, UNCERTAIN_CASE, CommandTest

TEXT = CASE.read_text()


class BadInput(CommandTest):
    def test_a_bad_case_exits_2_and_is_named(self):
        head = "lane.program version 1 sm_90 warps 1 ctas 1 "
        cases = {
            "empty": "",
            "truncated": TEXT[: len(TEXT) * 2 // 3],
            "binary": bytes(range(256)) * 4,
            "deep": head + "{" * 200_000,
            "deep-attribute": "#l = " + "[" * 200_000,
            "newer": TEXT.replace("version 1", "version 999"),
        }
        for kind, contents in cases.items():
            path = self.write(f"{kind}/bad case.mlir", contents)
            for command in ("check", "compile", "reduce", "profile", "replay"):
                with self.subTest(kind=kind, command=command):
                    result = self.lanesmith(
                        command, kind if command == "replay" else path, status=2
                    )
                    self.assertIn(f"error: {path}", result.stderr)
                    self.assertEqual(result.stdout, "")

    def test_a_missing_file_or_a_folder_without_cases(self):
        self.write("folder/notes.txt", "")
        for command in ("check", "compile", "reduce", "profile", "replay"):
            for path in ("absent", "folder"):
                self.assertIn(f"error: {path}: ", self.lanesmith(command, path, status=2).stderr)

    def test_bad_options_are_named(self):
        for *command, option, value in (
            ("check", CASE, "--inject", "no-such-fault"),
            ("check", CASE, "--target", "nvcc"),
            ("compile", CASE, "--emit", "sass"),
            ("fuzz", "--only", "no-such-feature"),
            ("fuzz", "--time", "17"),
            ("fuzz", "--max-unsupported", "101"),
            ("gen", "--seed", "1", "--arch", "sm_70"),
            ("selftest", "--inject", "no-such-fault"),
        ):
            self.assertIn(value, self.lanesmith(*command, option, value, status=2).stderr)
        self.assertEqual(os.listdir(self.folder), [])

    def test_a_feature_that_the_target_lacks_is_named(self):
        features = dict.fromkeys(["i32", "add", "rank-1", "blocked"], True)
        description = {"name": "cc", "version": "1", "routes": [{"features": features}]}
        lines = f"""echo '{{"protocol": 1}}'; read -r _; echo '{json.dumps(description)}'; cat"""
        target = ("--target", f"exec:sh {self.write('cc', lines)}", "--only", "xor-bases")
        for command in ("gen", "fuzz"):
            result = self.lanesmith(command, "--seed", 1, *target, status=2)
            self.assertIn("the target lacks xor-bases", result.stderr)

    def test_on_gpu_without_one_exits_3(self):
        for command in (("check", CASE), ("fuzz", "--count", 1), ("reduce", CASE)):
            result = self.lanesmith(*command, "--on", "gpu", status=3)
            self.assertRegex(result.stderr, r"--on gpu needs a usable GPU: \S")
        self.assertEqual(os.listdir(self.folder), [])


class Check(CommandTest):
    def test_a_generated_program_repeats_and_passes(self):
        text = self.lanesmith("gen", "--seed", 5, "--index", 2, "--without", "calls").stdout
        self.assertEqual(self.shell(text.splitlines()[0].removeprefix("// ")).stdout, text)
        result = self.json("check", self.write("case.mlir", text))
        self.assertEqual((result["file"], result["verdict"]), ("case.mlir", "pass"))
        self.assertGreater(result["warp_instructions"], 0)
        self.assertAlmostEqual(result["seconds"], sum(result["stages"].values()), places=4)
        self.assertGreater(result["stages"]["compile"], 0)

    def test_several_programs_go_to_a_folder(self):
        self.lanesmith("gen", "--seed", 5, "--index", 1, "--count", 2, "-o", "some cases")
        written = {each.name: each.read_text() for each in (self.folder / "some cases").iterdir()}
        alone = {
            f"{n}.mlir": self.lanesmith("gen", "--seed", 5, "--index", n).stdout for n in (1, 2)
        }
        self.assertEqual(written, alone)
        self.assertIn("-o DIR", self.lanesmith("gen", "--seed", 5, "--count", 2, status=2).stderr)

    def test_it_counts_barriers_and_shared_memory(self):
        # Each of two warps meets a barrier in each of two conversions of 64 words, and one between.
        result = self.json("check", ROOT / "corpus/cases/upstream/call-chain.mlir")
        self.assertEqual((result["barriers"], result["shared_bytes"]), (6, 256))

    def test_a_long_case_passes_and_gets_all_of_ptxas_only_on_request(self):
        steps = (f"%v{n + 1} = arith.muli %v{n}, %v0 : tensor<i32>" for n in range(2500))
        head = "lane.program version 1 sm_90 warps 1 ctas 1 { func.func @main() {"
        load = "%v0 = lane.load factors(1) seed 1 : tensor<i32>"
        end = "lane.store %v2500 : tensor<i32> return }}"
        case = self.write("long.mlir", "\n".join([head, load, *steps, end]))
        self.write("ptxas", f"#!/bin/sh\necho $* >'{self.folder}/arguments'; printf '\\177ELF'")
        (self.folder / "ptxas").chmod(0o755)
        self.environment["LANESMITH_PTXAS"] = str(self.folder / "ptxas")
        for how, is_whole in (("sample", False), ("all", True)):
            result = self.lanesmith("check", case, "--assemble", how)
            self.assertEqual("--entry" not in (self.folder / "arguments").read_text(), is_whole)
            self.assertEqual("was left out" not in result.stdout + result.stderr, is_whole)

    def test_crlf_and_a_byte_order_mark(self):
        path = self.write("from windows.mlir", "\ufeff" + TEXT.replace("\n", "\r\n"))
        self.assertIn(f"{path}: pass\n", self.lanesmith("check", path).stdout)
        self.assertEqual(
            self.lanesmith("compile", path).stdout, self.lanesmith("compile", CASE).stdout
        )

    def test_a_wrong_result_shows_the_index_and_both_values(self):
        output = self.lanesmith("check", CASE, *FAULT, status=1).stdout
        self.assertRegex(output, r":12:5: output 0, element \[0\]: expected -?\d+ .*, found -?\d+")

    def test_results_come_in_the_order_of_the_files(self):
        paths = [str(CASE), "absent.mlir", str(UNCERTAIN_CASE), self.write("empty.mlir", "")]
        results = self.json_lines("check", *paths, "--jobs", 2, status=2)
        self.assertEqual([r["file"] for r in results], paths)
        self.assertEqual([r["verdict"] for r in results], ["pass", None, "unsupported", None])
        self.assertIn("No such file", results[1]["error"])

    def test_what_cannot_be_judged_exits_3(self):
        for command in ("check", "reduce", "profile"):
            result = self.lanesmith(command, UNCERTAIN_CASE, status=3)
            self.assertIn("no single defined result", result.stdout + result.stderr)

    def test_a_foreign_name_stays_text(self):
        path = self.write(FOREIGN, TEXT)
        self.assertIn(r"\x1b[2J\x0a", self.lanesmith("check", path, *FAULT, status=1).stdout)
        self.assertIn("\x1b[2J\n\ufffd", self.json("check", path, *FAULT, status=1)["file"])


class Compile(CommandTest):
    def test_each_kind_of_text(self):
        for kind, mark in (("mlir", "llvm.func"), ("llvm", "define "), ("ptx", ".entry")):
            self.assertIn(mark, self.lanesmith("compile", CASE, "--emit", kind).stdout)

    @unittest.skipUnless(shutil.which("ptxas"), "there is no ptxas in PATH")
    def test_a_cubin(self):
        self.lanesmith("compile", CASE, "--emit", "cubin", "-o", "k.cubin")
        self.assertEqual((self.folder / "k.cubin").read_bytes()[:4], b"\x7fELF")

    def test_output_goes_through_a_link(self):
        (self.folder / "link").symlink_to(self.write("kernel.ptx", "old"))
        self.lanesmith("compile", CASE, "-o", "link")
        self.assertIn(".entry", (self.folder / "kernel.ptx").read_text())

    def test_output_that_cannot_be_written_is_named(self):
        self.assertIn(
            "no/k.ptx", self.lanesmith("compile", CASE, "-o", "no/k.ptx", status=3).stderr
        )


class Reduce(CommandTest):
    def test_the_result_is_smaller_and_still_fails(self):
        result = self.lanesmith("reduce", CASE, *FAULT, "-o", "small.mlir")
        self.assertRegex(
            result.stderr, r"3 ops, .*: wrong-result from lane-lower-reduce: .*split-lanes"
        )
        self.lanesmith("check", "small.mlir", *FAULT, status=1)
        self.lanesmith("check", "small.mlir")

    def test_an_outside_test_finds_the_case_under_its_own_name(self):
        script = self.write("is interesting", "#!/bin/sh\ngrep -q arith.muli split-lanes.mlir\n")
        (self.folder / script).chmod(0o700)
        small = self.lanesmith("reduce", CASE, "--test", f"./{script}").stdout
        self.assertEqual(re.findall(r"(?:lane|arith)\.(\w+) ", small)[-2:], ["muli", "store"])
        self.assertNotRegex(small, "reduce|record")
        alone = self.lanesmith("reduce", CASE, "--test", "grep -q arith.muli *.mlir", "--jobs", 1)
        self.assertEqual(alone.stdout, small)

    def test_an_outside_test_that_fails_or_cannot_run_is_bad_input(self):
        for command, cause in (("false", "does not exit 0"), ("no-such-tool", "could not be run")):
            self.assertIn(cause, self.lanesmith("reduce", CASE, "--test", command, status=2).stderr)

    def test_an_interrupt_leaves_the_best_so_far(self):
        # The first case without markers is kept, and the one after it sends the signal.
        seen = shlex.quote(str(self.folder / "seen"))
        self.write(
            "test.sh",
            f"[ -e {seen} ] && kill -INT $REDUCER && sleep 600\n"
            f"grep -q reduce *.mlir || exit 1\ngrep -q record *.mlir || touch {seen}\n",
        )
        test = shlex.quote(f"sh {shlex.quote(str(self.folder / 'test.sh'))}")
        case = shlex.quote(str(CASE))
        result = self.shell(
            f"REDUCER=$$ exec lanesmith reduce {case} --jobs 1 --test {test} -o out"
        )
        self.assertIn("interrupted", result.stderr)
        self.assertNotIn("record", (self.folder / "out").read_text())
        self.lanesmith("check", "out")

    def test_a_case_that_passes_is_bad_input(self):
        self.assertIn("nothing to reduce", self.lanesmith("reduce", CASE, status=2).stderr)


class Profile(CommandTest):
    def test_each_warp_has_its_regions_one_inside_the_other(self):
        path = self.write("case.mlir", TEXT.replace('"sum"', r'"<script>\22\1B\FF"'))
        self.lanesmith("profile", path, "-o", "trace.json")
        events = json.loads((self.folder / "trace.json").read_bytes())["traceEvents"]
        self.assertEqual({event["ph"] for event in events}, {"X"})
        for warp in ("warp 0", "warp 1"):
            own = (event for event in events if event["tid"] == warp)
            inner, outer = sorted(own, key=lambda event: event["dur"])
            self.assertEqual((inner["name"], outer["name"]), ('<script>"\x1b\ufffd', "all"))
            self.assertLess(outer["ts"], inner["ts"])
            self.assertLess(inner["ts"] + inner["dur"], outer["ts"] + outer["dur"])

    def test_a_failing_case_gives_no_trace(self):
        self.assertEqual(self.lanesmith("profile", CASE, *FAULT, status=1).stdout, "")

    def test_a_case_without_markers_is_bad_input(self):
        path = self.write("case.mlir", TEXT.replace("lane.record", "// lane.record"))
        self.assertIn("nothing to profile", self.lanesmith("profile", path, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
