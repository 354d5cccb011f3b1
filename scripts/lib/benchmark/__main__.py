import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import campaign, database, driver, long_cases, passes, scaling, triton
from .bench import Bench

# Each prints its rows, and may return remarks.
PARTS: dict[str, Callable[[Bench], list[str] | None]] = {
    "campaign": campaign.measure,
    "triton": triton.measure,
    "driver": driver.measure,
    "passes": passes.measure,
    "scaling": scaling.measure,
    "long-cases": long_cases.measure,
    "database": database.measure,
    "gpu": campaign.measure_gpu,
}

parser = argparse.ArgumentParser("scripts/benchmark", description="Prints a table of ratios.")
parser.add_argument("lanesmith", type=Path, help=argparse.SUPPRESS)
parser.add_argument("--python", help="the interpreter that holds Triton")
parser.add_argument("--torch-python", help="the interpreter that holds Triton and PyTorch")
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="run only these parts")
parser.add_argument("--programs", type=int, default=500, help="a campaign has twice as many")
parser.add_argument("--repeats", type=int, default=5, help="a short run counts by its best")
options = parser.parse_args()

with tempfile.TemporaryDirectory() as folder:
    bench = Bench(
        options.lanesmith.resolve(),
        Path(folder),
        options.programs,
        options.repeats,
        options.python,
        options.torch_python,
    )
    print(bench.run("--version").output)
    print("| Ratio | Of | Is | Aim |\n|---|---|---|---|", flush=True)
    remarks = [remark for name in options.only for remark in PARTS[name](bench) or []]
    print("", *remarks, sep="\n")
