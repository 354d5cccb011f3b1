"""Runs the manual's commands, shortened, follows its links, and compares it with the code."""

import os
import re
import shutil
import unittest

from harness import CASE, FAULT, ROOT, CommandTest

PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]
WHEELS = os.environ.get("LANESMITH_WHEELS")
ENVIRONMENTS = {"triton": "triton-3.6.0", "tvm": "tvm-0.26.0", "cub": "tvm-0.26.0"}

# These install, build, or need PyTorch, a cluster or a GPU. Other tests do what they do.
NOT_RUN = (
    r"(\S*pip|pytest|python -m lanesmith|python3 -m venv|cmake|ctest|build/tests/\S+"
    r"|scripts/(test|package|benchmark|hardware-check|slurm-campaign))\b"
)
SHORTENED = {
    r"^scripts/run": "lanesmith",
    r"--time \w+": "--count 2",
    r"--count \d+": "--count 2",
    r"max_total_time=\d+": "max_total_time=1",
    r"selftest --seed 1": "selftest --seed 1 " + " ".join(FAULT),
    r"--(python|baseline) \S+": r'--\1 "$LANESMITH_PYTHON"',
    # Only scripts/full has JAX and TileLang.
    r"--target (mosaic|tilelang)( --python \S+)?": "",
}


def commands_of(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.S)
    return [line for line in "".join(blocks).splitlines() if not re.match(NOT_RUN, line)]


def statuses_of(line):
    """A comment may name it. Otherwise there may be findings, and `repro` may lack a GPU."""
    if said := re.search(r"# exits (\d)", line):
        return int(said[1])
    return (0, 1, 2) if "./repro" in line else (0, 1) if re.search(" (fuzz|run) ", line) else 0


def anchors_of(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def rows_of(page, *heading):
    """The cells, with no backquotes, of the one table whose heading starts with these."""
    [rows] = re.findall(
        rf"^\| {' [|] '.join(heading)} \|.*\n[|-]+\n((?:\|.*\n)+)",
        (ROOT / "docs" / page).read_text(),
        re.M,
    )
    return [line.replace("`", "").strip("| ").split(" | ") for line in rows.splitlines()]


def found_in(source, pattern):
    return re.findall(pattern, (ROOT / source).read_text(), re.M)


class Manual(CommandTest):
    def write_what_the_pages_take_for_granted(self):
        self.write("start/cases/case.mlir", CASE.read_text())
        for line in (
            f"lanesmith fuzz --corpus cases --count 1 {' '.join(FAULT)}; test $? = 1",
            "lanesmith export 1 -o . && mkdir known-bugs && cp case.mlir known-bugs",
            "mkdir campaign-state && cp lanesmith.db campaign-state && cp lanesmith.db shard-0.db",
        ):
            self.shell(line, inside="start")
        fits_triton = ROOT / "corpus/cases/triton/split-lanes.mlir"
        self.write("start/lanesmith-corpus/case.mlir", fits_triton.read_text())
        (self.folder / "start/examples").symlink_to(ROOT / "examples")
        self.environment.update(CASES="cases", PYTHONDONTWRITEBYTECODE="1")

    def follow(self, page):
        folder = shutil.copytree(self.folder / "start", self.folder / page.name, symlinks=True)
        lines = commands_of(page)
        if any("corpus/cases" in line for line in lines):
            shutil.copytree(ROOT / "corpus/cases/reference", folder / "corpus/cases")
        for name in re.findall(r"corpus/cases/\S+\.mlir", " ".join(lines)):
            self.write(f"{page.name}/{name}", (ROOT / name).read_text())
        for tool in ("nvcc", "ptxas"):
            if any(line.startswith(tool) for line in lines) and not shutil.which(tool):
                self.skipTest(f"there is no {tool}")
        for line in lines:
            if needed := re.search("--target '?(?:exec:)?(triton|tvm|cub)", line):
                if not WHEELS:
                    self.skipTest("LANESMITH_WHEELS names no folder of environments")
                python = os.path.join(WHEELS, ENVIRONMENTS[needed[1]], "bin/python")
                self.environment["LANESMITH_PYTHON"] = python
            for pattern, shorter in SHORTENED.items():
                line = re.sub(pattern, shorter, line)
            line = line.replace("cub/bin/python", "'\"$LANESMITH_PYTHON\"'")
            self.shell(line, statuses_of(line), folder)

    def test_the_commands_work(self):
        self.write_what_the_pages_take_for_granted()
        pages = list(filter(commands_of, PAGES))
        self.assertGreater(len(pages), 10)
        for page in pages:
            with self.subTest(page.name):
                self.follow(page)

    def test_the_links_lead_somewhere(self):
        for page in PAGES:
            for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / (name or page.name)
                with self.subTest(f"{page.name}: {name}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertIn(anchor, anchors_of(target) if anchor else [""])

    def test_the_files_that_a_page_names_exist(self):
        folders = "|".join(each.name for each in ROOT.iterdir() if each.name.isalpha())
        for page in PAGES:
            for name in re.findall(rf"`((?!build)(?:{folders})/[\w./-]+)`", page.read_text()):
                self.assertTrue((ROOT / name).exists(), f"{page.name}: {name}")

    def test_every_option_is_named(self):
        manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
        named = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", manual))
        commands = re.findall(r"^  ([a-z]+)  ", self.lanesmith("--help").stdout, re.M)
        self.assertIn("fuzz", commands)
        for command in commands:
            usage = self.lanesmith(command, "--help").stdout
            options = re.findall(r"^  (?:(-\w) \[ )?(--[\w-]+)", usage, re.M)
            with self.subTest(command):
                self.assertIn(("-h", "--help"), options)
                self.assertEqual([long for short, long in options if not {short, long} & named], [])


class Tables(unittest.TestCase):
    maxDiff = None

    def test_the_features_and_their_groups(self):
        listed = [
            (name, group.split()[0])
            for group, names in rows_of("generator.md", "Group", "Features")
            for name in re.sub(r" \(.*?\)", "", names).split(", ")
        ]
        for group in ("Construct", "Trait"):
            listed += [(name, group) for name, _ in rows_of("generator.md", group)]
        declared = found_in("ir/dialect/Features.def", r'^FEATURE\(\w+,\s*"(.*?)",\s*(\w+)')
        self.assertEqual(listed, declared)

    def test_the_faults_and_their_passes(self):
        listed = [(name, guilty) for name, guilty, *_ in rows_of("selftest.md", "Fault", "Pass")]
        declared = found_in("compiler/Faults.def", r'^FAULT\(\w+,\s*"(.*?)",\s*"(.*?)"')
        self.assertEqual(listed, declared)

    def test_the_passes_in_order_and_which_are_optional(self):
        listed = [(name, optional == "Yes") for name, optional, _ in rows_of("compiler.md", "Pass")]
        [table] = found_in("compiler/Pipeline.cpp", r"(?s)PipelinePass All\[\] = \{(.*?)^  \};")
        declared = [
            (entry.partition('"')[0], "/*IsOptional=*/true" in entry)
            for entry in table.split('{"')[1:]
        ]
        self.assertEqual(listed, declared)


if __name__ == "__main__":
    unittest.main()
