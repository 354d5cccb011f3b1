"""Spells the layout of a tensor as a `T.Fragment`, and the hints of a buffer as a `T.Layout`."""

import math
from typing import Any

from lanesmith_adapter import Type
from lanesmith_adapter.program import Bases, width_of

COPY = "rep"


def indices_of(shape: tuple[int, ...]) -> list[str]:
    return list("ijkl"[: len(shape)])


def row_major(indices: list[str], shape: tuple[int, ...]) -> str:
    strides = (math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
    return " + ".join(f"{i} * {n}" if n > 1 else i for i, n in zip(indices, strides, strict=True))


def _number(bases: Bases, names: list[str], extents: dict[str, int]) -> str:
    """The number whose bits stand for these bases. Those of zero are the bits of `COPY`."""
    runs: list[tuple[str, int, int, int]] = []
    copies = 1
    for position, basis in enumerate(bases):
        steps = [(name, step) for name, step in zip(names, basis, strict=False) if step]
        name, step = steps[0] if steps else (COPY, copies)
        copies <<= not steps
        if runs and runs[-1][0] == name and runs[-1][1] * runs[-1][2] == step:
            runs[-1] = (name, runs[-1][1], runs[-1][2] * 2, runs[-1][3])
        else:
            runs.append((name, step, 2, 1 << position))
    terms = (
        name
        + f" // {step}" * (step > 1)
        + f" % {count}" * (step * count < extents[name])
        + f" * {weight}" * (weight > 1)
        for name, step, count, weight in runs
    )
    return " + ".join(terms) or "0"


def fragment(type_: Type) -> str:
    shape, threads = type_.shape or (1,), type_.layout.lane + type_.layout.warp
    names, copies = indices_of(shape), 1 << sum(not any(basis) for basis in threads)
    extents = {**dict(zip(names, shape, strict=True)), COPY: copies}
    registers = tuple(filter(any, type_.layout.register))
    thread, index = (_number(each, names, extents) for each in (threads, registers))
    return (
        f"T.Fragment({shape}, {f'replicate={copies}, ' * (copies > 1)}"
        f"forward_thread_fn=lambda {', '.join(names + [COPY] * (copies > 1))}: {thread}, "
        f"forward_index_fn=lambda {', '.join(names)}: {index})"
    )


def shared(name: str, type_: Type, hints: dict[str, Any]) -> str | None:
    shape, names = type_.shape, indices_of(type_.shape)
    if len(shape) == 2 and "swizzle_byte_width" in hints and shape[0] % 8 == 0:
        row_bits = shape[1] * width_of(type_.element)
        if row_bits % (8 * hints["swizzle_byte_width"]) == 0 and width_of(type_.element) >= 8:
            return f"tilelang.layout.make_swizzled_layout({name})"
    head = f"T.Layout({shape}, lambda {', '.join(names)}: "
    if shape and "interval" in hints and "padding" in hints:
        flat = row_major(names, shape)
        return f"{head}{flat} + ({flat}) // {hints['interval']} * {hints['padding']})"
    if len(shape) > 1 and "transposed" in hints:
        return f"{head}[{', '.join(reversed(names))}])"
    return None
