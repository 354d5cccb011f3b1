"""Moves a kernel's arrays to where Mosaic GPU takes them to be: at multiples of 256 bytes."""

import math

from lanesmith_adapter import Compiled, Kernel, Pointer
from lanesmith_adapter.arrays import Array
from lanesmith_adapter.program import width_of

ALIGNMENT = 256
# An output takes along its guard zone and what it was filled with, so that a bad store still shows.
GUARD_BYTES = 64
PIECE_BYTES, THREADS = 16, 128
COPY = """
.visible .entry lanesmith_copy(.param .u64 from, .param .u64 to, .param .u32 pieces)
{
	.reg .pred %done;
	.reg .b32 %piece, %thread, %pieces;
	.reg .b64 %from, %to, %low, %high;
	mov.u32 %piece, %ctaid.x;
	mov.u32 %thread, %tid.x;
	mad.lo.u32 %piece, %piece, 128, %thread;
	ld.param.u32 %pieces, [pieces];
	setp.ge.u32 %done, %piece, %pieces;
	@%done ret;
	ld.param.u64 %from, [from];
	ld.param.u64 %to, [to];
	mad.wide.u32 %from, %piece, 16, %from;
	mad.wide.u32 %to, %piece, 16, %to;
	ld.v2.b64 {%low, %high}, [%from];
	st.v2.b64 [%to], {%low, %high};
	ret;
}
"""


class Staging:
    def __init__(self) -> None:
        self._before: list[Kernel] = []
        self._after: list[Kernel] = []
        self._bytes = 0

    def place(self, array: Array, copies: int = 1) -> Pointer:
        if array.offset % ALIGNMENT == 0:
            return array.pointer
        size = copies * math.prod(array.shape) * width_of(array.element) // 8
        pieces = math.ceil((size + GUARD_BYTES * array.is_output) / PIECE_BYTES)
        aligned = Pointer("temporaries", self._bytes)
        self._bytes += math.ceil(pieces * PIECE_BYTES / ALIGNMENT) * ALIGNMENT
        self._before.append(_copy(array.pointer, aligned, pieces))
        self._after += [_copy(aligned, array.pointer, pieces)] * array.is_output
        return aligned

    def around(self, ptx: str, kernel: Kernel, copies: list[int]) -> Compiled:
        return Compiled(ptx + COPY, [*self._before, kernel, *self._after], copies, self._bytes)


def _copy(source: Pointer, destination: Pointer, pieces: int) -> Kernel:
    arguments: list[Pointer | bytes] = [source, destination, pieces.to_bytes(4, "little")]
    return Kernel("lanesmith_copy", (THREADS, 1, 1), arguments, (math.ceil(pieces / THREADS), 1, 1))
