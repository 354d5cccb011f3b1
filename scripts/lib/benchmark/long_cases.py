"""How the time of `check` grows from a case of 160 ops to one of 1,600, in several shapes."""

import functools
from collections.abc import Callable, Iterator

from .bench import Bench, show

SMALL, LARGE, MOST_GROWTH = 160, 1600, 15

HEAD = """
#a = #lane.layout<register = [[128], [256]], lane = [[1], [2], [4], [8], [16]], warp = [[32], [64]]>
#b = #lane.layout<register = [[1], [2]], lane = [[4], [8], [16], [32], [64]], warp = [[128], [256]]>
lane.program version 1 sm_90 warps 4 ctas 1 {
"""
A, B, SUM = "tensor<512xi32, #a>", "tensor<512xi32, #b>", "tensor<i32>"
BUFFER = "!lane.buffer<512xi32>"
CALLEE = f"""func.func private @sum(%x: {A}) -> {SUM} {{
%s = lane.reduce addi %x axis 0 : {A}
return %s : {SUM}
}}
"""

# Each yields step `n` of a kernel, one op at a time. The step takes %v{n} and gives %v{n + 1}.
Step = Callable[[int], Iterator[str]]


def _arithmetic(n: int) -> Iterator[str]:
    yield f"%x{n} = lane.load bits seed {n} : {A}"
    yield f"%v{n + 1} = arith.{('addi', 'xori', 'muli', 'maxsi')[n % 4]} %v{n}, %x{n} : {A}"


def _additions(n: int) -> Iterator[str]:
    yield f"%v{n + 1} = arith.addi %v{n}, %v0 : {A}"


def _sums(n: int) -> Iterator[str]:
    yield f"%s{n} = lane.reduce addi %v{n} axis 0 : {A}"
    yield f"lane.store %s{n} : {SUM}"
    yield f"%v{n + 1} = lane.load bits seed {n} : {A}"


def _chained_sums(n: int) -> Iterator[str]:
    yield f"%s{n} = lane.reduce addi %v{n} axis 0 : {A}"
    yield f"%b{n} = lane.broadcast %s{n} axis 0 : {A}"
    yield f"%v{n + 1} = arith.xori %v{n}, %b{n} : {A}"


def _conversions(n: int) -> Iterator[str]:
    yield f"%c{n} = lane.convert %v{n} : {A} to #b"
    yield f"%v{n + 1} = lane.convert %c{n} : {B} to #a"


def _buffers(n: int) -> Iterator[str]:
    yield f"%m{n} = lane.alloc : {BUFFER}"
    yield f"lane.write %v{n} to %m{n} : {A} to {BUFFER}"
    yield f"%r{n} = lane.read %m{n} : {BUFFER} to {B}"
    yield f"lane.store %r{n} : {B}"
    yield f"%v{n + 1} = lane.load bits seed {n} : {A}"


def _calls(n: int) -> Iterator[str]:
    yield f"%s{n} = func.call @sum(%v{n}) : ({A}) -> {SUM}"
    yield f"lane.store %s{n} : {SUM}"
    yield f"%v{n + 1} = lane.load bits seed {n} : {A}"


def _loops(n: int) -> Iterator[str]:
    yield f"%v{n + 1} = scf.for %i = %k0 to %k2 step %k1 iter_args(%v = %v{n}) -> ({A}) : i32 {{"
    yield f"%s = lane.reduce addi %v axis 0 : {A}"
    yield f"%b = lane.broadcast %s axis 0 : {A}"
    yield f"%w = arith.xori %v, %b : {A}\nscf.yield %w : {A}\n}}"


def _branches(n: int) -> Iterator[str]:
    yield f"%t{n} = lane.load bits seed {n} : tensor<i1>"
    yield f"%p{n} = lane.scalar %t{n} : tensor<i1>"
    yield f"%v{n + 1} = scf.if %p{n} -> ({A}) {{"
    yield f"%c = lane.convert %v{n} : {A} to #b"
    yield f"lane.store %c : {B}"
    ending = f"scf.yield %w : {A} }} else {{ scf.yield %v{n} : {A} }}"
    yield f"%w = lane.load bits seed {n} : {A}\n{ending}"


SHAPES: dict[str, Step] = {
    "arithmetic": _arithmetic,
    "additions": _additions,
    "sums": _sums,
    "chained sums": _chained_sums,
    "conversions": _conversions,
    "buffers": _buffers,
    "calls": _calls,
    "loops": _loops,
    "branches": _branches,
}


def _kernel(lines: list[str]) -> str:
    return HEAD + CALLEE + "\n".join(["func.func @main() {", *lines, "return", "}", "}\n"])


def _in_steps(step: Step, ops: int) -> str:
    steps = ops // len(list(step(0)))
    lines = [f"%k{n} = arith.constant {n} : i32" for n in range(3)]
    lines.append(f"%v0 = lane.load bits seed 0 : {A}")
    lines += [line for n in range(steps) for line in step(n)]
    return _kernel([*lines, f"lane.store %v{steps} : {A}"])


def _live_values(ops: int) -> str:
    """Every load comes before the first store, so that ptxas has to spill."""
    loads = [f"%v{n} = lane.load bits seed {n} : {A}" for n in range(ops // 2)]
    return _kernel(loads + [f"lane.store %v{n} : {A}" for n in range(ops // 2)])


def _seconds(bench: Bench, case: str, assemble: str) -> float:
    (bench.folder / "case.mlir").write_text(case)
    check = ("check", "case.mlir", "--on", "sim", "--assemble", assemble, "--jobs", 1)
    return min(bench.run(*check).processor for _ in range(bench.repeats))


def measure(bench: Bench) -> None:
    # ptxas does less for a long case, which would flatter our own ratios. So it has one row.
    rows: list[tuple[str, Callable[[int], str], str]] = [
        *((name, functools.partial(_in_steps, step), "none") for name, step in SHAPES.items()),
        ("live values", _live_values, "none"),
        ("live values, with ptxas", _live_values, "sample"),
    ]
    for name, case, assemble in rows:
        small, large = (_seconds(bench, case(ops), assemble) for ops in (SMALL, LARGE))
        what = f"From {SMALL} ops to {LARGE:,}: {name}"
        show(what, large * 1e3, small * 1e3, "ms", most=MOST_GROWTH)
