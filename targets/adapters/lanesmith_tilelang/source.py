"""A kernel as text, and its parameters."""

from dataclasses import dataclass

from lanesmith_adapter import Op, Pointer, Program

from .expressions import Scalar

KERNEL = "kernel"
STATED = "layouts"


@dataclass(frozen=True)
class Parameter:
    name: str
    # The op that it is for.
    op: Op
    like: Scalar
    # Empty for a scalar.
    shape: tuple[int, ...] = ()
    # Only for a tensor whose rows are padded.
    strides: tuple[int, ...] = ()

    @property
    def is_output(self) -> bool:
        return self.name.startswith("out")

    @property
    def argument(self) -> Pointer | bytes:
        if not self.shape:
            return int(self.op.attributes["value"]).to_bytes(4, "little", signed=True)
        return Pointer("output" if self.is_output else "input", self.op.attributes["offset"])

    @property
    def declaration(self) -> str:
        dtype = f"T.{self.like.dtype}"
        if self.strides:
            return f"{self.name}: T.StridedTensor({self.shape}, {self.strides}, {dtype})"
        return f"{self.name}: {f'T.Tensor({self.shape}, {dtype})' if self.shape else dtype}"


@dataclass
class Source:
    text: str
    parameters: list[Parameter]
    program: Program
