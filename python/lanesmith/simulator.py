"""The simulator's library, whose other side is python/Bindings.cpp."""

import concurrent.futures
import ctypes
import json
import os
import weakref
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Extents = tuple[int, int, int]

# Warp instructions that one program may run: about half a minute's worth.
STEP_BUDGET = 4_000_000_000

_library = ctypes.CDLL(str(Path(__file__).with_name("libsimulator.so")))


def _function(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *parameters)((f"lanesmith_{name}", _library))


_pointer, _text = ctypes.c_void_p, ctypes.c_char_p
_free = _function("free", None, _pointer)
_architecture = _function("architecture", _pointer, _text)
_check_tensor_map = _function("check_tensor_map", _pointer, ctypes.c_uint64, _text)
_load = _function("load", _pointer, _text, _text, ctypes.c_uint64, ctypes.c_bool)
_unload = _function("unload", None, _pointer)
_launch = _function("launch", _pointer, _pointer, _text, ctypes.c_uint, _pointer)
_save = _function("save", _pointer, _pointer, _text, _text)
address_of_buffer = _function("address_of_buffer", ctypes.c_uint64, ctypes.c_size_t)
BUFFERS_APART = address_of_buffer(1) - address_of_buffer(0)


class SimulatorError(Exception):
    """The simulator could not do what it was asked."""


def _take(answer: int) -> Any:
    fields = json.loads(ctypes.string_at(answer))
    _free(answer)
    if "error" in fields:
        raise SimulatorError(fields["error"])
    return fields


@dataclass(frozen=True)
class Architecture:
    name: str
    capability: int
    shared_bytes: int
    cluster_ctas: int


def find_architecture(spelling: str) -> Architecture:
    return Architecture(**_take(_architecture(os.fsencode(spelling))))


@dataclass(frozen=True)
class Buffer:
    name: str
    host_address: int = 0
    bytes: int = 0


@dataclass(frozen=True)
class Pointer:
    buffer: int
    offset: int


@dataclass(frozen=True)
class TensorMap(Pointer):
    # As in a launch file.
    tensor_map: dict[str, Any]

    def __post_init__(self) -> None:
        _take(_check_tensor_map(self.offset, json.dumps(self.tensor_map).encode()))


@dataclass(frozen=True)
class Request:
    entry: str
    grid: Extents
    block: Extents
    cluster: Extents
    shared: int
    arguments: list[Pointer | bytes]
    buffers: list[Buffer]

    def encode(self) -> bytes:
        return json.dumps(
            self, default=lambda part: part.hex() if isinstance(part, bytes) else vars(part)
        ).encode()


@dataclass(frozen=True)
class Thread:
    cta: int
    # Only for the two sides of a race.
    writes: bool | None
    # "file:line:column", from the instruction out to the kernel.
    sources: list[str]


@dataclass(frozen=True)
class Problem:
    verdict: str
    summary: str
    detail: str
    stopped_run: bool
    address: int | None
    threads: list[Thread]


@dataclass(frozen=True)
class Outcome:
    problems: list[Problem]
    printed: str
    warp_instructions: int


class Module:
    """PTX that has been parsed."""

    def __init__(self, ptx: str, name: str, pedantic: bool) -> None:
        self._handle = _load(ptx.encode(), name.encode(), STEP_BUDGET, pedantic)
        weakref.finalize(self, _unload, self._handle)

    def launch(self, request: Request, threads: int) -> Outcome:
        cancelled = ctypes.c_bool(False)
        # Python handles a signal only in its main thread, and only outside the library.
        with concurrent.futures.ThreadPoolExecutor(1) as pool:
            try:
                arguments = self._handle, request.encode(), threads, ctypes.addressof(cancelled)
                fields = _take(pool.submit(_launch, *arguments).result())
            finally:
                cancelled.value = True
        fields["problems"] = [
            Problem(**each | {"threads": [Thread(**thread) for thread in each["threads"]]})
            for each in fields["problems"]
        ]
        return Outcome(**fields)

    def save(self, request: Request, folder: Path) -> None:
        _take(_save(self._handle, request.encode(), os.fsencode(folder)))
