"""No command loses a file: not on a full disk, and not by writing over what it was given.

With LANESMITH_SMALL_DISK, the folder of a small file system, that is really filled; without it, a
limit on the size of files stands in.
"""

import os
import resource
import subprocess
import sys
import tempfile
import unittest
from contextlib import suppress
from pathlib import Path

from harness import CASE, FAULT, LANESMITH, PATIENCE, CommandTest

SMALL_DISK = os.environ.get("LANESMITH_SMALL_DISK")
FAILING = ("fuzz", "--seed", 1, "--count", 6, "--only", "split-lanes,add,i32,scrambled", *FAULT)
BRIEF = ("--without", "calls,loops,branches,clusters,stages,all-reduce", "--assemble", "none")
ALONE = ("--assemble", "none", "--jobs", 1)


class Outputs(CommandTest):
    def setUp(self):
        super().setUp()
        if SMALL_DISK:
            scratch = tempfile.TemporaryDirectory(dir=SMALL_DISK)
            self.addCleanup(scratch.cleanup)
            self.folder = Path(scratch.name)
        self.lanesmith(*FAILING, *BRIEF, status=1)
        self.write("cases/c.mlir", CASE.read_text())
        marked = ("--only", "markers", "--without", "clusters")
        self.write("marked.mlir", self.lanesmith("gen", "--seed", 1, *marked).stdout)
        self.write("old", "what was there")

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def on_a_full_disk(self, command):
        ballast = self.folder / "ballast"
        if SMALL_DISK:
            with suppress(OSError), ballast.open("wb", buffering=0) as file:
                while True:
                    file.write(bytes(1 << 12))
        result = subprocess.run(
            [LANESMITH, *map(str, command)],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            preexec_fn=lambda: SMALL_DISK or resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64)),
        )
        ballast.unlink(missing_ok=True)
        return result

    def test_on_a_full_disk_each_exits_3_and_changes_nothing(self):
        self.lanesmith(*FAILING, *BRIEF, "--shard", "0/2", "--db", "other.db", status=1)
        for command in (
            ("compile", "cases/c.mlir", "-o", "old"),
            ("gen", "--seed", 1, "--count", 2, "-o", "new/programs"),
            ("profile", "marked.mlir", "-o", "old", *ALONE),
            ("report", "-o", "old"),
            ("replay", "cases", "--junit", "old", *ALONE),
            ("export", 1, "-o", "new/finding"),
            ("promote", 1, "-o", "cases"),
            ("findings", 1, "--mark", "known"),
            ("merge", "other.db"),
            ("reduce", "cases/c.mlir", "-o", "cases/c.mlir", *FAULT, *ALONE),
        ):
            with self.subTest(command):
                before = self.files()
                result = self.on_a_full_disk(command)
                self.assertEqual(result.returncode, 3, result.stderr)
                self.assertRegex(result.stderr, r"lanesmith: error: [\w./-]+: ")
                # A journal that could not be undone then is undone by the next to open it.
                self.lanesmith("findings")
                self.assertEqual(self.files(), before)
                self.lanesmith(*command)

    def test_a_full_temporary_folder_exits_3(self):
        self.environment["TMPDIR"] = str(self.folder)
        for command in (
            ("reduce", "cases/c.mlir", "--test", "true"),
            ("check", "cases/c.mlir", "--target", "triton", "--python", sys.executable),
        ):
            with self.subTest(command):
                result = self.on_a_full_disk(command)
                self.assertEqual(result.returncode, 3, result.stderr)
                self.assertIn("lanesmith: error: ", result.stderr)

    def test_no_output_replaces_an_input_or_a_database(self):
        self.lanesmith("merge", "lanesmith.db", "--db", "other.db")
        (self.folder / "link.mlir").symlink_to("cases/c.mlir")
        (self.folder / "dangling").symlink_to("nowhere")
        before = self.files()
        for command in (
            ("compile", "cases/c.mlir", "-o", "link.mlir"),
            ("compile", "cases/c.mlir", "-o", "other.db"),
            ("profile", "marked.mlir", "-o", "./marked.mlir"),
            ("report", "-o", "other.db"),
            ("replay", "cases", "--junit", "cases/c.mlir"),
            ("reduce", "cases/c.mlir", *FAULT, "-o", "other.db"),
            *(
                (name, 1, "-o", to)
                for name in ("export", "promote")
                for to in ("", "dangling", "old")
            ),
            ("gen", "--seed", 1, "-o", ""),
            ("fuzz", "--count", 1, "--checkpoint", "old"),
            ("fuzz", "--count", 1, "--checkpoint", "nodir/c.db"),
            ("fuzz", "--count", 1, "--checkpoint", "./lanesmith.db"),
            ("fuzz", "--count", 1, "--db", "dangling"),
        ):
            with self.subTest(command):
                self.lanesmith(*command, status=2)
                self.assertEqual(self.files(), before)

    def test_a_case_that_is_reduced_in_place_is_kept(self):
        self.lanesmith("reduce", "cases/c.mlir", "-o", "cases/c.mlir", *FAULT, *ALONE)
        self.assertEqual((self.folder / "cases/c.mlir.orig").read_text(), CASE.read_text())
        self.assertNotEqual((self.folder / "cases/c.mlir").read_text(), CASE.read_text())

    def test_promoting_again_changes_nothing(self):
        self.lanesmith("promote", 1, "-o", "known")
        self.lanesmith("findings", 1, "--link", "https://example.org/1", "--mark", "fixed")
        before = self.files()
        self.lanesmith("promote", 1, "-o", "known")
        self.assertEqual(self.files(), before)


if __name__ == "__main__":
    unittest.main()
