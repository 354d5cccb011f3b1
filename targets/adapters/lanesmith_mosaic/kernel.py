"""Prints a program as a Pallas kernel. Each warpgroup of each CTA runs all of it."""

from dataclasses import dataclass
from enum import Enum

from lanesmith_adapter import Failure, Op, Program, Type, Value
from lanesmith_adapter.arrays import Array, dtype_of
from lanesmith_adapter.dispatch import translate

from .expressions import expression_of, name_of
from .layouts import layout_text
from .simplify import simplify

IMPORTS = """import jax
import jax.numpy as jnp
from jax import lax
from jax.experimental import pallas as pl
from jax.experimental.pallas import mosaic_gpu as plgpu
"""
SEMANTICS = {"": "Lane", "warpgroup": "Warpgroup"}
# By the number of warps, in a program with several CTAs. Any other gets one warpgroup, so that
# there is a feature by which a campaign can steer away from what several get wrong.
WARPGROUPS = {1: 1, 2: 1, 4: 2, 8: 3, 16: 4, 32: 4}
OPERATORS = {"add": "sum", "mul": "prod", "min": "min", "max": "max"}
SKIP_NANS = '''def skip_nans(reduce, neutral, x, axes):
    """JAX's min and max give a NaN if there is one, and this only if there is nothing else."""
    best = reduce(jnp.where(x != x, neutral, x), axes)
    only_nans = lax.reduce_min(jnp.where(x != x, 1, jnp.zeros_like(x)), axes)
    return jnp.where(only_nans > 0, jnp.nan, best)
'''
# A maintainer runs a repro on the newest JAX, whichever release it was found on.
EITHER_TRANSFERS = """if hasattr(plgpu, "store"):
    load, store = plgpu.load, plgpu.store
else:
    def load(ref, **options):
        return plgpu.load(ref, (), **options)

    def store(ref, value, optimized):
        ref[...] = value
"""


class Transfers(Enum):
    """How a kernel spells a load and a store, which JAX changed after 0.10.2."""

    CURRENT = "plgpu.load({ref}, {options})", "plgpu.store({ref}, {value}, optimized=False)"
    EARLY = "plgpu.load({ref}, (), {options})", "{ref}[...] = {value}"
    EITHER = "load({ref}, {options})", "store({ref}, {value}, optimized=False)"


@dataclass
class Source:
    """Python that defines `kernel`, a function from the inputs to the outputs."""

    text: str
    inputs: list[Array]
    outputs: list[Array]
    # The leading extent of each output.
    copies: list[int]


def _names(values: list[Value]) -> str:
    return ", ".join(map(name_of, values))


def _scope_end(ops: list[Op]) -> int:
    """How many ops the scope of the first one's buffer holds, with the scopes that start in it."""
    end, index = 1, 0
    while index < end:
        if ops[index].name == "alloc":
            uses = [n for n, op in enumerate(ops) if ops[index].results[0] in op.operands]
            end = max([end, *(n + 1 for n in uses)])
        index += 1
    return end


class Printer:
    def __init__(self, program: Program, transfers: Transfers) -> None:
        self.program = program
        self.load_form, self.store_form = transfers.value
        self.warpgroups = WARPGROUPS[program.warps] if program.ctas > 1 else 1
        self.layouts: dict[str, str] = {}
        self.helpers = {EITHER_TRANSFERS} if transfers is Transfers.EITHER else set()
        self.inputs: list[Array] = []
        self.outputs: list[Array] = []
        self.copies: list[int] = []

    def block(self, ops: list[Op], needed: list[Value]) -> list[str]:
        """`needed` has the values that are used after these ops."""
        lines: list[str] = []
        while ops:
            if ops[0].name != "alloc":
                lines += translate(self, ops[0])
                ops = ops[1:]
                continue
            end = _scope_end(ops)
            later = needed + [value for op in ops[end:] for value in op.operands]
            results = [value for op in ops[1:end] for value in op.results if value in later]
            lines += self.scope(ops[0].results[0], self.block(ops[1:end], results), results)
            ops = ops[end:]
        return lines

    def scope(self, buffer: Value, body: list[str], results: list[Value]) -> list[str]:
        if buffer.type.space != "shared":
            raise Failure("refused", "Pallas has no buffers in local memory")
        name, shape = f"scope{buffer.number}", (self.warpgroups, *buffer.type.shape)
        arguments = f"{name}, plgpu.SMEM({shape}, jnp.{dtype_of(buffer.type.element)})"
        arguments += ', collective_axes="wg"' * (self.warpgroups > 1)
        return [
            f"def {name}({_names([buffer])}):",
            *(f"    {line}" for line in [*body, f"return {_names(results)}".rstrip()]),
            f"{_names(results)} = " * bool(results) + f"pl.run_scoped({arguments})",
        ]

    def own_part(self, buffer: Value) -> str:
        return f"{_names([buffer])}.at[{'wg' if self.warpgroups > 1 else 0}]"

    def layout(self, type_: Type) -> str:
        # Pallas reduces a strided array only in a kernel with one warpgroup.
        layout = layout_text(type_, may_stride=self.warpgroups == 1)
        return self.layouts.setdefault(layout, f"LAYOUT{len(self.layouts)}")

    def load(self, reference: str, result: Value) -> list[str]:
        text = f"{reference}[...]"
        if result.type.shape:
            options = f"layout={self.layout(result.type)}, optimized=False"
            text = self.load_form.format(ref=reference, options=options)
        return [f"{_names([result])} = {text}"]

    def store(self, reference: str, value: Value) -> list[str]:
        return [self.store_form.format(ref=reference, value=_names([value]))]

    def on_load(self, op: Op) -> list[str]:
        self.inputs.append(array := Array.of(op))
        return self.load(array.name, op.results[0])

    def on_store(self, op: Op) -> list[str]:
        """Warpgroups store copies of their own where there is room, and else the same values."""
        runs = self.warpgroups * self.program.ctas
        copies = min(runs, _room(op.operands[0].type))
        self.outputs.append(array := Array.of(op))
        self.copies.append(copies)
        copy = (
            "0"
            if copies == 1
            else "run"
            if copies == runs
            else f"lax.rem(run, jnp.int32({copies}))"
        )
        return self.store(f"{array.name}.at[{copy}]", op.operands[0])

    def on_write(self, op: Op) -> list[str]:
        return self.store(self.own_part(op.operands[1]), op.operands[0])

    def on_read(self, op: Op) -> list[str]:
        return self.load(self.own_part(op.operands[0]), op.results[0])

    def on_reduce(self, op: Op) -> list[str]:
        (name,), (x,), axes = op.attributes["combiners"], op.operands, f"({op.attributes['axis']},)"
        reduce, operand = f"lax.reduce_{OPERATORS[name[:3]]}", _names([x])
        text = f"{reduce}({operand}, {axes})"
        if name.endswith("ui"):
            unsigned, signed = (dtype_of(x.type.element, each) for each in (True, False))
            text = f"{reduce}({operand}.astype(jnp.{unsigned}), {axes}).astype(jnp.{signed})"
        elif name.endswith("numf"):
            self.helpers.add(SKIP_NANS)
            text = f"skip_nans({reduce}, {'-' * name.startswith('max')}jnp.inf, {operand}, {axes})"
        return [f"{_names(op.results)} = {text}"]

    def on_layout_cast(self, op: Op) -> list[str]:
        arguments = f"{_names(op.operands)}, {self.layout(op.results[0].type)}"
        return [f"{_names(op.results)} = plgpu.layout_cast({arguments})"]

    def on_iota(self, op: Op) -> list[str]:
        type_ = op.results[0].type
        arguments = f"jnp.{dtype_of(type_.element)}, {type_.shape}, {op.attributes['axis']}"
        layout = f"layout={self.layout(type_)}"
        return [f"{_names(op.results)} = plgpu.broadcasted_iota({arguments}, {layout})"]

    def on_splat(self, op: Op) -> list[str]:
        arguments = f"{_names(op.operands)}, {op.results[0].type.shape}"
        return [f"{_names(op.results)} = lax.broadcast({arguments})"]

    def elementwise(self, op: Op) -> list[str]:
        return [f"{_names(op.results)} = {expression_of(op)}"]

    def text(self) -> str:
        program, options, head = self.program, [], []
        body = self.block(program.functions[program.kernels[0]].ops, [])
        if not self.outputs:
            raise Failure("refused", "JAX compiles nothing for a program that stores nothing")
        terms = []
        if self.warpgroups > 1:
            options.append(f'num_threads={self.warpgroups}, thread_name="wg"')
            head.append('wg = lax.axis_index("wg")')
            terms.append("wg")
        if program.ctas > 1:
            options.append(f'grid=({program.ctas},), grid_names=("cta",)')
            terms.append(f'lax.axis_index("cta") * {self.warpgroups}')
        head += [f"run = {' + '.join(terms)}"] * (max(self.copies) > 1)
        semantics = f"plgpu.LoweringSemantics.{SEMANTICS[program.route]}"
        options.append(f"compiler_params=plgpu.CompilerParams(lowering_semantics={semantics})")
        types = ", ".join(
            f"jax.ShapeDtypeStruct({(copies, *each.shape)}, jnp.{each.dtype})"
            for each, copies in zip(self.outputs, self.copies, strict=True)
        )
        parameters = ", ".join(each.name for each in self.inputs + self.outputs)
        function = "\n    ".join([f"def body({parameters}):", *head, *body]) + "\n"
        call = (
            ",\n    ".join(["kernel = plgpu.kernel(\n    body", f"out_type=[{types}]", *options])
            + ",\n)\n"
        )
        layouts = "".join(f"\n{name} = {text}" for text, name in self.layouts.items())
        return "\n\n".join([f"{IMPORTS}{layouts}\n", *sorted(self.helpers), function, call])


def _room(type_: Type) -> int:
    """How many copies the layout of a store holds."""
    return max((1 << sum(map(len, type_.layout))) // type_.size, 1)


def print_kernel(program: Program, transfers: Transfers) -> Source:
    printer = Printer(simplify(program), transfers)
    return Source(printer.text(), printer.inputs, printer.outputs, printer.copies)
