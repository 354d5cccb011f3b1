"""The types of PTX operands, and the values at their edges."""

from __future__ import annotations

import itertools
import math
import random
from dataclasses import dataclass


@dataclass(frozen=True)
class FloatFormat:
    exponent_bits: int
    fraction_bits: int

    @property
    def bias(self) -> int:
        return (1 << self.exponent_bits - 1) - 1

    @property
    def least_normal(self) -> float:
        return math.ldexp(1, 1 - self.bias)

    @property
    def greatest(self) -> float:
        return math.ldexp(2 - math.ldexp(1, -self.fraction_bits), self.bias)

    def ulp(self, value: float) -> float:
        exponent = math.frexp(max(abs(value), self.least_normal))[1] - 1
        return math.ldexp(1, exponent - self.fraction_bits)

    def number(self, bits: int) -> float:
        one = 1 << self.fraction_bits
        sign, exponent = divmod(bits // one, 1 << self.exponent_bits)
        if exponent == 2 * self.bias + 1:
            magnitude = math.nan if bits % one else math.inf
        else:
            significand = bits % one + (one if exponent else 0)
            magnitude = math.ldexp(significand, max(exponent, 1) - self.bias - self.fraction_bits)
        return -magnitude if sign else magnitude

    def power(self, exponent: int) -> int:
        """The bits of 2 to that power, or of the nearest end of the range."""
        return min(max(exponent + self.bias, 0), 2 * self.bias + 1) << self.fraction_bits

    def edges(self) -> list[int]:
        one, half = 1 << self.fraction_bits, 1 << self.fraction_bits - 1
        unit, infinity = self.power(0), self.power(self.bias + 1)
        return self.signed(
            [0, 1, one - 1, one, self.power(-1), unit - 1, unit, unit + 1, unit + half]
            + [self.power(1) + half // 2, self.power(-self.fraction_bits - 1), infinity - 1]
            + [self.power(self.fraction_bits + 1), infinity, infinity + half, infinity + 1]
        )

    def conversion_edges(self) -> list[int]:
        """Around the ends of the range of each narrower type, and the ties of its rounding."""
        ends = (
            -150,
            -149,
            -133,
            -126,
            -25,
            -24,
            -17,
            -14,
            -10,
            -6,
            7,
            8,
            9,
            15,
            16,
            31,
            32,
            63,
            64,
        )
        ties = [
            self.power(0) + (odd << self.fraction_bits - kept - 1)
            for kept in (2, 3, 7, 10, 23)
            for odd in (1, 3)
            if kept < self.fraction_bits
        ]
        centres = [self.power(exponent) for exponent in (*ends, 128)] + ties
        return self.signed([max(centre + step, 0) for centre in centres for step in (-1, 0, 1)])

    def signed(self, magnitudes: list[int]) -> list[int]:
        sign = 1 << self.exponent_bits + self.fraction_bits
        return list(dict.fromkeys(bits | top for bits in magnitudes for top in (0, sign)))


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    format: FloatFormat | None = None
    # How many elements are packed into it.
    elements: int = 1
    # In place of the edges of its range, for an operand that counts bits or lanes.
    choices: tuple[int, ...] = ()

    @property
    def register_bits(self) -> int:
        return max(self.bits, 16)

    def split(self, bits: int) -> list[int]:
        width = self.register_bits if self.elements == 1 else self.bits // self.elements
        return [bits >> width * index & (1 << width) - 1 for index in range(self.elements)]

    def edges(self, alone: bool) -> list[int]:
        """An instruction's only operand gets more of them."""
        if self.choices:
            return list(self.choices)
        width = self.bits // self.elements
        if self.format:
            single = self.format.edges() + (self.format.conversion_edges() if alone else [])
        else:
            powers = range(width) if alone else (1, 7, 8, 15, 16, 23, 24, 31, 32, width - 1)
            centres = [0, *(1 << power for power in powers if power < width)]
            near = [centre + step for centre in centres for step in (-1, 0, 1)[: 2 + alone]]
            single = [sign * value % (1 << width) for value in near for sign in (1, -1)]
        single = list(dict.fromkeys(single))
        if self.elements == 1:
            return single
        return [
            low | high << width for low, high in zip(single, single[5:] + single[:5], strict=True)
        ]

    def draw(self, draw: random.Random) -> int:
        if self.choices:
            return draw.choice(self.choices)
        width, bits = self.bits // self.elements, 0
        for _ in range(self.elements):
            element = draw.getrandbits(width)
            # Floats of unlike size hardly ever round against each other.
            if self.format and draw.random() < 0.75:
                element &= 1 << width - 1 | (1 << self.format.fraction_bits) - 1
                element |= self.format.power(draw.randint(-4, 6))
            bits = bits << width | element
        return bits

    def show(self, bits: int) -> str:
        text = f"{bits:#0{2 + self.register_bits // 4}x}"
        if not self.format:
            return text
        numbers = (f"{self.format.number(element):.9g}" for element in self.split(bits))
        return f"{text} ({' '.join(numbers)})"


def _types() -> dict[str, Type]:
    formats = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}
    types = [Type(f"{kind}{bits}", bits) for kind in "bus" for bits in (8, 16, 32, 64)]
    for name, (exponent, fraction) in formats.items():
        bits, form = 1 + exponent + fraction, FloatFormat(exponent, fraction)
        types += [Type(name, bits, form), Type(name + "x2", 2 * bits, form, 2)]
    types += [Type(name, 32, elements=2) for name in ("u16x2", "s16x2")]
    types += [Type("e4m3x2", 16, elements=2), Type("e5m2x2", 16, FloatFormat(5, 2), 2)]
    types += [Type(name, 16, elements=2) for name in ("e2m3x2", "e3m2x2", "ue8m0x2")]
    counts = (0, 1, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 255)
    types += [
        Type("tf32", 32, FloatFormat(8, 23)),
        Type("pred", 32, choices=(0, 1)),
        Type("position", 32, choices=counts),
        Type("shift", 32, choices=(*counts, 256, 257, 1 << 31, (1 << 32) - 1)),
        Type("lane", 32, choices=(0, 1, 2, 5, 16, 30, 31)),
        Type("step", 32, choices=tuple(step % (1 << 32) for step in (0, 1, 2, 9, -1, -2, -9))),
    ]
    return {each.name: each for each in types}


TYPES = _types()
THREADS = 128


def operand_rows(types: tuple[Type, ...]) -> list[tuple[int, ...]]:
    """A row for each thread: all combinations of edges or a sample of them, then random values."""
    most = 2048
    draw = random.Random(" ".join(each.name for each in types))
    edges = [each.edges(alone=len(types) == 1) for each in types]
    if math.prod(map(len, edges)) <= most:
        rows = list(itertools.product(*edges))
    else:
        rows = [tuple(map(draw.choice, edges)) for _ in range(most)]
    # A warp of one value and a warp of the first two, for the instructions that span warps.
    rows = [rows[-1]] * 32 + rows[:2] * 16 + rows
    more = THREADS + -len(rows) % THREADS
    return rows + [tuple(each.draw(draw) for each in types) for _ in range(more)]
