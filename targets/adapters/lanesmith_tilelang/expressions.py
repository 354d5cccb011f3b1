"""Spells MLIR's arith ops as TileLang's scalar expressions.

Signed overflow is undefined there. So an integer op that may wrap is unsigned, and one whose bounds
show that it cannot stays signed, as the index arithmetic of a real kernel is.
"""

import math
from dataclasses import dataclass, replace

from lanesmith_adapter import Op
from lanesmith_adapter.arrays import dtype_of
from lanesmith_adapter.program import is_float, number_from, width_of

Bounds = tuple[int, int]

FP8 = {"e4m3": "float8_e4m3fn", "e5m2": "float8_e5m2"}
OPERATORS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "and": "&", "ori": "|", "xor": "^"}
OPERATORS |= {"shl": "<<", "shr": ">>"}
RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
FUNCTIONS = {"absi": "abs", "absf": "abs", "clampf": "clamp"}
FUNCTIONS |= {name: name for name in ("floor", "fma", "sqrt", "rsqrt", "exp", "log")}
# As a signed number, true is -1.
ON_BITS = dict.fromkeys(["muli", "andi", "minui", "maxsi"], "and")
ON_BITS |= dict.fromkeys(["ori", "maxui", "minsi"], "or")
ON_BITS |= dict.fromkeys(["addi", "subi", "xori"], "!=")
WRAPPING = ("addi", "subi", "muli", "shli")


@dataclass(frozen=True)
class Scalar:
    text: str
    # One of the program's types, or a key of FP8.
    element: str
    unsigned: bool = False
    # Of an integer, taken as signed.
    bounds: Bounds | None = None
    is_constant: bool = False

    @property
    def dtype(self) -> str:
        return FP8.get(self.element) or dtype_of(self.element, self.unsigned)

    @property
    def is_natural(self) -> bool:
        return self.bounds is not None and self.bounds[0] >= 0

    def to(self, element: str, unsigned: bool = False) -> "Scalar":
        bounds = within(self.bounds, element) if self.is_natural or not self.unsigned else None
        result = Scalar(self.text, element, unsigned and element != "i1", bounds)
        if result.dtype == self.dtype:
            return self
        return replace(result, text=f"T.cast({self.text}, T.{result.dtype})")

    def taken_as(self, unsigned: bool) -> "Scalar":
        if self.element in FP8 or self.element == "i1" or is_float(self.element):
            return self
        if self.is_constant and self.bounds:
            return integer(self.bounds[0], self.element, unsigned)
        return replace(self.to(self.element, unsigned), bounds=self.bounds)

    def as_number(self, unsigned: bool) -> "Scalar":
        if self.element != "i1":
            return self.taken_as(unsigned and not self.is_natural)
        bit = replace(self.to("i32"), bounds=(0, 1))
        return bit if unsigned else Scalar(f"(-{bit.text})", "i32", bounds=(-1, 0))

    def reinterpreted(self, element: str) -> "Scalar":
        result = Scalar("", element)
        return replace(result, text=f"T.reinterpret({self.text}, T.{result.dtype})")


def within(bounds: Bounds | None, element: str) -> Bounds | None:
    """None unless an integer of that type holds them."""
    if not bounds or element in (*FP8, "i1") or is_float(element):
        return None
    half = 1 << width_of(element) - 1
    return (bounds[0], bounds[1]) if -half <= bounds[0] and bounds[1] < half else None


def integer(number: int, element: str = "i32", unsigned: bool = False) -> Scalar:
    dtype, shown = (
        dtype_of(element, unsigned),
        number % (1 << width_of(element)) if unsigned else number,
    )
    text = f"T.{dtype}({shown})"
    if dtype == "int32":
        text = str(number) if number >= 0 else f"({number})"
    return Scalar(text, element, unsigned, (number, number), is_constant=True)


def constant(bits: int, element: str) -> Scalar:
    number = number_from(bits, element)
    if element == "i1":
        return Scalar(f"T.bool({bool(number)})", element, is_constant=True)
    if isinstance(number, int):
        return integer(number, element)
    dtype = dtype_of(element)
    text = f"T.{dtype}({number!r})" if math.isfinite(number) else f'T.{dtype}(float("{number}"))'
    return Scalar(text, element, is_constant=True)


def index(name: str, extent: int) -> Scalar:
    return Scalar(name, "i32", bounds=(0, extent - 1))


def select(condition: str, x: Scalar, y: Scalar) -> Scalar:
    both = (*x.bounds, *y.bounds) if x.bounds and y.bounds else ()
    text = f"T.if_then_else({condition}, {x.text}, {y.taken_as(x.unsigned).text})"
    return Scalar(text, x.element, x.unsigned, (min(both), max(both)) if both else None)


def _bounds_of(name: str, x: Scalar, y: Scalar) -> Bounds | None:
    """Of the exact result, if they are easy to tell."""
    if name in ("andi", "remui", "minui") and y.bounds and y.is_natural:
        return 0, y.bounds[1]
    if not x.bounds or not y.bounds:
        return None
    (a, b), (c, d) = x.bounds, y.bounds
    if name in ("addi", "subi"):
        return (a + c, b + d) if name == "addi" else (a - d, b - c)
    if name == "muli":
        return min(a * c, a * d, b * c, b * d), max(a * c, a * d, b * c, b * d)
    if a < 0 or c < 0:
        return None
    if name == "shli":
        return 0, b << min(d, 64)
    return 0, (1 << max(b, d).bit_length()) - 1 if name[:2] in ("or", "xo", "ma") else b


def binary(name: str, x: Scalar, y: Scalar) -> Scalar:
    if x.element == "i1":
        return Scalar(f"({x.text} {ON_BITS[name]} {y.text})", "i1")
    verb, bounds = name[:3], None
    are_natural = x.is_natural and y.is_natural
    if not is_float(x.element):
        bounds = within(_bounds_of(name, x, y), x.element)
        unsigned = not bounds if name in WRAPPING else name.endswith("ui") and not are_natural
        x, y = x.taken_as(unsigned), y.taken_as(unsigned)
    if verb in ("min", "max"):
        text = f"T.{verb}({x.text}, {y.text})"
    elif name in ("divsi", "divui", "remsi", "remui") and (are_natural or x.unsigned):
        text = f"({x.text} {'//' if verb == 'div' else '%'} {y.text})"
    elif name in ("divsi", "remsi"):
        text = f"T.trunc{'div' if verb == 'div' else 'mod'}({x.text}, {y.text})"
    else:
        text = f"({x.text} {OPERATORS[verb]} {y.text})"
    return Scalar(text, x.element, x.unsigned, bounds)


def _compare(predicate: str, x: Scalar, y: Scalar) -> Scalar:
    if x.element == "i1":
        x, y = (each.as_number(predicate.startswith("u")) for each in (x, y))
    elif not is_float(x.element):
        unsigned = predicate.startswith("u") and not (x.is_natural and y.is_natural)
        x, y = x.taken_as(unsigned), y.taken_as(unsigned)
    return Scalar(f"({x.text} {RELATIONS[predicate[-2:]]} {y.text})", "i1")


def cast(name: str, x: Scalar, element: str) -> Scalar:
    if name == "bitcast":
        return x if x.element == element else x.reinterpreted(element)
    if element == "i1":
        return Scalar(f"({x.to('i32').text} & 1 != 0)", "i1")
    if name in ("extsi", "extui", "sitofp", "uitofp"):
        x = x.as_number("ui" in name)
    return x.to(element, unsigned=name == "fptoui")


def elementwise(op: Op, operands: list[Scalar]) -> Scalar:
    element, name = op.results[0].type.element, op.name
    if name == "select":
        return select(operands[0].text, *operands[1:])
    if name in ("cmpi", "cmpf"):
        return _compare(op.attributes["predicate"], *operands)
    if name == "negf":
        return Scalar(f"(-{operands[0].text})", element)
    if name in FUNCTIONS:
        arguments = ", ".join(each.taken_as(False).text for each in operands)
        return Scalar(f"T.{FUNCTIONS[name]}({arguments})", element)
    if name == "to_fp8":
        return operands[0].to(op.attributes["format"]).reinterpreted(element)
    if name == "from_fp8":
        return operands[0].reinterpreted(op.attributes["format"]).to(element)
    if len(operands) == 1:
        return cast(name, operands[0], element)
    return binary(name, *operands)
