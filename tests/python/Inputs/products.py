"""Matrix products as people write them for a GPU. Their inputs make every sum exact."""

import pytest
import torch
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor

CAPABILITY = torch.cuda.get_device_capability()[0]
STAGES = [1, pytest.param(2, id="deep2"), 3, pytest.param(4, id="deep4")]


def integers(*shape, dtype=torch.float16):
    return torch.randint(-3, 4, shape, device="cuda").to(dtype)


@triton.jit
def by_pointers(a, b, c, M, N, K, TILE: tl.constexpr, DEPTH: tl.constexpr):
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), c.dtype.element_ty)
    for start in range(0, K, DEPTH):
        steps = start + tl.arange(0, DEPTH)
        left = tl.load(a + rows * K + steps[None, :], rows < M)
        right = tl.load(b + steps[:, None] * N + columns, columns < N)
        total = tl.dot(left, right, total, out_dtype=total.dtype)
    tl.store(c + rows * N + columns, total, (rows < M) & (columns < N))


@pytest.mark.parametrize("stages", STAGES)
@pytest.mark.parametrize("name", ["float16", "float32", "int8"])
def test_pointers(name, stages):
    a, b = (integers(*shape, dtype=getattr(torch, name)) for shape in ((80, 256), (256, 112)))
    c = torch.empty(80, 112, dtype=torch.int32 if name == "int8" else torch.float32, device="cuda")
    by_pointers[(2, 2)](a, b, c, 80, 112, 256, 64, 32, num_stages=stages)
    assert torch.equal(c.float(), a.float() @ b.float())


@triton.jit
def by_descriptors(a, b, c, SPECIALIZE: tl.constexpr):
    """Persistent, with B transposed."""
    across = tl.cdiv(c.shape[1], 128)
    for tile in range(tl.program_id(0), tl.cdiv(c.shape[0], 128) * across, tl.num_programs(0)):
        row, column = tile // across * 128, tile % across * 128
        total = tl.zeros((128, 128), tl.float32)
        for start in tl.range(0, a.shape[1], 32, warp_specialize=SPECIALIZE):
            total = tl.dot(a.load([row, start]), b.load([column, start]).T, total)
        c.store([row, column], total.to(tl.float16))


@triton.jit
def by_own_descriptors(a, b, c, M, N, K):
    left = tl.make_tensor_descriptor(a, [M, K], [K, 1], [128, 32])
    right = tl.make_tensor_descriptor(b, [N, K], [K, 1], [128, 32])
    by_descriptors(left, right, tl.make_tensor_descriptor(c, [M, N], [N, 1], [128, 128]), False)


@pytest.mark.parametrize("stages", STAGES)
@pytest.mark.parametrize("how", ["host", "kernel", "specialized"])
def test_descriptors(how, stages):
    a, b, c = integers(200, 168), integers(248, 168), integers(200, 248)
    if how == "kernel":
        triton.set_allocator(lambda size, *_: torch.empty(size, dtype=torch.int8, device="cuda"))
        by_own_descriptors[(2,)](a, b, c, 200, 248, 168, num_stages=stages)
    else:
        boxes = (a, [128, 32]), (b, [128, 32]), (c, [128, 128])
        descriptors = (TensorDescriptor.from_tensor(*each) for each in boxes)
        specialize = how == "specialized" and CAPABILITY == 10
        by_descriptors[(2,)](*descriptors, specialize, num_stages=stages)
    assert torch.equal(c, a @ b.T)


@triton.jit
def attend(q, k, v, out, count):
    """With the row's greatest score in place of a softmax."""
    at = tl.arange(0, 64)[:, None] * 64 + tl.arange(0, 64)[None, :]
    queries = tl.load(q + at)
    total = tl.zeros((64, 64), tl.float32)
    for block in range(count):
        scores = tl.dot(queries, tl.load(k + block * 4096 + at).T)
        weights = scores - tl.max(scores, 1)[:, None]
        total = tl.dot(weights.to(tl.float16), tl.load(v + block * 4096 + at), total)
    tl.store(out + at, total)


@pytest.mark.parametrize("stages", STAGES)
def test_two_products_in_a_loop(stages):
    q, k, v, out = (
        integers(64, 64),
        integers(5, 64, 64),
        integers(5, 64, 64),
        integers(64, 64).float(),
    )
    attend[(1,)](q, k, v, out, 5, num_stages=stages)
    scores = q.float() @ k.float().mT
    assert torch.equal(out, ((scores - scores.amax(2, keepdim=True)) @ v.float()).sum(0))


@triton.jit
def scaled(a, b, a_scales, b_scales, c):
    index, blocks = tl.arange(0, 128), tl.arange(0, 4)
    at, scale_at = index[:, None] * 128 + index[None, :], index[:, None] * 4 + blocks[None, :]
    left = tl.load(a + at), tl.load(a_scales + scale_at)
    right = tl.load(b + at).T, tl.load(b_scales + scale_at)
    tl.store(c + at, tl.dot_scaled(*left, "e5m2", *right, "e5m2"))


def test_block_scales():
    a, b = integers(2, 128, 128, dtype=torch.float8_e5m2)
    exponents = integers(2, 128, 4, dtype=torch.int32) % 3
    c = torch.empty(128, 128, device="cuda")
    scaled[(1,)](a, b, *(exponents + 127).to(torch.uint8), c)
    left, right = torch.stack([a.float(), b.float()]) * 2.0 ** exponents.repeat_interleave(32, 2)
    assert torch.equal(c, left @ right.T)
