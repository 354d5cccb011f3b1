"""Compiles a kernel for a GPU that is only described, and reads what Mosaic GPU prints."""

import contextlib
import ctypes
import functools
import itertools
import os
import re
import tempfile
import traceback
from collections.abc import Iterator
from typing import IO, Any

import jax
from jax.experimental import topologies

from lanesmith_adapter import Compiled, Failure, Kernel, Pointer, Program, Tracer
from lanesmith_adapter.answers import summary_of
from lanesmith_adapter.blame import SOURCE_NAME, blaming_compiler, blaming_front_end

from .hooks import Recorder
from .kernel import Source
from .passes import BACK_END, FRONT_END

DEVICE = (
    "gpu_device_info {{ threads_per_block_limit: 1024 threads_per_warp: 32 "
    "shared_memory_per_block: 49152 shared_memory_per_block_optin: {shared} "
    "device_memory_size: 80000000000 "
    "cuda_compute_capability {{ major: {major} feature_extension: ACCELERATED_FEATURES }} }} "
    'platform_name: "CUDA"'
)
PTX = re.compile(r"^\.version .*?(?=^; ModuleID)", re.MULTILINE | re.DOTALL)
# Findings are grouped by their messages, which must not differ by the layouts in them.
LAYOUT = re.compile(r"\b(?:Tiling|\w+Layout)\(.*")
# Many bugs can end in this, so it does not tell which.
NO_LAYOUTS = "Failed to infer"
# Mosaic GPU prints nothing for a kernel that it has seen, so each gets a new name.
_numbers = itertools.count()


def description_of(program: Program) -> str:
    """The GPU that JAX is to compile for."""
    if program.capability < 90:
        raise Failure("refused", "Mosaic GPU is for sm_90 and later")
    return DEVICE.format(major=program.capability // 10, shared=program.shared_limit)


@functools.cache
def _sharding(device: str) -> Any:
    topology = topologies.get_topology_desc("gpu", "cuda", target_config=device, topology="1x1x1")
    return jax.NamedSharding(jax.sharding.Mesh(topology.devices, "gpu"), jax.P())


@contextlib.contextmanager
def _printing_to(file: IO[str]) -> Iterator[None]:
    """The dumps come from C++."""
    saved = os.dup(1)
    os.dup2(file.fileno(), 1)
    try:
        yield
    finally:
        ctypes.CDLL(None).fflush(None)
        os.dup2(saved, 1)
        os.close(saved)


def _launch(entry: str, host: str, pointers: list[Pointer]) -> Kernel:
    """The host's code passes only the buffers that the kernel uses, in an order of its own."""
    call = re.search(r"call void @mosaic_gpu_(?:launch_kernel|build_kernel_spec)\((.*)\)", host)
    if not call:
        raise Failure("unsupported", "the adapter finds no launch in Mosaic GPU's host code", host)
    sizes = list(map(int, re.findall(r"i32 (\d+)", call[1])))
    body = host[host.rindex("\ndefine ", 0, call.start()) : call.start()]
    buffers = re.findall(r"ptr (%\w+)", body[: body.index("{")])[-1]
    slots = {buffers: 0} | {
        name: int(index)
        for name, index in re.findall(
            rf"(%\w+) = getelementptr ptr, ptr {buffers}, i32 (\d+)", body
        )
    }
    loaded = {
        name: pointers[slots[slot]]
        for name, slot in re.findall(r"(%\w+) = load ptr, ptr (%\w+)", body)
        if slot in slots
    }
    passed: list[Pointer | bytes] = [
        loaded[name] for name in re.findall(r"store ptr (%\w+),", body) if name in loaded
    ]
    grid, block = (sizes[0], sizes[1], sizes[2]), (sizes[6], sizes[7], sizes[8])
    return Kernel(entry, block, passed, grid, shared=sizes[9])


def _summary_of(error: Exception) -> str:
    return str(error) if NO_LAYOUTS in str(error) else LAYOUT.sub("...", summary_of(error))


@contextlib.contextmanager
def _refusing_what_jax_lacks() -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        raise Failure("refused", _summary_of(error), traceback.format_exc(-8)) from error


def trace_source(source: Source, device: str, name: str = "body") -> Any:
    sharding = _sharding(device)
    names: dict[str, Any] = {}
    inputs = [
        jax.ShapeDtypeStruct(each.shape, each.dtype, sharding=sharding) for each in source.inputs
    ]
    with blaming_front_end("JAX"):
        exec(compile(re.sub(r"\bbody\b", name, source.text), SOURCE_NAME, "exec"), names)
        # JAX would check a layout only as it lowers the kernel.
        for layout in re.findall(r"^LAYOUT\d+", source.text, re.MULTILINE):
            names[layout].to_mgpu()
        with _refusing_what_jax_lacks():
            # A kernel with no inputs would else be compiled for the CPU.
            return jax.jit(names["kernel"], out_shardings=sharding).trace(*inputs)


def lower_traced(traced: Any) -> Any:
    with blaming_compiler(_summary_of), _refusing_what_jax_lacks():
        return traced.lower()


def _front_end(source: Source, device: str, name: str, tracer: Tracer) -> Any:
    """Runs what JAX does in Python, and starts the back end's entry in the trace."""
    if not tracer.is_recording:
        return lower_traced(trace_source(source, device, name))

    def show(ir: object) -> str:
        return str(ir).replace(name, "body")

    tracer.stage("source", source.text)
    tracer.start(FRONT_END, source.text)
    traced = trace_source(source, device, name)
    jaxpr = show(traced.jaxpr) if tracer.wants_ir else ""
    tracer.finish(True, jaxpr)
    tracer.stage("jaxpr", jaxpr)
    recorder = Recorder(tracer, show)
    with recorder.lowering(jaxpr):
        lowered = lower_traced(traced)
    tracer.start(BACK_END, recorder.text)
    return lowered


def compile_source(source: Source, device: str, tracer: Tracer) -> Compiled:
    name = f"body_{next(_numbers)}_"
    lowered = _front_end(source, device, name, tracer)
    with tempfile.TemporaryFile("w+", errors="replace") as file:
        with blaming_compiler(_summary_of), _refusing_what_jax_lacks(), _printing_to(file):
            lowered.compile()
        file.seek(0)
        printed = file.read().replace(name, "body")
    if not (ptx := PTX.search(printed)):
        raise Failure("unsupported", "Mosaic GPU printed no PTX", printed)
    tracer.finish(True, ptx[0])
    tracer.stage("ptx", ptx[0])
    (entry,) = re.findall(r"\.entry (\w+)", ptx[0])
    pointers = [each.pointer for each in source.inputs + source.outputs]
    return Compiled(ptx[0], [_launch(entry, printed, pointers)], source.copies)
