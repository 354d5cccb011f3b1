"""What both routes share: a program as TE computations, printed as Python."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from lanesmith_adapter import Failure, Op, Program, Value
from lanesmith_adapter.arrays import Array, dtype_of
from lanesmith_adapter.dispatch import translate
from lanesmith_adapter.program import identities

from . import scalars
from .scalars import Scalar
from .simplify import simplify

REDUCER = '''def reducer(combine, *identity):
    """A reduction may cross threads only if the scheduler has been told of its combiner."""
    def fits(values):  # The scheduler tries each combiner on every reduction, whatever its types.
        return [str(x.ty) for x in values] == [str(x.ty) for x in identity]

    def unmatched(x, y):
        return [tirx.Select(a == b, a, b) for a, b in zip(x, y)]

    tvm.get_global_func("s_tir.schedule.RegisterReducer")(
        len(identity),
        lambda x, y: combine(x, y) if fits(x) else unmatched(x, y),
        lambda values: identity if fits(values) else values,
    )
    return te.comm_reducer(combine, lambda *_: identity)
'''
BUILT_IN = {"addi": "sum", "addf": "sum", "minsi": "min", "minui": "min"}
BUILT_IN |= {"maxsi": "max", "maxui": "max"}


@dataclass(frozen=True)
class Tensor:
    name: str
    element: str
    shape: tuple[int, ...]
    unsigned: bool = False

    @property
    def dtype(self) -> str:
        return dtype_of(self.element, self.unsigned)

    def at(self, indices: Sequence[str]) -> Scalar:
        return Scalar(f"{self.name}[{', '.join(indices) or '()'}]", self.element, self.unsigned)


@dataclass
class Source:
    """Python whose `define()` gives a module, and whose `schedule()`, if any, binds its loops."""

    text: str
    inputs: list[Array]
    outputs: list[Array]
    is_relax: bool
    # Parameters after the outputs, for results that nothing reads.
    spares: Sequence[Tensor] = ()


def indices_of(shape: tuple[int, ...]) -> list[str]:
    return [f"i{axis}" for axis in range(len(shape))]


def _combine(op: Op, members: list[Scalar]) -> list[Scalar]:
    pairs = iter(
        (member._replace(text=f"x[{n}]"), member._replace(text=f"y[{n}]"))
        for n, member in enumerate(members)
    )
    results = []
    for name in op.attributes["combiners"]:
        x, y = next(pairs)
        if name.startswith("arg"):
            i, j = next(pairs)
            results += scalars.indexed(name, x, i, y, j)
        else:
            results.append(scalars.binary(name, x, y).taken_as(x.unsigned))
    return results


class Printer:
    """Prints the ops that some store needs. A route says how a computation is bound to a name."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.lines: list[str] = []
        self.helpers: list[str] = []
        self.tensors: dict[Value, Tensor] = {}
        self.inputs: list[Array] = []
        self.outputs: list[tuple[Array, Tensor]] = []
        self.ops: list[Op] = []
        self.used: set[Value] = set()
        for op in reversed(simplify(program)):
            if op.name == "store" or self.used.intersection(op.results):
                self.ops.insert(0, op)
                self.used.update(op.operands)
        if not self.ops:
            raise Failure("refused", "TVM compiles nothing for a program that stores nothing")

    def bind(self, results: list[Tensor], operands: Sequence[Tensor], computation: str) -> None:
        raise NotImplementedError

    def translate(self) -> None:
        for op in self.ops:
            results = translate(self, op)
            self.tensors.update(zip(op.results, results, strict=True))

    def text(self, imports: str, *functions: tuple[str, list[str]]) -> str:
        bodies = [
            f"def {head}:\n" + textwrap.indent("\n".join(lines), "    ") + "\n"
            for head, lines in functions
        ]
        return "\n\n".join([f"import tvm\nfrom tvm import {imports}\n", *self.helpers, *bodies])

    def operands(self, op: Op) -> list[Tensor]:
        return [self.tensors[each] for each in op.operands]

    def compute(
        self, name: str, shape: tuple[int, ...], operands: Sequence[Tensor], body: Scalar
    ) -> Tensor:
        result = Tensor(name, body.element, shape, body.unsigned)
        self.bind([result], operands, _te_compute(result, body.text))
        return result

    def pointwise(self, op: Op, body: Scalar) -> list[Tensor]:
        (result,) = op.results
        return [self.compute(f"v{result.number}", result.type.shape, self.operands(op), body)]

    def elementwise(self, op: Op) -> list[Tensor]:
        operands = [each.at(indices_of(each.shape)) for each in self.operands(op)]
        return self.pointwise(op, scalars.elementwise(op, operands))

    def on_load(self, op: Op) -> list[Tensor]:
        self.inputs.append(array := Array.of(op))
        return [Tensor(array.name, array.element, array.shape)]

    def on_store(self, op: Op) -> list[Tensor]:
        (tensor,) = self.operands(op)
        array = Array.of(op, tensor.unsigned)
        taken = [each.name for each in self.inputs] + [each.name for _, each in self.outputs]
        if tensor.name in taken:
            body = tensor.at(indices_of(tensor.shape))
            tensor = self.compute(array.name, tensor.shape, [tensor], body)
        self.outputs.append((array, tensor))
        return []

    def on_convert(self, op: Op) -> list[Tensor]:
        return self.operands(op)

    on_keep = on_scalar = on_convert

    def on_iota(self, op: Op) -> list[Tensor]:
        index, element = f"i{op.attributes['axis']}", op.results[0].type.element
        return self.pointwise(
            op, scalars.cast("trunci", Scalar(f'{index}.astype("int32")', "i32"), element)
        )

    def on_broadcast(self, op: Op) -> list[Tensor]:
        indices = indices_of(op.results[0].type.shape)
        del indices[op.attributes["axis"]]
        return self.pointwise(op, self.operands(op)[0].at(indices))

    def on_splat(self, op: Op) -> list[Tensor]:
        return self.pointwise(op, self.operands(op)[0].at([]))

    def on_transpose(self, op: Op) -> list[Tensor]:
        order = op.attributes["order"]
        indices = [f"i{order.index(axis)}" for axis in range(len(order))]
        return self.pointwise(op, self.operands(op)[0].at(indices))

    def on_flip(self, op: Op) -> list[Tensor]:
        (x,), axis = self.operands(op), op.attributes["axis"]
        indices = indices_of(x.shape)
        indices[axis] = f"{x.shape[axis] - 1} - i{axis}"
        return self.pointwise(op, x.at(indices))

    def on_reshape(self, op: Op) -> list[Tensor]:
        (x,), shape = self.operands(op), op.results[0].type.shape
        flat = " + ".join(f"i{axis} * {math.prod(shape[axis + 1 :])}" for axis in range(len(shape)))
        indices = [
            f"({flat}) // {math.prod(x.shape[axis + 1 :])} % {extent}"
            for axis, extent in enumerate(x.shape)
        ]
        return self.pointwise(op, x.at(indices))

    def on_join(self, op: Op) -> list[Tensor]:
        *indices, last = indices_of(op.results[0].type.shape)
        first, second = (each.at(indices) for each in self.operands(op))
        return self.pointwise(op, scalars.select(f"{last} < 1", first, second))

    def on_split(self, op: Op) -> list[Tensor]:
        (x,), shape = self.operands(op), op.results[0].type.shape
        return [
            self.compute(f"v{half.number}", shape, [x], x.at([*indices_of(shape), str(position)]))
            if half in self.used
            else x
            for position, half in enumerate(op.results)
        ]

    def on_gather(self, op: Op) -> list[Tensor]:
        (x, at), axis = self.operands(op), op.attributes["axis"]
        indices = indices_of(at.shape)
        indices[axis] = f"{at.at(indices).taken_as(False).text} % {x.shape[axis]}"
        return self.pointwise(op, x.at(indices))

    def on_reduce(self, op: Op) -> list[Tensor]:
        names, shape = op.attributes["combiners"], op.results[0].type.shape
        axis, indices = f"k{op.results[0].number}", indices_of(shape)
        indices.insert(op.attributes["axis"], axis)
        self.lines.append(f'{axis} = te.reduce_axis((0, {op.attributes["extent"]}), "k")')

        # TVM's scheduler takes the first of two members for a signed index.
        unsigned = len(op.operands) == 1 and names[0] in scalars.UNSIGNED
        members = [each.at(indices).taken_as(unsigned) for each in self.operands(op)]
        if len(members) == 1 and names[0] in BUILT_IN:
            body = f"te.{BUILT_IN[names[0]]}({members[0].text}, {axis})"
        else:
            body = f"{self._reducer(op, members)}(({_listed(members)}), {axis})"
        results = [
            Tensor(f"v{value.number}", member.element, shape, member.unsigned)
            for value, member in zip(op.results, members, strict=True)
        ]
        self.bind(results, self.operands(op), _te_compute(results[0], body))
        return results

    def _reducer(self, op: Op, members: list[Scalar]) -> str:
        if REDUCER not in self.helpers:
            self.helpers.append(REDUCER)
        neutral = [
            scalars.constant(bits, member.element, member.unsigned)
            for bits, member in zip(identities(op), members, strict=True)
        ]
        name, combined = f"combine{op.results[0].number}", _listed(_combine(op, members))
        self.lines.append(
            f"{name} = reducer(\n    lambda x, y: ({combined}),\n    {_listed(neutral)}\n)"
        )
        return name


def _listed(items: list[Scalar]) -> str:
    return " ".join(f"{each.text}," for each in items)


def _te_compute(result: Tensor, body: str) -> str:
    head = f"lambda {', '.join(indices_of(result.shape))}".rstrip()
    return f'te.compute({result.shape}, {head}: {body}, name="{result.name}")'
