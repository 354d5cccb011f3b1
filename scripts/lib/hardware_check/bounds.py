"""What the PTX ISA allows an approximate instruction to give."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from .values import FloatFormat


def _divide(a: float, b: float) -> float:
    if b != 0:
        return a / b
    return math.nan if a == 0 else a * math.copysign(math.inf, b)


def _root(a: float) -> float:
    return math.nan if a < 0 else math.sqrt(a)


FUNCTIONS: dict[str, Callable[..., float]] = {
    "div": _divide,
    "rcp": lambda a: _divide(1, a),
    "sqrt": _root,
    "rsqrt": lambda a: _divide(1, _root(a)),
    "sin": lambda a: math.nan if math.isinf(a) else math.sin(a),
    "cos": lambda a: math.nan if math.isinf(a) else math.cos(a),
    "lg2": lambda a: -math.inf if a == 0 else math.nan if a < 0 else math.log2(a),
    "ex2": lambda a: math.inf if a >= 1024 else math.pow(2, a),
    "tanh": math.tanh,
}


def _greatest_error(
    words: Sequence[str], form: FloatFormat, inputs: Sequence[float], exact: float
) -> float:
    """Infinite where the ISA states no bound."""
    name, element, last = words[0], words[-1].removesuffix("x2"), abs(inputs[-1])
    if element == "f64":
        return math.inf
    if name in ("sin", "cos"):
        return 2**-20.5 if last <= 2 * math.pi else 2**-14.7 if last <= 100 * math.pi else math.inf
    if name == "div" and "approx" in words and not 2**-126 <= last <= 2**126:
        return math.inf
    if name == "lg2" and 0.5 < last < 2:
        return 2**-22
    if name == "tanh" and element != "f32":
        return 2**-10.987 if element == "f16" else 2**-8
    # The 2 ulp of ex2 count from the correctly rounded result.
    if element == "f32" and (ulps := {"div": 2, "rcp": 1, "ex2": 2.5}.get(name)):
        return ulps * form.ulp(exact)
    relative = {"sqrt": -23, "rsqrt": -22.9, "lg2": -22, "tanh": -11}.get(name)
    # No relative bound can hold among the subnormal numbers.
    return max(
        abs(exact) * math.pow(2, relative or (-9.9 if element == "f16" else -7)), form.ulp(0)
    )


def admits(opcode: str, form: FloatFormat, inputs: Sequence[float], found: float) -> bool:
    words = opcode.split(".")
    flushes = "ftz" in words
    if flushes:
        inputs = [math.copysign(0, x) if abs(x) < form.least_normal else x for x in inputs]
    exact = FUNCTIONS[words[0]](*inputs)
    if inputs[-1] == 0 or not math.isfinite(inputs[-1]):
        # The ISA lists these results in a table.
        return repr(found) == repr(exact)
    error = _greatest_error(words, form, inputs, exact if math.isfinite(exact) else 0)
    if error == math.inf:
        return True
    if math.isnan(exact) or math.isnan(found):
        return math.isnan(exact) and math.isnan(found)
    if math.isinf(found):
        return found * exact > 0 and abs(exact) + error > form.greatest
    if flushes and found == 0 and abs(exact) - error < form.least_normal:
        return True
    return abs(found - exact) <= error
