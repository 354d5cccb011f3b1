"""Compares guided campaigns with unguided ones, for the same processor time."""

import argparse
import json
import os
import re
import shutil
import signal
import sqlite3
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Those that take the most programs to catch, by the table of docs/selftest.md.
FAULTS = [
    "second-round-skipped",
    "zero-block-bases-merged",
    "shared-temporary-local",
    "call-offset-unshifted",
    "live-range-ends-early",
]


def processor_seconds(root: int) -> float:
    """Of a process and all that it has started, living or not."""
    parents, ticks = {}, {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = path.read_text().rpartition(")")[2].split()
            pid = int(path.parent.name)
            parents[pid], ticks[pid] = int(fields[1]), sum(map(int, fields[11:15]))
    family = [root]
    for member in family:
        family += [pid for pid, parent in parents.items() if parent == member]
    return sum(ticks.get(pid, 0) for pid in family) / os.sysconf("SC_CLK_TCK")


def has_failure(database: Path) -> bool:
    """A campaign logs a failure before it reduces it."""
    query = "SELECT EXISTS (SELECT * FROM pending) OR EXISTS (SELECT * FROM findings)"
    with (
        suppress(sqlite3.OperationalError),
        closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as reader,
    ):
        return bool(reader.execute(query).fetchone()[0])
    return False


@dataclass
class Benchmark:
    lanesmith: Path
    seconds: float
    scratch: Path

    def corpus(self, seed: int) -> Path:
        return self.scratch / f"corpus-{seed}"

    def start(self, folder: Path, seed: int, *options: str) -> "subprocess.Popen[bytes]":
        command = [str(self.lanesmith), "fuzz", "--seed", str(seed), "--jobs", "1", "--json"]
        command += ["--on", "sim", "--assemble", "none", *options]
        # A campaign that ends early would wait for ever to write to a pipe.
        with (folder / "summary").open("w") as summary, (folder / "log").open("w") as log:
            return subprocess.Popen(command, cwd=folder, stdout=summary, stderr=log)

    def lower(self, corpus: Path, *options: str) -> tuple[int, int]:
        """Returns how many edges were reached, and how many counters of either kind."""
        command = [str(self.lanesmith.with_name("lanesmith-guided")), "--lower-only", *options]
        command += ["-print_funcs=0", str(corpus)]
        log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        ((edges, counters),) = re.findall(r"DONE +cov: (\d+) ft: (\d+)", log)
        return int(edges), int(counters)

    def campaign(self, seed: int, *options: str) -> Any:
        with tempfile.TemporaryDirectory() as name, self.start(Path(name), seed, *options) as run:
            while run.poll() is None and processor_seconds(run.pid) < self.seconds:
                time.sleep(0.5)
            if run.poll() is not None:
                raise SystemExit("a campaign ended early:\n" + Path(name, "log").read_text())
            run.send_signal(signal.SIGINT)
            run.wait()
            return json.loads(Path(name, "summary").read_text())

    def reach(self, seed: int, guided: bool, target: list[str]) -> str:
        """Nothing is reduced, so the findings are the distinct symptoms."""
        summary = self.campaign(seed, *target, "--reduce-share", "0", *["--guided"] * guided)
        if summary["traced"] < 0.9 * summary["programs"]:
            raise SystemExit("too few programs were traced to compare; give fewer --seconds")
        reached, kind = summary["reached"], "guided" if guided else "unguided"
        counts = summary["programs"], reached["changes"], reached["instructions"]
        return f"{seed:<6}{kind:10}" + "".join(
            f"{n:13}" for n in (*counts, len(summary["findings"]))
        )

    def coverage(self, seed: int, guided: bool) -> str:
        """Runs a campaign, and then counts what the corpus of its programs reaches."""
        options = ["--guided", "--corpus", str(self.corpus(seed))] if guided else []
        summary = self.campaign(seed, *options)
        programs = summary["programs"]
        corpus = self.corpus(seed) if guided else self.scratch / f"unguided-{seed}"
        if not guided:
            corpus.mkdir()
            # libFuzzer starts with two blank inputs.
            self.lower(corpus, f"--unguided={seed}", f"-runs={programs + 2}")
        edges, counters = self.lower(corpus, "-runs=0")
        passed = summary["verdicts"]["pass"]
        kind = "guided" if guided else "unguided"
        return f"{seed:<6}{kind:10}{programs:9}{passed:9}{edges:7}{counters - edges:7}"

    def time_to_catch(self, fault: str, seed: int, kind: str) -> float:
        """At most `seconds`."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            if kind == "seeded":
                shutil.copytree(self.corpus(seed), folder / "lanesmith-corpus")
            options = ["--inject", fault] + ([] if kind == "unguided" else ["--guided"])
            with self.start(folder, seed, *options) as run:
                polls = 0
                while not has_failure(folder / "lanesmith.db"):
                    if run.poll() is not None:
                        raise SystemExit(f"a campaign with {fault} ended with {run.returncode}")
                    polls += 1
                    if polls % 100 == 0 and processor_seconds(run.pid) >= self.seconds:
                        break
                    time.sleep(0.01)
                spent = processor_seconds(run.pid)
                run.kill()
        return spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lanesmith", type=Path)
    parser.add_argument("--seconds", type=float, default=300, help="of processor time for each")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--faults", nargs="*", default=FAULTS)
    parser.add_argument("--jobs", type=int, default=1, help="campaigns at a time, for coverage")
    parser.add_argument("--triton", metavar="PYTHON", help="compare them on this Triton instead")
    parser.add_argument("--arch", default="sm_100", help="for Triton")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        bench = Benchmark(options.lanesmith.resolve(), options.seconds, Path(scratch))
        runs = [(seed, guided) for seed in options.seeds for guided in (False, True)]
        if options.triton:
            python = os.path.abspath(options.triton)
            target = ["--target", "triton", "--python", python, "--arch", options.arch]
            columns = "programs", "changes", "instructions", "findings"
            print(f"{'seed':6}{'campaign':10}" + "".join(f"{name:>13}" for name in columns))
            for row in pool.map(lambda run: bench.reach(run[0], run[1], target), runs):
                print(row, flush=True)
            return
        print(f"{'seed':6}{'campaign':10}{'programs':>9}{'passed':>9}{'edges':>7}{'extra':>7}")
        for row in pool.map(lambda run: bench.coverage(*run), runs):
            print(row, flush=True)

        # "seeded" is a guided campaign that starts with the corpus of its seed's run above.
        times: dict[str, list[float]] = {"unguided": [], "guided": [], "seeded": []}
        print("\nprocessor seconds to the first failure, for each seed")
        for fault in options.faults:
            for kind, every in times.items():
                row_times = [bench.time_to_catch(fault, seed, kind) for seed in options.seeds]
                every += row_times
                print(f"{fault:26}{kind:10}", *(f"{t:6.2f}" for t in row_times), flush=True)
        for kind, every in times.items():
            if every:
                ratio = sum(every) / sum(times["unguided"])
                print(f"{'mean':26}{kind:10} {statistics.mean(every):6.2f}  ratio {ratio:.2f}")


if __name__ == "__main__":
    main()
