"""The route `relax`: a graph of Relax operators, which TVM fuses and DLight schedules."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import replace

from lanesmith_adapter import Op, Program, Value
from lanesmith_adapter.arrays import dtype_of
from lanesmith_adapter.program import bits_from, width_of

from . import scalars
from .scalars import Scalar
from .tensors import BUILT_IN, Printer, Source, Tensor, indices_of

OPERATORS = {**BUILT_IN, "muli": "prod", "mulf": "prod"}


class GraphPrinter(Printer):
    """A reduction is a Relax operator where one means the same, and else TE inside the graph."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.makers = {result: op for op in self.ops for result in op.results}
        # By the name of each tensor, the line that binds it.
        self.bindings: dict[str, int] = {}

    def emit(self, name: str, call: str) -> None:
        self.bindings[name] = len(self.lines)
        self.lines.append(f"{name} = bb.emit({call})")

    def bind(self, results: list[Tensor], operands: Sequence[Tensor], computation: str) -> None:
        names, first = list(dict.fromkeys(each.name for each in operands)), results[0].name
        head = f"lambda {', '.join(names)}".rstrip()
        arguments = ", ".join([f"{head}: {computation}", *names, f'primfunc_name_hint="{first}"'])
        if len(results) == 1:
            return self.emit(first, f"bb.call_te({arguments})")
        self.emit(f"{first}_all", f"bb.call_te({arguments})")
        for index, result in enumerate(results):
            self.emit(result.name, f"{first}_all[{index}]")

    def on_store(self, op: Op) -> list[Tensor]:
        super().on_store(op)
        line = self.bindings[self.outputs[-1][1].name]
        self.lines[line] = self.lines[line].replace("bb.emit(", "bb.emit_output(", 1)
        return []

    def _rearrange(self, op: Op, operator: str, argument: object) -> list[Tensor]:
        (x,), (result,) = self.operands(op), op.results
        self.emit(f"v{result.number}", f"relax.op.{operator}({x.name}, {argument})")
        return [replace(x, name=f"v{result.number}", shape=result.type.shape)]

    def on_transpose(self, op: Op) -> list[Tensor]:
        return self._rearrange(op, "permute_dims", op.attributes["order"])

    def on_flip(self, op: Op) -> list[Tensor]:
        return self._rearrange(op, "flip", op.attributes["axis"])

    def on_reshape(self, op: Op) -> list[Tensor]:
        return self._rearrange(op, "reshape", op.results[0].type.shape)

    def on_reduce(self, op: Op) -> list[Tensor]:
        names, operand = op.attributes["combiners"], self.operands(op)[0]
        if len(names) != 1:
            return super().on_reduce(op)
        (combiner,), name = names, f"v{op.results[0].number}"
        if combiner in OPERATORS:
            unsigned = combiner in scalars.UNSIGNED
            return [self._apply(name, OPERATORS[combiner], operand, op, unsigned)]
        if combiner in ("minnumf", "maxnumf"):
            return [self._skip_nans(name, combiner[:3], operand, op)]
        if combiner.startswith("arg") and self._counts(op.operands[1], op):
            return self._find(combiner, operand, op)
        return super().on_reduce(op)

    def _apply(self, name: str, operator: str, x: Tensor, op: Op, unsigned: bool = False) -> Tensor:
        axis, extent, text = op.attributes["axis"], op.attributes["extent"], x.name
        if extent < x.shape[axis]:
            text = f"relax.op.strided_slice({text}, [{axis}], [0], [{extent}])"
        if unsigned != x.unsigned:
            text = f'relax.op.astype({text}, "{dtype_of(x.element, unsigned)}")'
        self.emit(name, f"relax.op.{operator}({text}, axis={axis})")
        element = "i64" if operator.startswith("arg") else x.element
        return Tensor(name, element, op.results[0].type.shape, unsigned)

    def _skip_nans(self, name: str, operator: str, x: Tensor, op: Op) -> Tensor:
        """Relax promises nothing about NaNs, so its operator sees none."""

        def special(number: float) -> Scalar:
            return scalars.constant(bits_from(number, x.element), x.element)

        here = x.at(indices_of(x.shape))
        is_nan, neutral = (
            scalars.is_nan(here),
            special(math.inf if operator == "min" else -math.inf),
        )
        numbers = self.compute(
            f"{name}_numbers", x.shape, [x], scalars.select(is_nan, neutral, here)
        )
        nans = self.compute(f"{name}_nans", x.shape, [x], Scalar(is_nan, "i1").to("i32"))
        best = self._apply(f"{name}_best", operator, numbers, op)
        only_nans = self._apply(f"{name}_only_nans", "min", nans, op)
        row = indices_of(best.shape)
        body = scalars.select(f"{only_nans.at(row).text} > 0", special(math.nan), best.at(row))
        return self.compute(name, best.shape, [best, only_nans], body)

    def _counts(self, index: Value, op: Op) -> bool:
        """Whether the index is each element's position along the axis."""
        maker = self.makers[index]
        fits = op.attributes["extent"] <= 1 << width_of(index.type.element) - 1
        return maker.name == "iota" and maker.attributes["axis"] == op.attributes["axis"] and fits

    def _find(self, operator: str, x: Tensor, op: Op) -> list[Tensor]:
        """Relax's argmin and argmax give no value, so a reduction of our own does."""
        value, index = op.results
        results = super().on_reduce(op) if value in self.used else [x, x]
        if index in self.used:
            found = self._apply(f"position{index.number}", operator, x, op)
            results[1] = replace(found, name=f"index{index.number}", element=index.type.element)
            self.emit(
                results[1].name, f'relax.op.astype({found.name}, "{dtype_of(index.type.element)}")'
            )
        return results


def print_graph(program: Program) -> Source:
    printer = GraphPrinter(program)
    printer.translate()
    results = ", ".join(tensor.name for _, tensor in printer.outputs)
    lines = [
        f'{each.name} = relax.Var("{each.name}", relax.TensorType({each.shape}, "{each.dtype}"))'
        for each in printer.inputs
    ]
    lines += [
        "bb = relax.BlockBuilder()",
        f'with bb.function("main", [{", ".join(each.name for each in printer.inputs)}]):',
        "    with bb.dataflow():",
        textwrap.indent("\n".join(printer.lines), " " * 8),
        f"    bb.emit_func_output([{results}])",
        "return bb.get()",
    ]
    text = printer.text("relax, te, tirx", ("define()", lines))
    return Source(text, printer.inputs, [array for array, _ in printer.outputs], is_relax=True)
