"""A program's inputs and outputs as NumPy arrays, for reproducers that are written in Python."""

import math
from dataclasses import dataclass

from .answers import Pointer
from .comparison import list_of, print_check, wrapped
from .program import Data, Op, Values, is_float, number_from, width_of


def dtype_of(element: str, unsigned: bool = False) -> str:
    if is_float(element):
        return element.replace("f", "float")
    return "bool" if element == "i1" else f"{'u' * unsigned}int{width_of(element)}"


@dataclass(frozen=True)
class Array:
    """What a load reads or a store writes."""

    is_output: bool
    number: int
    offset: int
    element: str
    shape: tuple[int, ...]
    unsigned: bool = False

    @staticmethod
    def of(op: Op, unsigned: bool = False) -> "Array":
        type_ = (op.operands or op.results)[0].type
        number, offset = op.attributes["number"], op.attributes["offset"]
        return Array(op.name == "store", number, offset, type_.element, type_.shape, unsigned)

    @property
    def name(self) -> str:
        return f"{'out' if self.is_output else 'in'}{self.number}"

    @property
    def dtype(self) -> str:
        return dtype_of(self.element, self.unsigned)

    @property
    def pointer(self) -> Pointer:
        return Pointer("output" if self.is_output else "input", self.offset)

    def definition(self, data: Data) -> str:
        """The statement that gives an input its values."""
        values = data.inputs[self.number]
        numbers = self._numbers(values) if values else [0] * math.prod(self.shape)
        array = f'np.array({list_of(numbers)}, "{self.dtype}").reshape({self.shape})'
        return wrapped(f"{self.name} = {array}")

    def comparison(self, data: Data) -> list[str]:
        """The statements that hold an output, or each copy of it, to the expected values."""
        wanted = data.outputs[self.number]
        return [print_check(self.name, self._numbers(wanted), wanted)] if wanted else []

    def _numbers(self, values: Values) -> list[int | float]:
        return [bits if self.unsigned else number_from(bits, self.element) for bits in values.bits]
