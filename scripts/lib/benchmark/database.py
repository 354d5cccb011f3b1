"""How the commands that read a database grow with it."""

import contextlib
import shutil
import sqlite3
from pathlib import Path

from .bench import Bench, show

FAULTS = ["adjacent-lane-bits", "callee-entry-ignored", "live-range-ends-early", "swizzles-differ"]
# A night with many bugs. Each part has the findings of one short campaign, under keys of its own.
PARTS_OF_A_NIGHT = 12
DISTINGUISH = """
UPDATE causes SET key = key || ' {0}'; UPDATE reductions SET title = title || ' {0}';"""
# The columns that name a campaign, a cause or a case.
NAMES = {
    "runs": "id",
    "campaign_numbers": "campaign",
    "ranges": "campaign",
    "causes": "id",
    "members": "cause",
    "placements": "cause home",
    "cause_symptoms": "cause",
    "meetings": "cause campaign",
    "hits": "cause campaign",
    "history": "cause campaign",
    "reductions": "id cause campaign",
    "reduction_files": "reduction",
}


def _parts(bench: Bench, count: int) -> list[Path]:
    model = bench.folder / "model.db"
    campaign = ("--seed", 1, "--count", bench.programs // 5, "--on", "sim", "--assemble", "none")
    bench.run("fuzz", *campaign, "--inject", ",".join(FAULTS), "--db", model, allowed=(1,))
    parts = [Path(shutil.copy(model, bench.folder / f"part-{n}.db")) for n in range(count)]
    for number, part in enumerate(parts):
        with contextlib.closing(sqlite3.connect(part)) as connection:
            connection.executescript(DISTINGUISH.format(number))
            for table, columns in NAMES.items():
                changes = ", ".join(f"{name} = {name} + {number}" for name in columns.split())
                connection.executescript(f"UPDATE {table} SET {changes}")
    return parts


def _seconds(bench: Bench, parts: list[Path]) -> dict[str, float]:
    whole, copy = bench.folder / f"whole-{len(parts)}.db", bench.folder / "copy.db"
    bench.run("merge", *parts, "--db", whole, allowed=(0, 1))
    commands = {
        "findings": ("--db", whole),
        "merge": (whole, "--db", copy),
        "report": ("--db", whole, "-o", "report.html"),
    }

    def once(name: str) -> float:
        copy.unlink(missing_ok=True)
        return bench.run(name, *commands[name], allowed=(0, 1)).processor

    return {name: min(once(name) for _ in range(bench.repeats)) for name in commands}


def measure(bench: Bench) -> None:
    parts = _parts(bench, 10 * PARTS_OF_A_NIGHT)
    small, large = _seconds(bench, parts[:PARTS_OF_A_NIGHT]), _seconds(bench, parts)
    for name in small:
        show(
            f"Ten times the findings: `{name}`", large[name] * 1e3, small[name] * 1e3, "ms", most=10
        )
