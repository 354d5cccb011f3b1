"""Finds out what the installed Triton accepts, by compiling a small program for each doubt."""

import itertools
from typing import Any

from lanesmith_adapter import (
    Block,
    Compiled,
    Failure,
    Layout,
    Op,
    Program,
    Route,
    Sandbox,
    Type,
    Value,
)
from lanesmith_adapter.answers import AMD_ARCHITECTURES, ARCHITECTURES

from .routes import GLUON, LANGUAGE, OPTIMISER, TTGIR, WEIGHTS, source_of
from .source import ALIGNMENT, Source

Compiler = Sandbox[Source, Compiled]

# What every release has had, and what the adapter spells with it.
COMMON = """i1 i8 i16 i32 i64 f16 bf16 f32 f64 add mul min max and or xor argmin argmax
    rank-1 rank-2 rank-3 rank-4 blocked tuples partial inexact-sums special-floats broadcast
    elementwise casts loops branches division splats transposes ranges rounding"""
WITH_LAYOUTS = f"{COMMON} mma scrambled convert"
# The printer of raw TTGIR is kept for layouts, buffers and calls, and lacks these.
IN_PYTHON = """arguments addresses masks pointers atomics reshapes joins gathers histograms
    while-loops negative-steps early-return grids handovers assumptions cache-hints library-calls
    compile-options maths approximations fp8"""
# Scans want a blocked layout, sorts and flips are library code, and hints are for the optimiser.
# Gluon would leave the layouts of a product and its copies to the adapter.
PLAIN = f"""{COMMON} {IN_PYTHON} scans recurrences sorts flips unrolling flattening pipelining
    warp-specialization products batches block-scales descriptors"""
CERTAIN = {
    TTGIR: WITH_LAYOUTS.split(),
    OPTIMISER: WITH_LAYOUTS.split(),
    GLUON: f"{WITH_LAYOUTS} {IN_PYTHON} encodings tiles buffer-choice".split(),
    LANGUAGE: PLAIN.split(),
}

# A callee may hold no cluster barrier, a scan may not span CTAs, and Proton takes no callee.
OFTEN_REFUSED = [["clusters", "calls"], ["clusters", "scans"], ["markers", "calls"]]

# A probe runs only if those that it builds on have passed.
BASIC = "add"
NEEDS = {
    BASIC: [],
    "calls": [],
    "tensor-calls": ["calls"],
    "buffers": [],
    "buffer-calls": ["calls", "buffers"],
    "markers": [],
    "clusters": [],
    "cross-cta": ["clusters"],
    "convert-in-cluster": ["clusters"],
}
# Proton instruments only Gluon, unless it is told otherwise.
LACKING = {
    # Plain Triton has no buffers, and chooses its own layouts.
    LANGUAGE: ("buffers", "buffer-calls", "convert-in-cluster", "markers"),
    TTGIR: ("markers",),
    # The optimiser plans for itself how the CTAs share out a tensor.
    OPTIMISER: ("clusters", "markers"),
}


def _tensor(lanes: list[int], block: list[int]) -> Type:
    size = 2 * max(lanes + block)
    lane, blocks = tuple((step,) for step in lanes), tuple((step,) for step in block)
    return Type("i32", (size,), layout=Layout((), lane, (), blocks))


def _probe(feature: str) -> Program:
    """The least program with the feature: a load, the op in question, and a store."""
    numbers = itertools.count()
    ops: list[Op] = []
    functions: dict[str, Block] = {}

    def value(type_: Type) -> Value:
        return Value(next(numbers), type_)

    def add(name: str, result: Type, *operands: Value, **attributes: Any) -> Value:
        ops.append(Op(name, list(operands), [value(result)], attributes))
        return ops[-1].results[0]

    block = [32] if "clusters" in (feature, *NEEDS[feature]) else []
    tensor = _tensor([1, 2, 4, 8, 16], block)
    x = add("load", tensor, number=0, offset=0)
    if feature in (BASIC, "cross-cta"):
        scalar = Type("i32", layout=Layout((), ((),) * 5, (), ((),) * len(block)))
        x = add("reduce", scalar, x, axis=0, extent=tensor.size, combiners=["addi"])
        left, right, total = value(scalar), value(scalar), value(scalar)
        ops[-1].blocks = [Block([Op("addi", [left, right], [total])], [left, right], [total])]
    elif feature == "convert-in-cluster":
        x = add("convert", _tensor([32, 2, 4, 8, 16], [1]), x)
    elif feature == "tensor-calls":
        argument = value(tensor)
        functions["f"] = Block([], [argument], [argument])
        x = add("call", tensor, x, callee="f")
    elif "buffers" in (feature, *NEEDS[feature]):
        buffer = add("alloc", Type("i32", tensor.shape, "buffer", space="shared"))
        ops.append(Op("write", [x, buffer]))
        if feature == "buffer-calls":
            argument = value(buffer.type)
            functions["f"] = Block([Op("read", [argument], [value(tensor)])], [argument])
            ops.append(Op("call", [buffer], attributes={"callee": "f"}))
        x = add("read", tensor, buffer)
    ops.append(Op("store", [x], attributes={"number": 0, "offset": 0}))
    if feature == "markers":
        begin, end = (Op("record", attributes={"name": "r", "edge": e}) for e in ("begin", "end"))
        ops = [begin, *ops, end]
    if feature == "calls":
        functions["f"], ops = Block(ops), [Op("call", attributes={"callee": "f"})]
    functions["main"] = Block(ops)
    return Program(functions, ["main"], ctas=1 << len(block))


def failure_of(compiler: Compiler, feature: str, name: str, seconds: float) -> Failure | None:
    try:
        compiler.call(source_of(_probe(feature), name), seconds)
    except Failure as failure:
        # A busy machine must not pass for a lost feature.
        if failure.verdict == "timeout":
            raise SystemExit(f"while probing for {feature}, {failure.summary}") from failure
        return failure
    return None


def route(compiler: Compiler, name: str, seconds: float) -> Route | None:
    accepted = dict.fromkeys(CERTAIN[name], True)
    for feature, needs in NEEDS.items():
        accepted[feature] = all(accepted[each] for each in needs)
        accepted[feature] &= feature not in LACKING.get(name, ())
        if accepted[feature] and (failure := failure_of(compiler, feature, name, seconds)):
            accepted[feature] = False
            if feature == BASIC and name == TTGIR:
                raise SystemExit(f"this Triton cannot compile a plain sum: {failure.summary}")
    if name == LANGUAGE:
        # Triton itself chooses which axis the CTAs share out.
        accepted["clusters"] = accepted["cta-exchange"] = accepted["cross-cta"]
    else:
        # A buffer in a cluster is filled by a conversion.
        accepted["cta-exchange"] = accepted["convert-in-cluster"]
    if not accepted[BASIC] and not WEIGHTS[name]:
        return None
    # A route of the campaign stays even if it is broken, so that its programs show how.
    # The printer of raw TTGIR writes only NVIDIA's modules.
    gpus = [*ARCHITECTURES, *AMD_ARCHITECTURES] if name in (LANGUAGE, GLUON) else []
    accepted[BASIC] = True
    accepted["ragged"] = accepted.get("masks", False)
    return Route(
        accepted,
        name,
        WEIGHTS[name],
        ALIGNMENT,
        OFTEN_REFUSED,
        gpus,
        ignores_layouts=name == LANGUAGE,
        pads_tiles=True,
    )
