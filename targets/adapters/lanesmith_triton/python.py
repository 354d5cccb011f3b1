"""Prints a simplified program as Python: `triton.language`, or Gluon with its exact layouts."""

from collections.abc import Sequence

from lanesmith_adapter import Block, Op, Program, Type, Value
from lanesmith_adapter.dispatch import translate
from lanesmith_adapter.program import number_from

from . import layouts, proton
from .descriptors import Descriptors
from .expressions import Expressions, dtype, name_of
from .gpus import Gpu
from .library import library_call
from .pointers import Pointers
from .products import product
from .shared import allocation_of, part_of
from .source import PROMISE, Parameter, Source, function_name, has_markers, parameters

HINTS = (
    "loop_unroll_factor",
    "flatten",
    "num_stages",
    "warp_specialize",
    "disallow_acc_multi_buffer",
    "disable_licm",
)
# By the value of the hint `caching`.
LOAD_CACHING = (
    "",
    ', cache_modifier=".ca"',
    ', cache_modifier=".cg"',
    ', eviction_policy="evict_last"',
)
STORE_CACHING = (
    "",
    ', cache_modifier=".wt"',
    ', cache_modifier=".cs"',
    ', eviction_policy="evict_first"',
)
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


def _with_early_return(body: Block) -> Block:
    """The first branch that has the hint gets its own copy of the rest of the function."""
    for position, op in enumerate(body.ops):
        if "early_return" in op.attributes:
            then, otherwise = (
                [*arm.ops, Op("copy", arm.results, op.results), *body.ops[position + 1 :]]
                for arm in [*op.blocks, Block([])][:2]
            )
            leave = Op("return_if", op.operands, blocks=[Block(then, results=body.results)])
            return Block([*body.ops[:position], leave, *otherwise], body.arguments, body.results)
    return body


class Printer:
    def __init__(self, program: Program, gluon: bool) -> None:
        self.program, self.gluon = program, gluon
        self.api, self.jit = ("gl", "@gluon.jit") if gluon else ("tl", "@triton.jit")
        self.expressions = Expressions(self.api)
        self.parameters = parameters(program)
        self.pointers = Pointers(program, self.api)
        self.gpu = Gpu(program.arch)
        self.descriptors = Descriptors(program)
        self.used = {value.number for op in program.walk() for value in self.printed_operands(op)}
        blocks = [*program.functions.values(), *(b for op in program.walk() for b in op.blocks)]
        self.used.update(value.number for block in blocks for value in block.results)
        self.layouts: dict[str, str] = {}
        self.definitions = list[str]()
        self.lines: list[str] = []
        self.depth = 0

    def printed_operands(self, op: Op) -> Sequence[Value]:
        if self.descriptors.window_of(op):
            return op.operands[: op.name != "load_at"]
        # A loop that is printed with its count of trips needs no line for its three bounds.
        return op.operands[3 * (op.attributes.get("trips") is not None) :]

    def text(self) -> str:
        for name, body in self.program.functions.items():
            taken = self.parameters[name]
            # The JIT would make a constant of a 1, and tell the compiler of a multiple of 16.
            hidden = [each.name for each in taken if not each.is_aligned]
            options = f"(do_not_specialize={hidden})" * bool(hidden)
            decorator = self.jit + (options if name in self.program.kernels else "(noinline=True)")
            names = [each.name for each in taken]
            body = _with_early_return(body)
            self.function(decorator, function_name(self.program, name), names, body)
        constants = [f"{name} = gl.constexpr({text})\n" for text, name in self.layouts.items()]
        imports = proton.IMPORT * has_markers(self.program) + GLUON_IMPORTS
        head = imports + "\n" + "".join(constants) if self.gluon else TRITON_IMPORTS
        return "\n\n".join([head, *dict.fromkeys(self.definitions)])

    def function(self, decorator: str, name: str, taken: list[str], body: Block) -> None:
        outer, self.lines, self.depth = (self.lines, self.depth), [], 0
        self.emit(decorator)
        self.emit(f"def {name}({', '.join(taken + list(map(name_of, body.arguments)))}):")
        for op in body.walk():
            if (window := self.descriptors.window_of(op)) and "in_place" not in window.attributes:
                line = f"    {self.descriptors.definition(op, window)}"
                # An early return repeats the ops after it.
                self.lines += [line] * (line not in self.lines)
        self.block(body, "return " if body.results else "")
        self.definitions.append("\n".join(self.lines) + "\n")
        self.lines, self.depth = outer

    def emit(self, text: str, results: Sequence[Value] = ()) -> None:
        self.lines.append("    " * self.depth + (f"{_names(results)} = " if results else "") + text)

    def block(self, body: Block, ending: str, last_statement: str = "") -> None:
        self.depth += 1
        start = len(self.lines)
        for op in body.ops:
            translate(self, op)
        if last_statement:
            self.emit(last_statement)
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
        levels = zip(keywords, layouts.over_lanes(type_, self.gpu.lanes), strict=True)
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

    def addresses(self, base: str, type_: Type) -> str:
        terms = [
            self.coordinates(type_, axis) + (f" * {stride}" if stride > 1 else "")
            for axis, stride in enumerate(layouts.strides(type_.shape))
        ]
        return " + ".join([base, *terms])

    def program_index(self) -> str:
        grid = self.program.grid
        terms = [
            f"{self.api}.program_id({axis})" + (f" * {stride}" if stride > 1 else "")
            for axis, stride in enumerate((1, grid[0], grid[0] * grid[1]))
            if grid[axis] > 1
        ]
        return (
            f"({' + '.join(terms)})" if terms[1:] else "".join(terms) or f"{self.api}.program_id(0)"
        )

    def own_part(self, pointer: Parameter, size: int) -> str:
        """Where the running program's elements start, if each program has so many."""
        return pointer.name + f" + {self.program_index()} * {size}" * (self.program.programs > 1)

    def full(self, type_: Type, number: str, element: str) -> str:
        layout = f", {self.layout(type_)}" if self.gluon and type_.shape else ""
        return f"{self.api}.full({list(type_.shape)}, {number}, {dtype(element)}{layout})"

    def on_load(self, op: Op) -> None:
        self.emit(
            f"{self.api}.load({self.addresses(Parameter.of(op).name, op.results[0].type)})",
            op.results,
        )

    def on_store(self, op: Op) -> None:
        type_, value = op.operands[0].type, _names(op.operands)
        rows = layouts.with_copies(type_)
        if self.gluon and rows.shape[0] > 1:
            arguments = f"{value}, {rows.shape[0]}, {type_.size}, {self.layout(rows)}"
            self.definitions.append(STORE_COPIES)
            self.emit(f"store_copies({self.own_part(Parameter.of(op), rows.size)}, {arguments})")
        else:
            start = self.own_part(Parameter.of(op), type_.size)
            self.emit(f"{self.api}.store({self.addresses(start, type_)}, {value})")

    def on_handover(self, op: Op) -> None:
        """Triton's atomics order the accesses of the whole program, so there is no barrier."""
        api, index, value = self.api, self.program_index(), _names(op.operands)
        type_, flag = op.operands[0].type, f"{Parameter.of(op).name} + {self.program_index()}"
        mailbox = f"mailbox{op.results[0].number}"
        start = self.own_part(Parameter.mailboxes_of(op), type_.size)
        self.emit(f"{mailbox} = {self.addresses(start, type_)}")
        self.emit(f"{api}.store({mailbox}, {value})")
        self.emit(f'{api}.atomic_xchg({flag}, 1, sem="release")')
        self.emit(f"if {index} > 0:")
        self.emit(f'    while {api}.atomic_cas({flag} - 1, 1, 1, sem="acquire") == 0:')
        self.emit("        pass")
        self.emit(f"{api}.load({mailbox} - {type_.size}, {index} > 0, {value})", op.results)

    def on_program_id(self, op: Op) -> None:
        self.emit(f"{self.api}.{op.name}({op.attributes['axis']})", op.results)

    on_num_programs = on_program_id

    def on_assume(self, op: Op) -> None:
        self.emit(f"tl.assume({_names(op.operands)})")

    def on_record(self, op: Op) -> None:
        verb = "enter" if op.attributes["edge"] == "begin" else "exit"
        self.emit(f"pl.{verb}_scope({op.attributes['name']!r})")

    def on_argument(self, op: Op) -> None:
        """It is a parameter of the function."""

    def on_window(self, op: Op) -> None:
        rank, fields = len(op.operands), op.attributes
        lines = [
            f"({name_of(start)} + tl.arange(0, {extent})){_new_axes(rank, [axis])}"
            for axis, (start, extent) in enumerate(
                zip(op.operands, op.results[0].type.shape, strict=True)
            )
        ]
        offsets = (
            line + f" * {stride}" * (stride > 1)
            for line, stride in zip(lines, fields["strides"], strict=True)
        )
        inside = (
            f"({line} < {extent})" for line, extent in zip(lines, fields["extents"], strict=True)
        )
        for text, result in zip((" + ".join(offsets), " & ".join(inside)), op.results, strict=True):
            if result.number in self.used:
                self.emit(text, [result])

    def through_descriptor(self, access: Op) -> bool:
        if window := self.descriptors.window_of(access):
            if "in_place" in window.attributes:
                self.emit(self.descriptors.definition(access, window))
            self.emit(self.descriptors.use(access, window), access.results)
        return window is not None

    def on_dot(self, op: Op) -> None:
        self.emit(product(op, self.gpu), op.results)

    def on_load_at(self, op: Op) -> None:
        if self.through_descriptor(op):
            return
        arguments = [self.pointers.of(op), *map(name_of, op.operands[1:])]
        caching = LOAD_CACHING[op.attributes.get("caching", 0)]
        self.emit(f"{self.api}.load({', '.join(arguments)}{caching})", op.results)

    def on_store_at(self, op: Op) -> None:
        if self.through_descriptor(op):
            return
        arguments = _names([op.operands[0], *op.operands[2:]])
        arguments += STORE_CACHING[op.attributes.get("caching", 0)]
        self.emit(f"{self.api}.store({self.pointers.of(op)}, {arguments})")

    def on_atomic(self, op: Op) -> None:
        if self.through_descriptor(op):
            return
        combiner, element = op.attributes["combiner"], op.operands[0].type.element
        pointers, value, back = self.pointers.of(op), name_of(op.operands[0]), ""
        if combiner.endswith("ui"):
            unsigned = dtype(element, unsigned=True)
            pointers = f"({pointers}).to(tl.pointer_type({unsigned}))"
            value += f".to({unsigned}, bitcast=True)"
            back = f".to({dtype(element)}, bitcast=True)" * len(op.results)
        arguments = ", ".join([pointers, value, *map(name_of, op.operands[2:])])
        name, ordering = combiner[:-1][:3], op.attributes["ordering"]
        self.emit(f'{self.api}.atomic_{name}({arguments}, sem="{ordering}"){back}', op.results)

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
        call = library_call(op, self.api, self.pointers.definitions)
        self.emit(call or f"{self.api}.reduce({self.combined(op)})", op.results)

    def on_scan(self, op: Op) -> None:
        reverse = ", reverse=True" * op.attributes["reverse"]
        call = library_call(op, self.api, self.pointers.definitions)
        self.emit(call or f"{self.api}.associative_scan({self.combined(op)}{reverse})", op.results)

    def on_sort(self, op: Op) -> None:
        """Triton sorts only along the last axis."""
        order, axis = list(range(len(op.results[0].type.shape))), op.attributes["axis"]
        order[axis], order[-1] = order[-1], axis
        swap = "" if order == sorted(order) else f".permute({order})"
        descending = ", descending=True" * ("descending" in op.attributes)
        self.emit(f"tl.sort({_names(op.operands)}{swap}{descending}){swap}", op.results)
        # Else a wrong type would show in another way for each op that follows.
        types = " == ".join(f"{name_of(each)}.dtype" for each in (*op.results, *op.operands))
        self.emit(f'tl.static_assert({types}, "{PROMISE}")')

    def on_flip(self, op: Op) -> None:
        self.emit(f"tl.flip({_names(op.operands)}, {op.attributes['axis']})", op.results)

    def on_gather(self, op: Op) -> None:
        self.emit(f"{self.api}.gather({_names(op.operands)}, {op.attributes['axis']})", op.results)

    def on_histogram(self, op: Op) -> None:
        (values, *mask), type_ = map(name_of, op.operands), op.results[0].type
        layout = [f"layout={self.layout(type_)}"] if self.gluon else []
        arguments = ", ".join([values, str(type_.size), *mask, *layout])
        self.emit(f"{self.api}.histogram({arguments})", op.results)

    def reshaping(self, text: str, results: Sequence[Value]) -> None:
        """Gluon infers the layout that the results have, but spells it in its own way."""
        self.emit(text, results)
        for each in results if self.gluon else []:
            self.emit(f"gl.convert_layout({name_of(each)}, {self.layout(each.type)})", [each])

    def on_reshape(self, op: Op) -> None:
        shape = list(op.results[0].type.shape)
        self.reshaping(f"{_names(op.operands)}.reshape({shape})", op.results)

    def on_join(self, op: Op) -> None:
        self.reshaping(f"{self.api}.{op.name}({_names(op.operands)})", op.results)

    on_split = on_join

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
        buffer = allocation_of(op, self.program)
        self.emit(buffer, op.results)
        if "chosen" in op.attributes:
            spare = f"spare{op.results[0].number}"
            self.emit(f"{spare} = {buffer}")
            self.emit(f"if {self.program_index()} % 2 == 0:")
            self.emit(f"    {_names(op.results)} = {spare}")

    def on_write(self, op: Op) -> None:
        value, buffer = op.operands
        self.emit(f"{part_of(op, buffer, value.type)}.store({name_of(value)})")

    def on_read(self, op: Op) -> None:
        type_ = op.results[0].type
        self.emit(f"{part_of(op, op.operands[0], type_)}.load({self.layout(type_)})", op.results)

    def on_call(self, op: Op) -> None:
        callee = op.attributes["callee"]
        arguments = [each.name for each in self.parameters[callee]] + [*map(name_of, op.operands)]
        self.emit(f"{function_name(self.program, callee)}({', '.join(arguments)})", op.results)

    def loop_head(self, op: Op) -> tuple[str, str]:
        """Emits it, and returns the statements that open and that close each trip."""
        counter, trips = name_of(op.blocks[0].arguments[0]), op.attributes["trips"]
        start, end, step = map(name_of, op.operands[:3]) if trips is None else (0, trips, 1)
        if "as_while" in op.attributes:
            self.emit(f"{counter} = {start}")
            self.emit(f"while {counter} < {end}:")
            return "", f"{counter} += {step}"
        bounds, opening = f"{start}, {end}, {step}" if trips is None else trips, ""
        # Triton counts down only by a step that it sees.
        stride = self.pointers.definitions.get(op.operands[2].number)
        if "downwards" in op.attributes and stride and stride.name == "constant":
            bounds = f"-{start}, -{end}, {-number_from(stride.attributes['bits'], 'i32')}"
            opening, counter = f"{counter} = -minus_{counter}", f"minus_{counter}"
        hints = "".join(
            f", {hint}={op.attributes[hint]}" for hint in HINTS if hint in op.attributes
        )
        self.emit(f"for {counter} in {'tl.' * bool(hints)}range({bounds}{hints}):")
        return opening, ""

    def on_for(self, op: Op) -> None:
        carried = op.blocks[0].arguments[1:]
        if carried:
            self.emit(_names(op.operands[3:]), carried)
        start, advance = self.pointers.carry(op)
        if start:
            self.emit(start)
        opening, closing = self.loop_head(op)
        if opening:
            self.emit(f"    {opening}")
        self.block(op.blocks[0], f"{_names(carried)} = ", advance)
        if closing:
            self.emit(f"    {closing}")
        if carried:
            self.emit(_names(carried), op.results)

    def on_copy(self, op: Op) -> None:
        if op.results:
            self.emit(_names(op.operands), op.results)

    def on_return_if(self, op: Op) -> None:
        self.emit(f"if {_names(op.operands)}:")
        self.block(op.blocks[0], "return ", "" if op.blocks[0].results else "return")

    def on_if(self, op: Op) -> None:
        for head, arm in zip((f"if {_names(op.operands)}:", "else:"), op.blocks, strict=False):
            self.emit(head)
            self.block(arm, f"{_names(op.results)} = ")

    def elementwise(self, op: Op) -> None:
        self.emit(self.expressions.of(op), op.results)


def print_python(program: Program, gluon: bool) -> Source:
    return Source("gluon" if gluon else "triton", Printer(program, gluon).text(), program)
