"""Prints a simplified program as Python: `triton.language`, or Gluon with its exact layouts."""

from collections.abc import Sequence

from lanesmith_adapter import Block, Op, Program, Type, Value
from lanesmith_adapter.dispatch import translate

from . import layouts
from .expressions import Expressions, dtype, name_of
from .source import Parameter, Source, function_name, parameters

HINTS = ("loop_unroll_factor", "flatten")
TRITON_IMPORTS = "import triton\nimport triton.language as tl\n"
GLUON_IMPORTS = """import triton.language as tl
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
"""
STORE_COPIES = '''@gluon.jit
def store_copies(ptr, x, copies: gl.constexpr, size: gl.constexpr, layout: gl.constexpr):
    """Gives each thread that holds an element a row of its own: a plain store writes one copy."""
    rows = gl.arange(0, copies, layout=gl.SliceLayout(1, layout))[:, None]
    columns = gl.arange(0, size, layout=gl.SliceLayout(0, layout))[None, :]
    if len(x.shape) > 0:
        x = gl.convert_layout(x.reshape([size]), gl.SliceLayout(0, layout))[None, :]
    gl.store(ptr + rows * size + columns, x)
'''


def _names(values: Sequence[Value]) -> str:
    return ", ".join(map(name_of, values))


def _new_axes(rank: int, kept: Sequence[int]) -> str:
    if len(kept) == rank:
        return ""
    return f"[{', '.join(':' if axis in kept else 'None' for axis in range(rank))}]"


class Printer:
    def __init__(self, program: Program, gluon: bool) -> None:
        self.program, self.gluon = program, gluon
        self.api, self.jit = ("gl", "@gluon.jit") if gluon else ("tl", "@triton.jit")
        self.expressions = Expressions(self.api)
        self.parameters = parameters(program)
        # A loop that is printed with its count of trips needs no line for its three bounds.
        self.used = {
            value.number
            for op in program.walk()
            for value in op.operands[3 * (op.attributes.get("trips") is not None) :]
        }
        blocks = [*program.functions.values(), *(b for op in program.walk() for b in op.blocks)]
        self.used.update(value.number for block in blocks for value in block.results)
        self.layouts: dict[str, str] = {}
        self.definitions = list[str]()
        self.lines: list[str] = []
        self.depth = 0

    def text(self) -> str:
        for name, body in self.program.functions.items():
            decorator = self.jit if name in self.program.kernels else f"{self.jit}(noinline=True)"
            pointers = [each.name for each in self.parameters[name]]
            self.function(decorator, function_name(self.program, name), pointers, body)
        constants = [f"{name} = gl.constexpr({text})\n" for text, name in self.layouts.items()]
        head = GLUON_IMPORTS + "\n" + "".join(constants) if self.gluon else TRITON_IMPORTS
        return "\n\n".join([head, *self.definitions])

    def function(self, decorator: str, name: str, pointers: list[str], body: Block) -> None:
        outer, self.lines, self.depth = (self.lines, self.depth), [], 0
        self.emit(decorator)
        self.emit(f"def {name}({', '.join(pointers + list(map(name_of, body.arguments)))}):")
        self.block(body, "return " if body.results else "")
        self.definitions.append("\n".join(self.lines) + "\n")
        self.lines, self.depth = outer

    def emit(self, text: str, results: Sequence[Value] = ()) -> None:
        self.lines.append("    " * self.depth + (f"{_names(results)} = " if results else "") + text)

    def block(self, body: Block, ending: str) -> None:
        self.depth += 1
        start = len(self.lines)
        for op in body.ops:
            translate(self, op)
        last = f"{'    ' * self.depth}{_names(body.results)} = "
        if len(self.lines) == start:
            self.emit(ending + _names(body.results) if body.results else "pass")
        elif body.results and self.lines[-1].startswith(last):
            self.emit(ending + self.lines.pop().removeprefix(last))
        elif body.results:
            self.emit(ending + _names(body.results))
        self.depth -= 1

    def layout(self, type_: Type) -> str:
        if isinstance(type_, layouts.Sliced):
            return f"gl.SliceLayout({type_.axis}, {self.layout(type_.parent)})"
        keywords = ("reg_bases", "lane_bases", "warp_bases", "block_bases")
        levels = zip(keywords, type_.layout, strict=True)
        fields = "".join(f"{keyword}={list(map(list, bases))}, " for keyword, bases in levels)
        text = f"gl.DistributedLinearLayout(\n    {fields}shape={list(type_.shape)})"
        return self.layouts.setdefault(text, f"LAYOUT{len(self.layouts)}")

    def coordinates(self, type_: Type, axis: int) -> str:
        rank, layout = len(type_.shape), ""
        if self.gluon:
            layout = self.layout(type_)
            for other in reversed(range(rank)):
                layout = layout if other == axis else f"gl.SliceLayout({other}, {layout})"
            layout = f", layout={layout}"
        return f"{self.api}.arange(0, {type_.shape[axis]}{layout}){_new_axes(rank, [axis])}"

    def addresses(self, op: Op, type_: Type) -> str:
        terms = [
            self.coordinates(type_, axis) + (f" * {stride}" if stride > 1 else "")
            for axis, stride in enumerate(layouts.strides(type_.shape))
        ]
        return " + ".join([Parameter.of(op).name, *terms])

    def full(self, type_: Type, number: str, element: str) -> str:
        layout = f", {self.layout(type_)}" if self.gluon and type_.shape else ""
        return f"{self.api}.full({list(type_.shape)}, {number}, {dtype(element)}{layout})"

    def on_load(self, op: Op) -> None:
        self.emit(f"{self.api}.load({self.addresses(op, op.results[0].type)})", op.results)

    def on_store(self, op: Op) -> None:
        type_, value = op.operands[0].type, _names(op.operands)
        rows = layouts.with_copies(type_)
        if self.gluon and rows.shape[0] > 1:
            arguments = f"{value}, {rows.shape[0]}, {type_.size}, {self.layout(rows)}"
            self.definitions += [] if STORE_COPIES in self.definitions else [STORE_COPIES]
            self.emit(f"store_copies({Parameter.of(op).name}, {arguments})")
        else:
            self.emit(f"{self.api}.store({self.addresses(op, type_)}, {value})")

    def on_iota(self, op: Op) -> None:
        type_ = op.results[0].type
        index = self.coordinates(type_, op.attributes["axis"])
        self.emit(f"{index}.broadcast_to({list(type_.shape)})", op.results)

    def on_constant(self, op: Op) -> None:
        if op.results[0].number not in self.used:
            return
        type_ = op.results[0].type
        number, element = self.expressions.literal(op.attributes["bits"], type_.element)
        cast = "" if element == type_.element else f".to({dtype(type_.element)}, bitcast=True)"
        self.emit(self.full(type_, number, element) + cast, op.results)

    def combined(self, op: Op) -> str:
        """The arguments that a reduction and a scan share."""
        combiner = f"combine{op.results[0].number}"
        self.function(self.jit, combiner, [], op.blocks[0])
        operands = _names(op.operands) if len(op.operands) == 1 else f"({_names(op.operands)})"
        return f"{operands}, {op.attributes['axis']}, {combiner}"

    def on_reduce(self, op: Op) -> None:
        self.emit(f"{self.api}.reduce({self.combined(op)})", op.results)

    def on_scan(self, op: Op) -> None:
        reverse = ", reverse=True" * op.attributes["reverse"]
        self.emit(f"{self.api}.associative_scan({self.combined(op)}{reverse})", op.results)

    def on_sort(self, op: Op) -> None:
        """Triton sorts only along the last axis."""
        order, axis = list(range(len(op.results[0].type.shape))), op.attributes["axis"]
        order[axis], order[-1] = order[-1], axis
        swap = "" if order == sorted(order) else f".permute({order})"
        descending = ", descending=True" * ("descending" in op.attributes)
        self.emit(f"tl.sort({_names(op.operands)}{swap}{descending}){swap}", op.results)

    def on_flip(self, op: Op) -> None:
        self.emit(f"tl.flip({_names(op.operands)}, {op.attributes['axis']})", op.results)

    def on_transpose(self, op: Op) -> None:
        arguments = f"{_names(op.operands)}, {op.attributes['order']}"
        self.emit(f"{self.api}.permute({arguments})", op.results)

    def on_broadcast(self, op: Op) -> None:
        type_, value = op.results[0].type, _names(op.operands)
        if not op.operands[0].type.shape:
            return self.emit(self.full(type_, value, type_.element), op.results)
        rank = len(type_.shape)
        axes = _new_axes(rank, [axis for axis in range(rank) if axis != op.attributes["axis"]])
        self.emit(f"{value}{axes}.broadcast_to({list(type_.shape)})", op.results)

    def on_convert(self, op: Op) -> None:
        layout = self.layout(op.results[0].type)
        self.emit(f"gl.convert_layout({_names(op.operands)}, {layout})", op.results)

    def on_scalar(self, op: Op) -> None:
        self.emit(f"{_names(op.operands)}.item()", op.results)

    def on_alloc(self, op: Op) -> None:
        type_ = op.results[0].type
        rank = len(type_.shape)
        copies = [[0] * rank] * (self.program.ctas.bit_length() - 1)
        fields = f"1, 1, 1, {list(range(rank))[::-1]}" + (f", {copies}" if copies else "")
        arguments = (
            f"{dtype(type_.element)}, {list(type_.shape)}, gl.SwizzledSharedLayout({fields})"
        )
        self.emit(f"gl.allocate_shared_memory({arguments})", op.results)

    def on_write(self, op: Op) -> None:
        self.emit(f"{name_of(op.operands[1])}.store({name_of(op.operands[0])})")

    def on_read(self, op: Op) -> None:
        self.emit(f"{_names(op.operands)}.load({self.layout(op.results[0].type)})", op.results)

    def on_call(self, op: Op) -> None:
        callee = op.attributes["callee"]
        arguments = [each.name for each in self.parameters[callee]] + [*map(name_of, op.operands)]
        self.emit(f"{function_name(self.program, callee)}({', '.join(arguments)})", op.results)

    def on_for(self, op: Op) -> None:
        counter, *carried = op.blocks[0].arguments
        if carried:
            self.emit(_names(op.operands[3:]), carried)
        trips = op.attributes["trips"]
        bounds = _names(op.operands[:3]) if trips is None else trips
        hints = "".join(
            f", {hint}={op.attributes[hint]}" for hint in HINTS if hint in op.attributes
        )
        self.emit(f"for {name_of(counter)} in {'tl.' * bool(hints)}range({bounds}{hints}):")
        self.block(op.blocks[0], f"{_names(carried)} = ")
        if carried:
            self.emit(_names(carried), op.results)

    def on_if(self, op: Op) -> None:
        for head, arm in zip((f"if {_names(op.operands)}:", "else:"), op.blocks, strict=False):
            self.emit(head)
            self.block(arm, f"{_names(op.results)} = ")

    def elementwise(self, op: Op) -> None:
        self.emit(self.expressions.of(op), op.results)


def print_python(program: Program, gluon: bool) -> Source:
    return Source("gluon" if gluon else "triton", Printer(program, gluon).text(), program)
