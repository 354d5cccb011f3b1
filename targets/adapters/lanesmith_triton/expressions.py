"""Spells MLIR's arith ops in Triton's Python, whose integers have a sign and whose i1 has none."""

import math
import re

from lanesmith_adapter import Op, Value
from lanesmith_adapter.program import is_float, number_from, width_of

OPERATORS = {"add": "+", "sub": "-", "mul": "*", "and": "&", "or": "|", "xor": "^", "shl": "<<"}
# Triton's division truncates, as that of `arith` does.
BY_SIGN = {"shr": ">>", "div": "//", "rem": "%"}
RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
OPPOSITES = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
# As a signed number, true is -1.
ON_BITS = {"&": "muli andi minui maxsi", "|": "ori maxui minsi", "^": "addi subi xori"}
FUNCTIONS = {"absi": "abs", "absf": "abs", "clampf": "clamp", "fma": "fma"}
# Triton has these only for 32 bits and more.
WIDE_FUNCTIONS = ("floor", "sqrt", "rsqrt", "exp", "log")
FP8 = {"e4m3": "tl.float8e4nv", "e5m2": "tl.float8e5"}
FLOAT_TESTS = {
    "oeq": "{0} == {1}",
    "une": "{0} != {1}",
    "one": "({0} < {1}) | ({0} > {1})",
    "ueq": "~(({0} < {1}) | ({0} > {1}))",
    "ord": "({0} == {0}) & ({1} == {1})",
    "uno": "({0} != {0}) | ({1} != {1})",
    "false": "{0} < {0}",
    "true": "~({0} < {0})",
}


def name_of(value: Value) -> str:
    return f"v{value.number}"


def dtype(element: str, unsigned: bool = False) -> str:
    if is_float(element):
        return "tl." + element.replace("f", "float")
    return f"tl.{'u' * unsigned}int{width_of(element)}"


def _as_unsigned(value: Value) -> str:
    if value.type.element == "i1":
        return name_of(value)
    return f"{name_of(value)}.to({dtype(value.type.element, unsigned=True)}, bitcast=True)"


def _as_signed(value: Value) -> str:
    return f"(-{name_of(value)}.to(tl.int8))" if value.type.element == "i1" else name_of(value)


class Expressions:
    def __init__(self, api: str) -> None:
        self.api = api

    @staticmethod
    def literal(bits: int, element: str) -> tuple[str, str]:
        """A number and its type. Triton would lose the sign of -0.0, so odd floats go as bits."""
        number = number_from(bits, element)
        if is_float(element) and (not math.isfinite(number) or (bits and not number)):
            element = f"i{width_of(element)}"
        return repr(number_from(bits, element)), element

    def of(self, op: Op) -> str:
        names, element = [name_of(each) for each in op.operands], op.results[0].type.element
        if op.name == "select":
            return f"{self.api}.where({', '.join(names)})"
        if op.name in ("cmpi", "cmpf"):
            return self._comparison(op)
        if op.name in (*FUNCTIONS, *WIDE_FUNCTIONS, "divf"):
            return self._maths(op.name, names, element)
        if op.name == "to_fp8":
            return f"{names[0]}.to({FP8[op.attributes['format']]}).to(tl.int8, bitcast=True)"
        if op.name == "from_fp8":
            narrow = f"{names[0]}.to({FP8[op.attributes['format']]}, bitcast=True)"
            return f"{narrow}.to({dtype(element)})"
        if len(names) == 1:
            return self._cast(op.name, op.operands[0], element)
        if element == "i1":
            if op.name.startswith("rem"):
                return f"{names[0]} ^ {names[0]}"
            # The only shift that is in range is by nothing, and the only divisor is true.
            found = [sign for sign, ops in ON_BITS.items() if op.name in ops.split()]
            return f" {found[0]} ".join(names) if found else names[0]
        if op.name[:-1] in OPERATORS:
            return f" {OPERATORS[op.name[:-1]]} ".join(names)

        is_unsigned = op.name.endswith("ui")
        left, right = map(_as_unsigned if is_unsigned else name_of, op.operands)
        if op.name[:3] in BY_SIGN:
            text = f"({left} {BY_SIGN[op.name[:3]]} {right})"
        else:
            nan = ", propagate_nan=tl.PropagateNan.ALL" if op.name.endswith("imumf") else ""
            text = f"{self.api}.{op.name[:3]}imum({left}, {right}{nan})"
        # Triton takes the minimum of bf16 in f32.
        return f"{text}.to({dtype(element)})" if is_unsigned or element == "bf16" else text

    @staticmethod
    def _maths(name: str, operands: list[str], element: str) -> str:
        if element == "i1":
            return operands[0]
        # Triton may give an f32 for these.
        is_half = element in ("f16", "bf16")
        if name in WIDE_FUNCTIONS and is_half:
            operands = [f"{each}.to(tl.float32)" for each in operands]
        if name == "divf":
            text = " / ".join(operands)
            return f"({text}).to({dtype(element)})" if is_half else text
        text = f"tl.{FUNCTIONS.get(name, name)}({', '.join(operands)})"
        return text + f".to({dtype(element)})" * (is_half and name != "absf")

    @staticmethod
    def _comparison(op: Op) -> str:
        predicate = op.attributes["predicate"]
        relation = predicate[-2:]
        if op.name == "cmpi":
            view = _as_unsigned if predicate[0] == "u" else _as_signed
            return f" {RELATIONS[relation]} ".join(map(view, op.operands))
        left, right = map(name_of, op.operands)
        if predicate in FLOAT_TESTS:
            return FLOAT_TESTS[predicate].format(left, right)
        if predicate[0] == "o":
            return f"{left} {RELATIONS[relation]} {right}"
        return f"~({left} {RELATIONS[OPPOSITES[relation]]} {right})"

    @staticmethod
    def _cast(name: str, value: Value, element: str) -> str:
        if name == "bitcast":
            return f"{name_of(value)}.to({dtype(element)}, bitcast=True)"
        if element == "i1":
            return f"({name_of(value)} & 1) != 0"
        if name == "fptoui":
            return f"{name_of(value)}.to({dtype(element, unsigned=True)}).to({dtype(element)})"
        view = _as_unsigned if re.search("^ui|ui$", name) else _as_signed
        return f"{view(value)}.to({dtype(element)})"
