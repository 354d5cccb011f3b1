"""The ways into Triton."""

from lanesmith_adapter import Program

from .python import print_python
from .simplify import simplify
from .source import Source
from .ttgir import print_ttgir

TTGIR, LANGUAGE, GLUON = "", "language", "gluon"
# Python takes about three times as long to compile. Gluon adds little to TTGIR in a campaign: it
# is there for exports, and to check them.
WEIGHTS = {TTGIR: 7, LANGUAGE: 1, GLUON: 0}


def source_of(program: Program, route: str) -> Source:
    simple = simplify(program, with_layouts=route != LANGUAGE)
    return print_ttgir(simple) if route == TTGIR else print_python(simple, gluon=route == GLUON)
