"""A kernel as text, and its parameters: a pointer for each access to global memory, and scalars."""

import re
from dataclasses import dataclass

from lanesmith_adapter import Op, Pointer, Program, Type

from . import layouts

KERNEL = "kernel"
# All that the JIT tells the compiler about a pointer or an integer.
ALIGNMENT = 16
INPUTS, OUTPUTS = ("load", "load_at"), ("store", "store_at", "atomic")


@dataclass(frozen=True, order=True)
class Parameter:
    # "in" or "out" for a pointer, and "v" for a scalar, which has the name of its value.
    prefix: str
    number: int
    element: str
    # An offset in the buffer, or the scalar.
    value: int
    is_aligned: bool = True

    @staticmethod
    def of(op: Op) -> "Parameter":
        fields = op.attributes
        if op.name == "argument":
            return Parameter(
                "v", op.results[0].number, "i32", fields["value"], "divisible" in fields
            )
        prefix, values = ("out", op.operands) if op.name in OUTPUTS else ("in", op.results)
        return Parameter(prefix, fields["number"], values[0].type.element, fields["offset"])

    @property
    def name(self) -> str:
        return f"{self.prefix}{self.number}"

    @property
    def is_pointer(self) -> bool:
        return self.prefix != "v"

    @property
    def is_output(self) -> bool:
        return self.prefix == "out"

    @property
    def argument(self) -> Pointer | bytes:
        if not self.is_pointer:
            return self.value.to_bytes(4, "little", signed=True)
        return Pointer("output" if self.is_output else "input", self.value)


def parameters(program: Program) -> dict[str, list[Parameter]]:
    """Each function takes its own and those of its callees."""
    found: dict[str, list[Parameter]] = {}
    for name, body in program.functions.items():
        own = {Parameter.of(op) for op in body.walk() if op.name in (*INPUTS, *OUTPUTS, "argument")}
        own.update(*(found[op.attributes["callee"]] for op in body.walk() if op.name == "call"))
        found[name] = sorted(own)
    return found


def signature(taken: list[Parameter]) -> dict[str, str]:
    return {each.name: "*" * each.is_pointer + re.sub("^f", "fp", each.element) for each in taken}


def aligned(taken: list[Parameter]) -> list[int]:
    return [position for position, each in enumerate(taken) if each.is_aligned]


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
        found = {}
        for op in self.program.walk():
            if op.name in OUTPUTS:
                type_ = op.operands[0].type
                row = Type(type_.element, (1, op.attributes.get("length", type_.size)))
                has_copies = op.name == "store" and self.language != "triton"
                found[op.attributes["number"]] = layouts.with_copies(type_) if has_copies else row
        return dict(sorted(found.items()))
