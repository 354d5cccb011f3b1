"""Rewrites a program into what Pallas takes."""

from collections.abc import Iterator
from dataclasses import replace

from lanesmith_adapter import Failure, Layout, Op, Program, Type, Value
from lanesmith_adapter.rewrite import Rewriter


def parts_of(program: Program) -> Iterator[Program]:
    """Each store alone, with the ops that lead to it."""
    body = program.functions[kernel := program.kernels[0]]
    for end, last in enumerate(body.ops):
        if last.name != "store":
            continue
        ops, needed = [last], set(last.operands)
        for op in reversed(body.ops[:end]):
            if needed.intersection(op.operands[1:] if op.name == "write" else op.results):
                ops.append(op)
                needed.update(op.operands)
        yield replace(program, functions={kernel: replace(body, ops=ops[::-1])})


def _kin_of_single_elements(program: Program) -> set[int]:
    """The numbers of the values that ops tie to a tensor with axes and only one element."""
    ties = [op.operands + op.results for op in program.walk()]
    found = {x.number for tie in ties for x in tie if x.type.shape and x.type.size == 1}
    while (
        more := {x.number for tie in ties if any(x.number in found for x in tie) for x in tie}
        - found
    ):
        found |= more
    return found


def _squeezed(type_: Type) -> Type:
    def kept(numbers: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(n for n, extent in zip(numbers, type_.shape, strict=True) if extent > 1)

    layout = Layout(*(tuple(map(kept, bases)) for bases in type_.layout))
    return replace(type_, shape=kept(type_.shape), layout=layout)


class Simplifier(Rewriter):
    """Pallas gives no layout to an array of one element. So that becomes a scalar, and the tensors
    that lead to it lose their axes of extent 1."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._to_squeeze = _kin_of_single_elements(program)

    def _new(self, value: Value) -> Value:
        if value.number not in self._to_squeeze:
            return value
        return replace(value, type=_squeezed(value.type))

    def otherwise(self, op: Op) -> list[Value]:
        return self.keep(replace(op, results=list(map(self._new, op.results))))

    def on_convert(self, op: Op) -> list[Value]:
        """Mosaic GPU converts between only a few layouts in registers. A scalar has none."""
        if not op.operands[0].type.shape:
            return op.operands
        results = []
        for value, result in zip(op.operands, op.results, strict=True):
            buffer = self.add("alloc", replace(value.type, kind="buffer", space="shared"))
            self.keep(Op("write", [value, buffer]))
            results += self.keep(Op("read", [buffer], [self._new(result)]))
        return results

    def on_reduce(self, op: Op) -> list[Value]:
        """Each member of a tuple is a reduction of its own."""
        if not op.attributes["combiners"]:
            raise Failure("refused", "Pallas has no reduction with a combiner of one's own")
        results, axis = list(map(self._new, op.results)), op.attributes["axis"]
        if op.results[0].number in self._to_squeeze:
            if results[0].type.shape == op.operands[0].type.shape:
                return op.operands
            axis -= op.results[0].type.shape[:axis].count(1)
        for name, x, result in zip(op.attributes["combiners"], op.operands, results, strict=True):
            self.keep(Op("reduce", [x], [result], {"axis": axis, "combiners": [name]}))
        return results
