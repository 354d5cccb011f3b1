"""The layouts that a program does not name but Triton needs."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from lanesmith_adapter import Layout, Type

Basis = tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Sliced(Type):
    """A tensor whose layout Triton spells as a slice, which to its verifier is another type."""

    parent: Type
    axis: int


def sliced(plain: Type, parent: Type, axis: int) -> Type:
    if not plain.shape:
        return plain
    return Sliced(plain.element, plain.shape, layout=plain.layout, parent=parent, axis=axis)


def unsliced(type_: Type) -> Type:
    return Type(type_.element, type_.shape, layout=type_.layout)


def _mapped(layout: Layout, image: Callable[[Basis], Basis]) -> Layout:
    return Layout(*(tuple(map(image, bases)) for bases in layout))


def strides(shape: tuple[int, ...]) -> list[int]:
    return [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]


def reshaped(type_: Type, shape: tuple[int, ...]) -> Type:
    """The same registers, as a tensor of another shape."""
    steps = list(zip(strides(shape), shape, strict=True))
    layout = _mapped(flattened(type_).layout, lambda at: tuple(at[0] // s % n for s, n in steps))
    return Type(type_.element, shape, layout=layout)


def joined(half: Type) -> Type:
    """Each pair lies in the thread that held its two elements."""
    register, *threads = _mapped(half.layout, lambda basis: (*basis, 0))
    pair = (0,) * len(half.shape) + (1,)
    return Type(half.element, (*half.shape, 2), layout=Layout((pair, *register), *threads))


def flattened(type_: Type) -> Type:
    """The same registers, as a row-major tensor of rank 1."""
    steps = strides(type_.shape)
    layout = _mapped(type_.layout, lambda basis: (sum(map(int.__mul__, basis, steps)),))
    return Type(type_.element, (type_.size,), layout=layout)


def is_permutation(type_: Type) -> bool:
    steps = [step for bases in flattened(type_).layout for (step,) in bases if step]
    return sorted(steps) == [1 << bit for bit in range(type_.size.bit_length() - 1)]


def with_copies(type_: Type) -> Type:
    """Rank 2, with a row for each thread that holds an element. A plain store writes only one."""
    register, *threads = flattened(type_).layout
    copies = 1

    def own_row(step: int) -> Basis:
        nonlocal copies
        if step:
            return (0, step)
        copies *= 2
        return (copies // 2, 0)

    rows = [tuple(own_row(step) for (step,) in bases) for bases in threads]
    layout = Layout(tuple((0, step) for (step,) in register), *rows)
    return Type(type_.element, (copies, type_.size), layout=layout)


def whole_in_each_cta(type_: Type) -> Type:
    """Moves what the CTAs share out among them into registers."""
    register, lane, warp, block = type_.layout
    if not any(map(any, block)):
        return type_
    register = tuple(basis for basis in register + block if any(basis))
    layout = Layout(register, lane, warp, ((0,) * len(type_.shape),) * len(block))
    return replace(unsliced(type_), layout=layout)


def over_lanes(type_: Type, lanes: int) -> Layout:
    """A warp of 64 lanes takes the place of two, or holds one twice."""
    register, lane, warp, block = type_.layout
    if lanes > 1 << len(lane):
        lane, warp = lane + (warp[:1] or ((0,) * len(type_.shape),)), warp[1:]
    return Layout(register, lane, warp, block)
