"""Prints a simplified program as TTGIR, with its exact layouts."""

import math
from collections.abc import Sequence
from dataclasses import replace

from lanesmith_adapter import Block, Op, Program, Type, Value
from lanesmith_adapter.dispatch import translate
from lanesmith_adapter.program import is_float, number_from, width_of

from . import layouts
from .source import Parameter, Source, function_name, parameters

CASTS = "extsi extui trunci extf truncf sitofp uitofp fptosi fptoui"


def _names(values: Sequence[Value]) -> str:
    return ", ".join(f"%v{value.number}" for value in values)


def _pointers(type_: Type) -> Type:
    return replace(type_, element=f"!tt.ptr<{type_.element}>")


def _literal(bits: int, element: str) -> str:
    number = number_from(bits, element)
    if element == "i1":
        return str(bool(bits)).lower()
    if not is_float(element):
        return str(number)
    is_plain = math.isfinite(number) and number == int(number) and abs(number) < 1e6
    return f"{number:.1f}" if is_plain else f"0x{bits:0{width_of(element) // 4}X}"


class Printer:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.parameters = parameters(program)
        self.aliases: dict[str, str] = {}
        self.lines: list[str] = []
        self.depth = 1
        self.indices_in_scope: dict[Type, str] = {}

    def text(self) -> str:
        for name, body in self.program.functions.items():
            self.function(name, body)
        p = self.program
        module = (
            f'module attributes {{"ttg.num-ctas" = {p.ctas} : i32, "ttg.num-warps" = {p.warps} : '
            f'i32, ttg.target = "cuda:{p.arch[3:]}", "ttg.threads-per-warp" = 32 : i32}} {{'
        )
        aliases = [f"{name} = {text}" for text, name in self.aliases.items()]
        return "\n".join([*aliases, module, *self.lines, "}", ""])

    def encoding(self, type_: Type) -> str:
        if isinstance(type_, layouts.Sliced):
            return f"#ttg.slice<{{dim = {type_.axis}, parent = {self.encoding(type_.parent)}}}>"
        if type_.kind == "buffer":
            rank = len(type_.shape)
            copies = [[0] * rank] * (self.program.ctas.bit_length() - 1)
            fields = f"vec = 1, perPhase = 1, maxPhase = 1, order = {list(range(rank))[::-1]}"
            fields += f", CGALayout = {copies}" if copies else ""
            name, text = "shared", f"#ttg.swizzled_shared<{{{fields}}}>"
        else:
            levels = type_.layout._asdict().items()
            fields = ", ".join(f"{level} = {list(map(list, bases))}" for level, bases in levels)
            name, text = "linear", f"#ttg.linear<{{{fields}}}>"
        return self.aliases.setdefault(text, f"#{name}{len(self.aliases)}")

    def type(self, type_: Type) -> str:
        if not type_.shape:
            return type_.element
        inside = f"{'x'.join(map(str, type_.shape))}x{type_.element}, {self.encoding(type_)}"
        if type_.kind == "buffer":
            return f"!ttg.memdesc<{inside}, #ttg.shared_memory, mutable>"
        return f"tensor<{inside}>"

    def types(self, values: Sequence[Value]) -> str:
        return ", ".join(self.type(value.type) for value in values)

    def declared(self, values: Sequence[Value]) -> list[str]:
        return [f"%v{value.number}: {self.type(value.type)}" for value in values]

    def emit(self, text: str, results: Sequence[Value] = ()) -> None:
        self.lines.append("  " * self.depth + (f"{_names(results)} = " if results else "") + text)

    def temporary(self, text: str) -> str:
        name = f"%t{len(self.lines)}"
        self.emit(f"{name} = {text}")
        return name

    def change(self, op: str, value: str, before: Type, after: Type) -> str:
        return self.temporary(f"{op} {value} : {self.type(before)} -> {self.type(after)}")

    def reshape(self, value: str, before: Type, after: Type) -> str:
        return value if before == after else self.change("tt.reshape", value, before, after)

    def block(self, body: Block, terminator: str) -> None:
        outer = dict(self.indices_in_scope)
        self.depth += 1
        for op in body.ops:
            translate(self, op)
        results = f" {_names(body.results)} : {self.types(body.results)}" if body.results else ""
        self.emit(terminator + results)
        self.depth -= 1
        self.indices_in_scope = outer

    def function(self, name: str, body: Block) -> None:
        is_kernel = name in self.program.kernels
        aligned = " {tt.divisibility = 16 : i32}" if is_kernel else ""
        pointers = [f"%{p.name}: !tt.ptr<{p.element}>{aligned}" for p in self.parameters[name]]
        arguments = ", ".join(pointers + self.declared(body.arguments))
        results = f" -> ({self.types(body.results)})" if body.results else ""
        self.emit(
            f"tt.func {'public' if is_kernel else 'private'} @{function_name(self.program, name)}"
            f"({arguments}){results} attributes {{noinline = {str(not is_kernel).lower()}}} {{"
        )
        self.block(body, "tt.return")
        self.emit("}")

    def indices(self, type_: Type) -> str:
        """Each element's row-major index."""
        type_ = replace(type_, element="i32")
        if type_ not in self.indices_in_scope:
            flat = layouts.flattened(type_)
            bounds = f"{{end = {flat.size} : i32, start = 0 : i32}}"
            indices = self.temporary(f"tt.make_range {bounds} : {self.type(flat)}")
            self.indices_in_scope[type_] = self.reshape(indices, flat, type_)
        return self.indices_in_scope[type_]

    def addresses(self, op: Op, type_: Type) -> str:
        """An operand of a load or a store, with its type."""
        base, pointers = f"%{Parameter.of(op).name}", _pointers(type_)
        if type_.shape:
            indices = self.indices(type_)
            base = self.change("tt.splat", base, Type(pointers.element), pointers)
            types = f"{self.type(pointers)}, {self.type(replace(type_, element='i32'))}"
            base = self.temporary(f"tt.addptr {base}, {indices} : {types}")
        return base

    def on_load(self, op: Op) -> None:
        type_ = op.results[0].type
        self.emit(
            f"tt.load {self.addresses(op, type_)} : {self.type(_pointers(type_))}", op.results
        )

    def on_store(self, op: Op) -> None:
        value, type_ = _names(op.operands), op.operands[0].type
        rows = layouts.with_copies(type_)
        if not type_.shape:
            value = self.change("tt.splat", value, type_, rows)
        elif rows.shape[0] > 1:
            row = replace(rows, shape=(1, type_.size))
            value = self.change("tt.broadcast", self.reshape(value, type_, row), row, rows)
        else:
            rows = type_
        self.emit(f"tt.store {self.addresses(op, rows)}, {value} : {self.type(_pointers(rows))}")

    def on_iota(self, op: Op) -> None:
        type_, axis = op.results[0].type, op.attributes["axis"]
        name, shift = self.type(type_), layouts.strides(type_.shape)[axis].bit_length() - 1
        value = self.indices(type_)
        if shift:
            amount = self.temporary(f"arith.constant dense<{shift}> : {name}")
            value = self.temporary(f"arith.shrui {value}, {amount} : {name}")
        mask = self.temporary(f"arith.constant dense<{type_.shape[axis] - 1}> : {name}")
        self.emit(f"arith.andi {value}, {mask} : {name}", op.results)

    def on_constant(self, op: Op) -> None:
        type_ = op.results[0].type
        number = _literal(op.attributes["bits"], type_.element)
        if type_.shape:
            number = f"dense<{number}> : {self.type(type_)}"
        elif type_.element != "i1":
            number += f" : {type_.element}"
        self.emit(f"arith.constant {number}", op.results)

    def on_reduce(self, op: Op) -> None:
        axis = f"<{{axis = {op.attributes['axis']} : i32}}>"
        self.emit(f'"tt.reduce"({_names(op.operands)}) {axis} ({{', op.results)
        self.emit(f"^bb0({', '.join(self.declared(op.blocks[0].arguments))}):")
        self.block(op.blocks[0], "tt.reduce.return")
        self.emit(f"}}) : ({self.types(op.operands)}) -> ({self.types(op.results)})")

    def unary(self, name: str, op: Op, link: str = "->") -> None:
        types = f"{self.types(op.operands)} {link} {self.types(op.results)}"
        self.emit(f"{name} {_names(op.operands)} : {types}", op.results)

    def on_broadcast(self, op: Op) -> None:
        before, after, axis = op.operands[0].type, op.results[0].type, op.attributes["axis"]
        if not before.shape:
            return self.unary("tt.splat", op)
        thin = replace(after, shape=(*after.shape[:axis], 1, *after.shape[axis + 1 :]))
        operand = f"{_names(op.operands)} {{axis = {axis} : i32}}"
        value = self.change("tt.expand_dims", operand, before, thin)
        self.emit(f"tt.broadcast {value} : {self.type(thin)} -> {self.type(after)}", op.results)

    def on_transpose(self, op: Op) -> None:
        order = f"{{order = array<i32: {', '.join(map(str, op.attributes['order']))}>}}"
        types = f"{self.types(op.operands)} -> {self.types(op.results)}"
        self.emit(f"tt.trans {_names(op.operands)} {order} : {types}", op.results)

    def on_convert(self, op: Op) -> None:
        self.unary("ttg.convert_layout", op)

    def on_scalar(self, op: Op) -> None:
        self.emit(f"tt.unsplat {_names(op.operands)} : {self.types(op.operands)}", op.results)

    def on_bitcast(self, op: Op) -> None:
        self.unary("tt.bitcast", op)

    def on_alloc(self, op: Op) -> None:
        self.emit(f"ttg.local_alloc : () -> {self.types(op.results)}", op.results)

    def on_read(self, op: Op) -> None:
        self.unary("ttg.local_load", op)

    def on_write(self, op: Op) -> None:
        types = " -> ".join(self.type(value.type) for value in op.operands)
        self.emit(f"ttg.local_store {_names(op.operands)} : {types}")

    def on_call(self, op: Op) -> None:
        callee = op.attributes["callee"]
        names = [f"%{p.name}" for p in self.parameters[callee]] + [_names([v]) for v in op.operands]
        types = [f"!tt.ptr<{p.element}>" for p in self.parameters[callee]]
        types += [self.type(value.type) for value in op.operands]
        call = f"tt.call @{function_name(self.program, callee)}({', '.join(names)})"
        self.emit(f"{call} : ({', '.join(types)}) -> ({self.types(op.results)})", op.results)

    def on_for(self, op: Op) -> None:
        counter, *carried = (_names([value]) for value in op.blocks[0].arguments)
        start, end, step, *initial = (_names([value]) for value in op.operands)
        head = f"scf.for {counter} = {start} to {end} step {step}"
        if carried:
            pairs = ", ".join(map(" = ".join, zip(carried, initial, strict=True)))
            head += f" iter_args({pairs}) -> ({self.types(op.results)})"
        self.emit(head + " : i32 {", op.results)
        self.block(op.blocks[0], "scf.yield")
        self.emit("}")

    def on_if(self, op: Op) -> None:
        results = f" -> ({self.types(op.results)})" if op.results else ""
        self.emit(f"scf.if {_names(op.operands)}{results} {{", op.results)
        for index, arm in enumerate(op.blocks):
            self.block(arm, "scf.yield")
            self.emit("}" if index == len(op.blocks) - 1 else "} else {")

    def elementwise(self, op: Op) -> None:
        if op.name in CASTS.split():
            return self.unary(f"arith.{op.name}", op, "to")
        predicate = f"{op.attributes['predicate']}, " if "predicate" in op.attributes else ""
        types = self.types(op.operands[: 2 if op.name == "select" else 1])
        self.emit(f"arith.{op.name} {predicate}{_names(op.operands)} : {types}", op.results)


def print_ttgir(program: Program) -> Source:
    return Source("ttgir", Printer(program).text(), program)
