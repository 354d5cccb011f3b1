"""Loads, stores and atomics, and shared buffers."""

from dataclasses import replace

from lanesmith_adapter import Op, Value

from . import layouts
from .expressions import Scalar, select
from .printer import Printer, name_of
from .tiles import Tile, box

# They take their operand from wherever it is.
MOVERS = ("dot", "scan", "convert", "write", "transpose", "flip")
ATOMICS = {"add": "add", "min": "min", "max": "max", "ori": "or"}


def program_index(grid: tuple[int, int, int]) -> str:
    terms = zip(("bz", "by", "bx"), reversed(grid), strict=True)
    names, extents = zip(*(each for each in terms if each[1] > 1), strict=True)
    return layouts.row_major(list(names), extents)


class Accesses(Printer):
    def _loaded(self, value: Value, tile: Tile) -> list[Tile]:
        """A pipelined loop fetches into shared memory, and any other code into a fragment."""
        user = self.flow.sole_user(value)
        if not value.type.shape:
            return [tile]
        is_moved = bool(user and user.name in MOVERS)
        is_sum = bool(user and user.name == "dot" and value == user.operands[2])
        if not is_sum and (self.is_pipelined or (user and is_moved and user.name != "write")):
            tile = self.hold(value, "shared", tile)
        return [tile if is_moved else self.own(value, tile)]

    def on_load(self, op: Op) -> list[Tile]:
        type_ = op.results[0].type
        return self._loaded(
            op.results[0], self.parameter(op, Scalar("", type_.element), type_.shape)
        )

    def on_store(self, op: Op) -> list[Tile]:
        (tile,), programs = self.operands(op), self.program.programs
        if programs == 1:
            output = self.parameter(op, tile.sample, tile.shape)
        else:
            corner = [program_index(self.program.grid), *["0"] * len(tile.shape)]
            output = box(
                self.parameter(op, tile.sample, (programs, *tile.shape)), corner, tile.shape
            )
        self.out.assign(output, tile)
        return []

    def _window(self, op: Op, like: Scalar) -> Tile | None:
        """`T.copy` reads zeros and writes nothing beyond a tensor."""
        if not (window := self.flow.window_of(op)):
            return None
        extents, strides = (tuple(window.attributes[key]) for key in ("extents", "strides"))
        is_dense = len(extents) == 1 or strides[-2] == extents[-1]
        whole = self.parameter(op, like, extents, () if is_dense else strides)
        corner = [each.sample.taken_as(False).text for each in self.operands(window)]
        return box(whole, corner, window.results[0].type.shape)

    def _elements(self, op: Op, like: Scalar, offsets: Tile) -> Tile:
        array = self.parameter(op, like, (op.attributes["length"],))
        found = array.indexed(offsets.shape, lambda at: [offsets.at(at).taken_as(False).text])
        return replace(found, registers=offsets.registers)

    def on_load_at(self, op: Op) -> list[Tile]:
        (result,), (offsets, *masking) = op.results, self.operands(op)
        like = Scalar("", result.type.element)
        if window := self._window(op, like):
            return self._loaded(result, window)
        tile = elements = self._elements(op, like, offsets)
        if masking:
            mask, other = masking
            tile = Tile(
                tile.shape,
                lambda at: select(mask.at(at).text, elements.at(at), other.at(at)),
                registers=tile.registers | mask.registers | other.registers,
            )
        return self._loaded(result, tile)

    def on_store_at(self, op: Op) -> list[Tile]:
        tile, offsets, *mask = self.operands(op)
        if window := self._window(op, tile.sample):
            self.out.assign(window, tile if tile.scope else self.hold(op.operands[0], "fragment"))
            return []
        elements = self._elements(op, tile.sample, offsets)
        with self.out.parallel(tile.shape) as at:
            self._masked(mask, at, f"{elements.at(at).text} = {tile.at(at).text}")
        return []

    def _masked(self, mask: list[Tile], at: list[str], statement: str) -> None:
        if mask:
            with self.out.block(f"if {mask[0].at(at).text}"):
                self.out.line(statement)
        else:
            self.out.line(statement)

    def on_atomic(self, op: Op) -> list[Tile]:
        combiner, ordering = op.attributes["combiner"], op.attributes["ordering"]
        tile, offsets, *mask = self.operands(op)
        tile = tile.map(lambda x: x.taken_as(combiner.endswith("ui")))
        call = f"T.atomic_{ATOMICS[combiner[:3]]}"
        options = f', memory_order="{ordering}"' * (ordering != "relaxed")
        if not op.results and combiner != "ori" and (window := self._window(op, tile.sample)):
            terms = tile if tile.scope == "shared" else self.hold(op.operands[0], "fragment", tile)
            self.out.line(f"{call}({window.region}, {terms.region}{options})")
            return []
        elements = self._elements(op, tile.sample, offsets)
        olds = [self.variable(each, elements.sample) for each in op.results]
        if olds and mask:
            self.out.line(f"T.clear({olds[0].region})")
        with self.out.parallel(tile.shape) as at:
            statement = f"{call}({elements.at(at).text}, {tile.at(at).text}{options}"
            if olds:
                statement = f"{olds[0].at(at).text} = {statement}, return_prev=True"
            self._masked(mask, at, f"{statement})")
        return olds

    def on_alloc(self, op: Op) -> list[Tile]:
        (value,) = op.results
        held = self.out.allocate(
            name_of(value), "shared", value.type, Scalar("", value.type.element)
        )
        self.out.annotate(held.region, layouts.shared(held.region, value.type, op.attributes))
        return [held]

    def _part(self, op: Op, whole: Tile, shape: tuple[int, ...]) -> Tile:
        order = op.attributes.get("order", list(range(len(shape))))
        accessed = tuple(shape[order.index(axis)] for axis in range(len(shape)))
        if "tile" in op.attributes:
            corner = [
                str(n * extent) for n, extent in zip(op.attributes["tile"], accessed, strict=True)
            ]
            whole = box(whole, corner, accessed)
        if order == sorted(order):
            return whole
        return whole.indexed(shape, lambda at: [at[order.index(axis)] for axis in range(len(at))])

    def on_write(self, op: Op) -> list[Tile]:
        tile, whole = self.operands(op)
        self.out.assign(self._part(op, whole, tile.shape), tile)
        return []

    def on_read(self, op: Op) -> list[Tile]:
        (value,) = op.results
        return [self.own(value, self._part(op, self.operands(op)[0], value.type.shape))]
