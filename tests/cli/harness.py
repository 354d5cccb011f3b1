"""What the tests that drive the executable share."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LANESMITH = Path(os.environ.get("LANESMITH", ROOT / "build/bin/lanesmith")).resolve()
INPUTS = ROOT / "tests/cli/Inputs"

# It passes, but gives a wrong result with FAULT.
CASE = INPUTS / "split-lanes.mlir"
FAULT = ("--inject", "adjacent-lane-bits")
UNCERTAIN_CASE = INPUTS / "overflow.mlir"

# A file name with markup, shell syntax, a terminal command, and what UTF-8 and XML forbid.
FOREIGN = os.fsdecode(b"a 'b\" <script>&;$(touch x)`y`\x1b[2J\n\xff\xef\xbf\xbf")

PATIENCE = 600


def all_faults():
    """The pass of each, by its name."""
    table = (ROOT / "compiler/Faults.def").read_text()
    return dict(re.findall(r'^FAULT\(\w+, "(.*?)", "(.*?)"', table, re.M))


def inject(*faults):
    return [word for fault in faults for word in ("--inject", fault)]


class CommandTest(unittest.TestCase):
    """Runs each test in a folder of its own, with a space in its name and no GPU in sight."""

    patience = PATIENCE

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="lanesmith test ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.environment = {
            **os.environ,
            "CUDA_VISIBLE_DEVICES": "",
            "PATH": f"{LANESMITH.parent}{os.pathsep}{os.environ['PATH']}",
        }

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def execute(self, command, status, inside="."):
        """Its output must be valid UTF-8, with nothing that a terminal would obey."""
        result = subprocess.run(
            command,
            cwd=self.folder / inside,
            env=self.environment,
            capture_output=True,
            timeout=self.patience,
        )
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        allowed = status if isinstance(status, tuple) else (status,)
        self.assertIn(result.returncode, allowed, f"{command}\n{result.stdout}{result.stderr}")
        self.assertNotRegex(result.stdout + result.stderr, "[\x00-\x08\x0b-\x1f]")
        return result

    def lanesmith(self, *arguments, status=0):
        return self.execute([LANESMITH, *map(str, arguments)], status)

    def shell(self, line, status=0, inside="."):
        return self.execute(["bash", "-c", line], status, inside)

    def json(self, *arguments, status=0):
        return json.loads(self.lanesmith(*arguments, "--json", status=status).stdout)

    def json_lines(self, *arguments, status=0):
        output = self.lanesmith(*arguments, "--json", status=status).stdout
        return [json.loads(line) for line in output.splitlines()]
