"""The ways into Triton."""

from dataclasses import replace

from lanesmith_adapter import Program

from .python import print_python
from .simplify import simplify
from .source import Source
from .ttgir import print_ttgir

TTGIR, LANGUAGE, GLUON, OPTIMISER = "", "language", "gluon", "optimiser"
# Most of Triton's passes run only on what comes through Python, which compiles more slowly.
WEIGHTS = {TTGIR: 1, LANGUAGE: 6, GLUON: 2, OPTIMISER: 1}


def source_of(program: Program, route: str) -> Source:
    simple = simplify(program, with_layouts=route != LANGUAGE)
    if route in (TTGIR, OPTIMISER):
        return replace(print_ttgir(simple), enters_early=route == OPTIMISER)
    return print_python(simple, gluon=route == GLUON)
