"""A program's inputs and outputs as NumPy arrays, for reproducers that are written in Python."""

import math
import textwrap
from dataclasses import dataclass

from .answers import Pointer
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
        return _assignment(
            self.name, self._numbers(values) if values else [0], self.dtype, self.shape
        )

    def comparison(self, data: Data) -> list[str]:
        """The statements that hold an output, or each copy of it, to the expected values."""
        if not (wanted := data.outputs[self.number]):
            return []
        numbers, dtype = self._numbers(wanted), "float64" if is_float(self.element) else self.dtype
        for index, center, _ in wanted.inexact:
            numbers[index] = center
        both = f'np.broadcast_arrays(np.asarray({self.name}, "{dtype}"), expected)'
        check = f"np.testing.assert_array_equal(*{both})"
        if wanted.inexact:
            bound = max(radius for _, _, radius in wanted.inexact)
            check = f"np.testing.assert_allclose(*{both}, rtol=0, atol={bound})"
        return [_assignment("expected", numbers, dtype, self.shape), check]

    def _numbers(self, values: Values) -> list[int | float]:
        return [bits if self.unsigned else number_from(bits, self.element) for bits in values.bits]


def _assignment(name: str, numbers: list[int | float], dtype: str, shape: tuple[int, ...]) -> str:
    """One value is written once, since reduced inputs mostly have only one."""
    texts = [
        repr(each)
        if math.isfinite(each)
        else f"{each}".replace("inf", "np.inf").replace("nan", "np.nan")
        for each in numbers
    ]
    text = f'np.array([{", ".join(texts)}], "{dtype}").reshape({shape})'
    if len(set(texts)) == 1:
        text = f'np.full({shape}, {texts[0]}, "{dtype}")'
    return textwrap.fill(f"{name} = {text}", 96, subsequent_indent="    ", break_on_hyphens=False)
