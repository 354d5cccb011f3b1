"""The Triton driver on the simulator against Triton's own interpreter, in processor time."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from .bench import Bench, show

KERNELS = Path(__file__).resolve().parents[1] / "driver_kernels.py"
ROWS, SIDE = 1024, 512


def _run(bench: Bench, kernel: str, size: int, arch: str | None) -> Any:
    """With no architecture, on Triton's interpreter."""
    environment = os.environ | {
        "PYTHONPATH": str(bench.lanesmith.parents[1] / "python"),
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    driver = ["-m", "lanesmith", "--arch", arch] if arch else []
    if not arch:
        environment["TRITON_INTERPRET"] = "1"
    command = [bench.torch, "-B", *driver, KERNELS, kernel, size, bench.repeats]
    done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"the {kernel} exited with {done.returncode}:\n{done.stderr}")
    return json.loads(done.stdout)


def measure(bench: Bench) -> None:
    if not bench.torch:
        raise SystemExit("the driver needs --torch-python")

    def compare(what: str, theirs: Any, ours: Any, least: int) -> None:
        times = 1000 * theirs["seconds"], 1000 * ours["seconds"]
        show(f"Triton's interpreter to the simulator, {what}", *times, "ms", least=least)

    for kernel in "softmax", "layer norm", "sum":
        small, large = (_run(bench, kernel, rows, "sm_90") for rows in (ROWS, 10 * ROWS))
        compare(f"on a {kernel}", _run(bench, kernel, ROWS, None), small, 30)
        memory = [(each["data"] + each["more"]) / (1 << 20) for each in (large, small)]
        show("Its memory to its data", memory[1], small["data"] / (1 << 20), "MiB", most=4)
        times = 1000 * large["seconds"], 1000 * small["seconds"]
        show("Its time at ten times the size", *times, "ms", most=12)
        show("Its memory at ten times the size", memory[0], memory[1], "MiB", most=12)
    interpreted = _run(bench, "product", SIDE, None)
    for arch in "sm_80", "sm_90", "sm_100":
        compare(f"on a product for {arch}", interpreted, _run(bench, "product", SIDE, arch), 3)
