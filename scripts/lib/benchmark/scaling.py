"""How the cost of `check` grows with a case, and that of `run` with a launch."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

from .bench import Bench, show
from .kernels import KERNELS, Kernel

WARPS, THREAD_BITS = 4, 7


def _layout(bits: int, first_lane: int) -> str:
    """The threads take the bits from `first_lane` on, and the registers all others."""
    bases = [[1 << (first_lane + n) % bits] for n in range(bits)]
    lane, warp, register = bases[:5], bases[5:THREAD_BITS], bases[THREAD_BITS:]
    return f"#lane.layout<{register = }, {lane = }, {warp = }>"


def _case(groups: int = 10, depth: int = 1, bits: int = 9) -> str:
    """A chain of `depth` functions. Each has groups of a load, a conversion and a reduction."""
    first, second = (f"tensor<{1 << bits}xi32, #{name}>" for name in "ab")
    seeds, lines = itertools.count(), [f"#a = {_layout(bits, 0)}", f"#b = {_layout(bits, 2)}"]
    lines.append(f"lane.program version 1 sm_90 warps {WARPS} ctas 1 {{")
    for level in range(depth):
        lines.append(f"func.func {'private ' * (level < depth - 1)}@f{level}() {{")
        for n in range(groups):
            lines += [
                f"%x{n} = lane.load bits seed {next(seeds)} : {first}",
                f"%y{n} = lane.convert %x{n} : {first} to #b",
                f"%z{n} = lane.reduce addi %y{n} axis 0 : {second}",
                f"lane.store %z{n} : tensor<i32>",
            ]
        lines += [f"call @f{level - 1}() : () -> ()"] * (level > 0) + ["return", "}"]
    return "\n".join([*lines, "}\n"])


# The smaller and the larger case. Extents are powers of two, and calls nest at most 32 deep.
GROWTH: dict[str, Callable[[bool], str]] = {
    "Ten times the ops": lambda large: _case(groups=1000 if large else 100),
    "Ten times the depth of calls": lambda large: _case(groups=30, depth=30 if large else 3),
    "Sixteen times the elements": lambda large: _case(bits=15 if large else 11),
}


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int
    ptx_bytes: int

    def beyond(self, other: "Cost") -> "Cost":
        return Cost(
            self.seconds - other.seconds,
            self.peak_bytes - other.peak_bytes,
            self.ptx_bytes - other.ptx_bytes,
        )


def _cost(bench: Bench, case: str) -> Cost:
    (bench.folder / "case.mlir").write_text(case)
    check = ("check", "case.mlir", "--on", "sim", "--assemble", "none", "--jobs", 1)
    runs = [bench.run(*check) for _ in range(bench.repeats)]
    ptx = bench.run("compile", "case.mlir", "--emit", "ptx").output
    return Cost(min(r.processor for r in runs), min(r.peak_bytes for r in runs), len(ptx))


def _seconds_to_simulate(bench: Bench, kernel: Kernel, ctas: int) -> float:
    """Any verdict but `pass` ends the benchmark."""
    run = ("run", kernel.write(bench.folder, ctas), "--on", "sim", "--jobs", 1)
    return min(bench.run(*run).processor for _ in range(bench.repeats))


def measure_launches(bench: Bench) -> None:
    for name, kernel in KERNELS.items():
        fixed, small, large = (
            _seconds_to_simulate(bench, kernel, ctas)
            for ctas in (1, kernel.ctas // 10, kernel.ctas)
        )
        show(f"{name}: time", (large - fixed) * 1e3, (small - fixed) * 1e3, "ms", most=15)


def measure(bench: Bench) -> None:
    # What every run costs would flatter the ratios.
    fixed = _cost(bench, _case(groups=1))
    for name, case in GROWTH.items():
        small, large = (_cost(bench, case(size)).beyond(fixed) for size in (False, True))
        output = large.ptx_bytes / small.ptx_bytes
        show(f"{name}: time", large.seconds * 1e3, small.seconds * 1e3, "ms", most=output)
        show(f"{name}: memory", large.peak_bytes / 1e6, small.peak_bytes / 1e6, "MB", most=output)
    measure_launches(bench)
