"""Commands that misbehave, in whole campaigns. ExternalTest.cpp has each rule on its own."""

import json
import re
import shlex
import subprocess
import sys
import unittest

from harness import PATIENCE, ROOT, CommandTest

UNRULY = [sys.executable, str(ROOT / "tests/targets/Inputs/unruly_adapter.py")]
MANUAL = (ROOT / "docs/protocol.md").read_text()
(CASE,) = re.findall(r"```mlir\n(.*?)```", MANUAL, re.S)
DESCRIPTION, COMPILED, FAILED, FILES, *_, PROGRAM = re.findall(r"```json\n(.*?)\n```", MANUAL, re.S)


def unruly(habit):
    return "exec:" + shlex.join([*UNRULY, habit])


class ProtocolTest(CommandTest):
    def script(self, reply, more=(), **route):
        """A command that describes itself as the manual does, but for these fields of its route."""
        description = json.loads(DESCRIPTION)
        description["routes"][0].update(route)
        description["routes"][0]["features"].update(more)
        self.write(
            "command.sh",
            f"""echo '{{"protocol": 1}}'
            while read -r line; do case $line in
              *'"describe"'*) echo '{json.dumps(description)}';;
              *'"attachments"'*) printf '%s\\n' '{FILES}';;
              *) {reply};;
            esac; done""",
        )
        return "exec:sh command.sh"

    def campaign(self, target, status):
        return self.json("fuzz", "--target", target, "--seed", 1, "--count", 6, status=status)

    def test_the_manuals_messages_are_those_that_pass(self):
        target = self.script(f"printf '%s\\n' \"$line\" >request.json; echo '{FAILED}'")
        result = self.json("check", self.write("sum.mlir", CASE), "--target", target, status=1)
        self.assertEqual(result["problems"][0]["summary"], json.loads(FAILED)["summary"])
        request = json.loads((self.folder / "request.json").read_text())
        self.assertEqual(request["program"], json.loads(PROGRAM))

    def test_a_declined_op_is_refused_and_never_generated(self):
        target = self.script("exit 1", declines=["reduce addi rank-1"], more={"max": True})
        result = self.json("check", self.write("sum.mlir", CASE), "--target", target, status=3)
        self.assertIn("declines 'reduce addi rank-1'", result["problems"][0]["summary"])
        self.lanesmith("gen", "--target", target, "--seed", 1, "--count", 10, "-o", "programs")
        text = "".join(each.read_text() for each in self.folder.glob("programs/*"))
        self.assertIn("reduce max", text)
        self.assertNotIn("reduce addi", text)

    def test_a_misspelt_feature_or_word_is_named(self):
        for wrong in ({"declines": ["reduse"]}, {"more": {"reduse": True}}):
            result = self.lanesmith("doctor", "--target", self.script("exit 1", **wrong), status=3)
            self.assertIn("'reduse'", result.stderr)

    def test_a_ragged_case_has_its_true_shape_or_is_padded(self):
        ragged = CASE.replace("version 1", "version 2").replace("ctas 1", "ctas 1 ragged [24]")
        for pads, shape, first in ((False, [24], "load"), (True, [32], "iota")):
            reply = f"printf '%s\\n' \"$line\" >request.json; echo '{FAILED}'"
            target = self.script(reply, {"ragged": True}, pads_tiles=pads)
            self.lanesmith("check", self.write("sum.mlir", ragged), "--target", target, status=1)
            program = json.loads((self.folder / "request.json").read_text())["program"]
            ops = program["functions"][0]["body"]["ops"]
            self.assertEqual((program["types"][0]["shape"], ops[0]["op"]), (shape, first))
            self.assertEqual(ops[-2]["extent"], 24)

    def test_doctor_says_what_is_wrong_with_an_adapter(self):
        result = self.lanesmith("doctor", "--target", self.script("echo nonsense"), status=1)
        self.assertRegex(result.stdout, r"describe +ok +1.2\n")
        self.assertRegex(
            result.stdout, r"(?s)4 of 4 programs do not pass.*lane.program.*cannot use"
        )
        self.lanesmith("doctor", "--target", "reference")

    def test_what_is_no_ptx_is_no_pass(self):
        target = self.script(f"echo '{COMPILED}'")
        case = self.write("sum.mlir", CASE)
        result = self.json("check", case, "--target", target, "--assemble", "none", status=3)
        self.assertEqual(result["verdict"], "unsupported")
        self.assertNotIn("protocol", result["problems"][0]["summary"])

    def test_a_command_that_always_dies_is_one_finding(self):
        summary = self.campaign(self.script("kill -ABRT $$"), status=1)
        self.assertEqual(summary["verdicts"]["compile-crash"], 6)
        self.assertEqual([each["hits"] for each in summary["findings"]], [6])

    def test_nonsense_is_no_finding_and_no_success(self):
        summary = self.campaign(self.script("echo nonsense"), status=3)
        self.assertEqual((summary["verdicts"]["unsupported"], summary["findings"]), (6, []))

    def test_a_command_that_cannot_start_is_an_error(self):
        for target, status, message in [
            ("exec:", 2, "expected a command"),
            ("exec:/no/such --flag", 2, "'/no/such' is no program that can be run"),
            ("exec:sh -c 'echo no licence >&2; exit 9'", 3, "exit status 9: no licence"),
        ]:
            result = self.lanesmith("fuzz", "--target", target, "--count", 1, status=status)
            self.assertIn(message, result.stderr)

    def test_the_library_names_an_assertion_and_attaches_files(self):
        self.environment["TMPDIR"] = str(temporary := self.folder / "tmp")
        temporary.mkdir()
        (finding,) = self.campaign(unruly("abort"), status=1)["findings"]
        self.assertIn("Assertion `warps < 1' failed", finding["title"])
        self.lanesmith("export", finding["id"], "-o", "out")
        self.assertEqual((self.folder / "out/notes/arch.txt").read_text(), "sm_90")
        self.assertEqual(list(temporary.iterdir()), [])

    def test_the_library_blames_the_compiler_only_for_its_own_faults(self):
        case = self.write("sum.mlir", CASE)
        for habit, status, verdict, summary in [
            ("decline", 3, "refused", "sums are not implemented"),
            ("raise", 3, "unsupported", "the adapter failed: KeyError: 'oops'"),
        ]:
            result = self.json("check", case, "--target", unruly(habit), status=status)
            (problem,) = result["problems"]
            self.assertEqual((problem["verdict"], problem["summary"]), (verdict, summary))

    def test_the_library_outlives_a_compiler_that_hangs(self):
        request = {"request": "compile", "seconds": 0.1, "program": json.loads(PROGRAM)}
        output = subprocess.check_output(
            [*UNRULY, "hang"], input=2 * (json.dumps(request) + "\n"), text=True, timeout=PATIENCE
        )
        _, *answers = map(json.loads, output.splitlines())
        self.assertEqual([each["verdict"] for each in answers], ["timeout", "timeout"])


if __name__ == "__main__":
    unittest.main()
