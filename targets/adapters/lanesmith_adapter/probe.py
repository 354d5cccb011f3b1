"""A small program with which to ask a compiler what it can do."""

from .program import Block, Layout, Op, Program, Type, Value


def probe(combiner: str, element: str, route: str = "") -> Program:
    """Reduces two rows of 32 numbers, one in each lane. The reduction has a name and no block."""
    layout = Layout(((1, 0),), tuple((0, 1 << n) for n in range(5)), (), ())
    rows, result = Value(0, Type(element, (2, 32), layout=layout)), Value(1, Type(element, (2,)))
    place = {"number": 0, "offset": 0}
    how = {"axis": 1, "extent": 32, "allreduce": False, "combiners": [combiner]}
    ops = [
        Op("load", [], [rows], place),
        Op("reduce", [rows], [result], how),
        Op("store", [result], [], place),
    ]
    return Program({"main": Block(ops)}, ["main"], route=route)
