"""What fuzz, findings and export do with a database."""

import hashlib
import re
import sqlite3
import unittest
from contextlib import closing

from harness import FAULT, FOREIGN, ROOT, CommandTest

# Many of these programs show the fault.
FAILING = ("fuzz", "--seed", 1, "--count", 25, "--only", "split-lanes,add,i32", *FAULT)
BRIEF = ("--without", "calls,loops,branches,clusters,stages,all-reduce", "--assemble", "none")


class Database(CommandTest):
    def sql(self, name, script):
        with closing(sqlite3.connect(self.folder / name)) as database:
            database.executescript(script)

    def files(self):
        return {
            path.name: path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest()
            for path in self.folder.rglob("*")
        }

    def test_what_is_not_ours_is_refused_and_left_untouched(self):
        self.write("text", "my notes\n")
        self.write("folder/file", "")
        self.sql("rollback", "CREATE TABLE findings (id)")
        self.sql("wal", "PRAGMA journal_mode = WAL; CREATE TABLE t (x)")
        self.lanesmith("fuzz", "--count", 1, "--seed", 1, "--db", "newer")
        ours = (self.folder / "newer").read_bytes()
        self.sql("newer", "PRAGMA user_version = 999")
        cuts = [self.write(f"cut-{n}", ours[:n]) for n in (20, 80, 4096, len(ours) - 100)]
        # Closing the last connection would fold the log into the file.
        with closing(sqlite3.connect(self.folder / "open-wal")) as database:
            database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (x)")
            before = self.files()
            for name in ("text", "folder", "rollback", "wal", "open-wal", "newer", *cuts):
                for command in (("fuzz", "--count", 1), ("findings",), ("export", 1, "-o", "out")):
                    with self.subTest(name=name, command=command):
                        result = self.lanesmith(*command, "--db", name, status=2)
                        self.assertIn(f"error: {name}: ", result.stderr)
                        self.assertEqual(self.files(), before)

    def test_reading_makes_no_database(self):
        self.assertIn("lanesmith.db: No such file", self.lanesmith("findings", status=2).stderr)
        self.assertEqual(self.files(), {})

    def test_a_name_that_sqlite_would_interpret_is_a_file(self):
        self.lanesmith("fuzz", "--count", 1, "--seed", 1, "--db", ":memory:")
        self.assertEqual(self.json("findings", "--db", ":memory:"), {"findings": [], "pending": 0})
        self.assertIn(
            "no finding 7", self.lanesmith("findings", 7, "--db", ":memory:", status=2).stderr
        )

    def test_the_summarys_commands_can_be_pasted(self):
        for number, name in enumerate(("it's;`a`*.db", FOREIGN)):
            summary = self.lanesmith(*FAILING, *BRIEF, "--db", name, status=1).stdout
            read, report, mark = re.findall(r"^[A-Z].*?: +(lanesmith .*)$", summary, re.MULTILINE)
            self.assertIn("is known", self.shell(mark).stdout)
            self.assertIn("lane.program", self.shell(read).stdout)
            self.shell(report)
            (self.folder / "finding-1").rename(self.folder / f"exported-{number}")
        self.assertFalse((self.folder / "x").exists())

    def test_export_replaces_no_other_file(self):
        self.lanesmith(*FAILING, *BRIEF, status=1)
        self.write("out/report.md", "mine")
        before = self.files()
        self.assertIn("out/report.md", self.lanesmith("export", 1, "-o", "out", status=2).stderr)
        self.assertEqual(self.files(), before)

    def test_the_manuals_query_counts_the_hits(self):
        findings = self.json(*FAILING, *BRIEF, status=1)["findings"]
        query = re.search(r"```sql\n(.*?)```", (ROOT / "docs/database.md").read_text(), re.DOTALL)
        with closing(sqlite3.connect(self.folder / "lanesmith.db")) as database:
            rows = database.execute(query[1]).fetchall()
        self.assertCountEqual(
            [row[:3] for row in rows], [(f["id"], f["title"], f["hits"]) for f in findings]
        )


if __name__ == "__main__":
    unittest.main()
