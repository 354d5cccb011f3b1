"""What the parts of the translation share: the tile of each value, and the kernel's parameters."""

from lanesmith_adapter import Op, Program, Value
from lanesmith_adapter.dataflow import Dataflow

from .expressions import Scalar, within
from .source import STATED, Parameter
from .tiles import Scope, Tile, Writer, buffer


def name_of(value: Value) -> str:
    return f"v{value.number}"


def _threads_for(program: Program) -> int:
    """Each warp of a product owns at least 16 rows and 8 columns."""
    threads = program.threads
    for op in program.walk():
        if op.name == "dot":
            rows, columns = op.results[0].type.shape
            while threads % 64 == 0 and (rows // 16 * (columns // 8)) % (threads // 32):
                threads //= 2
    return threads


class Printer:
    def __init__(self, program: Program) -> None:
        self.program, self.flow = program, Dataflow(program)
        self.threads = _threads_for(program)
        self.states_layouts = program.route == STATED
        self.out = Writer(self.states_layouts)
        self.tiles: dict[Value, Tile] = {}
        self.parameters: list[Parameter] = []
        # The values whose fragment no other value shares.
        self.owners: set[Value] = set()
        self.is_pipelined = False

    def operands(self, op: Op) -> list[Tile]:
        return [self.tiles[each] for each in op.operands]

    def parameter(
        self, op: Op, like: Scalar, shape: tuple[int, ...], strides: tuple[int, ...] = ()
    ) -> Tile:
        name = f"{'in' if op.name.startswith('load') else 'out'}{op.attributes['number']}"
        bounds = within(op.attributes.get("range"), like.element)
        like = Scalar("", like.element, like.unsigned, bounds)
        self.parameters.append(Parameter(name, op, like, shape or (1,), strides))
        return buffer(name, "global", shape, like)

    def hold(self, value: Value, scope: Scope, tile: Tile | None = None) -> Tile:
        stem = name_of(value) + "s" * (scope == "shared")
        return self.out.hold(stem, scope, value.type, tile or self.tiles[value])

    def own(self, value: Value, tile: Tile) -> Tile:
        """A new fragment for the value, which holds the tile."""
        self.owners.add(value)
        return self.out.copy(name_of(value), "fragment", value.type, tile)

    def accumulator(self, value: Value, start: Value, unsigned: bool = False) -> Tile:
        """A buffer that holds `start`, and that the op which gives `value` may update in place."""
        tile = self.tiles[start].map(lambda x: x.taken_as(unsigned))
        like = Scalar("", value.type.element, tile.sample.unsigned)
        self.owners.add(value)
        if start in self.owners and tile.scope and self.flow.dies_at_once(start):
            return buffer(tile.region, tile.scope, tile.shape, like)
        held = self.variable(value, like)
        self.out.assign(held, tile)
        return held

    def variable(self, value: Value, like: Scalar | None = None) -> Tile:
        scope: Scope = "var" if value.type.kind == "scalar" else "fragment"
        return self.out.allocate(
            name_of(value), scope, value.type, like or Scalar("", value.type.element)
        )

    def anywhere(self, value: Value) -> Tile:
        """In a form of which any thread can read any element."""
        tile = self.tiles[value]
        return self.hold(value, "shared") if tile.registers else tile
