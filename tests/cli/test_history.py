"""What becomes of a finding from one campaign to the next."""

import unittest

from harness import FAULT, FOREIGN, CommandTest, inject

QUICK = ("fuzz", "--seed", 1, "--assemble", "none", "--without", "clusters,stages,markers")
# The second round of a reduction across warps can trigger the same fault, as another finding.
LANES = (*QUICK, "--count", 15, "--only", "split-lanes", "--without", "cross-warp")
CALLS = (*QUICK, "--count", 120, "--only", "live-across-call")
CALL_FAULTS = ("call-offset-unshifted", "callee-entry-ignored")


class History(CommandTest):
    def statuses(self):
        return [finding["status"] for finding in self.json("findings")["findings"]]

    def test_new_known_fixed_and_back_again(self):
        self.lanesmith(*LANES, *FAULT, status=1)
        self.assertEqual(self.statuses(), ["new"])
        self.lanesmith(*LANES, *FAULT, status=1)
        self.lanesmith("findings", 1, "--mark", "known", "--note", FOREIGN, "--link", "https://a/1")
        self.lanesmith(*LANES, *FAULT)
        self.assertEqual([f["id"] for f in self.json(*LANES)["fixed"]], [1])
        self.assertEqual(self.json(*LANES)["fixed"], [])
        # The build that had the bug has it still, which is no news. In a later one it is.
        self.lanesmith(*LANES, *FAULT)
        self.assertEqual(self.statuses(), ["known"])
        self.assertEqual(self.json(*LANES)["fixed"], [])
        self.assertEqual(self.statuses(), ["fixed"])
        self.lanesmith(*LANES, *FAULT, "--verify-each", status=1)

        finding = self.json("findings", 1)
        kinds = [event["kind"] for event in finding["history"]]
        self.assertEqual(kinds, ["known", "note", "link", "fixed", "back"])
        self.assertEqual((finding["status"], finding["link"]), ("back", "https://a/1"))
        self.assertIn("<script>", finding["note"])
        self.assertLess(finding["first_seen"], finding["last_seen"])
        self.assertIn("in 5 campaigns", self.lanesmith("findings", 1).stdout)

    def test_a_finding_is_met_by_its_own_case_when_no_program_shows_it(self):
        self.lanesmith(*LANES, *FAULT, status=1)
        summary = self.json(
            "fuzz", "--count", 2, "--without", "cross-lane,shared-memory", *FAULT, status=1
        )
        self.assertEqual([(f["id"], f["hits"]) for f in summary["findings"]], [(1, 0)])

    def test_an_ignored_finding_fails_no_campaign_and_stays_ignored(self):
        self.lanesmith(*LANES, *FAULT, status=1)
        self.lanesmith("findings", 1, "--mark", "ignored")
        for options in (FAULT, (), FAULT):
            self.lanesmith(*LANES, *options)
            self.assertEqual(self.statuses(), ["ignored"])

    def test_marks_need_a_finding(self):
        self.lanesmith(*QUICK, "--count", 1)
        self.assertIn("need a finding", self.lanesmith("findings", "--note", "x", status=2).stderr)
        self.lanesmith("findings", 1, "--mark", "known", status=2)

    def test_a_known_bug_in_calls_does_not_hide_another(self):
        for known, added in (CALL_FAULTS, reversed(CALL_FAULTS)):
            with self.subTest(known):
                database = ("--db", f"{known}.db")
                for finding in self.json(*CALLS, *inject(known), *database, status=1)["findings"]:
                    self.lanesmith("findings", finding["id"], "--mark", "known", *database)
                self.lanesmith(*CALLS, *inject(known), *database)
                self.lanesmith(*CALLS, *inject(known, added), *database, status=1)

    def test_a_promoted_finding_is_expected_by_replay_and_known_to_fuzz(self):
        self.lanesmith(*LANES, *FAULT, status=1)
        for _ in range(2):
            self.lanesmith("promote", 1, "-o", "known bugs")
        self.assertEqual(len(list((self.folder / "known bugs").iterdir())), 1)
        self.lanesmith("replay", "known bugs", *FAULT, "--strict")
        self.lanesmith("replay", "known bugs", "--strict", status=1)

        known = ("--known", "known bugs")
        (finding,) = self.json(*LANES, *FAULT, *known, "--db", "a.db")["findings"]
        self.assertGreater(finding["hits"], 0)
        self.assertEqual(self.json("findings", "--db", "a.db")["findings"], [finding])
        self.assertEqual(finding["status"], "known")
        self.assertTrue((self.folder / finding["known_case"]).exists())
        self.assertIn(": 0 new", self.lanesmith("report", "-o", "a.html", "--db", "a.db").stdout)
        other = inject("copies-summed-twice")
        self.lanesmith(*LANES, *FAULT, *other, *known, "--db", "b.db", status=1)

    def test_the_summary_says_what_was_avoided(self):
        self.assertRegex(
            self.lanesmith(*LANES, *FAULT, status=1).stdout, "avoided.*\n +split-lanes"
        )
        self.assertEqual(self.json(*LANES, *FAULT, "--no-steer", status=1)["avoided"], [])


if __name__ == "__main__":
    unittest.main()
