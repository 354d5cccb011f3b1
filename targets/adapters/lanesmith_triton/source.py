"""A kernel as text, and its parameters: a pointer for each access to global memory, and scalars."""

import re
from dataclasses import dataclass
from typing import Literal

from triton.backends.nvidia.compiler import CUDAOptions

from lanesmith_adapter import Op, Pointer, Program, Type
from lanesmith_adapter.program import width_of

from . import layouts
from .gpus import Gpu

KERNEL = "kernel"
# The message of the assertion that follows a call of the library.
PROMISE = "the result must have the type of the operand"
# All that the JIT tells the compiler about a pointer or an integer.
ALIGNMENT = 16
INPUTS, OUTPUTS = ("load", "load_at"), ("store", "store_at", "atomic", "handover")
BUFFERS: dict[str, Literal["input", "output", "temporaries"]] = {
    "in": "input",
    "mail": "temporaries",
    "out": "output",
}


@dataclass(frozen=True, order=True)
class Parameter:
    # One of BUFFERS for a pointer, and "v" for a scalar, which has the name of its value.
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
        # The output of a handover is its flags.
        element = "i32" if op.name == "handover" else values[0].type.element
        return Parameter(prefix, fields["number"], element, fields["offset"])

    @staticmethod
    def mailboxes_of(handover: Op) -> "Parameter":
        fields, element = handover.attributes, handover.results[0].type.element
        return Parameter("mail", fields["number"], element, fields["mailboxes"])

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
        return Pointer(BUFFERS[self.prefix], self.value)


def parameters(program: Program) -> dict[str, list[Parameter]]:
    """Each function takes its own and those of its callees."""
    found: dict[str, list[Parameter]] = {}
    for name, body in program.functions.items():
        own = {Parameter.of(op) for op in body.walk() if op.name in (*INPUTS, *OUTPUTS, "argument")}
        own.update(Parameter.mailboxes_of(op) for op in body.walk() if op.name == "handover")
        own.update(*(found[op.attributes["callee"]] for op in body.walk() if op.name == "call"))
        found[name] = sorted(own)
    return found


def signature(taken: list[Parameter]) -> dict[str, str]:
    return {each.name: "*" * each.is_pointer + re.sub("^f", "fp", each.element) for each in taken}


def aligned(taken: list[Parameter]) -> list[int]:
    return [position for position, each in enumerate(taken) if each.is_aligned]


def has_markers(program: Program) -> bool:
    return any(op.name == "record" for op in program.walk())


def function_name(program: Program, name: str) -> str:
    """A case's own names could be words of Python or of PTX."""
    return KERNEL if name in program.kernels else f"callee_{name}"


@dataclass
class Source:
    # "ttgir", "triton" or "gluon".
    language: str
    text: str
    program: Program
    # Triton starts after the stage that a file's extension names. So TTGIR in a file of TTIR goes
    # through the passes that optimise layouts, and its conversion keeps the layouts that it finds.
    enters_early: bool = False

    @property
    def file_name(self) -> str:
        if self.language != "ttgir":
            return "kernel.py"
        return "kernel.ttir" if self.enters_early else "kernel.ttgir"

    @property
    def parameters(self) -> list[Parameter]:
        return parameters(self.program)[self.program.kernels[0]]

    @property
    def options(self) -> dict[str, int]:
        """Those of a launch."""
        program = self.program
        hints = {k: bool(v) if k.startswith("enable") else v for k, v in program.hints.items()}
        gpu = Gpu(program.arch)
        if hints.pop("clc", False) and self._can_take_over_programs():
            hints["clc"] = True
        if gpu.is_amd and "maxnreg" in hints:
            # Both leave a thread fewer registers.
            hints["waves_per_eu"] = 256 // hints.pop("maxnreg")
        # Where layouts are stated, two warps of the program are one of 64 lanes.
        warps = (
            program.warps if self.language == "triton" else max(program.warps * 32 // gpu.lanes, 1)
        )
        return {"num_warps": warps, "num_ctas": program.ctas, **hints}

    def _can_take_over_programs(self) -> bool:
        """Triton wants one CTA, and one block with every program id. A program that waits for
        another would hang if it had taken that one over."""
        program = self.program
        return (
            program.arch == "sm_100"
            and self.language == "triton"
            and hasattr(CUDAOptions, "clc")
            and len(program.functions) == program.ctas == 1
            and not any(
                op.name == "handover" or "early_return" in op.attributes for op in program.walk()
            )
        )

    @property
    def attributes(self) -> dict[tuple[int], list[list[object]]]:
        """What the JIT tells the compiler of each parameter, by its position."""
        is_amd, found = Gpu(self.program.arch).is_amd, {}
        for position, each in enumerate(self.parameters):
            if each.is_aligned:
                small: list[list[object]] = [["tt.pointer_range", 32]] * (
                    is_amd and each.is_pointer
                )
                found[(position,)] = [["tt.divisibility", ALIGNMENT], *small]
        return found

    def mailboxes_end(self) -> int:
        ends = (
            op.attributes["mailboxes"]
            + self.program.programs
            * op.results[0].type.size
            * width_of(op.results[0].type.element)
            // 8
            for op in self.program.walk()
            if op.name == "handover"
        )
        return max(ends, default=0)

    def changes_block_bases(self) -> bool:
        conversions = (op for op in self.program.walk() if op.name == "convert")
        return any(
            op.operands[0].type.layout.block != op.results[0].type.layout.block
            for op in conversions
        )

    def writers(self) -> dict[int, Op]:
        """By the number of its output."""
        return {op.attributes["number"]: op for op in self.program.walk() if op.name in OUTPUTS}

    def stored(self) -> dict[int, Type]:
        """By its number, what one program stores to an output: copies by elements."""
        found = {}
        for number, op in self.writers().items():
            type_ = op.operands[0].type
            length = self.program.programs if op.name == "handover" else type_.size
            row = Type(type_.element, (1, op.attributes.get("length", length)))
            has_copies = op.name == "store" and self.language != "triton"
            found[number] = layouts.with_copies(type_) if has_copies else row
        return dict(sorted(found.items()))
