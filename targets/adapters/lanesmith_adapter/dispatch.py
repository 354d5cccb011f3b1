"""Finds the method that translates an op."""

from typing import Any

from .answers import Failure
from .program import Op

_ELEMENTWISE_NAMES = """addi subi muli andi ori xori minsi maxsi minui maxui shli shrsi shrui cmpi
    addf subf mulf negf minnumf maxnumf minimumf maximumf cmpf select constant
    divsi divui remsi remui absi absf clampf fma floor divf sqrt rsqrt exp log
    to_fp8 from_fp8
    extsi extui trunci extf truncf sitofp uitofp fptosi fptoui bitcast"""
ELEMENTWISE = frozenset(_ELEMENTWISE_NAMES.split())


def translate(translator: Any, op: Op) -> Any:
    """Calls `on_NAME`, or `elementwise` for arithmetic. Any other op is `unsupported`."""
    if method := getattr(translator, f"on_{op.name}", None):
        return method(op)
    if op.name in ELEMENTWISE:
        return translator.elementwise(op)
    raise Failure("unsupported", f"the adapter does not know the op '{op.name}'")
