"""replay: expected verdicts, the exit status and the JUnit report."""

import unittest
from xml.etree import ElementTree

from harness import CASE, FAULT, FOREIGN, ROOT, UNCERTAIN_CASE, CommandTest, all_faults, inject

TEXT = CASE.read_text()


class Replay(CommandTest):
    def junit(self):
        return ElementTree.parse(self.folder / "out.xml").getroot()

    def replay(self, expectation, *options, status=0, text=TEXT):
        """Returns the case's first line, its standing, and its element in the JUnit report."""
        self.write("my cases/a.mlir", f"\ufeff// expect: {expectation}\r\n{text}")
        command = ("replay", "my cases", "--assemble", "none", *options)
        output = self.lanesmith(*command, "--junit", "out.xml", status=status).stdout
        suite = self.junit()
        tags = [element.tag for element in suite[0]]
        for count, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            self.assertEqual(int(suite.get(count)), tags.count(tag))
        standing = self.json(*command, status=status)["standing"]
        return output.splitlines()[0].removeprefix("my cases/a.mlir: "), standing, *tags

    def test_an_expected_failure_exits_0(self):
        self.assertEqual(
            self.replay("reference wrong-result", *FAULT, "--strict"),
            ("wrong-result, as expected", "expected", "skipped"),
        )
        line = self.json("replay", "my cases", *FAULT)
        self.assertEqual(
            (line["verdict"], line["expected"], line["expectation_line"]),
            ("wrong-result", ["wrong-result"], 1),
        )
        self.lanesmith("check", "my cases/a.mlir", *FAULT, status=1)

    def test_another_failure_than_the_expected_one_exits_1(self):
        self.assertEqual(
            self.replay("reference race", *FAULT, status=1),
            ("wrong-result, but line 1 expects race", "failure", "failure"),
        )

    def test_a_line_for_another_compiler_changes_nothing(self):
        line = "triton >=3.6.0,<3.7.0 wrong-result"
        self.assertEqual(self.replay(line, "--strict"), ("pass", "pass"))
        self.assertEqual(self.replay(line, *FAULT, status=1)[1], "failure")

    def test_a_fix_is_an_unexpected_pass_that_only_strict_fails(self):
        fixed = ("pass, but line 1 expects race", "unexpected-pass")
        self.assertEqual(self.replay("* race"), (*fixed, "system-out"))
        self.assertEqual(self.replay("* race", "--strict", status=1), (*fixed, "failure"))
        self.assertIn(": 1 unexpected pass\n", self.lanesmith("replay", "my cases").stdout)
        self.assertEqual(self.replay("* pass|race", "--strict"), ("pass", "pass"))

    def test_what_cannot_be_judged_must_be_expected(self):
        text = UNCERTAIN_CASE.read_text()
        self.assertEqual(self.replay("* unsupported", text=text)[1:], ("expected", "skipped"))
        self.assertEqual(self.replay("* race", text=text, status=3)[1:], ("unjudged", "error"))

    def test_a_malformed_line_is_bad_input_and_stops_no_other_case(self):
        self.write("cases/a.mlir", "\n// expect: triton <b>\x1b[2J\n" + TEXT)
        self.write("cases/b.mlir", TEXT)
        result = self.lanesmith("replay", "cases", "--junit", "out.xml", status=2)
        self.assertRegex(result.stderr, r"cases/a.mlir:2: .*expected a verdict.*<b>\\x1b")
        self.assertIn("cases/b.mlir: pass\n", result.stdout)
        self.assertIn("<b>?[2J", self.junit()[0].find("error").text)
        lines = self.json_lines("replay", "cases", status=2)
        self.assertEqual([line["standing"] for line in lines], [None, "pass"])
        self.lanesmith("check", "cases/a.mlir")

    def test_junit_tells_failures_from_errors_and_keeps_foreign_text(self):
        self.write(f"cases/{FOREIGN}.mlir", TEXT)
        self.write("cases/below/uncertain.mlir", UNCERTAIN_CASE.read_text())
        self.write("cases/empty.mlir", "")
        self.lanesmith("replay", "cases", *FAULT, "--junit", "out.xml", status=2)
        suite = self.junit()
        self.assertEqual([suite.get(n) for n in ("tests", "failures", "errors")], ["3", "1", "2"])
        self.assertEqual(
            [(case[0].tag, case[0].get("message")) for case in suite],
            [("failure", "wrong-result"), ("error", "unsupported"), ("error", "bad case")],
        )
        self.assertIn("'b\" <script>&", suite[0].get("name"))
        self.assertIn("'b\" <script>&", suite[0][0].text)

    def test_the_corpus_has_a_trigger_of_each_fault(self):
        for fault in all_faults():
            case = ROOT / f"corpus/cases/faults/{fault}.mlir"
            self.lanesmith("check", case, "--assemble", "none", *inject(fault), status=1)

    def test_the_share_of_unsupported_cases(self):
        self.write("cases/sound.mlir", TEXT)
        self.write("cases/uncertain.mlir", UNCERTAIN_CASE.read_text())
        self.lanesmith("replay", "cases", status=3)
        self.lanesmith("replay", "cases", "--max-unsupported", "49%", status=3)
        self.lanesmith("replay", "cases", "--max-unsupported", "50%")
        self.lanesmith("replay", "cases", "--max-unsupported", "50%", *FAULT, status=1)


if __name__ == "__main__":
    unittest.main()
