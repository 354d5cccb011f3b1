"""Runs the commands that the manual shows, shortened, and follows its links."""

import os
import re
import shutil
import unittest

from harness import CASE, FAULT, ROOT, CommandTest

PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]
WHEELS = os.environ.get("LANESMITH_WHEELS")
ENVIRONMENTS = {"triton": "triton-3.6.0", "tvm": "tvm-0.26.0", "cub": "tvm-0.26.0"}

# These install, build, or need a cluster or a GPU. scripts/test and scripts/full do what they do.
NOT_RUN = (
    r"(\S*pip|python3 -m venv|cmake|ctest|build/tests/\S+"
    r"|scripts/(test|benchmark|hardware-check|slurm-campaign))\b"
)
SHORTENED = {
    r"^scripts/run": "lanesmith",
    r"--time \w+": "--count 2",
    r"--count \d+": "--count 2",
    r"max_total_time=\d+": "max_total_time=1",
    r"selftest --seed 1": "selftest --seed 1 " + " ".join(FAULT),
    r"--(python|baseline) \S+": r'--\1 "$LANESMITH_PYTHON"',
    # Only scripts/full has a JAX.
    r"--target mosaic( --python \S+)?": "",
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


if __name__ == "__main__":
    unittest.main()
