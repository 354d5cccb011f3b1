"""Runs whole programs on the simulator and on the GPU: the corpus, exports and a campaign."""

from __future__ import annotations

import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .product import Disagreement, Machine, Product, Tally, Unable, describe

HAZARDS = ("bad-access", "barrier-error", "race", "uninitialized")
# Two that give wrong values, and one that gives a race.
FAULTS = ("adjacent-lane-bits", "swizzles-differ", "back-edge-ignored")


def _weigh(subject: str, simulated: dict[str, Any], on_gpu: dict[str, Any], tally: Tally) -> None:
    verdicts = (simulated["verdict"], on_gpu["verdict"])
    if None in verdicts:
        tally.leave_out(subject, "it is not valid for this GPU's architecture")
    elif verdicts[1] in ("unsupported", "refused"):
        tally.leave_out(subject, "on the GPU, " + describe(on_gpu))
    elif verdicts[0] == "unsupported":
        tally.leave_out(subject, "on the simulator, " + describe(simulated))
    # After a hazard a GPU may do anything.
    elif verdicts[0] == verdicts[1] or (verdicts[0] in HAZARDS and verdicts[1] != "compile-error"):
        tally.agreed += 1
    else:
        tally.disagreements.append(Disagreement(subject, describe(simulated), describe(on_gpu)))


def check_corpus(product: Product, machine: Machine, cases: Path, tally: Tally) -> None:
    """Each case is compiled by the reference compiler, for the GPU's own architecture."""
    names = sorted(path.relative_to(cases) for path in cases.rglob("*.mlir"))
    if not names:
        raise Unable(f"there are no cases in {cases}")
    for name in names:
        text = (cases / name).read_text(encoding="utf-8")
        copy = product.folder / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        text = re.sub(r"(lane\.program\s+version\s+\d+\s+)\w+", rf"\g<1>{machine.arch}", text)
        copy.write_text(text, encoding="utf-8")
    for name, lines in zip(
        names, product.on_each("check", names, "--assemble", "none"), strict=True
    ):
        _weigh(str(name), *lines, tally)


def _export_planted_faults(product: Product, machine: Machine) -> list[Path]:
    exports = []
    for fault in FAULTS:
        database = ("--db", f"{fault}.db")
        seconds = max(product.seconds_left() / (3 * len(FAULTS)), 1)
        limits = ("--seed", 1, "--count", 40, "--time", f"{seconds:.0f}s", "--arch", machine.arch)
        [summary] = product.json_lines(
            "fuzz", "--inject", fault, "--on", "sim", *limits, *database, count=1
        )
        for finding in summary["findings"][:1]:
            product.text("export", finding["id"], "-o", fault, *database)
            exports.append(product.folder / fault)
    return exports


def _run_cuda_program(
    product: Product, export: Path, simulated: dict[str, Any], tally: Tally
) -> None:
    subject = f"{export.name}/repro.cu"
    if not shutil.which("nvcc"):
        return tally.leave_out(subject, "there is no nvcc in PATH")
    program = product.folder / "repro"
    status, _, log = product.execute(["nvcc", "-o", program, export / "repro.cu", "-ldl"])
    if status != 0:
        return tally.leave_out(subject, "nvcc cannot build it: " + log.strip().split("\n")[0])
    status, output, _ = product.execute([program])
    said = output.strip().split("\n")[0]
    if status == 2:
        tally.leave_out(subject, said)
    elif status == (simulated["verdict"] != "pass") or (
        simulated["verdict"] in HAZARDS and status == 0
    ):
        tally.agreed += 1
    else:
        tally.disagreements.append(
            Disagreement(subject, describe(simulated), f"exit status {status}: {said}")
        )


def check_repros(product: Product, machine: Machine, given: Sequence[Path], tally: Tally) -> None:
    exports = [*given, *_export_planted_faults(product, machine)]
    launches = [export / "launch.json" for export in exports]
    for export, (simulated, on_gpu) in zip(exports, product.on_each("run", launches), strict=True):
        if not simulated["verdict"]:
            raise Unable(describe(simulated))
        _weigh(f"{export.name}/launch.json", simulated, on_gpu, tally)
        if (export / "repro.cu").exists() and simulated["verdict"] != "unsupported":
            _run_cuda_program(product, export, simulated, tally)


def check_campaign(product: Product, machine: Machine, count: int, tally: Tally) -> None:
    """With no fault planted, every program should pass on both."""
    programs = ("--seed", 1, "--arch", machine.arch)
    limits = ("--count", count, "--time", f"{max(product.seconds_left() / 3, 1):.0f}s")
    [summary] = product.json_lines(
        "fuzz", "--on", "both", "--no-steer", *programs, *limits, count=1
    )
    tally.agreed += summary["verdicts"].get("pass", 0)
    if tally.agreed == summary["programs"]:
        return
    # The summary does not say which programs did not pass, nor where.
    product.text("gen", *programs, "--count", summary["programs"], "-o", "programs")
    cases = sorted(path.relative_to(product.folder) for path in product.folder.glob("programs/*"))
    lines = product.json_lines("check", "--on", "both", *cases, count=len(cases))
    doubtful = [case for case, line in zip(cases, lines, strict=True) if line["verdict"] != "pass"]
    for case, pair in zip(doubtful, product.on_each("check", doubtful), strict=True):
        _weigh(str(case), *pair, tally)
    if not doubtful:
        counts = ", ".join(f"{n} {verdict}" for verdict, n in summary["verdicts"].items())
        tally.disagreements.append(
            Disagreement("the campaign", "pass", f"{counts}, and then all pass")
        )
