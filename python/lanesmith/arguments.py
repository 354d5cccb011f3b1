"""Turns the arguments of a Triton launch into a kernel's parameters."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch

from . import descriptors
from .memory import AddressSpace, Place, place_of, storage_of
from .simulator import Pointer, SimulatorError, TensorMap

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


def _tensor_map(name: str, base: Any, fields: dict[str, Any], addresses: AddressSpace) -> Argument:
    tensor = base if isinstance(base, torch.Tensor) else base.base
    # CUDA makes a map of the host's memory too, and only a copy fails.
    if place_of(tensor) == Place.HOST:
        tensor = tensor.new_empty(0)
    start = addresses.pointer_to(tensor)
    try:
        return Argument(name, TensorMap(start.buffer, start.offset, fields), tensor)
    except SimulatorError as error:
        raise RuntimeError(f"Triton Error [CUDA]: invalid argument: {name}: {error}") from None


def _descriptor(name: str, value: Any, addresses: AddressSpace, layout: Any) -> Iterator[Argument]:
    start, *numbers = descriptors.expand(value, layout)
    yield (
        _pointer(name, start, addresses)
        if layout is None
        else _tensor_map(name, value.base, start, addresses)
    )
    # The extents come last but for the strides, and they alone have 32 bits.
    rank = len(value.shape)
    for index, number in enumerate(numbers):
        is_extent = rank < len(numbers) - index <= 2 * rank
        yield Argument(
            name, _integer(number, 32 if is_extent else 1 if isinstance(number, bool) else 64)
        )


def flatten(
    name: str, kind: Any, value: Any, addresses: AddressSpace, layouts: Iterator[Any]
) -> Iterator[Argument]:
    """`kind` is the argument's entry in Triton's signature. `layouts` has what Triton chose for
    each tensor descriptor that is still to come, on a GPU with tensor maps."""
    if isinstance(kind, tuple):
        for index, (part_kind, part) in enumerate(zip(kind, value, strict=True)):
            yield from flatten(f"{name}[{index}]", part_kind, part, addresses, layouts)
    elif kind.startswith("*"):
        yield _pointer(name, value, addresses)
    elif kind.startswith("tensordesc"):
        yield from _descriptor(name, value, addresses, next(layouts, None))
    elif kind in FLOATS or kind == "bf16":
        yield Argument(name, _float(float(value), kind))
    elif kind[0] in "iu" and kind[1:].isdigit():
        yield Argument(name, _integer(value, int(kind[1:])))
    elif kind != "constexpr":
        raise UnsupportedArgument(
            f"the simulator takes no argument of type {kind.partition('<')[0]}"
        )
