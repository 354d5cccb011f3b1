"""report, as a real browser shows it."""

import base64
import json
import re
import shlex
import sqlite3
import sys
import unittest
from contextlib import closing
from xml.etree import ElementTree

from browser import EXECUTABLE, Browser
from harness import CASE, FAULT, FOREIGN, INPUTS, ROOT, CommandTest

BRIEF = ("--without", "calls,loops,branches,clusters,stages,all-reduce", "--assemble", "none")
# Many of these programs show FAULT, and many of the next show OTHER_FAULT.
SPLIT = (
    "--only",
    "split-lanes,add,i32,scrambled",
    "--without",
    "cross-warp,partial",
    *BRIEF,
    "--jobs",
    1,
)
PARTIAL = ("--only", "partial,mul,i32", *BRIEF, "--jobs", 1)
OTHER_FAULT = ("--inject", "padding-not-identity")

MARKUP = """<script>document.title = "it's run"</script> "><img src=x onerror='y'> ]]> &amp; {}"""
CONTROLS = "\x1b[2J\x07\x08\r\x7f\x9b\u202e"
SPELLED = r"\x1b[2J\x07\x08\x0d\x7f\xc2\x9b\xe2\x80\xae"


class ReportTest(CommandTest):
    def fuzz(self, *options, seed=1, count=8, status=None):
        status = int("--inject" in options) if status is None else status
        return self.json("fuzz", "--seed", seed, "--count", count, *options, status=status)

    def sql(self, query, *parameters):
        with closing(sqlite3.connect(self.folder / "lanesmith.db")) as connection, connection:
            return connection.execute(query, parameters).fetchall()

    def fuzz_rude_compiler(self):
        self.write("message", f"{MARKUP} {CONTROLS} end")
        command = [sys.executable, str(INPUTS / "rude_compiler.py"), str(self.folder / "message")]
        self.rude = ("--target", "exec:" + shlex.join(command))
        return self.lanesmith("fuzz", "--seed", 1, "--count", 1, *self.rude, status=1)


class Command(ReportTest):
    def test_it_replaces_no_database_and_makes_none(self):
        self.assertIn("lanesmith.db: No such", self.lanesmith("report", "-o", "a", status=2).stderr)
        self.assertEqual(list(self.folder.iterdir()), [])
        self.fuzz(*SPLIT)
        before = (self.folder / "lanesmith.db").read_bytes()
        self.lanesmith("report", "-o", "./lanesmith.db", status=2)
        self.assertIn("no/a", self.lanesmith("report", "-o", "no/a", status=3).stderr)
        self.lanesmith("report", "-o", FOREIGN)
        self.assertEqual((self.folder / "lanesmith.db").read_bytes(), before)
        page = self.lanesmith("report", "-o", "-").stdout
        self.assertEqual(page, (self.folder / FOREIGN).read_text())

    def test_a_compilers_message_stays_text_in_the_terminal_and_in_junit(self):
        summary = self.fuzz_rude_compiler()
        self.write("cases/a.mlir", self.json("findings", 1)["case"])
        replay = self.lanesmith("replay", "cases", *self.rude, "--junit", "a.xml", status=1)
        check = self.lanesmith("check", "cases/a.mlir", *self.rude, status=1)
        for result in (replay, check, self.lanesmith("findings", 1)):
            self.assertIn(f"log: {MARKUP} {SPELLED} end\\x00", result.stdout)
        for result in (summary, replay, check, self.lanesmith("findings")):
            self.assertIn("""document.title = "it's run\"""", result.stdout)
            self.assertNotRegex(result.stdout + result.stderr, "[\x7f-\x9f\u202e]")

        suite = ElementTree.parse(self.folder / "a.xml").getroot()
        self.assertEqual([e.tag for e in suite.iter()], ["testsuite", "testcase", "failure"])
        self.assertIn(f"log: {MARKUP} ?[2J???", suite[0][0].text)


@unittest.skipUnless(EXECUTABLE, "needs Debian's chromium-headless-shell")
class Page(ReportTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)
        cls.each = cls.browser.each

    def open(self, *options):
        """The page must load nothing else, and give the browser no cause to complain."""
        self.lanesmith("report", "-o", "report.html", *options)
        path = self.folder / "report.html"
        self.browser.open(path)
        requests = self.browser.seen("Network.requestWillBeSent")
        self.assertEqual([r["request"]["url"] for r in requests], [path.as_uri()])
        self.assertEqual(self.browser.seen("Log.entryAdded"), [])
        self.assertNotIn(None, self.each("a[href^='#']", "document.querySelector(e.hash)?.id"))

    def standings(self, *options):
        self.open(*options)
        row = "[e.closest('table').id, e.cells[0].textContent, e.cells[1].textContent.trim()]"
        return [" ".join(cells) for cells in self.each("#changes tbody tr", row)]

    def is_in_sight(self, selector):
        top = self.each(selector, "e.getBoundingClientRect().top / innerHeight")[0]
        return 0 <= top < 1

    def test_a_reader_follows_a_finding_and_reproduces_it(self):
        self.fuzz(*PARTIAL, *OTHER_FAULT)
        self.fuzz(*SPLIT, *FAULT, *OTHER_FAULT)
        finding = self.json("findings", 2)
        self.open("--last", 2)
        self.assertEqual(self.each("#changed tbody tr:last-child a"), [finding["title"]])
        self.assertFalse(self.is_in_sight("#finding-2"))

        self.browser.click("#changed tbody tr:last-child a")
        self.assertEqual(self.each(":target", "e.id"), ["finding-2"])
        self.assertTrue(self.is_in_sight("#finding-2 .case"))
        self.assertEqual(self.each(":target .case"), [finding["case"].rstrip() + "\n"])
        self.assertEqual(self.each(":target .evidence"), [finding["evidence"].rstrip()])
        self.assertIn("lane.store", *self.each(":target .marked"))

        [link] = self.each(":target [download='case.mlir']", "e.href")
        self.write("case.mlir", base64.b64decode(link.split(",")[1]))
        check, export = self.each(":target .commands")[0].splitlines()
        self.assertIn("wrong-result", self.shell(check, status=1).stdout)
        self.shell(export)

        self.browser.resize(420, 800)
        self.addCleanup(self.browser.resize, 1200, 800)
        self.assertEqual(self.each("html", "e.scrollWidth"), [420])

    def test_it_opens_with_what_changed(self):
        self.fuzz(*SPLIT, *FAULT)
        self.assertEqual(self.standings(), ["changed #1 new"])
        self.fuzz(*PARTIAL, *OTHER_FAULT)
        self.assertEqual(self.standings(), ["changed #2 new", "changed #1 fixed"])
        both = (*SPLIT, *FAULT, *OTHER_FAULT)
        self.fuzz(*both)
        self.assertEqual(self.standings(), ["changed #1 back again", "open #2 open"])
        self.assertEqual(self.each("title", "e.text")[0], "lanesmith: 0 new, 1 back again, 0 fixed")
        self.assertEqual(self.standings("--last", 2), ["changed #2 new", "changed #1 back again"])

        self.lanesmith("findings", 2, "--mark", "known")
        self.fuzz(*both)
        self.assertEqual(self.standings(), ["open #1 open", "settled #2 known"])
        self.lanesmith("findings", 1, "--mark", "fixed")
        self.assertEqual(self.standings(), ["changed #1 fixed", "settled #2 known"])
        self.assertEqual(
            self.each("#campaigns tbody tr", "[...e.cells].slice(5).map(c => c.innerText.trim())"),
            [["", "", ""], ["", "#1", ""], ["#2", "", "#1"], ["#1", "", ""]],
        )

        # Another compiler's campaign does not push these out.
        self.fuzz_rude_compiler()
        self.assertEqual(self.standings()[:2], ["changed #3 new", "changed #1 fixed"])

    def test_the_pictures_mark_what_is_wrong(self):
        self.fuzz(*SPLIT, *FAULT)
        # Lane 2 of warp 1 holds element 5, and lane 8 of warp 0 holds element 2.
        wrong = {"number": 0, "locations": [34, 8]}
        [problem] = json.loads(self.sql("SELECT problems FROM cases")[0][0])
        problems = json.dumps([{**problem, "output": wrong}])
        self.sql("UPDATE reductions SET reduced = ?, problems = ?", CASE.read_text(), problems)
        self.open()
        self.assertEqual(
            self.each(".layout-by-register .wrong title"),
            ["warp 0 reg 0 lane 8: [2]", "warp 1 reg 0 lane 2: [5]"],
        )
        self.assertEqual(
            self.each(".layout-by-element .wrong title"),
            ["[2]: warp 0 reg 0 lane 8", "[5]: warp 1 reg 0 lane 2"],
        )
        self.assertEqual(
            [tip.split(":")[0] for tip in self.each(".feeds title")],
            [f"[{row}, {column}]" for row in range(8) for column in (2, 5)],
        )
        colours = self.each(".layout-by-register rect", "getComputedStyle(e).fill")
        self.assertEqual((len(colours), colours.count(colours[8])), (64, 2))

    def test_a_race_is_drawn_on_the_calls_and_on_shared_memory(self):
        self.write("known/a.mlir", (ROOT / "corpus/cases/upstream/call-chain.mlir").read_text())
        self.fuzz(*SPLIT, "--inject", "callee-entry-ignored", "--known", "known", count=1, status=0)
        evidence = self.json("findings", 1)["evidence"]
        self.open()
        accesses = self.each(".call-graph .access", "[...e.children].map(c => c.textContent)")
        self.assertEqual(len(accesses), 2)
        for *_, who, statement in accesses:
            lane, warp = re.search(r"lane (\d+) of warp (\d+)", who).groups()
            self.assertIn(f"(warp {warp}, lane {lane})", evidence)
            self.assertIn("kernel.ptx:" + statement.rstrip("…"), evidence)
        kernel, callee = (name.split()[1] for name in self.each(".call-graph .name"))
        self.assertRegex(evidence, rf"in {callee}, called at .*\n *in kernel {kernel}")

        first, last = map(int, re.search(r"bytes (\d+) to (\d+)", evidence).groups())
        self.assertEqual(
            self.each(".memory-map .racing title"),
            [f"bytes {word} to {word + 3}" for word in range(first // 4 * 4, last + 1, 4)],
        )

    def test_throughput_and_features_are_those_of_all_shards(self):
        shards = [
            self.fuzz(*SPLIT, "--shard", f"{i}/3", "--db", f"{i}.db", count=12) for i in (0, 1)
        ]
        self.lanesmith("merge", "0.db", "1.db")
        self.open()
        self.assertIn("shard 2 of 3 is missing", *self.each(".warning"))
        self.assertEqual(self.each("#throughput .tile")[0], "8 programs")
        counts = {name: sum(s["features"][name] for s in shards) for name in shards[0]["features"]}
        self.assertCountEqual(self.each(".features li"), [f"{k} {n}" for k, n in counts.items()])
        missed, barred = self.each("dd.missed code"), self.each("dd.barred code")
        self.assertCountEqual(missed + barred, [name for name, n in counts.items() if not n])
        self.assertIn("calls", barred)
        self.assertNotEqual(missed, [])

    def test_a_case_that_cannot_be_read_is_still_shown(self):
        self.fuzz(*SPLIT, *FAULT)
        self.sql("UPDATE reductions SET reduced = 'lane.program version 99 <b>'")
        self.sql("UPDATE runs SET tally = '{}'")
        self.open()
        self.assertEqual(self.each(".case"), ["lane.program version 99 <b>\n"])

    def test_a_compilers_message_stays_text(self):
        self.fuzz_rude_compiler()
        self.lanesmith("findings", 1, "--link", "javascript:alert(1)", "--note", FOREIGN)
        self.lanesmith("findings", 1, "--link", "https://example.org/\" onclick='x'")
        self.open()
        self.assertIn(f"log: {MARKUP} {SPELLED} end\\x00", *self.each(".evidence"))
        self.assertIn(f"rude {MARKUP} {SPELLED} end", *self.each(".campaign"))
        self.assertEqual(self.each("script, img, [onerror], [onclick]"), [])
        self.assertEqual(set(self.each("a", "e.protocol")), {"file:", "data:", "https:"})
        # A title is also an attribute, and a tooltip in a picture.
        [title] = self.each("#changed tbody a")
        self.assertIn("""<script>document.title = "it's run\"""", title)
        self.assertEqual(self.each("#campaigns a", "e.title"), [title])
        self.assertIn(title, *self.each("circle title"))
        page = (self.folder / "report.html").read_text()
        self.assertNotRegex(page, "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


if __name__ == "__main__":
    unittest.main()
