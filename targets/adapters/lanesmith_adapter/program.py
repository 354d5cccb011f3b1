"""A program as lanesmith sends it. docs/case-format.md says what the ops mean."""

from __future__ import annotations

import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Bases = tuple[tuple[int, ...], ...]


class Layout(NamedTuple):
    """For each bit of each hardware coordinate, the step that it takes in the tensor."""

    register: Bases
    lane: Bases
    warp: Bases
    block: Bases


@dataclass(frozen=True)
class Type:
    element: str
    shape: tuple[int, ...] = ()
    kind: str = "tensor"
    layout: Layout = Layout((), (), (), ())
    space: str = ""
    volatile: bool = False

    @property
    def size(self) -> int:
        return math.prod(self.shape)


@dataclass(frozen=True)
class Value:
    number: int
    type: Type


@dataclass
class Op:
    name: str
    operands: list[Value] = field(default_factory=list)
    results: list[Value] = field(default_factory=list)
    attributes: dict[str, Any] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)


@dataclass
class Block:
    ops: list[Op]
    arguments: list[Value] = field(default_factory=list)
    results: list[Value] = field(default_factory=list)

    def walk(self) -> Iterator[Op]:
        for op in self.ops:
            yield op
            for block in op.blocks:
                yield from block.walk()


@dataclass
class Program:
    # Each comes after those that it calls.
    functions: dict[str, Block]
    kernels: list[str]
    arch: str = "sm_90"
    warps: int = 1
    ctas: int = 1
    arena: int = 0
    route: str = ""
    # The bytes of shared memory that a CTA may have.
    shared_limit: int = 48 << 10
    grid: tuple[int, int, int] = (1, 1, 1)
    # Those that the whole program has, by name.
    hints: dict[str, int] = field(default_factory=dict)

    @staticmethod
    def read(fields: dict[str, Any]) -> Program:
        types = [_read_type(each) for each in fields["types"]]
        values = [Value(number, types[index]) for number, index in enumerate(fields["values"])]

        def named(numbers: list[int]) -> list[Value]:
            return [values[number] for number in numbers]

        def read_op(op: dict[str, Any]) -> Op:
            operands, results = named(op.pop("operands")), named(op.pop("results"))
            blocks = [read_block(each) for each in op.pop("blocks")]
            return Op(op.pop("op"), operands, results, op, blocks)

        def read_block(block: dict[str, Any]) -> Block:
            ops = [read_op(each) for each in block["ops"]]
            return Block(ops, named(block["arguments"]), named(block["results"]))

        functions = {each["name"]: read_block(each["body"]) for each in fields["functions"]}
        keys = ("kernels", "arch", "warps", "ctas", "arena", "route", "shared_limit", "hints")
        given = {key: fields[key] for key in keys if key in fields}
        return Program(functions, grid=tuple(fields.get("grid", Program.grid)), **given)

    @property
    def programs(self) -> int:
        return math.prod(self.grid)

    @property
    def threads(self) -> int:
        """Of a CTA, for a compiler that chooses its own layouts."""
        return self.hints.get("threads", 32 * self.warps)

    @property
    def capability(self) -> int:
        """90 for sm_90."""
        return int(self.arch.removeprefix("sm_"))

    def walk(self) -> Iterator[Op]:
        for body in self.functions.values():
            yield from body.walk()


def _read_type(fields: dict[str, Any]) -> Type:
    levels = fields.get("layout", {})
    layout = Layout(*(tuple(map(tuple, levels.get(level, ()))) for level in Layout._fields))
    shape, space = tuple(fields.get("shape", ())), fields.get("space", "")
    return Type(
        fields["element"], shape, fields["kind"], layout, space, fields.get("volatile", False)
    )


@dataclass
class Values:
    """A tensor in row-major order, as the bits of its elements."""

    bits: list[int]
    # Results that round: the index, the middle of the bounds and how far from it they lie.
    inexact: list[tuple[int, float, float]]
    # The indices of the zeros whose sign is not defined.
    either_zero: list[int] = field(default_factory=list)


@dataclass
class Data:
    """By the number of its load or store; None for one that never runs."""

    inputs: list[Values | None]
    # Those of each program of the grid follow those of the one before.
    outputs: list[Values | None]
    # What each output holds at the start, if it is an array.
    initial: list[Values | None] = field(default_factory=list)

    @staticmethod
    def read(fields: dict[str, Any]) -> Data:
        def tensors(key: str) -> list[Values | None]:
            return [
                each and Values(each["bits"], each["inexact"], each.get("either_zero", []))
                for each in fields.get(key, [])
            ]

        return Data(tensors("inputs"), tensors("outputs"), tensors("initial"))


def is_float(element: str) -> bool:
    return not element.startswith("i")


def width_of(element: str) -> int:
    return int(element.lstrip("ibf"))


def number_from(bits: int, element: str) -> int | float:
    """What the bits of an element stand for. Integers are signed, but an i1 is 0 or 1."""
    width = width_of(element)
    if not is_float(element):
        return bits - (bits >> width - 1 << width) if width > 1 else bits
    if element == "bf16":
        bits, width = bits << 16, 32
    code = {16: "<e", 32: "<f", 64: "<d"}[width]
    return float(struct.unpack(code, bits.to_bytes(width // 8, "little"))[0])


def bits_from(number: int | float, element: str) -> int:
    """The inverse of `number_from`, for a number that the type holds exactly."""
    width = width_of(element)
    if not is_float(element):
        return int(number) % (1 << width)
    if element == "bf16":
        return bits_from(number, "f32") >> 16
    return int.from_bytes(struct.pack({16: "<e", 32: "<f", 64: "<d"}[width], number), "little")


def identities(reduce: Op) -> list[int]:
    """For each operand of a reduction, the bits of an element that changes no result."""
    elements = (operand.type.element for operand in reduce.operands)
    found = []
    for name in reduce.attributes["combiners"]:
        found.append(identity_of(name, next(elements)))
        if name.startswith("arg"):
            found.append(identity_of("minsi", next(elements)))
    return found


def identity_of(name: str, element: str) -> int:
    if is_float(element):
        extreme = math.nan if "num" in name else math.inf if "min" in name else -math.inf
        return bits_from({"addf": -0.0, "mulf": 1.0}.get(name, extreme), element)
    least = 1 << width_of(element) - 1
    signed = {"minsi": least - 1, "argmin": least - 1, "maxsi": least, "argmax": least}
    return bits_from({"muli": 1, "andi": -1, "minui": -1, **signed}.get(name, 0), element)
