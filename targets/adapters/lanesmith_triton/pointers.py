"""Spells the sums, choices and loop-carried values of offsets as those of pointers."""

from collections.abc import Iterator

from lanesmith_adapter import Op, Program, Value
from lanesmith_adapter.program import width_of

from .expressions import dtype, name_of
from .source import Parameter

# Each choice doubles the text.
DEEPEST = 6


def offsets_of(access: Op) -> Value:
    return access.operands[access.name != "load_at"]


class Pointers:
    def __init__(self, program: Program, api: str) -> None:
        self.api = api
        self.definitions = {value.number: op for op in program.walk() for value in op.results}
        # The variables in which loops carry pointers, by the offsets and the array.
        self.carried: dict[tuple[int, str], str] = {}

    def _terms(self, offsets: Value, depth: int = DEEPEST) -> Iterator[int]:
        yield offsets.number
        op = self.definitions.get(offsets.number)
        if depth and op and op.name in ("addi", "select"):
            for operand in op.operands[-2:]:
                yield from self._terms(operand, depth - 1)

    def spelled(
        self, offsets: Value, base: str, depth: int = DEEPEST, is_term: bool = False
    ) -> str:
        if name := self.carried.get((offsets.number, base)):
            return name
        op = self.definitions.get(offsets.number) if depth else None
        if op and op.name == "addi":
            first, second = op.operands
            if any((term, base) in self.carried for term in self._terms(second)):
                first, second = second, first
            return f"{self.spelled(first, base, depth - 1, is_term=True)} + {name_of(second)}"
        if op and op.name == "select":
            choices = ", ".join(self.spelled(each, base, depth - 1) for each in op.operands[1:])
            return f"{self.api}.where({name_of(op.operands[0])}, {choices})"
        # The next term makes a tensor of it.
        if op and op.name == "broadcast" and is_term and not op.operands[0].type.shape:
            offsets = op.operands[0]
        return f"{base} + {name_of(offsets)}"

    @staticmethod
    def _through_bytes(access: Op) -> str:
        array = Parameter.of(access)
        steps = f"{name_of(offsets_of(access))} * {width_of(array.element) // 8}"
        moved = f"{array.name}.to(tl.pointer_type(tl.int8)) + {steps}"
        return f"({moved}).to(tl.pointer_type({dtype(array.element)}))"

    def of(self, access: Op) -> str:
        if "as_bytes" in access.attributes:
            return self._through_bytes(access)
        depth = DEEPEST if "pointers" in access.attributes else 0
        return self.spelled(offsets_of(access), Parameter.of(access).name, depth)

    def carry(self, loop: Op) -> tuple[str, str]:
        """The statements that start and that advance the pointers which the loop is to carry."""
        body = loop.blocks[0]
        wanted = [
            (Parameter.of(access).name, argument, start, following)
            for access in body.walk()
            if "pointers" in access.attributes and "as_bytes" not in access.attributes
            for argument, start, following in zip(
                body.arguments[1:], loop.operands[3:], body.results, strict=True
            )
            if argument.number in self._terms(offsets_of(access))
        ]
        if not wanted:
            return "", ""
        starts = ", ".join(self.spelled(start, base) for base, _, start, _ in wanted)
        names = {(each.number, base): f"{base}_{name_of(each)}" for base, each, _, _ in wanted}
        self.carried.update(names)
        advanced = ", ".join(self.spelled(following, base) for base, _, _, following in wanted)
        variables = ", ".join(names.values())
        return f"{variables} = {starts}", f"{variables} = {advanced}"
