"""What the TileLang that the adapter writes means, as plain Python: one thread, and no layouts.

Signed overflow and an access out of bounds give a poison, which no output may hold.
"""

import contextlib
import functools
import itertools
import math
import operator
import struct
from types import SimpleNamespace

POISON = None
FLOATS = {"float16": "e", "float32": "f", "float64": "d", "bfloat16": "f"}


def width_of(dtype):
    return int(dtype.lstrip("abcdefghijklmnopqrstuvwxyz") or 1)


def wrapped(number, dtype):
    if dtype == "bool":
        return bool(number)
    if dtype in FLOATS:
        return float(number)
    half = 0 if dtype.startswith("u") else 1 << width_of(dtype) - 1
    return (int(number) + half) % (1 << width_of(dtype)) - half


def typed(x):
    return x if isinstance(x, Number) else Number(x, "bool" if isinstance(x, bool) else "int32")


def apply(function, *operands, dtype=None):
    operands = list(map(typed, operands))
    assert len({each.dtype for each in operands}) == 1, [each.dtype for each in operands]
    dtype, values = dtype or operands[0].dtype, [each.value for each in operands]
    if any(each is POISON for each in values):
        return Number(POISON, dtype)
    exact = function(*values)
    overflows = dtype.startswith("int") and wrapped(exact, dtype) != exact
    return Number(POISON if overflows else wrapped(exact, dtype), dtype)


class Number:
    def __init__(self, value, dtype):
        self.value, self.dtype = value, dtype

    def __index__(self):
        return self.value

    def __bool__(self):
        assert self.value is not POISON, "a branch on poison"
        return bool(self.value)

    def __neg__(self):
        return apply(operator.neg, self)


def define_operators():
    for name in ["add", "sub", "mul", "floordiv", "mod", "and", "or", "xor", "lshift", "rshift"]:
        function = getattr(operator, f"__{name}__")
        setattr(Number, f"__{name}__", lambda x, y, f=function: apply(f, x, y))
        setattr(Number, f"__r{name}__", lambda y, x, f=function: apply(f, x, y))
    for name in ["eq", "ne", "lt", "le", "gt", "ge"]:
        function = getattr(operator, name)
        setattr(Number, f"__{name}__", lambda x, y, f=function: apply(f, x, y, dtype="bool"))


define_operators()


class Dtype(str):
    def __call__(self, number):
        return Number(wrapped(number, self), self)


class Buffer:
    def __init__(self, shape, dtype, strides=None, cells=None, start=None, extents=None):
        self.shape, self.dtype, self.cells = shape, dtype, {} if cells is None else cells
        self.strides = strides or [math.prod(shape[n + 1 :]) for n in range(len(shape))]
        # Of a box: its corner, and the shape of the whole.
        self.start, self.extents = start or [0] * len(shape), extents or shape

    def place(self, at):
        at = [typed(each).value for each in (at if isinstance(at, tuple) else (at,))]
        assert len(at) == len(self.shape)
        if any(each is POISON for each in at):
            return None
        at = list(map(operator.add, at, self.start))
        is_inside = all(0 <= i < n for i, n in zip(at, self.extents, strict=True))
        return sum(map(operator.mul, at, self.strides)) if is_inside else None

    def __getitem__(self, at):
        parts = at if isinstance(at, tuple) else (at,)
        if not any(isinstance(each, slice) for each in parts):
            return Element(self, self.place(at))
        boxes = [range(x.start, x.stop) if isinstance(x, slice) else range(x, x + 1) for x in parts]
        shape, start = tuple(map(len, boxes)), [each.start for each in boxes]
        return Buffer(shape, self.dtype, self.strides, self.cells, start, self.extents)

    def __setitem__(self, at, value):
        assert typed(value).dtype == self.dtype and self.place(at) is not None
        self.cells[self.place(at)] = typed(value).value

    def places(self):
        return [self.place(at) for at in itertools.product(*map(range, self.shape))]


class Element(Number):
    def __init__(self, buffer, place):
        super().__init__(buffer.cells.get(place, POISON), buffer.dtype)
        self.buffer, self.place = buffer, place


def copy(source, to):
    assert source.dtype == to.dtype
    for read, written in zip(source.places(), to.places(), strict=True):
        if written is not None:
            to.cells[written] = wrapped(0, to.dtype) if read is None else source.cells.get(read)


def fill(to, value):
    assert typed(value).dtype == to.dtype
    to.cells.update(dict.fromkeys(to.places(), typed(value).value))


def combine(kind, x, y):
    if kind == "sum" and width_of(x.dtype) < 32 and x.dtype not in FLOATS:
        return Dtype(x.dtype)(x.value + y.value)
    names = {"sum": "add", "bitand": "and_", "bitor": "or_", "bitxor": "xor"}
    return apply({"min": min, "max": max}.get(kind) or getattr(operator, names[kind]), x, y)


def reduce(kind, source, to, dim, clear=True):
    assert source.dtype == to.dtype
    totals = {} if clear else {n: Element(to, n) for n in to.places()}
    for at in itertools.product(*map(range, source.shape)):
        row = to.place(at[:dim] + at[dim + 1 :] or 0)
        term = apply(abs, source[at]) if kind.startswith("abs") else source[at]
        totals[row] = (
            combine(kind.removeprefix("abs"), totals[row], term) if row in totals else term
        )
    to.cells.update({row: total.value for row, total in totals.items()})


def scan(kind, source, to, dim, reverse=False):
    totals = {}
    for at in sorted(itertools.product(*map(range, source.shape)), reverse=reverse):
        row = at[:dim] + at[dim + 1 :]
        to[at] = totals[row] = (
            combine(kind, totals[row], source[at]) if row in totals else source[at]
        )


def gemm(a, b, c, transpose_A=False, transpose_B=False, clear_accum=False, policy=None):  # noqa: N803
    def rows(x, is_transposed):
        lines = [[x.cells[x.place((i, j))] for j in range(x.shape[1])] for i in range(x.shape[0])]
        return list(zip(*lines, strict=True)) if is_transposed else lines

    columns = rows(b, not transpose_B)
    for i, row in enumerate(rows(a, transpose_A)):
        for j, column in enumerate(columns):
            start = 0 if clear_accum else c[i, j].value
            c[i, j] = Dtype(c.dtype)(start + sum(map(operator.mul, row, column)))


def atomic(kind, to, term, memory_order=None, return_prev=False):
    if isinstance(to, Buffer):
        for place, source in zip(to.places(), term.places(), strict=True):
            if place is not None:
                atomic(kind, Element(to, place), Element(term, source))
        return None
    function = {"sum": operator.add, "min": min, "max": max}[kind]
    to.buffer.cells[to.place] = wrapped(function(to.value, typed(term).value), to.dtype)
    return to


def reducer(shape, dtype, op):
    made = Buffer(shape, dtype)
    made.kind = op
    return made


def reducer_update(to, term):
    is_first = to.place not in to.buffer.cells
    to.buffer.cells[to.place] = (
        typed(term) if is_first else combine(to.buffer.kind, to, term)
    ).value


def bits_of(number, dtype):
    if dtype not in FLOATS:
        return int(number) % (1 << width_of(dtype))
    return int.from_bytes(struct.pack(FLOATS[dtype], number), "little") >> 16 * (
        dtype == "bfloat16"
    )


def from_bits(bits, dtype):
    if dtype not in FLOATS:
        return wrapped(bits, dtype)
    packed = (bits << 16 * (dtype == "bfloat16")).to_bytes(struct.calcsize(FLOATS[dtype]), "little")
    return struct.unpack(FLOATS[dtype], packed)[0]


def cast(x, dtype):
    return Number(POISON, dtype) if typed(x).value is POISON else dtype(typed(x).value)


def check_fragment(shape, forward_thread_fn, forward_index_fn, replicate=1):
    """No two elements, or copies, share a register."""
    copies = [(n,) for n in range(replicate)] if replicate > 1 else [()]
    every = list(itertools.product(itertools.product(*map(range, shape)), copies))
    assert len({(forward_thread_fn(*at, *n), forward_index_fn(*at)) for at, n in every}) == len(
        every
    )


def assume(condition):
    assert condition


def truncated(x, y):
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


def language(block):
    """The module `tilelang.language`, for the program of the grid with these indices."""
    dtypes = ["bool", *FLOATS, *(f"{u}int{n}" for u in ("", "u") for n in (8, 16, 32, 64))]
    kinds = ["sum", "abssum", "min", "max", "absmax", "bitand", "bitor", "bitxor"]
    partial = functools.partial
    return SimpleNamespace(
        **{name: Dtype(name) for name in dtypes},
        **{f"reduce_{kind}": partial(reduce, kind) for kind in kinds},
        **dict.fromkeys(["alloc_shared", "alloc_fragment", "Tensor"], Buffer),
        **dict.fromkeys(["evaluate", "annotate_layout", "Layout", "alloc_var"], lambda *_: None),
        **dict.fromkeys(["serial", "unroll", "Pipelined"], lambda *span, **_: range(*span)),
        StridedTensor=lambda shape, strides, dtype: Buffer(shape, dtype, strides),
        prim_func=lambda function: function,
        Kernel=lambda *grid, threads: contextlib.nullcontext(
            block[: len(grid)] if grid[1:] else block[0]
        ),
        Parallel=lambda *shape: (
            itertools.product(*map(range, shape)) if shape[1:] else range(*shape)
        ),
        Fragment=check_fragment,
        GemmWarpPolicy=SimpleNamespace(FullRow=0, FullCol=1),
        copy=copy,
        fill=fill,
        clear=lambda to: fill(to, Dtype(to.dtype)(0)),
        reshape=lambda x, shape: Buffer(shape, x.dtype, cells=x.cells),
        cumsum=partial(scan, "sum"),
        cummax=partial(scan, "max"),
        gemm=gemm,
        atomic_add=partial(atomic, "sum"),
        atomic_min=partial(atomic, "min"),
        atomic_max=partial(atomic, "max"),
        alloc_reducer=reducer,
        reducer_init=lambda x: x.cells.clear(),
        reducer_update=reducer_update,
        finalize_reducer=copy,
        assume=assume,
        cast=cast,
        reinterpret=lambda x, to: Number(
            from_bits(bits_of(typed(x).value, typed(x).dtype), to), to
        ),
        if_then_else=lambda condition, x, y: x if condition else y,
        min=partial(apply, min),
        max=partial(apply, max),
        abs=partial(apply, abs),
        floor=partial(apply, lambda x: math.floor(x) or x * 0),
        fma=partial(apply, lambda x, y, z: x * y + z),
        clamp=partial(apply, lambda x, least, most: min(max(x, least), most)),
        truncdiv=partial(apply, truncated),
        truncmod=partial(apply, lambda x, y: x - truncated(x, y) * y),
        ceildiv=partial(apply, lambda x, y: -(-x // y)),
    )
