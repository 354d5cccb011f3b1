"""Prints a program as a TileLang kernel: its arithmetic, its shapes and its control flow."""

import math
import textwrap
from dataclasses import replace

from lanesmith_adapter import Block, Op, Program, Value
from lanesmith_adapter.dispatch import translate
from lanesmith_adapter.program import is_float, number_from

from . import expressions
from .accesses import Accesses
from .collectives import Collectives
from .expressions import Scalar, binary, index, integer
from .layouts import row_major
from .printer import name_of
from .source import KERNEL, Parameter, Source
from .tiles import Tile, buffer

# An expression that is longer gets a buffer.
LONGEST = 160
BLOCK_INDICES = ("bx", "by", "bz")


def _uniform(shape: tuple[int, ...], scalar: Scalar) -> list[Tile]:
    return [Tile(shape, lambda _: scalar)]


class KernelPrinter(Accesses, Collectives):
    def print_block(self, body: Block) -> None:
        for op in body.ops:
            # A reduction may have done the work of its user.
            if not op.results or op.results[0] not in self.tiles:
                self.tiles.update(zip(op.results, translate(self, op), strict=True))

    def _computed(self, value: Value, tile: Tile) -> list[Tile]:
        """It stays an expression if it is used once, or is made of indices alone."""
        is_cheap = len(tile.sample.text) <= LONGEST and (
            self.flow.sole_user(value) or not tile.registers
        )
        return [tile if is_cheap or not tile.shape else self.own(value, tile)]

    def elementwise(self, op: Op) -> list[Tile]:
        operands, (result,) = self.operands(op), op.results
        if op.name in ("addf", "subf", "mulf", "divf", "fma"):
            operands = list(map(self._opaque, op.operands))
        registers = frozenset[str]().union(*(each.registers for each in operands))

        def at(indices: list[str]) -> Scalar:
            return expressions.elementwise(op, [each.at(indices) for each in operands])

        return self._computed(result, Tile(result.type.shape, at, registers=registers))

    def _opaque(self, value: Value) -> Tile:
        """The simplifier takes floats for real numbers, and would fold `x * 0.0`."""
        maker = self.flow.definition_of(value)
        if maker and maker.name == "constant" and is_float(value.type.element):
            number = number_from(maker.attributes["bits"], value.type.element)
            if not number or not math.isfinite(number):
                return self.hold(value, "fragment" if value.type.shape else "var")
        return self.tiles[value]

    def on_constant(self, op: Op) -> list[Tile]:
        type_ = op.results[0].type
        return _uniform(type_.shape, expressions.constant(op.attributes["bits"], type_.element))

    def on_argument(self, op: Op) -> list[Tile]:
        name, number = f"n{op.results[0].number}", op.attributes["value"]
        self.parameters.append(
            Parameter(name, op, like := Scalar(name, "i32", bounds=(number, number)))
        )
        if "divisible" in op.attributes:
            self.out.line(f"T.assume({name} % 16 == 0)")
        return _uniform((), like)

    def on_program_id(self, op: Op) -> list[Tile]:
        extent = self.program.grid[axis := op.attributes["axis"]]
        return _uniform((), index(BLOCK_INDICES[axis], extent) if extent > 1 else integer(0))

    def on_num_programs(self, op: Op) -> list[Tile]:
        return _uniform((), integer(self.program.grid[op.attributes["axis"]]))

    def on_assume(self, op: Op) -> list[Tile]:
        self.out.line(f"T.assume({self.operands(op)[0].sample.text})")
        return []

    def on_iota(self, op: Op) -> list[Tile]:
        type_, axis = op.results[0].type, op.attributes["axis"]
        whole = Tile(type_.shape, lambda at: index(at[axis], type_.shape[axis]))
        return [whole.map(lambda x: expressions.cast("trunci", x, type_.element))]

    def on_window(self, op: Op) -> list[Tile]:
        corner, shape = self.operands(op), op.results[0].type.shape
        registers = frozenset[str]().union(*(each.registers for each in corner))

        def places(at: list[str]) -> list[str]:
            return [
                f"({c.sample.taken_as(False).text} + {i})" for c, i in zip(corner, at, strict=True)
            ]

        def offset(at: list[str]) -> Scalar:
            terms = zip(places(at), op.attributes["strides"], strict=True)
            return Scalar(
                f"({' + '.join(f'{place} * {stride}' for place, stride in terms)})", "i32"
            )

        def is_inside(at: list[str]) -> Scalar:
            terms = zip(places(at), op.attributes["extents"], strict=True)
            return Scalar(
                f"({' and '.join(f'{place} < {extent}' for place, extent in terms)})", "i1"
            )

        return [Tile(shape, each, registers=registers) for each in (offset, is_inside)]

    def on_scalar(self, op: Op) -> list[Tile]:
        return [self.operands(op)[0].indexed(op.results[0].type.shape, lambda _: [])]

    on_splat = on_scalar

    def on_broadcast(self, op: Op) -> list[Tile]:
        (tile,), axis = self.operands(op), op.attributes["axis"]
        return [tile.indexed(op.results[0].type.shape, lambda at: at[:axis] + at[axis + 1 :])]

    def _moved(self, value: Value, tile: Tile) -> Tile:
        return self.own(value, tile) if self.states_layouts else self._computed(value, tile)[0]

    def on_convert(self, op: Op) -> list[Tile]:
        """Through shared memory, which also frees the result to take any layout."""
        results = []
        for operand, result in zip(op.operands, op.results, strict=True):
            user = self.flow.sole_user(result)
            if (
                user
                and user.name == "dot"
                and result == user.operands[0]
                and self._follows_product(operand)
            ):
                results.append(self.tiles[operand])
            else:
                results.append(self._moved(result, self.anywhere(operand)))
        return results

    def on_transpose(self, op: Op) -> list[Tile]:
        (operand,), (result,), order = op.operands, op.results, op.attributes["order"]
        user = self.flow.sole_user(result)
        is_factor = user and user.name == "dot" and result != user.operands[2] and order == [1, 0]
        # A product reads the operand itself.
        tile = self.tiles[operand] if is_factor else self.anywhere(operand)
        return [
            tile.indexed(result.type.shape, lambda at: [at[order.index(n)] for n in range(len(at))])
        ]

    def on_flip(self, op: Op) -> list[Tile]:
        tile, axis = self.anywhere(op.operands[0]), op.attributes["axis"]
        last = tile.shape[axis] - 1
        return [
            tile.indexed(
                tile.shape, lambda at: [*at[:axis], f"({last} - {at[axis]})", *at[axis + 1 :]]
            )
        ]

    def on_reshape(self, op: Op) -> list[Tile]:
        (operand,), (result,) = op.operands, op.results
        tile, shape = self.tiles[operand], result.type.shape
        if tile.scope == "shared" or (tile.scope == "fragment" and not self.states_layouts):
            name = self.out.declare(name_of(result), f"T.reshape({tile.region}, {shape})")
            view = buffer(name, tile.scope, shape, tile.sample)
            return [replace(view, registers=view.registers | tile.registers)]

        def source(at: list[str]) -> list[str]:
            strides = (math.prod(tile.shape[n + 1 :]) for n in range(len(tile.shape)))
            return [
                f"(({row_major(at, shape)}) // {stride} % {extent})"
                for stride, extent in zip(strides, tile.shape, strict=True)
            ]

        return [self._moved(result, self.anywhere(operand).indexed(shape, source))]

    def on_join(self, op: Op) -> list[Tile]:
        first, second = map(self.anywhere, op.operands)

        def at(indices: list[str]) -> Scalar:
            return expressions.select(
                f"{indices[-1]} == 0", first.at(indices[:-1]), second.at(indices[:-1])
            )

        return self._computed(op.results[0], Tile(op.results[0].type.shape, at))

    def on_split(self, op: Op) -> list[Tile]:
        pairs, shape = self.anywhere(op.operands[0]), op.results[0].type.shape
        return [
            pairs.indexed(shape, lambda at: [*at, "0"]),
            pairs.indexed(shape, lambda at: [*at, "1"]),
        ]

    def on_gather(self, op: Op) -> list[Tile]:
        rows, places, axis = (
            self.anywhere(op.operands[0]),
            self.tiles[op.operands[1]],
            op.attributes["axis"],
        )

        def source(at: list[str]) -> list[str]:
            place = binary("andi", places.at(at), integer(rows.shape[axis] - 1))
            return [*at[:axis], place.text, *at[axis + 1 :]]

        return [self.own(op.results[0], rows.indexed(places.shape, source))]

    def _yield(self, targets: list[Tile], values: list[Value]) -> None:
        """No target changes before the last value that reads it has been taken."""
        tiles = []
        for position, value in enumerate(values):
            tile = self.tiles[value]
            if any(each.region in tile.registers for each in targets[:position]):
                saved = self.variable(value)
                self.out.assign(saved, tile)
                tile = saved
            tiles.append(tile)
        for target, tile in zip(targets, tiles, strict=True):
            self.out.assign(target, tile)

    def on_if(self, op: Op) -> list[Tile]:
        results = [self.variable(each) for each in op.results]
        self.owners.update(op.results)
        for head, body in zip(
            (f"if {self.operands(op)[0].sample.text}", "else"), op.blocks, strict=False
        ):
            with self.out.block(head):
                self.print_block(body)
                self._yield(results, body.results)
        return results

    def _loop(self, op: Op, name: str) -> tuple[str, Scalar]:
        """What the loop runs over, and its counter."""
        start, end, step = (each.sample.taken_as(False) for each in self.operands(op)[:3])
        bounds = (
            (start.bounds[0], max(start.bounds[0], end.bounds[1]))
            if start.bounds and end.bounds
            else None
        )
        counter, hints = Scalar(name, "i32", bounds=bounds), op.attributes
        arguments = [start.text, end.text, step.text]
        if step.text == "1":
            arguments = arguments[start.text == "0" : 2]
        if "num_stages" in hints:
            if step.text != "1":
                arguments = [f"T.ceildiv({end.text} - {start.text}, {step.text})"]
                counter = replace(counter, text=f"({start.text} + {name} * {step.text})")
            return f"T.Pipelined({', '.join(arguments)}, num_stages={hints['num_stages']})", counter
        if "loop_unroll_factor" in hints and hints["trips"] is not None:
            return f"T.unroll({', '.join(arguments)})", counter
        return f"T.serial({', '.join(arguments)})", counter

    def on_for(self, op: Op) -> list[Tile]:
        (body,), outer = op.blocks, self.is_pipelined
        counter, *arguments = body.arguments
        carried = list(map(self.accumulator, op.results, op.operands[3:]))
        self.tiles.update(zip(arguments, carried, strict=True))
        self.owners.update(arguments)
        name = f"t{counter.number}"
        span, scalar = self._loop(op, name)
        head, is_while = f"for {name} in {span}", "as_while" in op.attributes
        if is_while:
            start, end, step = (each.sample.taken_as(False).text for each in self.operands(op)[:3])
            scalar = replace(scalar, text=self.out.declare(name, "T.alloc_var(T.int32)"))
            self.out.line(f"{name} = {start}")
            head = f"while {name} < {end}"
        (self.tiles[counter],) = _uniform((), scalar)
        self.is_pipelined = "num_stages" in op.attributes and not is_while
        with self.out.block(head):
            self.print_block(body)
            self._yield(carried, body.results)
            if is_while:
                self.out.line(f"{name} = {name} + {step}")
        self.is_pipelined = outer
        return carried


def print_kernel(program: Program) -> Source:
    printer = KernelPrinter(program)
    printer.print_block(program.functions[program.kernels[0]])
    parameters = sorted(printer.parameters, key=lambda each: (not each.shape, each.is_output))
    rank = max([1] + [axis + 1 for axis, extent in enumerate(program.grid) if extent > 1])
    extents, threads = ", ".join(map(str, program.grid[:rank])), printer.threads
    indices = f"({', '.join(BLOCK_INDICES[:rank])})" if rank > 1 else BLOCK_INDICES[0]
    body = "\n".join(printer.out.lines() or ["T.evaluate(0)"])
    head = "".join(f"    {each.declaration},\n" for each in parameters)
    text = (
        "import tilelang\nimport tilelang.language as T\n\n\n"
        f"@T.prim_func\ndef {KERNEL}(\n{head}):\n"
        f"    with T.Kernel({extents}, threads={threads}) as {indices}:\n"
        f"{textwrap.indent(body, ' ' * 8)}\n"
    )
    return Source(text, parameters, program)
