"""Reads the edge counters of a compiler that was built with them; see docs/guided.md."""

import contextlib
import ctypes
import re
from collections.abc import Iterator

from .tracing import Tracer

BOUNDS = "lanesmith_edges"


@contextlib.contextmanager
def counting_edges(library: str, tracer: Tracer) -> Iterator[None]:
    """Tells the tracer which edges of that shared library are taken within it, if it counts any."""
    loaded = ctypes.CDLL(library)
    if not tracer.is_recording or not hasattr(loaded, BOUNDS):
        yield
        return
    first, end = (ctypes.c_size_t * 2).in_dll(loaded, BOUNDS)
    ctypes.memset(first, 0, end - first)
    try:
        yield
    finally:
        counters = ctypes.string_at(first, end - first)
        tracer.took([taken.start() for taken in re.finditer(rb"[^\0]", counters)])
