"""Spells MLIR's arith and math ops with `jax.lax`, whose integers have a sign."""

import math

from lanesmith_adapter import Failure, Op, Value
from lanesmith_adapter.arrays import dtype_of
from lanesmith_adapter.program import is_float, number_from, width_of

FUNCTIONS = {
    **{f"{name}{kind}": name for name in ("add", "sub", "mul", "abs") for kind in "if"},
    **{f"{name}i": f"bitwise_{name}" for name in ("and", "or", "xor")},
    **{f"{name}{sign}i": name for name in ("min", "max", "div", "rem") for sign in "su"},
    "shli": "shift_left",
    "shrsi": "shift_right_arithmetic",
    "shrui": "shift_right_logical",
    "minimumf": "min",
    "maximumf": "max",
    "negf": "neg",
    "select": "select",
    "floor": "floor",
}
# The bounds of these are known only for 32 bits and more.
APPROXIMATE = {"divf": "div", "sqrt": "sqrt", "rsqrt": "rsqrt", "exp": "exp", "log": "log"}
CASTS = ("extsi", "extui", "trunci", "extf", "truncf", "sitofp", "uitofp", "fptosi", "fptoui")
RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def name_of(value: Value) -> str:
    return f"v{value.number}"


def _as_type(text: str, element: str, unsigned: bool = False) -> str:
    return f"{text}.astype(jnp.{dtype_of(element, unsigned)})"


def _reinterpreted(text: str, element: str, unsigned: bool = False) -> str:
    return f"lax.bitcast_convert_type({text}, jnp.{dtype_of(element, unsigned)})"


def _unsigned(value: Value) -> str:
    return _as_type(name_of(value), value.type.element, unsigned=True)


def _constant(op: Op) -> str:
    """A float that Python cannot write goes as its bits."""
    bits, type_ = op.attributes["bits"], op.results[0].type
    is_odd = is_float(type_.element) and not math.isfinite(number_from(bits, type_.element))
    element = f"i{width_of(type_.element)}" if is_odd else type_.element
    text = f"jnp.full({type_.shape}, {number_from(bits, element)!r}, jnp.{dtype_of(element)})"
    return _reinterpreted(text, type_.element) if is_odd else text


def _comparison(op: Op) -> str:
    predicate, (left, right) = op.attributes["predicate"], map(name_of, op.operands)
    if op.name == "cmpi":
        sides = map(_unsigned if predicate[0] == "u" else name_of, op.operands)
        return f" {RELATIONS[predicate[-2:]]} ".join(sides)
    ordered = f"({left} == {left}) & ({right} == {right})"
    unordered = f"({left} != {left}) | ({right} != {right})"
    special = {"false": f"{left} < {left}", "true": f"~({left} < {left})"}
    if text := (special | {"ord": ordered, "uno": unordered}).get(predicate):
        return text
    test = f"{left} {RELATIONS[predicate[1:]]} {right}"
    # Python's != holds for a NaN, and its other relations do not.
    if (predicate[0] == "u") == (predicate[1:] == "ne"):
        return test
    return f"({test}) | {unordered}" if predicate[0] == "u" else f"({test}) & {ordered}"


def _cast(op: Op) -> str:
    (value,), element = op.operands, op.results[0].type.element
    source = _unsigned(value) if op.name in ("extui", "uitofp") else name_of(value)
    if op.name in ("extui", "fptoui"):
        source = _as_type(source, element, unsigned=True)
    return _as_type(source, element)


def expression_of(op: Op) -> str:
    names, element = list(map(name_of, op.operands)), op.results[0].type.element
    if op.name == "constant":
        return _constant(op)
    if op.name in ("cmpi", "cmpf"):
        return _comparison(op)
    if op.name in CASTS:
        return _cast(op)
    if op.name == "bitcast":
        return _reinterpreted(names[0], element)
    if op.name == "clampf":
        return "lax.clamp({1}, {0}, {2})".format(*names)
    if op.name.endswith("numf"):
        best = f"lax.{op.name[:3]}({', '.join(names)})"
        return "lax.select({0} != {0}, {1}, lax.select({1} != {1}, {0}, {2}))".format(*names, best)
    if op.name in APPROXIMATE and width_of(element) < 32:
        wide = ", ".join(_as_type(each, "f32") for each in names)
        return _as_type(f"lax.{APPROXIMATE[op.name]}({wide})", element)
    if not (function := APPROXIMATE.get(op.name) or FUNCTIONS.get(op.name)):
        raise Failure("refused", f"JAX has no '{op.name}'")
    # There are two ways to drop a sign, and these ops take one each.
    if op.name in ("divui", "remui"):
        return _as_type(f"lax.{function}({', '.join(map(_unsigned, op.operands))})", element)
    if op.name in ("minui", "maxui"):
        operands = ", ".join(_reinterpreted(each, element, unsigned=True) for each in names)
        return _reinterpreted(f"lax.{function}({operands})", element)
    return f"lax.{function}({', '.join(names)})"
