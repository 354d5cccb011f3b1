"""Usage: driver_kernels.py KERNEL SIZE REPEATS. Prints the least processor time of a launch, the
bytes of its tensors, and the most memory that a launch takes besides."""

import json
import os
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch
import triton
import triton.language as tl

DEVICE = "cpu" if os.getenv("TRITON_INTERPRET") else "cuda"
ROW = tl.constexpr(1024)


@triton.jit
def softmax(out: tl.tensor, x: tl.tensor, count: tl.tensor) -> None:
    columns = tl.arange(0, ROW)
    at = tl.program_id(0) * count + columns
    row = tl.load(x + at, columns < count, -float("inf"))
    powers = tl.exp(row - tl.max(row, 0))
    tl.store(out + at, powers / tl.sum(powers, 0), columns < count)


@triton.jit
def layer_norm(
    out: tl.tensor, x: tl.tensor, weights: tl.tensor, biases: tl.tensor, count: tl.tensor
) -> None:
    columns = tl.arange(0, ROW)
    at, inside = tl.program_id(0) * count + columns, columns < count
    row = tl.load(x + at, inside, 0.0)
    centred = tl.where(inside, row - tl.sum(row, 0) / count, 0.0)
    normal = centred / tl.sqrt(tl.sum(centred * centred, 0) / count + 1e-5)
    scaled = normal * tl.load(weights + columns, inside) + tl.load(biases + columns, inside)
    tl.store(out + at, scaled, inside)


@triton.jit
def row_sum(out: tl.tensor, x: tl.tensor, count: tl.tensor) -> None:
    columns = tl.arange(0, ROW)
    row = tl.load(x + tl.program_id(0) * count + columns, columns < count, 0.0)
    tl.store(out + tl.program_id(0), tl.sum(row, 0))


@triton.jit
def product(c: tl.tensor, a: tl.tensor, b: tl.tensor, size: tl.tensor) -> None:
    rows = tl.program_id(0) * 128 + tl.arange(0, 128)[:, None]
    columns = tl.program_id(1) * 128 + tl.arange(0, 128)[None, :]
    total = tl.zeros((128, 128), tl.float32)
    for start in range(0, size, 64):
        steps = start + tl.arange(0, 64)
        left = tl.load(a + rows * size + steps[None, :])
        total = tl.dot(left, tl.load(b + steps[:, None] * size + columns), total)
    tl.store(c + rows * size + columns, total.to(tl.float16))


def prepare(name: str, size: int) -> tuple[Callable[[], object], list[torch.Tensor]]:
    if name == "product":
        tensors = [torch.rand(size, size, device=DEVICE).half() for _ in range(3)]
        return lambda: product[(size // 128, size // 128)](*tensors, size), tensors
    kernel, shapes = {
        "softmax": (softmax, [size * 1024, size * 1024]),
        "layer norm": (layer_norm, [size * 1024, size * 1024, 1024, 1024]),
        "sum": (row_sum, [size, size * 1024]),
    }[name]
    tensors = [torch.rand(shape, device=DEVICE) for shape in shapes]
    return lambda: kernel[(size,)](*tensors, 1024, num_warps=4), tensors


def resident_bytes(field: str) -> int:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) << 10


def main(name: str, size: int, repeats: int) -> None:
    # This compiles the kernel.
    prepare(name, 128)[0]()
    launch, tensors = prepare(name, size)
    # This resets the peak.
    Path("/proc/self/clear_refs").write_text("5")
    before, seconds = resident_bytes("VmRSS"), []
    for _ in range(repeats):
        start = time.process_time()
        launch()
        seconds.append(time.process_time() - start)
    data, more = sum(each.nbytes for each in tensors), resident_bytes("VmHWM") - before
    print(json.dumps({"seconds": min(seconds), "data": data, "more": more}))


main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
