"""The adapter's side of lanesmith's protocol (docs/protocol.md), on the standard library alone."""

from .answers import Compiled, Description, Failure, File, Kernel, Pass, Pointer, Route, TensorMap
from .program import Block, Data, Layout, Op, Program, Type, Value, Values
from .report import Attachments, Listing, Report, Section
from .sandbox import Sandbox
from .server import Adapter, serve
from .tracing import Tracer

__all__ = [
    "Adapter",
    "Attachments",
    "Block",
    "Compiled",
    "Data",
    "Description",
    "Failure",
    "File",
    "Kernel",
    "Layout",
    "Listing",
    "Op",
    "Pass",
    "Pointer",
    "Program",
    "Report",
    "Route",
    "Sandbox",
    "Section",
    "TensorMap",
    "Tracer",
    "Type",
    "Value",
    "Values",
    "serve",
]
