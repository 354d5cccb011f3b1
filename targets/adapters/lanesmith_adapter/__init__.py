"""The adapter's side of lanesmith's protocol (docs/protocol.md), on the standard library alone."""

from .answers import Compiled, Description, Failure, File, Kernel, Pointer, Route
from .program import Block, Data, Layout, Op, Program, Type, Value, Values
from .sandbox import Sandbox
from .server import Adapter, serve

__all__ = [
    "Adapter",
    "Block",
    "Compiled",
    "Data",
    "Description",
    "Failure",
    "File",
    "Kernel",
    "Layout",
    "Op",
    "Pointer",
    "Program",
    "Route",
    "Sandbox",
    "Type",
    "Value",
    "Values",
    "serve",
]
