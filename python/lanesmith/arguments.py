"""Turns the arguments of a Triton launch into a kernel's parameters."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch

from .memory import AddressSpace, Place, place_of, storage_of
from .simulator import Pointer

FLOATS = {"fp16": "<e", "f16": "<e", "fp32": "<f", "f32": "<f", "fp64": "<d", "f64": "<d"}


class UnsupportedArgument(Exception):
    pass


@dataclass(frozen=True)
class Argument:
    name: str
    value: Pointer | bytes
    # What a pointer points into.
    tensor: torch.Tensor | None = None


def _integer(value: int, bits: int) -> bytes:
    return (int(value) % (1 << bits)).to_bytes((bits + 7) // 8, "little")


def _float(value: float, kind: str) -> bytes:
    if kind == "bf16":
        return _float(value, "fp32")[2:]
    try:
        return struct.pack(FLOATS[kind], value)
    except OverflowError:
        return struct.pack(FLOATS[kind], value * float("inf"))


def _pointer(name: str, value: Any, addresses: AddressSpace) -> Argument:
    # Triton's `reinterpret` wraps a tensor.
    tensor = value if isinstance(value, torch.Tensor) else getattr(value, "base", None)
    if not isinstance(tensor, torch.Tensor):
        address = value or 0 if value is None or isinstance(value, int) else value.data_ptr()
        return Argument(name, _integer(address, 64))
    if storage_of(tensor) is None or place_of(tensor) == Place.HOST:
        raise ValueError(f"Pointer argument ({name}) cannot be accessed from Triton (cpu tensor?)")
    return Argument(name, addresses.pointer_to(tensor), tensor)


def flatten(name: str, kind: Any, value: Any, addresses: AddressSpace) -> Iterator[Argument]:
    """`kind` is the argument's entry in Triton's signature."""
    if isinstance(kind, tuple):
        for index, (part_kind, part) in enumerate(zip(kind, value, strict=True)):
            yield from flatten(f"{name}[{index}]", part_kind, part, addresses)
    elif kind.startswith("*"):
        yield _pointer(name, value, addresses)
    elif kind in FLOATS or kind == "bf16":
        yield Argument(name, _float(float(value), kind))
    elif kind[0] in "iu" and kind[1:].isdigit():
        yield Argument(name, _integer(value, int(kind[1:])))
    elif kind != "constexpr":
        raise UnsupportedArgument(
            f"the simulator takes no argument of type {kind.partition('<')[0]}"
        )
