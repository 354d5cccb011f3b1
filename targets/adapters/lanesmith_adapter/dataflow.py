"""Which op gives each value of a program, and which ops use it."""

from collections import defaultdict

from .program import Block, Op, Program, Value


class Dataflow:
    def __init__(self, program: Program) -> None:
        self._definitions: dict[Value, Op] = {}
        self._homes: dict[Value, Block] = {}
        # None stands for the end of the block, which yields the value.
        self._uses = defaultdict[Value, list[tuple[Op | None, Block]]](list)
        for body in program.functions.values():
            self._visit(body)

    def _visit(self, body: Block) -> None:
        self._homes.update(dict.fromkeys(body.arguments, body))
        for op in body.ops:
            self._definitions.update(dict.fromkeys(op.results, op))
            self._homes.update(dict.fromkeys(op.results, body))
            for operand in op.operands:
                self._uses[operand].append((op, body))
            for inner in op.blocks:
                self._visit(inner)
        for result in body.results:
            self._uses[result].append((None, body))

    def definition_of(self, value: Value) -> Op | None:
        """None for an argument of a block."""
        return self._definitions.get(value)

    def sole_user(self, value: Value) -> Op | None:
        uses = self._uses[value]
        return uses[0][0] if len(uses) == 1 else None

    def dies_at_once(self, value: Value) -> bool:
        """Whether it has one use, in its own block, which may therefore overwrite it."""
        return len(self._uses[value]) == 1 and self._uses[value][0][1] is self._homes[value]

    def window_of(self, access: Op) -> Op | None:
        """The `window` of an access that takes just its tile, and reads zeros beyond the tensor."""
        if access.name not in ("load_at", "store_at", "atomic"):
            return None
        is_load = access.name == "load_at"
        offsets, *rest = access.operands[not is_load :]
        window = self.definition_of(offsets)
        if not window or window.name != "window" or [offsets, *rest[:1]] != window.results:
            return None
        if not is_load:
            return window
        fill = self.definition_of(rest[1])
        return window if fill and fill.name == "constant" and not fill.attributes["bits"] else None
