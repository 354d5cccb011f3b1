"""Reads the launch of a kernel from TileLang's host code."""

import math
from typing import Any

from tilelang import tvm

from lanesmith_adapter import Failure, Kernel, Pointer, TensorMap

from .source import Source

MAKES_MAP = "__tvm_tensormap_create_tiled"
# In the order of CUDA's enumerations.
MAP_TYPES = (
    "u8",
    "u16",
    "u32",
    "s32",
    "u64",
    "s64",
    "f16",
    "f32",
    "f64",
    "bf16",
    "f32.ftz",
    "tf32",
    "tf32.ftz",
)
SWIZZLES = (0, 32, 64, 128)
MOST_THREADS = 1024


def _tensor_map(operands: list[Any], start: Pointer) -> Pointer:
    type_, rank, _, *numbers = operands
    rank, numbers = int(rank), list(map(int, numbers))
    extents, strides, box, steps = (numbers[n * rank : (n + 1) * rank] for n in range(4))
    _, swizzle, _, fills_nan = numbers[4 * rank :]
    fields = TensorMap(
        MAP_TYPES[int(type_)], extents, strides[1:], box, steps, SWIZZLES[swizzle], bool(fills_nan)
    )
    return Pointer(start.buffer, start.offset, fields)


def _packed_calls(host: Any) -> list[Any]:
    """Only gathers them: a Failure in a callback of TVM's would come back as a RuntimeError."""
    nodes: list[Any] = []
    for function in host.functions.values():
        tvm.tirx.stmt_functor.post_order_visit(function.body, nodes.append)
    calls = (node for node in nodes if isinstance(node, tvm.tirx.Call))
    return [call.args for call in calls if call.op.name == "tirx.tvm_call_packed"]


def launches_of(host: Any, device: Any, source: Source) -> list[Kernel]:
    values = {each.name: each.argument for each in source.parameters}
    functions = {name.name_hint: function for name, function in device.functions.items()}
    kernels = []

    def value_of(operand: Any) -> Pointer | bytes:
        if getattr(operand, "name", None) not in values:
            raise Failure(
                "unsupported", f"the adapter cannot follow TileLang's host code: {operand}"
            )
        return values[operand.name]

    for callee, *operands in _packed_calls(host):
        if callee.value == MAKES_MAP and isinstance(start := value_of(operands[3]), Pointer):
            values[operands[0].name] = _tensor_map(operands[1:], start)
        elif (kernel := functions.get(callee.value)) is not None:
            count, tags = len(kernel.params), map(str, kernel.attrs["tirx.kernel_launch_params"])
            sizes = dict(zip(tags, map(int, operands[count:]), strict=True))
            block, grid = (
                (sizes.get(f"{name}.x", 1), sizes.get(f"{name}.y", 1), sizes.get(f"{name}.z", 1))
                for name in ("threadIdx", "blockIdx")
            )
            arguments, shared = (
                list(map(value_of, operands[:count])),
                sizes.get("tirx.use_dyn_shared_memory", 0),
            )
            if shared > source.program.shared_limit:
                raise Failure("refused", "the kernel needs more shared memory than the GPU has")
            if math.prod(block) > MOST_THREADS:
                raise Failure("refused", "with its producer, the kernel has too many threads")
            kernels.append(Kernel(callee.value, block, arguments, grid, shared=shared))
    return kernels
