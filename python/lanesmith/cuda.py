"""Answers the questions that programs ask `torch.cuda`. Each launch ends before the next begins."""

import contextlib
import os
import time
from dataclasses import dataclass
from typing import Any

import torch

from .simulator import Architecture
from .tensors import DEVICE

# Few, so that a persistent kernel goes round its loop at sizes that a CPU can bear.
MULTIPROCESSORS = 8
REGISTERS = 65536


@dataclass(frozen=True)
class Properties:
    name: str
    major: int
    minor: int
    total_memory: int
    shared_memory_per_block_optin: int
    shared_memory_per_multiprocessor: int
    shared_memory_per_block: int = 48 << 10
    multi_processor_count: int = MULTIPROCESSORS
    regs_per_multiprocessor: int = REGISTERS
    max_threads_per_multi_processor: int = 2048
    max_threads_per_block: int = 1024
    warp_size: int = 32
    L2_cache_size: int = 1 << 20


class Event:
    """It measures the host's time."""

    def __init__(self, *_: Any, **__: Any) -> None:
        self._seconds = 0.0

    def record(self, stream: Any = None) -> None:
        self._seconds = time.perf_counter()

    def elapsed_time(self, end: "Event") -> float:
        return 1000 * (end._seconds - self._seconds)

    def query(self) -> bool:
        return True

    def wait(self, stream: Any = None) -> None:
        pass

    synchronize = wait


class Stream(contextlib.nullcontext[None]):
    cuda_stream = 0
    device = DEVICE

    def __init__(self, *_: Any, **__: Any) -> None:
        super().__init__()

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record()
        return event

    def query(self) -> bool:
        return True

    def synchronize(self, other: Any = None) -> None:
        pass

    wait_stream = wait_event = synchronize


class CurrentDevice(contextlib.nullcontext[None]):
    def __init__(self, device: Any) -> None:
        super().__init__()


class _AnyGenerator(type(torch.Generator)):  # type: ignore[misc]
    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, torch._C.Generator)


class Generator(torch.Generator, metaclass=_AnyGenerator):  # type: ignore[misc]
    def __new__(cls, device: Any = None) -> Any:
        return torch._C.Generator("cpu")


class DefaultGenerator:
    """Kernels that draw their own random numbers take a seed and an offset from it."""

    _offset = 0

    def __getattr__(self, name: str) -> Any:
        return getattr(torch.default_generator, name)

    def get_offset(self) -> int:
        return self._offset

    def set_offset(self, offset: int) -> None:
        self._offset = offset


def _constant(value: Any) -> Any:
    return lambda *_, **__: value


def install(architecture: Architecture) -> None:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    major, minor = divmod(architecture.capability, 10)
    name, shared = f"lanesmith simulator ({architecture.name})", architecture.shared_bytes
    answers = {
        "is_available": True,
        "is_bf16_supported": True,
        "is_current_stream_capturing": False,
        "device_count": 1,
        "current_device": 0,
        "get_device_name": name,
        "get_device_capability": (major, minor),
        "get_device_properties": Properties(name, major, minor, memory, shared, shared + 1024),
        "mem_get_info": (memory, memory),
    }
    answers |= dict.fromkeys(["current_stream", "default_stream", "stream"], Stream())
    answers |= dict.fromkeys(
        [
            "init",
            "set_device",
            "set_stream",
            "synchronize",
            "empty_cache",
            "reset_peak_memory_stats",
        ]
    )
    answers |= dict.fromkeys(
        ["memory_allocated", "memory_reserved", "max_memory_allocated", "max_memory_reserved"], 0
    )
    for function, answer in answers.items():
        setattr(torch.cuda, function, _constant(answer))
    torch.cuda.Event, torch.cuda.Stream, torch.cuda.ExternalStream = Event, Stream, Stream
    torch.cuda.device = torch.cuda.device_of = CurrentDevice
    # One generator serves both places.
    torch.cuda.manual_seed = torch.cuda.manual_seed_all = torch.default_generator.manual_seed
    torch.cuda.get_rng_state = lambda device=None: torch.get_rng_state()
    torch.cuda.set_rng_state = lambda state, device=None: torch.set_rng_state(state)
    torch.Generator, torch.cuda.default_generators = Generator, (DefaultGenerator(),)
    torch.version.cuda = torch.version.cuda or "13.0"
