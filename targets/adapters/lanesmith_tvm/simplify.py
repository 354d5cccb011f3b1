"""Turns a program into one list of ops on tensors, which is all that TVM's front ends have."""

from dataclasses import replace

from lanesmith_adapter import Failure, Op, Program, Value
from lanesmith_adapter.rewrite import Rewriter


class Simplifier(Rewriter):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._names: dict[Value, str] = {}
        self._written: dict[str, Value] = {}

    def on_temporary(self, op: Op) -> list[Value]:
        self._names[op.results[0]] = op.attributes["name"]
        return op.results

    def on_write(self, op: Op) -> list[Value]:
        self._written[self._names[op.operands[1]]] = op.operands[0]
        return []

    def on_read(self, op: Op) -> list[Value]:
        """`keep` asks that the tensor be held in memory."""
        return [self.add("keep", op.results[0].type, self._written[self._names[op.operands[0]]])]

    def on_shli(self, op: Op) -> list[Value]:
        """The only shift of an i1 that is in range is by nothing."""
        return op.operands[:1] if op.results[0].type.element == "i1" else self.keep(op)

    # The only divisor is true.
    on_shrsi = on_shrui = on_divsi = on_divui = on_shli

    def on_remsi(self, op: Op) -> list[Value]:
        type_ = op.results[0].type
        return [self.add("constant", type_, bits=0)] if type_.element == "i1" else self.keep(op)

    on_remui = on_remsi

    def on_cmpf(self, op: Op) -> list[Value]:
        if (predicate := op.attributes["predicate"]) not in ("true", "false"):
            return self.keep(op)
        return [self.add("constant", op.results[0].type, bits=int(predicate == "true"))]

    def on_reduce(self, op: Op) -> list[Value]:
        """TVM's scheduler has no reducer for bool, so an i1 is reduced as an i8, 0 or -1."""
        if not op.attributes["combiners"]:
            raise Failure("refused", "TVM needs the identity of a combiner")
        operands = [self.cast("extsi", each, _widened(each).type.element) for each in op.operands]
        results = self.keep(Op("reduce", operands, list(map(_widened, op.results)), op.attributes))
        pairs = zip(results, op.results, strict=True)
        return [self.cast("trunci", wide, wanted.type.element) for wide, wanted in pairs]


def _widened(value: Value) -> Value:
    is_bit = value.type.element == "i1"
    return replace(value, type=replace(value.type, element="i8")) if is_bit else value


def simplify(program: Program) -> list[Op]:
    simplifier = Simplifier(program)
    return [op for name in program.kernels for op in simplifier.block(program.functions[name]).ops]
