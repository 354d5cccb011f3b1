"""A suite as its authors would write it for a GPU. All of it passes under `pytest --lanesmith`."""

import numpy
import pytest
import torch
import triton
import triton.language as tl
from triton.experimental import gluon
from triton.experimental.gluon import language as gl


@triton.jit
def scale(source, target, stride, count, factor, BLOCK: tl.constexpr = 128):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(target + at, tl.load(source + at * stride, at < count) * factor, at < count)


def scaled(x, factor):
    y = torch.empty(len(x), dtype=x.dtype, device=x.device)
    scale[(triton.cdiv(len(x), 128),)](x, y, x.stride(0), len(x), factor)
    return y


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float64, torch.int8])
def test_a_view(dtype):
    x = torch.randint(-9, 9, (300, 7), device="cuda").to(dtype)
    assert torch.equal(scaled(x[5:, 3], 2), x[5:, 3] * 2)


def test_tensors_that_share_a_storage():
    x = torch.arange(512.0, device="cuda")
    scale[(2,)](x[:256], x[256:], 1, 256, -1.0)
    scale[(2,)](x, x, 1, 256, 3.0)
    assert x.tolist() == [3.0 * n for n in range(256)] + [-1.0 * n for n in range(256)]


@pytest.mark.parametrize(
    "move",
    [
        lambda x: x.cuda(),
        lambda x: x.to("cuda:0"),
        lambda x: x.to(device=torch.device("cuda"), dtype=x.dtype),
        lambda x: x.to(torch.ones(1, device=0)),
        lambda x: torch.as_tensor(x.numpy(), device="cuda"),
        lambda x: torch.from_numpy(x.numpy()).to("cuda"),
    ],
)
def test_a_move_copies_and_staying_does_not(move):
    host = torch.ones(8)
    device = move(host)
    back = device.cpu()
    scale[(1,)](device, device.to("cuda"), 1, 8, 2.0)
    assert (host.tolist(), back.tolist(), device.tolist()) == ([1] * 8, [1] * 8, [2] * 8)
    assert (host.is_cuda, back.is_cuda, device.is_cuda, (device + 1).is_cuda) == (0, 0, 1, 1)


def test_a_tensor_on_the_host_is_refused():
    with pytest.raises(ValueError, match=r"\(source\) cannot be accessed"):
        scaled(torch.ones(8), 2.0)


def test_what_programs_ask_of_the_device():
    assert torch.cuda.is_available() and torch.cuda.get_device_capability() == (9, 0)
    with torch.device("cuda"):
        layer = torch.nn.Linear(4, 4)
    assert layer.weight.device == triton.runtime.driver.active.get_active_torch_device()
    assert torch.nn.Linear(4, 4).cuda().weight.is_cuda
    draws = [
        torch.rand(4, device="cuda", generator=torch.Generator("cuda").manual_seed(1)) for _ in "ab"
    ]
    with torch.cuda.device(draws[0].device), torch.cuda.stream(torch.cuda.Stream()):
        assert torch.equal(scaled(draws[0], 1.0), draws[1])


def test_a_kernel_in_backward():
    class Triple(torch.autograd.Function):
        @staticmethod
        def forward(context, x):
            return scaled(x, 3.0)

        @staticmethod
        def backward(context, gradient):
            assert gradient.is_cuda
            return scaled(gradient, 3.0) + torch.zeros(1, device="cuda")

    x = torch.ones(5, device="cuda", requires_grad=True)
    (Triple.apply(x) * 2).sum().backward()
    assert x.grad.is_cuda and x.grad.tolist() == [6] * 5


def test_addresses_in_a_tensor():
    @triton.jit
    def gather(table, first, out):
        pointer = tl.load(table + tl.program_id(0)).to(tl.pointer_type(tl.float32))
        is_first = pointer.to(tl.int64) == first.to(tl.int64)
        tl.store(out + tl.program_id(0), tl.load(pointer) + 100 * is_first)

    parts = [torch.tensor([0.0, n], device="cuda")[1:] for n in range(3)]
    out = torch.empty(3, device="cuda")
    gather[(3,)](torch.tensor([each.data_ptr() for each in parts], device="cuda"), parts[1], out)
    assert out.tolist() == [0, 101, 2]


def test_scalars_and_tuples():
    @triton.jit
    def spill(out, pair, flag, half: tl.float16, brain: tl.bfloat16, byte: tl.int8, absent):
        for index in tl.static_range(2):
            tl.store(out + index, pair[index])
        tl.store(out + 2, flag)
        tl.store(out + 3, half + brain.to(tl.float32) + byte)

    out = torch.empty(4, dtype=torch.float64, device="cuda")
    spill[(1,)](out, (-(2**40), 1e300), True, 0.5, 0.25, -3, None)
    assert out.tolist() == [-(2**40), numpy.inf, 1, -2.25]


def test_autotuning_runs_each_configuration_once():
    configs = [triton.Config({"BLOCK": size}) for size in (32, 1024, 128)]

    @triton.autotune(configs, key=["count"], reset_to_zero=["total"], cache_results=True)
    @triton.heuristics({"EVEN": lambda given: given["count"] % given["BLOCK"] == 0})
    @triton.jit
    def add_up(x, total, runs, count, BLOCK: tl.constexpr, EVEN: tl.constexpr):
        at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
        tl.atomic_add(total, tl.sum(tl.load(x + at) if EVEN else tl.load(x + at, at < count, 0)))
        tl.atomic_add(runs, 1, tl.program_id(0) == 0)

    x = torch.arange(1920, dtype=torch.int32, device="cuda")
    total, runs = torch.zeros(2, 1, dtype=torch.int32, device="cuda")
    add_up[lambda given: (triton.cdiv(1920, given["BLOCK"]),)](x, total[:], runs.clone(), 1920)
    assert total.item() == x.sum().item() and add_up.best_config is configs[1]
    add_up.cache.clear()
    runs = torch.zeros(1, dtype=torch.int32, device="cuda")
    add_up[lambda given: (triton.cdiv(1920, given["BLOCK"]),)](x, total, runs, 1920)
    assert runs.item() == len(configs) + 1


def test_a_cluster():
    x = torch.rand(1000, device="cuda")
    y = torch.empty_like(x)
    scale[(4,)](x, y, 1, 1000, 2.0, 256, num_ctas=2)
    assert torch.equal(y, 2 * x)


def test_a_reference_in_16_bits_adds_up_as_on_a_gpu():
    x = torch.randn(4096, 8, device="cuda").half()
    bias = torch.zeros(8, dtype=torch.float16, device="cuda", requires_grad=True)
    torch.nn.functional.layer_norm(x, [8], bias + 1, bias=bias).backward(torch.ones_like(x))
    through_weight = torch.nn.functional.layer_norm(x.double(), [8]).sum(0)
    torch.testing.assert_close(bias.grad, (4096 + through_weight).half())


def test_a_softmax_on_a_grid_that_threads_share():
    @triton.jit
    def softmax(x, y, WIDTH: tl.constexpr):
        row = tl.program_id(1) * tl.num_programs(0) + tl.program_id(0)
        at = row * WIDTH + tl.arange(0, WIDTH)
        powers = tl.exp(tl.load(x + at))
        tl.store(y + at, powers / tl.sum(powers))

    x = torch.randn(600, 128, device="cuda")
    y = torch.empty_like(x)
    softmax[(20, 30)](x, y, 128)
    torch.testing.assert_close(y, x.softmax(1))


def test_gluon():
    @gluon.jit
    def transpose(x, y):
        layout: gl.constexpr = gl.BlockedLayout([1, 1], [1, 32], [4, 1], [1, 0])
        rows = gl.arange(0, 32, gl.SliceLayout(1, layout))[:, None]
        at = rows * 32 + gl.arange(0, 32, gl.SliceLayout(0, layout))[None, :]
        shared: gl.constexpr = gl.SwizzledSharedLayout(1, 1, 1, [1, 0])
        tile = gl.allocate_shared_memory(gl.float32, [32, 32], shared, gl.load(x + at))
        gl.store(y + at, tile.permute([1, 0]).load(layout))

    x = torch.rand(32, 32, device="cuda")
    y = torch.empty_like(x)
    transpose[(1,)](x, y)
    assert torch.equal(y, x.T)


def test_print_and_assert(capfd):
    @triton.jit(debug=True)
    def check(x):
        value = tl.load(x + tl.arange(0, 32))
        tl.device_print("value", value)
        tl.device_assert(value < 32, "too large")

    x = torch.arange(32, dtype=torch.int32, device="cuda")
    check[(1,)](x, num_warps=1)
    assert capfd.readouterr().out.splitlines()[31] == "pid (0, 0, 0) idx (31) value: 31"
    with pytest.raises(RuntimeError, match="device-side assert triggered.*too large"):
        check[(1,)](x + 1, num_warps=1)


@pytest.mark.expected_hazard("race", kernel="scale")
def test_a_known_race():
    x = torch.zeros(256, device="cuda")
    scale[(1,)](x[1:], x, 1, 128, 2.0)
    assert not x.any()
