"""Runs clang-tidy in parallel, except on sources that have passed with the same inputs.

Run it from the root of the checkout. A header stands for the sources that include it.
"""

import argparse
import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path

CLANG_TIDY = "clang-tidy-22"
SCAN_DEPS = "clang-scan-deps-22"
KEEP_SECONDS = 30 * 24 * 3600
ROOT = Path.cwd()


@dataclass
class Unit:
    source: Path
    compiler: str
    flags: list[str]
    precompiled_header: str | None
    # Every file that it reads; none if they could not be found out.
    inputs: list[Path] = field(default_factory=list)


def parse_command(source: Path, command: str) -> Unit:
    compiler, *rest = shlex.split(command)
    unit = Unit(source, compiler, [], None)
    while rest:
        if rest[0] in ("-o", "-c"):
            del rest[:2]
        elif rest[:2] == ["-Xclang", "-include-pch"]:
            unit.precompiled_header = rest[3]
            del rest[:4]
        else:
            unit.flags.append(rest.pop(0))
    return unit


def read_units(build: Path, wanted: set[Path]) -> list[Unit]:
    """All that the build compiles, and wanted sources outside it with a neighbour's flags."""
    entries = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in entries}
    built = [source for source in commands if not source.is_relative_to(build)]
    units = [parse_command(source, commands[source]) for source in built]
    for source in sorted(wanted - set(built)):
        if source.suffix == ".cpp":
            nearest = max(built, key=lambda other: len(os.path.commonpath([source, other])))
            units.append(parse_command(source, commands[nearest]))
    return units


def make(build: Path, targets: set[str]) -> bool:
    """Builds all that it can, since most sources can be checked without the rest."""
    if not targets:
        return True
    command = ["flock", str(build), "ninja", "-C", str(build), "-k0", *sorted(targets)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        print(done.stdout + done.stderr, end="", file=sys.stderr)
    return done.returncode == 0


def generated_headers(build: Path) -> set[str]:
    listing = subprocess.check_output(["ninja", "-C", build, "-t", "targets", "all"], text=True)
    names = (line.rpartition(": ")[0] for line in listing.splitlines())
    return {name for name in names if name.startswith("generated/")}


def find_inputs(build: Path, units: list[Unit]) -> None:
    entries = [
        {
            "directory": str(build),
            "file": str(unit.source),
            "arguments": [unit.compiler, *unit.flags, "-c", str(unit.source)],
        }
        for unit in units
    ]
    with tempfile.NamedTemporaryFile("w") as database:
        json.dump(entries, database)
        database.flush()
        # It leaves out a source that does not preprocess, and clang-tidy then says why.
        scan = subprocess.run(
            [SCAN_DEPS, "-format=experimental-full", f"-compilation-database={database.name}"],
            capture_output=True,
            text=True,
        )
    by_source = {str(unit.source): unit for unit in units}
    for scanned in json.loads(scan.stdout or "{}").get("translation-units", []):
        for command in scanned["commands"]:
            by_source[command["input-file"]].inputs = list(map(resolve, command["file-deps"]))


@functools.cache
def resolve(path: str) -> Path:
    return Path(path).resolve()


def portable(text: str) -> str:
    return text.replace(str(ROOT), "")


@functools.cache
def fingerprint(path: Path) -> str:
    contents = path.read_bytes().replace(bytes(ROOT), b"")
    return portable(str(path)) + hashlib.sha256(contents).hexdigest()


def cache_key(unit: Unit, tool_version: str) -> str:
    """Covers all that the result depends on, but not where the checkout lies."""
    configs = [
        folder / ".clang-tidy" for folder in unit.source.parents if folder.is_relative_to(ROOT)
    ]
    files = [resolve(__file__), *filter(Path.exists, configs), *unit.inputs]
    parts = [tool_version, *map(portable, unit.flags), *map(fingerprint, files)]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def tidy(build: Path, unit: Unit) -> subprocess.CompletedProcess[str]:
    command = [CLANG_TIDY, "--quiet", str(unit.source), "--", *unit.flags]
    if unit.precompiled_header:
        command += ["-Xclang", "-include-pch", "-Xclang", unit.precompiled_header]
    return subprocess.run(command, cwd=build, capture_output=True, text=True, errors="replace")


def tidy_all(build: Path, pending: list[tuple[Unit, Path]]) -> bool:
    """Returns whether all passed, and leaves the mark of each that did."""
    headers = [unit.precompiled_header for unit, _ in pending if unit.precompiled_header]
    all_passed = make(build, {os.path.relpath(header, build) for header in headers})
    # The largest first, so that no core is left with a long one at the end.
    pending.sort(key=lambda item: -len(item[0].inputs))
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        running = {pool.submit(tidy, build, unit): (unit, mark) for unit, mark in pending}
        for future in as_completed(running):
            (unit, mark), result = running[future], future.result()
            if result.returncode != 0:
                all_passed = False
                print(result.stdout or result.stderr, end="", flush=True)
            elif is_unchanged(unit):
                mark.touch()
    finally:
        pool.shutdown(cancel_futures=True)
    return all_passed


def is_unchanged(unit: Unit) -> bool:
    """Whether what was checked is what was hashed, and not an edit made since."""
    ours = [path for path in unit.inputs if path.is_relative_to(ROOT)]
    return bool(ours) and all(fingerprint(path) == fingerprint.__wrapped__(path) for path in ours)


def forget_old_marks(cache: Path) -> None:
    for mark in cache.iterdir():
        if mark.stat().st_mtime < time.time() - KEEP_SECONDS:
            mark.unlink(missing_ok=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=resolve, required=True)
    parser.add_argument("--cache", type=resolve, required=True)
    parser.add_argument("files", type=resolve, nargs="+")
    options = parser.parse_args()
    build, cache, wanted = options.build, options.cache, set(options.files)
    cache.mkdir(parents=True, exist_ok=True)

    # The first brings the list of targets and the compile commands up to date.
    prepared = make(build, {"build.ninja"}) and make(build, generated_headers(build))
    units = read_units(build, wanted)
    find_inputs(build, units)
    units = [unit for unit in units if not wanted.isdisjoint([unit.source, *unit.inputs])]

    version = subprocess.check_output([CLANG_TIDY, "--version"], text=True).splitlines()[0]
    pending = []
    for unit in units:
        mark = cache / cache_key(unit, version)
        if mark.exists():
            mark.touch()
        else:
            pending.append((unit, mark))
    print(f"clang-tidy: {len(pending)} of {len(units)} sources to check", file=sys.stderr)
    passed = tidy_all(build, pending)
    forget_old_marks(cache)
    return 0 if prepared and passed else 1


if __name__ == "__main__":
    sys.exit(main())
