"""Spells MLIR's arith ops as TVM's scalar expressions.

TVM leaves signed overflow undefined, and its simplifier takes floats for real numbers. So integers
that may wrap are unsigned, and NaNs and zeros are kept where the simplifier does not look.
"""

import math
from typing import NamedTuple

from lanesmith_adapter import Op
from lanesmith_adapter.arrays import dtype_of
from lanesmith_adapter.program import is_float, number_from, width_of

OPERATORS = {"add": "+", "sub": "-", "mul": "*", "and": "&", "or": "|", "xor": "^"}
OPERATORS |= {"shl": "<<", "shr": ">>"}
RELATIONS = {"eq": "EQ", "ne": "NE", "lt": "LT", "le": "LE", "gt": "GT", "ge": "GE"}
# As a signed number, true is -1.
ON_BITS = {"And": "muli andi minui maxsi", "Or": "ori maxui minsi", "NE": "addi subi xori"}
UNSIGNED = ("addi", "subi", "muli", "shli", "shrui", "minui", "maxui", "divui", "remui")


class Scalar(NamedTuple):
    text: str
    element: str
    unsigned: bool = False

    @property
    def dtype(self) -> str:
        return dtype_of(self.element, self.unsigned)

    def to(self, element: str, unsigned: bool = False) -> "Scalar":
        dtype = dtype_of(element, unsigned)
        text = self.text if dtype == self.dtype else f'{self.text}.astype("{dtype}")'
        return Scalar(text, element, dtype.startswith("u"))

    def taken_as(self, unsigned: bool) -> "Scalar":
        return self.to(self.element, unsigned)

    def as_number(self, unsigned: bool) -> "Scalar":
        if self.element != "i1":
            return self.taken_as(unsigned)
        byte = self.to("i8")
        return byte if unsigned else Scalar(f"(-{byte.text})", "i8")


def constant(bits: int, element: str, unsigned: bool = False) -> Scalar:
    number = bits if unsigned else number_from(bits, element)
    # TVM would fold x * 0.0, and fail to fold a cast of a negative number to an unsigned type.
    if not (number and math.isfinite(number)) if is_float(element) else number < 0:
        return _bitcast(constant(bits, f"i{width_of(element)}", unsigned=True), element)
    return Scalar(f'tirx.const({number}, "{dtype_of(element, unsigned)}")', element, unsigned)


def is_nan(x: Scalar) -> str:
    return f"tirx.isnan({(x.to('f32') if x.element == 'bf16' else x).text})"


def select(condition: str, x: Scalar, y: Scalar) -> Scalar:
    return x._replace(text=f"tirx.Select({condition}, {x.text}, {y.taken_as(x.unsigned).text})")


def _any(*alternatives: list[str]) -> str:
    """Whether all the conditions of some alternative hold. TVM runs a combiner on unwritten
    registers and drops the result, so ours count where `||` and `&&` would branch."""
    products = (" * ".join(f'{each}.astype("int32")' for each in all_) for all_ in alternatives)
    return f"{' + '.join(products)} > 0"


def binary(name: str, x: Scalar, y: Scalar) -> Scalar:
    if x.element == "i1":
        (node,) = (node for node, names in ON_BITS.items() if name in names.split())
        return Scalar(f"tirx.{node}({x.text}, {y.text})", "i1")
    if name.endswith(("numf", "imumf")):
        return _float_extreme(name, x, y)
    x, y = x.taken_as(name in UNSIGNED), y.taken_as(name in UNSIGNED)
    if name == "subf":
        # TVM cancels x - x, whatever x is.
        return x._replace(text=f"({x.text} + -{y.text})")
    if name.startswith(("div", "rem")):
        return x._replace(text=f"tirx.trunc{name[:3].replace('rem', 'mod')}({x.text}, {y.text})")
    if name.startswith(("min", "max")):
        return x._replace(text=f"tirx.{name[:3]}({x.text}, {y.text})")
    return x._replace(text=f"({x.text} {OPERATORS[name[:3].rstrip('i')]} {y.text})")


def _float_extreme(name: str, x: Scalar, y: Scalar) -> Scalar:
    """TVM's own min and max promise nothing about NaNs or the order of zeros."""
    is_min = name.startswith("min")
    beats = _compare("lt" if is_min else "gt", x, y)
    if name.endswith("numf"):
        return select(_any([beats], [is_nan(y)]), x, y)
    bits = _bitcast(x, f"i{width_of(x.element)}").text
    tie = [_compare("eq", x, y), f"({bits} {'<' if is_min else '>='} 0)"]
    return select(_any([beats], [is_nan(x)], tie), x, y)


def indexed(name: str, x: Scalar, i: Scalar, y: Scalar, j: Scalar) -> list[Scalar]:
    """Argmin or argmax of (x, i) and (y, j)."""
    beats = _compare("slt" if name == "argmin" else "sgt", x, y)
    wins = _any([beats], [_compare("eq", x, y), _compare("slt", i, j)])
    return [select(wins, x, y), select(wins, i, j)]


def _compare(predicate: str, x: Scalar, y: Scalar) -> str:
    left, right = (each.as_number(predicate.startswith("u")).text for each in (x, y))
    return f"tirx.{RELATIONS[predicate[-2:]]}({left}, {right})"


def _compare_floats(predicate: str, x: Scalar, y: Scalar) -> str:
    unordered = f"tirx.any({is_nan(x)}, {is_nan(y)})"
    if predicate in ("uno", "ord"):
        return unordered if predicate == "uno" else f"tirx.Not({unordered})"
    holds = _compare(predicate[-2:], x, y)
    if predicate.startswith("u"):
        return f"tirx.any({unordered}, {holds})"
    return f"tirx.all(tirx.Not({unordered}), {holds})"


def _bitcast(x: Scalar, element: str) -> Scalar:
    return Scalar(f'tirx.reinterpret("{dtype_of(element)}", {x.text})', element)


def cast(name: str, x: Scalar, element: str) -> Scalar:
    if name == "bitcast":
        return _bitcast(x, element)
    if element == "i1":
        return Scalar(f"tirx.NE({x.to('i32').text} & 1, 0)", "i1")
    if name in ("extsi", "extui", "sitofp", "uitofp"):
        x = x.as_number("ui" in name)
    return x.to(element, unsigned=name == "fptoui")


def elementwise(op: Op, operands: list[Scalar]) -> Scalar:
    element = op.results[0].type.element
    if op.name == "constant":
        return constant(op.attributes["bits"], element)
    if op.name == "select":
        return select(operands[0].text, *operands[1:])
    if op.name in ("cmpi", "cmpf"):
        compare = _compare if op.name == "cmpi" else _compare_floats
        return Scalar(compare(op.attributes["predicate"], *operands), "i1")
    if op.name == "negf":
        return Scalar(f"(-{operands[0].text})", element)
    if len(operands) == 1:
        return cast(op.name, operands[0], element)
    return binary(op.name, *operands)
