"""The guilty pass, variants and duplicates, and what a campaign says of its passes."""

import re
import unittest

from harness import CASE, FAULT, ROOT, CommandTest, inject

FAULTS = ROOT / "corpus/cases/faults"
ENTRY = inject("callee-entry-ignored")
QUICK = (
    "fuzz",
    "--seed",
    1,
    "--assemble",
    "none",
    "--without",
    "clusters,stages,markers,cross-warp",
)


class Blame(CommandTest):
    def test_check_names_the_pass_with_the_ir_around_it(self):
        case = FAULTS / "callee-entry-ignored.mlir"
        result = self.json("check", "--blame", case, *ENTRY, status=1)
        self.assertEqual(result["pass"], "lane-insert-barriers")
        self.assertIn("on the way into a call", result["blame"])
        self.assertIn("simt.scatter", result["ir_before"])
        self.assertIn("simt.scatter", result["ir_after"])
        shown = self.lanesmith("check", "--blame", CASE, *FAULT, status=1).stdout
        self.assertRegex(
            shown, r"(?s)from the pass lane-lower-reduce.*IR before.*lane.reduce.*after"
        )

    def test_a_case_that_passes_has_no_pass(self):
        self.assertIsNone(self.json("check", "--blame", CASE)["pass"])

    def test_compile_gives_the_source_and_the_ir_after_a_pass(self):
        self.assertIn("lane.reduce", self.lanesmith("compile", CASE, "--emit", "source").stdout)
        lowered = self.lanesmith("compile", CASE, "--emit", "lane-lower-reduce").stdout
        self.assertNotIn("lane.reduce", lowered)
        self.assertIn("lane.load", lowered)
        wrong = self.lanesmith("compile", CASE, "--emit", "ttgir", status=2).stderr
        self.assertRegex(wrong, "source, mlir, llvm, .*lane-lower-reduce")


class Summary(CommandTest):
    def test_it_counts_what_each_pass_changed(self):
        summary = self.json(*QUICK, "--count", 20)
        self.assertEqual(summary["traced"], 20)
        self.assertEqual(summary["passes"]["lane-instrument"], 0)
        self.assertEqual(summary["passes"]["lane-to-llvm"], 20)
        temporaries = summary["features"]["private-temporary"]
        self.assertEqual(summary["passes"]["lane-place-temporaries"], temporaries)
        self.assertRegex(
            self.lanesmith(*QUICK, "--count", 20).stdout, r"never acted:\n.*lane-instrument"
        )

    def test_it_opens_with_what_to_act_on_as_the_list_and_the_page_do(self):
        self.write("known/case.mlir", (FAULTS / "callee-entry-ignored.mlir").read_text())
        options = ("--count", 15, "--only", "split-lanes", "--known", "known", *FAULT, *ENTRY)
        summary = self.lanesmith(*QUICK, *options, status=1).stdout
        statuses = [finding["status"] for finding in self.json("findings")["findings"]]
        new = statuses.count("new")
        self.assertRegex(summary, rf"\A{new} findings? to act on; 1 known or ignored\.\n")
        self.assertIn("the known case known/case.mlir", summary)
        self.assertIn(f": {new} new", self.lanesmith("report", "-o", "page.html").stdout)


class Variants(CommandTest):
    def setUp(self):
        super().setUp()
        self.campaign = (*QUICK, "--only", "memory-before-call", "--count", 60, *ENTRY, *FAULT)
        findings = self.json(*self.campaign, status=1)["findings"]
        (self.calls,) = [each for each in findings if each["pass"] == "lane-insert-barriers"]
        self.other = next(each for each in findings if each is not self.calls)

    def ids(self):
        return [finding["id"] for finding in self.json("findings")["findings"]]

    def test_a_split_variant_is_a_finding_for_good(self):
        number, before = self.calls["id"], self.ids()
        self.lanesmith("findings", number, "--mark", "known")
        variant = self.json("findings", number)["variant_list"][1]
        self.lanesmith("export", number, "--variant", 2, "-o", "second")
        self.assertEqual((self.folder / "second/case.mlir").read_text(), variant["case"])
        split = self.json("findings", number, "--split", 2)
        self.assertEqual((split["case"], split["status"]), (variant["case"], "new"))
        self.assertEqual(self.json("findings", number)["variants"], self.calls["variants"] - 1)
        self.lanesmith("findings", split["id"], "--split", 1, status=2)
        self.lanesmith("findings", number, "--split", 99, status=2)
        self.lanesmith(*self.campaign, status=1)
        self.assertEqual(self.ids(), [*before, split["id"]])

    def test_a_duplicate_joins_its_original_for_good(self):
        original, duplicate = self.calls["id"], self.other["id"]
        self.lanesmith("findings", original, "--mark", "known")
        joined = self.json("findings", duplicate, "--duplicate-of", original)
        self.assertEqual((joined["id"], joined["status"]), (original, "known"))
        self.assertEqual(joined["hits"], self.calls["hits"] + self.other["hits"])
        self.lanesmith("findings", duplicate, "--duplicate-of", original, status=2)
        self.lanesmith(*self.campaign, status=(0, 1))
        self.assertNotIn(duplicate, self.ids())
        self.assertEqual(self.json("findings", duplicate)["id"], original)

    def test_a_promoted_case_expects_its_signature(self):
        path = self.lanesmith("promote", self.calls["id"], "-o", "known").stdout[6:].strip()
        text = (self.folder / path).read_text()
        self.assertRegex(text, "// expect: reference race\n// expect-signature: lane-insert-barr")
        self.lanesmith("replay", "known", *ENTRY, "--strict")
        self.write(path, re.sub("(expect-signature:).*", r"\1 another race", text))
        shown = self.lanesmith("replay", "known", *ENTRY, status=1).stdout
        self.assertIn("expects the signature 'another race'", shown)


if __name__ == "__main__":
    unittest.main()
