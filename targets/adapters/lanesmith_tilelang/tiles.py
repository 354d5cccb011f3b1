"""What a tensor is in TileLang: a buffer, or an expression that a parallel loop will compute."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from lanesmith_adapter import Type

from . import layouts
from .expressions import Scalar
from .layouts import indices_of

Scope = Literal["global", "shared", "fragment", "var"]


@dataclass(frozen=True)
class Tile:
    shape: tuple[int, ...]
    # Takes an index for each dimension.
    at: Callable[[list[str]], Scalar]
    # If it is all of a buffer or a box in one: where that lies, and what `T.copy` takes for it.
    scope: Scope | None = None
    region: str = ""
    # The fragments and variables that it reads. Only its own thread can read such an element.
    registers: frozenset[str] = frozenset()

    @property
    def sample(self) -> Scalar:
        return self.at(indices_of(self.shape))

    def map(self, change: Callable[[Scalar], Scalar]) -> "Tile":
        if change(self.sample) == self.sample:
            return self
        return Tile(self.shape, lambda at: change(self.at(at)), registers=self.registers)

    def indexed(self, shape: tuple[int, ...], source: Callable[[list[str]], list[str]]) -> "Tile":
        return Tile(shape, lambda at: self.at(source(at)), registers=self.registers)


def buffer(name: str, scope: Scope, shape: tuple[int, ...], like: Scalar) -> Tile:
    """A tensor of rank 0 has one element in a buffer of rank 1."""

    def at(indices: list[str]) -> Scalar:
        text = name if scope == "var" else f"{name}[{', '.join(indices) or 0}]"
        return replace(like, text=text, is_constant=False)

    return Tile(shape, at, scope, name, frozenset([name] * (scope in ("fragment", "var"))))


def box(whole: Tile, corner: list[str], shape: tuple[int, ...]) -> Tile:
    """The leading coordinates of the corner, for which `shape` has no extent, are fixed."""
    fixed, starts = corner[: len(corner) - len(shape)], corner[len(corner) - len(shape) :]

    def moved(start: str, by: object) -> str:
        if start.isdigit() and isinstance(by, int):
            return str(int(start) + by)
        return str(by) if start == "0" else f"{start} + {by}"

    ranges = [f"{a}:{moved(a, n)}" for a, n in zip(starts, shape, strict=True)]
    inside = whole.indexed(shape, lambda at: fixed + list(map(moved, starts, at)))
    return replace(inside, scope=whole.scope, region=f"{whole.region}[{', '.join(fixed + ranges)}]")


class Writer:
    """The body of a kernel. Its buffers come first, as people write them."""

    def __init__(self, states_layouts: bool) -> None:
        self._states_layouts = states_layouts
        self._allocations: dict[str, str] = {}
        self._layouts: dict[str, str] = {}
        self._lines: list[str] = []
        self._depth = 0

    def lines(self) -> list[str]:
        stated = [f"    {name}: {layout}," for name, layout in self._layouts.items()]
        return [
            *(f"{name} = {call}" for name, call in self._allocations.items()),
            *(["T.annotate_layout({", *stated, "})"] if stated else []),
            *self._lines,
        ]

    def line(self, text: str) -> None:
        self._lines.append("    " * self._depth + text)

    @contextlib.contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.line(f"{head}:")
        self._depth += 1
        start = len(self._lines)
        yield
        if len(self._lines) == start:
            self.line("T.evaluate(0)")
        self._depth -= 1

    @contextlib.contextmanager
    def parallel(self, shape: tuple[int, ...]) -> Iterator[list[str]]:
        extents = shape or (1,)
        head = f"for {', '.join(indices_of(extents))} in T.Parallel({', '.join(map(str, extents))})"
        with self.block(head):
            yield indices_of(shape)

    def declare(self, stem: str, call: str) -> str:
        taken = sum(each == stem or each.startswith(f"{stem}_") for each in self._allocations)
        name = f"{stem}_{taken}" if taken else stem
        self._allocations[name] = call
        return name

    def annotate(self, name: str, layout: str | None) -> None:
        if layout:
            self._layouts[name] = layout

    def allocate(self, stem: str, scope: Scope, type_: Type, like: Scalar) -> Tile:
        extents = f"{type_.shape or (1,)}, " * (scope != "var")
        name = self.declare(stem, f"T.alloc_{scope}({extents}T.{like.dtype})")
        if scope == "fragment" and self._states_layouts:
            self.annotate(name, layouts.fragment(type_))
        return buffer(name, scope, type_.shape, like)

    def assign(self, to: Tile, tile: Tile) -> None:
        tile = tile.map(lambda x: x.taken_as(to.sample.unsigned))
        if to.scope and tile.region == to.region:
            return
        if to.scope == "var":
            self.line(f"{to.region} = {tile.sample.text}")
        elif tile.sample.is_constant and to.scope in ("shared", "fragment"):
            self.line(f"T.fill({to.region}, {tile.sample.text})")
        elif to.scope and tile.scope not in (None, "var") and (to.shape or "[" not in to.region):
            self.line(f"T.copy({tile.region}, {to.region})")
        else:
            with self.parallel(to.shape) as at:
                self.line(f"{to.at(at).text} = {tile.at(at).text}")

    def copy(self, stem: str, scope: Scope, type_: Type, tile: Tile) -> Tile:
        held = self.allocate(stem, scope, type_, tile.sample)
        self.assign(held, tile)
        return held

    def hold(self, stem: str, scope: Scope, type_: Type, tile: Tile) -> Tile:
        """In a whole buffer of that scope, which it may be in already."""
        is_there = tile.scope == scope and "[" not in tile.region
        return tile if is_there else self.copy(stem, scope, type_, tile)
