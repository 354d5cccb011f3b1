"""Rewrites a program into what Pallas takes."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from lanesmith_adapter import Failure, Layout, Op, Program, Type, Value
from lanesmith_adapter.dispatch import ELEMENTWISE
from lanesmith_adapter.program import width_of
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


def _through_buffer(rewriter: Rewriter, value: Value, result: Type) -> Value:
    """Mosaic GPU converts between only a few layouts in registers."""
    buffer = rewriter.add("alloc", replace(value.type, kind="buffer", space="shared"))
    rewriter.keep(Op("write", [value, buffer]))
    return rewriter.add("read", result, buffer)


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
        if not op.operands[0].type.shape:
            return op.operands
        pairs = zip(op.operands, op.results, strict=True)
        return [_through_buffer(self, value, self._new(result).type) for value, result in pairs]

    def on_scalar(self, op: Op) -> list[Value]:
        return op.operands

    def on_iota(self, op: Op) -> list[Value]:
        type_, axis = op.results[0].type, op.attributes["axis"]
        new = self._new(op.results[0]).type
        if type_.shape[axis] == 1:
            return [self.add("constant", new, bits=0)]
        return [self.add("iota", new, axis=axis - type_.shape[:axis].count(1) * (new != type_))]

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


def _loaded_layout(type_: Type) -> Hashable:
    """Stands for the tiled layout that a load of this type gets."""
    return type_.shape, type_.layout, width_of(type_.element)


class LayoutMatcher(Rewriter):
    """One linear layout has several tiled ones, and an op needs the same for all its operands."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        # By a value's number. A scalar has none, and a splat fits any.
        self._layouts: dict[int, Hashable] = {}

    def _as_loaded(self, value: Value) -> Value:
        if not value.type.shape or self._layouts.get(value.number) == _loaded_layout(value.type):
            return value
        if value.number not in self._layouts:
            value = self.add("layout_cast", value.type, value)
        else:
            value = _through_buffer(self, value, value.type)
        self._layouts[value.number] = _loaded_layout(value.type)
        return value

    def _held(self, values: list[Value]) -> set[Hashable]:
        return {self._layouts[each.number] for each in values if each.number in self._layouts}

    def on_load(self, op: Op) -> list[Value]:
        if (result := op.results[0]).type.shape:
            self._layouts[result.number] = _loaded_layout(result.type)
        return self.keep(op)

    on_read = on_iota = on_load

    def on_store(self, op: Op) -> list[Value]:
        value, *rest = op.operands
        value = value if value.number in self._layouts else self._as_loaded(value)
        if op.results and op.results[0].type.shape:
            self._layouts[op.results[0].number] = self._layouts[value.number], op.attributes["axis"]
        return self.keep(replace(op, operands=[value, *rest]))

    on_write = on_reduce = on_store

    def otherwise(self, op: Op) -> list[Value]:
        if op.name not in ELEMENTWISE:
            return self.keep(op)
        if len(self._held(op.operands)) > 1:
            condition = op.operands[: op.name == "select"]
            if self._held(condition) - {_loaded_layout(op.results[0].type)}:
                raise Failure("refused", "the adapter cannot change the layout of a condition")
            others = map(self._as_loaded, op.operands[len(condition) :])
            op = replace(op, operands=[*condition, *others])
        for layout in self._held(op.operands):
            self._layouts[op.results[0].number] = layout
        return self.keep(op)


def simplify(program: Program) -> Program:
    return LayoutMatcher(Simplifier(program).run()).run()
