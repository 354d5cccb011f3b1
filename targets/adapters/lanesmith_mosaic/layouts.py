"""Translates a linear layout to a tiled one over the 4 warps of a warpgroup."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lanesmith_adapter import Type
from lanesmith_adapter.program import width_of

LANE_BITS, WARP_BITS = 5, 2
# Mosaic GPU takes time for each register, so copies give way where a thread would hold more.
MOST_REGISTER_BITS = 5
MOST_VECTOR_WIDTH = 128


class Bit(NamedTuple):
    """One bit of one coordinate of a tensor."""

    axis: int
    place: int


class Replicated(NamedTuple):
    times: int

    def __repr__(self) -> str:
        return f"plgpu.Replicated({self.times})"


Dims = tuple[int | Replicated, ...]


@dataclass
class Tiled:
    """The arguments of a canonical TiledLayout. The last dimension is the vector."""

    tiles: tuple[tuple[int, ...], ...]
    warp_dims: Dims
    lane_dims: Dims


def _bit_of(basis: Sequence[int]) -> Bit | None:
    return next((Bit(axis, step.bit_length() - 1) for axis, step in enumerate(basis) if step), None)


def thread_bits(type_: Type) -> list[Bit | None]:
    """What each bit of a thread's number in the warpgroup selects; None where it holds a copy."""
    layout = type_.layout
    bits = [_bit_of(basis) for basis in layout.lane + layout.warp[:WARP_BITS]]
    bits += [None] * (LANE_BITS + WARP_BITS - len(bits))
    # What further warps and CTAs held goes to registers.
    held = [
        bit
        for basis in layout.register + layout.warp[WARP_BITS:] + layout.block
        if (bit := _bit_of(basis))
    ]
    while len(held) > MOST_REGISTER_BITS and None in bits:
        bits[bits.index(None)] = held.pop()
    return bits


def _vector_bits(type_: Type, bits: list[Bit | None]) -> int:
    """The run at the end of a row that a thread holds."""
    last, count = len(type_.shape) - 1, 0
    while (
        2 << count <= type_.shape[last]
        and width_of(type_.element) * 2 << count <= MOST_VECTOR_WIDTH
        and Bit(last, count) not in bits
    ):
        count += 1
    return count


def _runs(bits: list[Bit | None]) -> list[tuple[Bit | None, int]]:
    """Neighbours that count up together, as their lowest bit and their number; highest first."""

    def key(entry: tuple[int, Bit | None]) -> tuple[int, int] | None:
        index, bit = entry
        return bit and (bit.axis, bit.place - index)

    runs = [[bit for _, bit in run] for _, run in itertools.groupby(enumerate(bits), key)]
    return [(run[0], len(run)) for run in reversed(runs)]


def tiled(type_: Type) -> Tiled:
    bits, rank = thread_bits(type_), len(type_.shape)
    lanes, warps = _runs(bits[:LANE_BITS]), _runs(bits[LANE_BITS:])

    # Each axis is cut at both ends of each run. Tile N ends at each axis's Nth cut from the top.
    floors = [0] * (rank - 1) + [_vector_bits(type_, bits)]
    cuts = [{floor} for floor in floors]
    for low, count in lanes + warps:
        if low:
            cuts[low.axis] |= {low.place, low.place + count}
    levels = [sorted(each, reverse=True) for each in cuts]
    tiles = [
        tuple(1 << each[min(depth, len(each) - 1)] for each in levels)
        for depth in range(max(map(len, levels)))
    ]
    # A stack of matrices in registers has a tile of rank 2, as with Mosaic's own layouts.
    if math.prod(tiles[0][:-2]) == 1 < math.prod(type_.shape[:-2]):
        tiles[0] = tiles[0][-2:]
    tiles[1:] = map(_trimmed, tiles[1:])
    tiles[1:] = [tile for outer, tile in itertools.pairwise(tiles) if outer[-len(tile) :] != tile]

    # Each tile adds a dimension for each of its axes, named here by its lowest bit and its size.
    dims = [
        (Bit(axis, 0), size)
        for axis, size in zip(range(rank - len(tiles[0]), rank), tiles[0], strict=True)
    ]
    for tile in tiles[1:]:
        pairs = list(zip(dims[-len(tile) :], tile, strict=True))
        dims[-len(tile) :] = [
            (Bit(low.axis, part.bit_length() - 1), size // part) for (low, size), part in pairs
        ]
        dims += [(low, part) for (low, _), part in pairs]

    def named(runs: list[tuple[Bit | None, int]]) -> Dims:
        return tuple(
            dims.index((low, 1 << count)) - len(dims) if low else Replicated(1 << count)
            for low, count in runs
        )

    return Tiled(tuple(tiles), named(warps), named(lanes))


def _trimmed(tile: tuple[int, ...]) -> tuple[int, ...]:
    return _trimmed(tile[1:]) if len(tile) > 1 and tile[0] == 1 else tile


def layout_text(type_: Type, may_stride: bool) -> str:
    bits = thread_bits(type_)
    vector = _vector_bits(type_, bits)
    if (
        may_stride
        and len(type_.shape) == 1
        and bits == [Bit(0, vector + n) for n in range(len(bits))]
    ):
        return f"plgpu.Layout.WG_STRIDED({type_.shape}, vec_size={1 << vector})"
    layout = tiled(type_)
    return (
        f"plgpu.Layout.TILED(\n    plgpu.Tiling({layout.tiles}),\n"
        f"    warp_dims={layout.warp_dims},\n    lane_dims={layout.lane_dims},\n"
        "    vector_dim=-1,\n)"
    )
