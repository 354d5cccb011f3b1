"""Rewrites a program into what Triton's own front end would emit, so that the input is valid."""

from dataclasses import replace

from lanesmith_adapter import Failure, Op, Program, Type, Value
from lanesmith_adapter.program import bits_from, identities
from lanesmith_adapter.rewrite import Rewriter

from . import layouts

HALVES = ("f16", "bf16")


def _in_memory(type_: Type) -> Type:
    """Triton keeps an i1 in memory as an i8, and has no buffers of rank 0."""
    shape = type_.shape or (1,) if type_.kind == "buffer" else type_.shape
    return replace(type_, element="i8" if type_.element == "i1" else type_.element, shape=shape)


class Simplifier(Rewriter):
    def constant(self, like: Value, number: int | float) -> Value:
        return self.add("constant", like.type, bits=bits_from(number, like.type.element))

    def compare(self, predicate: str, value: Value, number: int) -> Value:
        result = replace(value.type, element="i1")
        return self.add("cmpi", result, value, self.constant(value, number), predicate=predicate)

    def like(self, value: Value, wanted: Value) -> list[Value]:
        """Undoes `_in_memory`."""
        return [self.compare("ne", value, 0) if wanted.type.element == "i1" else value]

    def entering(self, argument: Value) -> Value:
        is_buffer = argument.type.kind == "buffer"
        return replace(argument, type=_in_memory(argument.type)) if is_buffer else argument

    def otherwise(self, op: Op) -> list[Value]:
        return self.keep(replace(op, operands=[self.entering(each) for each in op.operands]))

    def on_scalar(self, op: Op) -> list[Value]:
        return op.operands

    def on_splat(self, op: Op) -> list[Value]:
        return [self.add("broadcast", op.results[0].type, *op.operands, axis=0)]

    def on_sort(self, op: Op) -> list[Value]:
        """Triton orders an i1 as unsigned."""
        (value,) = op.operands
        if value.type.element != "i1":
            return self.keep(op)
        wide = self.cast("extsi", value, "i8")
        return self.like(self.add("sort", wide.type, wide, **op.attributes), value)

    def on_load(self, op: Op) -> list[Value]:
        return self.like(
            self.add("load", _in_memory(op.results[0].type), **op.attributes), op.results[0]
        )

    def on_store(self, op: Op) -> list[Value]:
        value = self.cast("extui", op.operands[0], _in_memory(op.operands[0].type).element)
        return self.keep(replace(op, operands=[value]))

    def on_atomic(self, op: Op) -> list[Value]:
        """Triton leaves the result open where the mask is false."""
        if not op.results or len(op.operands) < 3:
            return self.keep(op)
        old = self.add("atomic", op.results[0].type, *op.operands, **op.attributes)
        return [self.add("select", old.type, op.operands[2], old, self.constant(old, 0))]

    def below(self, indices: Value, bound: int) -> Value:
        return self.add("andi", indices.type, indices, self.constant(indices, bound - 1))

    def on_gather(self, op: Op) -> list[Value]:
        values, indices = op.operands
        indices = self.below(indices, values.type.shape[op.attributes["axis"]])
        return self.keep(replace(op, operands=[values, indices]))

    def on_histogram(self, op: Op) -> list[Value]:
        values = self.below(op.operands[0], op.results[0].type.size)
        return self.keep(replace(op, operands=[values, *op.operands[1:]]))

    def on_alloc(self, op: Op) -> list[Value]:
        if op.results[0].type.space != "shared":
            raise Failure("refused", "Triton has no buffers in local memory")
        return [self.add("alloc", _in_memory(op.results[0].type), **op.attributes)]

    # Triton leaves it to the user to order the CTAs' accesses to one buffer. So each CTA keeps a
    # whole copy, and conversions, whose barriers are the compiler's job, cross between them.
    def on_write(self, op: Op) -> list[Value]:
        value, buffer = op.operands[0], self.entering(op.operands[1])
        value = self.cast("extui", value, buffer.type.element)
        if not value.type.shape:
            value = self.add("broadcast", layouts.flattened(value.type), value, axis=0)
        whole = self.convert(value, layouts.whole_in_each_cta(value.type))
        return self.keep(replace(op, operands=[whole, buffer]))

    def on_read(self, op: Op) -> list[Value]:
        buffer, wanted = self.entering(op.operands[0]), _in_memory(op.results[0].type)
        if not wanted.shape:
            value = self.add("scalar", wanted, self.add("read", layouts.flattened(wanted), buffer))
        else:
            value = self.convert(
                self.add("read", layouts.whole_in_each_cta(wanted), buffer, **op.attributes), wanted
            )
        return self.like(value, op.results[0])

    def on_convert(self, op: Op) -> list[Value]:
        pairs = zip(op.operands, op.results, strict=True)
        return [self.convert(value, result.type) for value, result in pairs]

    def on_iota(self, op: Op) -> list[Value]:
        type_ = op.results[0].type
        index = self.add("iota", replace(type_, element="i32"), **op.attributes)
        return [self.cast("extsi" if type_.element == "i64" else "trunci", index, type_.element)]

    def on_reduce(self, op: Op) -> list[Value]:
        """Masks the end of the axis, as a kernel does with `tl.where`."""
        type_, axis, extent = op.operands[0].type, op.attributes["axis"], op.attributes["extent"]
        if extent == type_.shape[axis]:
            return self.keep(op)
        if not op.attributes["combiners"]:
            raise Failure("refused", "a partial reduction needs a combiner with a known identity")
        index = self.add("iota", replace(type_, element="i32"), axis=axis)
        inside = self.compare("slt", index, extent)
        masked = [
            self.add("select", each.type, inside, each, self.add("constant", each.type, bits=bits))
            for each, bits in zip(op.operands, identities(op), strict=True)
        ]
        return self.keep(replace(op, operands=masked))

    def on_negf(self, op: Op) -> list[Value]:
        (value,) = op.operands
        return [self.add("mulf", value.type, value, self.constant(value, -1.0))]

    def on_extf(self, op: Op) -> list[Value]:
        """Any cast from a 16-bit float goes by way of f32."""
        value, element = op.operands[0], op.results[0].type.element
        if value.type.element in HALVES:
            value = self.cast("extf", value, "f32")
        return [self.cast(op.name, value, element)]

    def on_fptosi(self, op: Op) -> list[Value]:
        if op.results[0].type.element != "i1":
            return self.on_extf(op)
        # A fraction goes to 0, so only a whole 1 or -1 is true.
        wide = replace(op.results[0], type=replace(op.results[0].type, element="i32"))
        return [self.compare("ne", self.on_extf(replace(op, results=[wide]))[0], 0)]

    on_fptoui = on_fptosi

    def on_sitofp(self, op: Op) -> list[Value]:
        (value,) = op.operands
        if value.type.element == "i1":
            value = self.cast("extsi", value, "i8")
        return [self.cast("sitofp", value, op.results[0].type.element)]


class Speller(Rewriter):
    """Gives reductions their slice layouts, and converts where two spellings of a layout meet."""

    def leaving(self, result: Value) -> Value:
        is_sliced = isinstance(result.type, layouts.Sliced)
        return self.convert(result, layouts.unsliced(result.type)) if is_sliced else result

    def on_call(self, op: Op) -> list[Value]:
        return self.keep(replace(op, operands=[self.leaving(each) for each in op.operands]))

    on_for = on_if = on_transpose = on_call

    def on_store(self, op: Op) -> list[Value]:
        return self.keep(op)

    on_write = on_read = on_convert = on_scalar = on_store

    def on_broadcast(self, op: Op) -> list[Value]:
        (value,), whole = op.operands, op.results[0].type
        wanted = layouts.sliced(layouts.unsliced(value.type), whole, op.attributes["axis"])
        return self.keep(replace(op, operands=[self.convert(value, wanted)]))

    def on_gather(self, op: Op) -> list[Value]:
        type_ = replace(op.operands[1].type, element=op.results[0].type.element)
        return self.keep(replace(op, results=[replace(op.results[0], type=type_)]))

    def on_histogram(self, op: Op) -> list[Value]:
        operands = [self.convert(each, op.operands[0].type) for each in op.operands]
        return self.keep(replace(op, operands=operands))

    def on_reshape(self, op: Op) -> list[Value]:
        (value,), wanted = op.operands, op.results[0].type
        still = self.add("reshape", layouts.reshaped(value.type, wanted.shape), value)
        return [self.convert(still, wanted)]

    def on_join(self, op: Op) -> list[Value]:
        half = op.operands[0].type
        halves = [self.convert(each, half) for each in op.operands]
        return [self.convert(self.add("join", layouts.joined(half), *halves), op.results[0].type)]

    def on_split(self, op: Op) -> list[Value]:
        pairs = self.convert(op.operands[0], layouts.joined(op.results[0].type))
        return self.keep(replace(op, operands=[pairs]))

    def otherwise(self, op: Op) -> list[Value]:
        """An elementwise op or a reduction takes the spelling of its last operand."""
        if not op.operands or not (model := op.operands[-1].type).shape:
            return self.keep(op)
        operands = [self.convert(each, model) if each.type.shape else each for each in op.operands]
        results = []
        for result in op.results:
            type_ = replace(model, element=result.type.element)
            if op.name == "reduce":
                type_ = layouts.sliced(result.type, type_, op.attributes["axis"])
            results.append(replace(result, type=type_))
        return self.keep(replace(op, operands=operands, results=results))


def simplify(program: Program, with_layouts: bool) -> Program:
    program = Simplifier(program).run()
    if not with_layouts:
        return program
    for op in program.walk():
        if any(v.type.kind == "tensor" and not layouts.is_permutation(v.type) for v in op.results):
            raise Failure("refused", "the bases of a #ttg.linear layout must be distinct bits")
    return Speller(program).run()
