"""A kernel as text, and the pointers that it takes: one for each load and each store."""

import re
from dataclasses import dataclass

from lanesmith_adapter import Op, Pointer, Program, Type

from . import layouts

KERNEL = "kernel"
# All that the JIT tells the compiler about a pointer.
ALIGNMENT = 16


@dataclass(frozen=True, order=True)
class Parameter:
    is_output: bool
    number: int
    offset: int
    element: str

    @staticmethod
    def of(op: Op) -> "Parameter":
        element = (op.operands or op.results)[0].type.element
        return Parameter(
            op.name == "store", op.attributes["number"], op.attributes["offset"], element
        )

    @property
    def name(self) -> str:
        return f"{'out' if self.is_output else 'in'}{self.number}"

    @property
    def pointer(self) -> Pointer:
        return Pointer("output" if self.is_output else "input", self.offset)


def parameters(program: Program) -> dict[str, list[Parameter]]:
    """Each function takes its own pointers and those of its callees."""
    found: dict[str, list[Parameter]] = {}
    for name, body in program.functions.items():
        own = {Parameter.of(op) for op in body.walk() if op.name in ("load", "store")}
        own.update(*(found[op.attributes["callee"]] for op in body.walk() if op.name == "call"))
        found[name] = sorted(own)
    return found


def signature(pointers: list[Parameter]) -> dict[str, str]:
    return {each.name: "*" + re.sub("^f", "fp", each.element) for each in pointers}


def function_name(program: Program, name: str) -> str:
    """A case's own names could be words of Python or of PTX."""
    return KERNEL if name in program.kernels else f"callee_{name}"


@dataclass
class Source:
    # "ttgir", "triton" or "gluon".
    language: str
    text: str
    program: Program

    @property
    def file_name(self) -> str:
        return "kernel.ttgir" if self.language == "ttgir" else "kernel.py"

    @property
    def parameters(self) -> list[Parameter]:
        return parameters(self.program)[self.program.kernels[0]]

    def changes_block_bases(self) -> bool:
        conversions = (op for op in self.program.walk() if op.name == "convert")
        return any(
            op.operands[0].type.layout.block != op.results[0].type.layout.block
            for op in conversions
        )

    def stored(self) -> dict[int, Type]:
        """By the number of its store, what an output holds: copies by elements."""
        stores = [op for op in self.program.walk() if op.name == "store"]
        types = {op.attributes["number"]: op.operands[0].type for op in stores}
        if self.language == "triton":
            return {number: Type(t.element, (1, t.size)) for number, t in sorted(types.items())}
        return {number: layouts.with_copies(t) for number, t in sorted(types.items())}
