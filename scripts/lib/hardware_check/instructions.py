"""Runs each instruction form on edge values, on the simulator and on the GPU."""

from __future__ import annotations

import itertools
import json
import math
import struct
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from . import bounds
from .forms import Form
from .product import Disagreement, Machine, Product, Tally, describe
from .values import THREADS, Type, operand_rows

# Every operand and every result has a slot of 8 bytes.
SLOT = 8
FORMS_PER_LAUNCH, LAUNCHES_PER_COMMAND = 16, 32

rows_of = cache(operand_rows)


def _declare(name: str, kind: Type) -> str:
    return f".reg .{'pred' if kind.name == 'pred' else f'b{kind.register_bits}'} %{name};"


def kernel(name: str, form: Form) -> str:
    """Each thread reads a row of operands, and writes a row of results."""
    before, after = [], []
    for index, kind in enumerate(form.operands):
        at = f"[%in+{SLOT * index}]"
        before.append(_declare(f"a{index}", kind))
        if kind.name == "pred":
            before.append(f"ld.global.b32 %spare, {at}; setp.ne.u32 %a{index}, %spare, 0;")
        else:
            before.append(f"ld.global.b{kind.register_bits} %a{index}, {at};")
    for index, kind in enumerate(form.results):
        at = f"[%out+{SLOT * index}]"
        before.append(_declare(f"d{index}", kind))
        if kind.name == "pred":
            after.append(f"selp.u32 %spare, 1, 0, %d{index}; st.global.b32 {at}, %spare;")
        else:
            after.append(f"st.global.b{kind.register_bits} {at}, %d{index};")
    lines = [
        f".shared .align 16 .b8 rows[{16 * THREADS}];",
        ".reg .b64 %in, %out, %global; .reg .b32 %shared, %row, %spare, %spare2;",
        "ld.param.u64 %in, [in]; ld.param.u64 %out, [out]; ld.param.u64 %global, [scratch];",
        "mov.u32 %spare, %tid.x; mov.u32 %shared, rows; mad.lo.u32 %shared, %spare, 16, %shared;",
        f"mov.u32 %row, %ctaid.x; mad.lo.u32 %row, %row, {THREADS}, %spare;",
        f"mad.wide.u32 %in, %row, {SLOT * len(form.operands)}, %in;",
        f"mad.wide.u32 %out, %row, {SLOT * len(form.results)}, %out;",
        "mad.wide.u32 %global, %row, 16, %global;",
        *before,
        form.code,
        *after,
        "ret;",
    ]
    head = f".visible .entry {name}(.param .u64 in, .param .u64 out, .param .u64 scratch)"
    return f"// {form.opcode}\n{head} {{\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def module(forms: Sequence[Form], machine: Machine) -> str:
    version = max(machine.version, *(form.version for form in forms))
    kernels = (kernel(f"form{index}", form) for index, form in enumerate(forms))
    return f".version {version}\n.target {machine.target}\n.address_size 64\n" + "".join(kernels)


def _write_launch(path: Path, forms: Sequence[Form], machine: Machine) -> Path:
    most_rows = max(len(rows_of(form.operands)) for form in forms)
    buffers = {"scratch": {"bytes": 16 * most_rows, "temporary": True}}
    kernels = []
    for index, form in enumerate(forms):
        rows = rows_of(form.operands)
        operands = "-".join(kind.name for kind in form.operands) + ".bin"
        if not (file := path.with_name(operands)).exists():
            file.write_bytes(b"".join(struct.pack(f"<{len(row)}Q", *row) for row in rows))
        inputs: dict[str, Any] = {"bytes": file.stat().st_size, "init": operands}
        buffers[operands] = inputs
        out = {"name": f"form{index}", "bytes": SLOT * len(form.results) * len(rows), "fill": 0xA5}
        arguments = [{"buffer": operands}, out, {"buffer": "scratch"}]
        shape = {"grid": [len(rows) // THREADS], "block": [THREADS]}
        kernels.append({"entry": f"form{index}", **shape, "args": arguments})
    path.with_suffix(".ptx").write_text(module(forms, machine))
    declared = [{"name": name, **fields} for name, fields in buffers.items()]
    launch = {"ptx": path.with_suffix(".ptx").name, "buffers": declared, "kernels": kernels}
    path.write_text(json.dumps(launch))
    return path


def _agree(form: Form, kind: Type, operands: tuple[int, ...], one: int, other: int) -> bool:
    """Two results may differ in the bits of a NaN, and within an approximation's bound."""
    if not kind.format:
        return one == other
    for element, pair in enumerate(zip(kind.split(one), kind.split(other), strict=True)):
        numbers = [kind.format.number(bits) for bits in pair]
        if pair[0] == pair[1] or all(map(math.isnan, numbers)):
            continue
        if not form.is_approximate:
            return False
        inputs = [kind.format.number(kind.split(bits)[element]) for bits in operands]
        if not all(bounds.admits(form.opcode, kind.format, inputs, each) for each in numbers):
            return False
    return True


def compare(form: Form, simulated: bytes, on_gpu: bytes) -> Disagreement | None:
    if simulated == on_gpu:
        return None
    rows, layout = rows_of(form.operands), f"<{len(form.results)}Q"

    def results(data: bytes) -> Iterator[list[int]]:
        for row in struct.iter_unpack(layout, data):
            yield [
                bits % (1 << kind.register_bits)
                for kind, bits in zip(form.results, row, strict=True)
            ]

    def show(kinds: Sequence[Type], row: Sequence[int]) -> str:
        return ", ".join(kind.show(bits) for kind, bits in zip(kinds, row, strict=True))

    differing = [
        (operands, one, other)
        for operands, one, other in zip(rows, results(simulated), results(on_gpu), strict=True)
        if one != other
        and form.is_defined_on(operands)
        and not all(
            _agree(form, kind, operands, a, b)
            for kind, a, b in zip(form.results, one, other, strict=True)
        )
    ]
    if not differing:
        return None
    operands, one, other = differing[0]
    subject = f"{form.opcode} on {show(form.operands, operands)}"
    subject += f"; {len(differing)} of {len(rows)} rows"
    return Disagreement(subject, show(form.results, one), show(form.results, other))


def _pieces(items: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def check_instructions(
    product: Product, machine: Machine, forms: Sequence[Form], tally: Tally
) -> None:
    # A ptxas that is too old for some forms still assembles the launches of the others.
    wanted = sorted((f for f in forms if f.runs_on(machine.target)), key=lambda f: f.version)
    waiting = [
        batch
        for _, group in itertools.groupby(wanted, key=lambda form: form.version)
        for batch in _pieces(list(group), FORMS_PER_LAUNCH)
    ]
    numbers = itertools.count()
    while waiting:
        batches, waiting = waiting[:LAUNCHES_PER_COMMAND], waiting[LAUNCHES_PER_COMMAND:]
        files = [
            _write_launch(product.folder / f"forms-{next(numbers)}.json", batch, machine)
            for batch in batches
        ]
        for batch, lines in zip(batches, product.on_each("run", files, "--buffers"), strict=True):
            if all(line["verdict"] == "pass" for line in lines):
                _compare_launch(batch, lines, tally)
            elif len(batch) > 1:
                waiting += _pieces(batch, 1)
            elif lines[1]["verdict"] in ("unsupported", "compile-error"):
                tally.leave_out(batch[0].opcode, "on the GPU, " + describe(lines[1]))
            elif lines[0]["verdict"] == "unsupported":
                tally.leave_out(batch[0].opcode, "the simulator does not run it")
            else:
                tally.disagreements.append(Disagreement(batch[0].opcode, *map(describe, lines)))


def _compare_launch(forms: Sequence[Form], lines: Sequence[dict[str, Any]], tally: Tally) -> None:
    outputs = [{each["name"]: each["hex"] for each in line["buffers"]} for line in lines]
    for index, form in enumerate(forms):
        # A buffer that is not listed kept its fill.
        untouched = "a5" * SLOT * len(form.results) * len(rows_of(form.operands))
        simulated, on_gpu = (bytes.fromhex(each.get(f"form{index}", untouched)) for each in outputs)
        if found := compare(form, simulated, on_gpu):
            tally.disagreements.append(found)
        else:
            tally.agreed += 1
