"""Reads a reduction's layout as a choice of threads, since TVM has no layouts."""

import itertools
import math
from dataclasses import dataclass

from lanesmith_adapter import Op

MOST_IN_Z = 64


@dataclass
class Dimension:
    """One of threadIdx.x, y and z."""

    reduces: bool
    extent: int


def dimensions_of(reduce: Op, threads: int) -> list[Dimension]:
    type_, axis = reduce.operands[0].type, reduce.attributes["axis"]
    # A layout says nothing of a count of threads that is no power of two.
    if reduce.attributes["allreduce"] or threads.bit_count() > 1:
        row = min(type_.shape[axis], threads)
        groups = min(threads // row, reduce.results[0].type.size)
        found = [Dimension(True, row), Dimension(False, groups)]
    else:
        # Each run of thread bits along the axis, or across it, is a dimension.
        kinds = [bool(basis[axis]) for basis in type_.layout.lane + type_.layout.warp if any(basis)]
        found = [Dimension(kind, 1 << len(list(run))) for kind, run in itertools.groupby(kinds)]
        while len(found) > 3 or (len(found) == 3 and found[2].extent > MOST_IN_Z):
            last = found.pop()
            found[-2].extent *= last.extent

    # Only as many threads as the elements need, so that any number of them comes up.
    left = reduce.attributes["extent"]
    for dimension in found:
        if dimension.reduces:
            dimension.extent = min(dimension.extent, left)
            left = math.ceil(left / dimension.extent)
    return found


def rows_per_thread(reduce: Op, dimensions: list[Dimension]) -> int:
    """More than one puts the all-reduce in a loop."""
    layout, axis = reduce.operands[0].type.layout, reduce.attributes["axis"]
    held = 1 << sum(any(basis) and not basis[axis] for basis in layout.register)
    groups = math.prod(each.extent for each in dimensions if not each.reduces)
    return max(min(held, reduce.results[0].type.size // groups), 1)
