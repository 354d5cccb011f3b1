"""Hooks into a compiler for the length of one compilation."""

import contextlib
from collections.abc import Iterator
from typing import Any

# A module, the name of one of its attributes, and what takes its place.
Replacement = tuple[Any, str, Any]


@contextlib.contextmanager
def replacing(*replacements: Replacement) -> Iterator[None]:
    originals = [(owner, name, getattr(owner, name)) for owner, name, _ in replacements]
    for each in replacements:
        setattr(*each)
    try:
        yield
    finally:
        for each in originals:
            setattr(*each)
