"""Memory, temporary files and the database through an hour's campaign."""

import json
import os
import statistics
import subprocess
import time
import unittest
from contextlib import suppress
from pathlib import Path

from harness import LANESMITH, CommandTest, inject

FAULTS = inject("adjacent-lane-bits", "callee-entry-ignored", "swizzles-differ")
JOBS = os.environ.get("LANESMITH_JOBS", "2")


def megabytes_of(pid):
    """With its descendants. A page that they share counts once."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss_Anon:")[1].split()[0])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return own / 1024 + sum(map(megabytes_of, children))
    return 0


class Night(CommandTest):
    def stored(self):
        total = 0
        for path in self.folder.rglob("*"):
            with suppress(FileNotFoundError):
                total += path.stat().st_size
        return total / 1e6

    def test_an_hour(self):
        process = subprocess.Popen(
            [LANESMITH, "fuzz", "--seed", "1", "--time", "60m", "--jobs", JOBS, *FAULTS, "--json"],
            cwd=self.folder,
            env={**self.environment, "TMPDIR": str(self.folder)},
            stdout=subprocess.PIPE,
        )
        self.addCleanup(process.kill)
        start, memory, stored = time.monotonic(), [[] for _ in range(6)], 0
        while (period := int(time.monotonic() - start) // 600) < len(memory):
            memory[period].append(megabytes_of(process.pid))
            stored = max(stored, self.stored())
            time.sleep(2)
        summary = json.loads(process.communicate()[0])
        self.assertGreaterEqual(summary["seconds"]["wall"], 3600)
        medians = [round(statistics.median(samples), 1) for samples in memory]
        print(f"{summary['programs']} programs, {summary['verdicts']}, {summary['seconds']}")
        print([(finding["hits"], finding["title"]) for finding in summary["findings"]])
        print(f"median MB in each ten minutes: {medians}, peak {max(map(max, memory)):.0f}")
        print(f"files: at most {stored:.1f} MB, and {self.stored():.2f} MB at the end")
        self.assertEqual(os.listdir(self.folder), ["lanesmith.db"])
        self.assertLess(max(medians[2:]), 1.15 * medians[1])
        self.assertLess(stored, 50)


if __name__ == "__main__":
    unittest.main()
