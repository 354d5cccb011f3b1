"""Prints one table of where the GPU at hand and the simulator disagree."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from .forms import all_forms
from .instructions import check_instructions
from .product import Machine, Product, Tally, Unable
from .programs import check_campaign, check_corpus, check_repros
from .tile_kernels import all_tile_kernels
from .tiles import check_tiles

ROOT = Path(__file__).resolve().parents[3]
# The second by which each part must end, so that one gets the time that those before it left.
DUE = {"corpus": 90, "repros": 200, "instructions": 420, "tiles": 480, "campaign": 570}


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="hardware-check", description=__doc__)
    add = parser.add_argument
    add("exports", nargs="*", type=Path, metavar="EXPORT", help="a folder of 'lanesmith export'")
    add("--lanesmith", metavar="PATH", help="default: build/bin/lanesmith, or else the one in PATH")
    add("--cases", type=Path, metavar="DIR", help="default: the corpus that comes with lanesmith")
    add("--only", nargs="+", choices=DUE, default=list(DUE), help="run only these parts")
    add("--forms", type=re.compile, default="", metavar="REGEX", help="only these opcodes")
    add("--count", type=int, default=1000, metavar="N", help="the campaign's most programs")
    add("--keep", type=Path, metavar="DIR", help="a new folder in which to leave all that it ran")
    options = parser.parse_args()
    built = shutil.which(ROOT / "build/bin/lanesmith")
    if not (found := shutil.which(options.lanesmith or built or "lanesmith")):
        parser.error(f"{options.lanesmith or 'lanesmith'} is no executable; see --lanesmith")
    options.lanesmith = Path(found).resolve()
    if not options.cases:
        installed = options.lanesmith.parents[1] / "share/lanesmith/cases"
        options.cases = installed if installed.is_dir() else ROOT / "corpus/cases"
    for export in options.exports:
        if not (export / "launch.json").is_file():
            parser.error(f"{export} has no launch.json")
    options.exports = [export.resolve() for export in options.exports]
    if options.keep and os.path.lexists(options.keep):
        parser.error(f"{options.keep} exists already")
    return options


def _table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        text = "".join(c if c.isprintable() else " " for c in str(value))
        return re.sub(r"([|<\\`])", r"\\\1", text)

    lines = [head, ["---"] * len(head), *rows]
    return "".join(f"| {' | '.join(map(cell, line))} |\n" for line in lines)


def _report(heading: str, tallies: dict[str, Tally], unfinished: dict[str, str]) -> str:
    text = heading + "\n"
    for part, tally in tallies.items():
        left_out = sum(map(len, tally.left_out.values()))
        text += f"- {part}: {tally.agreed} agree, {len(tally.disagreements)} disagree"
        text += f", {left_out} not compared\n" if left_out else "\n"
        for reason, subjects in tally.left_out.items():
            more = f" and {len(subjects) - 3} more" if len(subjects) > 3 else ""
            text += f"  - {', '.join(subjects[:3])}{more}: {reason}\n"
        if part in unfinished:
            text += f"  - NOT FINISHED: {unfinished[part]}\n"
    rows = [
        (part, each.subject, each.simulator, each.gpu)
        for part, tally in tallies.items()
        for each in tally.disagreements
    ]
    if not rows:
        return text + "\nNo disagreement was found.\n"
    return text + "\n" + _table(("Part", "What", "Simulator", "GPU"), rows)


def _check(options: argparse.Namespace, folder: Path) -> int:
    start = time.monotonic()
    probe = Product(options.lanesmith, folder, start + min(DUE.values()))
    [doctor] = probe.json_lines("doctor", count=1)
    [gpu] = (check for check in doctor["checks"] if check["name"] == "gpu")
    if not gpu["usable"]:
        raise Unable(f"there is no usable GPU: {gpu['detail']}")
    machine = Machine.of(probe)
    heading = f"{probe.text('--version')}{gpu['detail']}\n"

    forms = [form for form in all_forms() if options.forms.search(form.opcode)]
    tiles = [each for each in all_tile_kernels() if options.forms.search(each.name)]
    parts: dict[str, Callable[[Product, Tally], None]] = {
        "corpus": lambda product, tally: check_corpus(product, machine, options.cases, tally),
        "repros": lambda product, tally: check_repros(product, machine, options.exports, tally),
        "instructions": lambda product, tally: check_instructions(product, machine, forms, tally),
        "tiles": lambda product, tally: check_tiles(product, machine, tiles, tally),
        "campaign": lambda product, tally: check_campaign(product, machine, options.count, tally),
    }
    tallies = {part: Tally() for part in DUE if part in options.only}
    unfinished = {}
    for part, tally in tallies.items():
        print(f"hardware-check: {part}", file=sys.stderr)
        (folder / part).mkdir()
        try:
            parts[part](Product(options.lanesmith, folder / part, start + DUE[part]), tally)
            if not tally.agreed and not tally.disagreements:
                raise Unable("nothing could be compared")
        except Unable as why:
            unfinished[part] = str(why)
    print(_report(heading, tallies, unfinished), end="", flush=True)
    return 1 if any(tally.disagreements for tally in tallies.values()) else 3 if unfinished else 0


def main() -> int:
    options = _parse_arguments()
    try:
        if options.keep:
            options.keep.mkdir(parents=True)
            return _check(options, options.keep.resolve())
        with tempfile.TemporaryDirectory(prefix="hardware-check-") as folder:
            return _check(options, Path(folder))
    except (Unable, OSError) as why:
        print(f"hardware-check: error: {why}", file=sys.stderr)
        return 3


if __name__ == "__main__":
    sys.exit(main())
