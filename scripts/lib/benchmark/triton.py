"""The reference compiler against Triton, on programs that are generated for Triton."""

import shlex
from pathlib import Path
from typing import Any

from .bench import Bench, show

LIBRARY = Path(__file__).resolve().parents[1]
ADAPTERS = LIBRARY.parents[1] / "targets/adapters"
COUNTS = {"barriers": "", "shared_bytes": "bytes", "shared_wavefronts": ""}
WORST_SHOWN = 3


def _losses(pairs: list[tuple[Any, Any]], count: str) -> str:
    lost = sorted((p for p in pairs if p[0][count] > p[1][count]), key=lambda p: -_excess(p, count))
    worst = (
        f"{Path(ours['file']).stem} ({ours[count]} to {theirs[count]})"
        for ours, theirs in lost[:WORST_SHOWN]
    )
    return f"more {count} in {len(lost)} of {len(pairs)} programs; worst: {', '.join(worst)}"


def _excess(pair: tuple[Any, Any], count: str) -> int:
    return int(pair[0][count] - pair[1][count])


def _gpu_seconds(bench: Bench, *arguments: object) -> float:
    results = bench.run("check", *arguments, "--on", "gpu", "--jobs", 1, "--json").lines()
    return float(sum(each["gpu_nanoseconds"] for each in results)) / 1e9


def measure(bench: Bench) -> list[str]:
    """Returns the cases where the reference compiler loses."""
    if not bench.triton:
        raise SystemExit("the comparison with Triton needs --python")
    log, cases = bench.folder / "triton-seconds", bench.folder / "cases"
    timed = ["env", f"PYTHONPATH={ADAPTERS}", bench.triton, "-B", LIBRARY / "timed_triton.py", log]
    target = ("--target", "exec:" + shlex.join(map(str, timed)))
    bench.run("gen", *target, "--seed", 1, "--count", bench.programs, "-o", cases)

    check = ("check", *sorted(cases.iterdir()), "--on", "sim", "--assemble", "none", "--json")
    ours = bench.run(*check, "--jobs", 1).lines()
    theirs = bench.run(*check, "--jobs", 1, *target, allowed=(0, 1, 3)).lines()
    own_time = sum(each["stages"]["compile"] for each in ours)
    their_time = sum(map(float, log.read_text().split()))
    show("Triton's time to PTX to the reference compiler's", their_time, own_time, "s", least=3)

    pairs = [pair for pair in zip(ours, theirs, strict=True) if pair[1]["verdict"] == "pass"]
    for count, unit in COUNTS.items():
        totals = [sum(pair[side][count] for pair in pairs) for side in (0, 1)]
        show(f"Its {count.replace('_', ' ')} to Triton's", totals[0], totals[1], unit, most=1)
    if bench.has_gpu():
        right = [pair[0]["file"] for pair in pairs]
        spent = [_gpu_seconds(bench, *right, *side) for side in ((), target)]
        show("Its kernels' time on the GPU to Triton's", spent[0], spent[1], "s")
    return [f"The reference compiler has {_losses(pairs, count)}" for count in COUNTS]
