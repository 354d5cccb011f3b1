"""The ways into Triton."""

from lanesmith_adapter import Program

from .python import print_python
from .simplify import simplify
from .source import Source
from .ttgir import print_ttgir

TTGIR, LANGUAGE, GLUON = "", "language", "gluon"
# Most of Triton's passes run only on what comes through Python, which compiles more slowly.
WEIGHTS = {TTGIR: 1, LANGUAGE: 5, GLUON: 2}


def source_of(program: Program, route: str) -> Source:
    simple = simplify(program, with_layouts=route != LANGUAGE)
    return print_ttgir(simple) if route == TTGIR else print_python(simple, gluon=route == GLUON)
