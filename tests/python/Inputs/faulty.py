"""Tests that a GPU would often pass. A comment names the test whose report has that line."""

import contextlib
import sys

import torch
import triton
import triton.language as tl


@triton.jit
def unmasked(x, y, count):
    at = tl.program_id(0) * 256 + tl.arange(0, 256)
    value = tl.load(x + at)  # missing_mask
    value += 1
    tl.store(y + at, value, at < count)


@triton.jit
def reverse(x, y, BARRIER: tl.constexpr):
    at = tl.arange(0, 128)
    tl.store(x + at, at)  # missing_barrier
    if BARRIER:
        tl.debug_barrier()
    value = tl.load(x + 127 - at)  # missing_barrier
    tl.store(y + at, value)


@triton.jit
def put(pointer, value):
    tl.store(pointer, value)  # two_writers


@triton.jit
def collide(out):
    row = tl.program_id(1)
    put(out + 4 * tl.minimum(row, 2) + 1, row)  # two_writers


@triton.jit
def exotic(x):
    code: tl.constexpr = "vadd.u32.u32.u32 $0, $1, $1;"
    tl.store(x, tl.inline_asm_elementwise(code, "=r,r", [tl.load(x)], tl.int32, True, 1))


@triton.jit
def spin(x):
    value = tl.load(x)
    while value != 0:
        value = value * 3 | 1
    tl.store(x, value)


def test_missing_mask():
    x = torch.zeros(1000, device="cuda")
    unmasked[(4,)](x, torch.empty_like(x), 1000)  # missing_mask


def test_missing_barrier(barrier=False):
    x, y = torch.zeros(2, 128, dtype=torch.int32, device="cuda")
    reverse[(1,)](x, y, barrier)  # missing_barrier


def test_barrier():
    test_missing_barrier(True)


def test_two_writers():
    with contextlib.suppress(BaseException):
        collide[(1, 4)](torch.zeros(3, 4, dtype=torch.int32, device="cuda"))  # two_writers


def test_exotic():
    with contextlib.suppress(BaseException):
        exotic[(1,)](torch.zeros(1, dtype=torch.int32, device="cuda"))


def forever():
    spin[(1,)](torch.zeros(1, dtype=torch.int32, device="cuda"))
    print("compiled", flush=True)
    spin[(1,)](torch.ones(1, dtype=torch.int32, device="cuda"))


def leave():
    sys.exit(7)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        globals()[name]()
