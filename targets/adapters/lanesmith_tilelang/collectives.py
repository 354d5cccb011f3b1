"""Reductions, scans and products, which are TileLang's tile operators."""

from lanesmith_adapter import Failure, Op, Value
from lanesmith_adapter.program import identity_of, width_of

from .expressions import Bounds, Scalar, constant, select, within
from .printer import Printer, name_of
from .tiles import Tile

KINDS = {"add": "sum", "min": "min", "max": "max", "and": "bitand", "ori": "bitor", "xor": "bitxor"}


def _bounds_of(combiner: str, term: Scalar, count: int) -> Bounds | None:
    """Of every partial result, if the terms are taken as signed."""
    if not term.bounds or combiner not in ("addi", "minsi", "maxsi"):
        return None
    least, most = term.bounds
    sums = min(least, least * count), max(most, most * count)
    return within(sums if combiner == "addi" else term.bounds, term.element)


class Collectives(Printer):
    def _terms(self, combiner: str, operand: Value, axis: int) -> tuple[Tile, Scalar]:
        """Also gives the type of the result. C leaves the overflow of a sum undefined, unless the
        terms are narrower than an `int`."""
        tile, element = self.tiles[operand], operand.type.element
        bounds = _bounds_of(combiner, tile.sample, tile.shape[axis])
        may_overflow = combiner == "addi" and not bounds and width_of(element) >= 32
        tile = tile.map(lambda x: x.taken_as(may_overflow or combiner.endswith("ui")))
        return tile, Scalar("", element, tile.sample.unsigned, bounds)

    def on_reduce(self, op: Op) -> list[Tile]:
        if not (combiners := op.attributes["combiners"]):
            raise Failure("refused", "TileLang reduces only by its own combiners")
        members = zip(combiners, op.operands, op.results, strict=True)
        return [self._reduce(op, *each) for each in members]

    def _reduce(self, op: Op, combiner: str, operand: Value, result: Value) -> Tile:
        axis, extent, kind = op.attributes["axis"], op.attributes["extent"], KINDS[combiner[:3]]
        whole, like = self._terms(combiner, operand, axis)
        terms = whole
        if extent < terms.shape[axis]:
            # TileLang's minimum and maximum start from an infinity, and not from a NaN.
            bits = identity_of(combiner.replace("num", "imum"), like.element)
            padding = constant(bits, like.element)
            terms = Tile(
                terms.shape,
                lambda at: select(f"{at[axis]} < {extent}", whole.at(at), padding),
                registers=terms.registers,
            )
        # A reducer cannot propagate NaNs, and takes no `bool`.
        if op.attributes["allreduce"] and not combiner.endswith("imumf") and like.element != "i1":
            return self._by_reducer(kind, axis, terms, result, like)
        maker = self.flow.definition_of(operand)
        if (
            maker
            and maker.name == "absf"
            and kind in ("sum", "max")
            and terms is whole
            and not whole.scope
        ):
            kind, terms = f"abs{kind}", self.tiles[maker.operands[0]]
        if terms.scope != "shared" or self.states_layouts:
            is_staged = "library" in op.attributes and not self.states_layouts
            terms = self.hold(operand, "shared" if is_staged else "fragment", terms)
        options = ", nan_propagate=True" * combiner.endswith("imumf")
        may_overflow = combiner == "addi" and not like.unsigned
        if kind != "abssum" and not may_overflow and (update := self._update_by(combiner, result)):
            start = next(each for each in update.operands if each != result)
            total = self.tiles[update.results[0]] = self.accumulator(
                update.results[0], start, like.unsigned
            )
            options += ", clear=False"
        else:
            total = self.variable(result, like)
            self.owners.add(result)
        self.out.line(f"T.reduce_{kind}({terms.region}, {total.region}, dim={axis}{options})")
        return total

    def _update_by(self, combiner: str, result: Value) -> Op | None:
        """The op that combines the result with an earlier value, as a reduction can itself."""
        user = self.flow.sole_user(result)
        if not user or user.name != combiner or not self.flow.dies_at_once(result):
            return None
        return user if sum(each in self.tiles for each in user.operands) == 1 else None

    def _by_reducer(self, kind: str, axis: int, terms: Tile, result: Value, like: Scalar) -> Tile:
        call = f'T.alloc_reducer({result.type.shape or (1,)}, T.{like.dtype}, op="{kind}")'
        name, total = f"{name_of(result)}r", self.variable(result, like)
        # Not with the other buffers: an unused reducer is an error, and this code may be dead.
        self.out.line(f"{name} = {call}")
        self.out.line(f"T.reducer_init({name})")
        with self.out.parallel(terms.shape) as at:
            row = ", ".join(at[:axis] + at[axis + 1 :]) or "0"
            self.out.line(f"T.reducer_update({name}[{row}], {terms.at(at).text})")
        self.out.line(f"T.finalize_reducer({name}, {total.region})")
        return total

    def on_scan(self, op: Op) -> list[Tile]:
        results = []
        for combiner, operand, result in zip(
            op.attributes["combiners"], op.operands, op.results, strict=True
        ):
            terms, like = self._terms(combiner, operand, op.attributes["axis"])
            terms = terms if terms.scope == "shared" else self.hold(operand, "fragment", terms)
            totals = self.out.allocate(name_of(result), terms.scope or "shared", result.type, like)
            options = f"dim={op.attributes['axis']}" + ", reverse=True" * op.attributes["reverse"]
            self.out.line(f"T.cum{KINDS[combiner[:3]]}({terms.region}, {totals.region}, {options})")
            results.append(totals)
        return results

    def _factor(self, value: Value, format_: str, is_left: bool) -> tuple[Tile, bool]:
        """Also says whether it is transposed. Only a left factor that a product gave stays in
        registers, as in attention: other fragments seldom have a layout that suits."""
        maker = self.flow.definition_of(value)
        is_transposed = bool(
            maker and maker.name == "transpose" and maker.attributes["order"] == [1, 0]
        )
        if maker and is_transposed:
            value = maker.operands[0]
        tile = self.tiles[value].map(
            lambda x: x.reinterpreted(format_) if format_ else x.taken_as(False)
        )
        stays = (
            is_left
            and not is_transposed
            and tile.scope != "shared"
            and self._follows_product(value)
        )
        return self.hold(value, "fragment" if stays else "shared", tile), is_transposed

    def _follows_product(self, value: Value) -> bool:
        maker = self.flow.definition_of(value)
        if maker and maker.name in ("truncf", "exp", "subf", "mulf", "convert"):
            return self._follows_product(maker.operands[0])
        return bool(maker and maker.name == "dot")

    def on_dot(self, op: Op) -> list[Tile]:
        (result,), formats = op.results, op.attributes["formats"] or ["", ""]
        (left, a), (right, b) = (self._factor(op.operands[n], formats[n], n == 0) for n in (0, 1))
        options = ", transpose_A=True" * a + ", transpose_B=True" * b
        start = self.flow.definition_of(op.operands[2])
        if (
            start
            and start.name == "constant"
            and not start.attributes["bits"]
            and "input_precision" in op.attributes
        ):
            sums, options = self.variable(result), f"{options}, clear_accum=True"
            self.owners.add(result)
        else:
            sums = self.accumulator(result, op.operands[2])
        # A factor in registers needs each warp to hold whole rows.
        rows, columns = (extent // (self.threads // 32 or 1) for extent in result.type.shape)
        if rows >= 16 and (left.scope == "fragment" or op.attributes.get("input_precision") == 1):
            options += ", policy=T.GemmWarpPolicy.FullRow"
        elif columns >= 8 and op.attributes.get("input_precision") == 2:
            options += ", policy=T.GemmWarpPolicy.FullCol"
        self.out.line(f"T.gemm({left.region}, {right.region}, {sums.region}{options})")
        return [sums]
