"""Changes a program into one that a compiler takes more easily."""

import itertools
from dataclasses import replace
from typing import Any

from .program import Block, Op, Program, Type, Value


class Rewriter:
    """Copies a program. An op with a method named after it becomes whatever that method adds."""

    def __init__(self, program: Program) -> None:
        self.program = program
        bodies = [*program.functions.values(), *(b for op in program.walk() for b in op.blocks)]
        used = [value for op in program.walk() for value in op.results]
        used += [value for body in bodies for value in body.arguments]
        self._numbers = itertools.count(max((value.number for value in used), default=0) + 1)
        self._replaced: dict[int, Value] = {}
        self.ops: list[Op] = []

    def run(self) -> Program:
        functions = {name: self.block(body) for name, body in self.program.functions.items()}
        return replace(self.program, functions=functions)

    def block(self, body: Block) -> Block:
        outer, self.ops = self.ops, []
        for op in body.ops:
            operands = [self._replaced.get(value.number, value) for value in op.operands]
            new = replace(op, operands=operands, blocks=[self.block(each) for each in op.blocks])
            results = getattr(self, f"on_{op.name}", self.otherwise)(new)
            for old, result in zip(op.results, results, strict=True):
                self._replaced[old.number] = result
        results = [self.leaving(self._replaced.get(each.number, each)) for each in body.results]
        ops, self.ops = self.ops, outer
        return Block(ops, [self.entering(each) for each in body.arguments], results)

    def entering(self, argument: Value) -> Value:
        return argument

    def leaving(self, result: Value) -> Value:
        return result

    def otherwise(self, op: Op) -> list[Value]:
        return self.keep(op)

    def keep(self, op: Op) -> list[Value]:
        self.ops.append(op)
        return op.results

    def add(self, name: str, result: Type, *operands: Value, **attributes: Any) -> Value:
        value = Value(next(self._numbers), result)
        return self.keep(Op(name, list(operands), [value], attributes))[0]

    def cast(self, name: str, value: Value, element: str) -> Value:
        if value.type.element == element:
            return value
        return self.add(name, replace(value.type, element=element), value)

    def convert(self, value: Value, type_: Type) -> Value:
        type_ = replace(type_, element=value.type.element)
        return (
            value if value.type == type_ or not type_.shape else self.add("convert", type_, value)
        )
