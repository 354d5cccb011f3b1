"""Writes a test in the style of TileLang's own, which needs only TileLang and PyTorch."""

import math

from lanesmith_adapter import Data, Values
from lanesmith_adapter.comparison import list_of, print_check, wrapped
from lanesmith_adapter.program import number_from
from lanesmith_adapter.scripts import Script

from .source import KERNEL, Parameter, Source

# Outputs start as a number that a missing store leaves in sight.
FILL = 91
COMPILES = """target = {target}
with tilelang.tvm.target.Target(target) as gpu:
    cuda = tilelang.lower({kernel}, gpu).kernel_source
options = nvrtc.default_compile_options()
nvrtc.compile_cuda(cuda, "cubin", target["arch"].removeprefix("sm_"), options, verbose=True)"""


def _numbers(values: Values, each: Parameter) -> list[int | float]:
    like = each.like
    return [bits if like.unsigned else number_from(bits, like.element) for bits in values.bits]


def _tensor(each: Parameter, data: Data) -> list[str]:
    """An array may end before its tensor does, or lie in one with padded rows."""
    keywords = f"dtype=torch.{each.like.dtype}, device=device"
    if each.op.name == "store":
        return [f"{each.name} = torch.full({each.shape}, {FILL}, {keywords})"]
    start = (data.initial if each.is_output else data.inputs)[each.op.attributes["number"]]
    numbers = _numbers(start, each) if start else [0]
    size = each.strides[0] * each.shape[0] if each.strides else math.prod(each.shape)
    padding = f" + [0] * {size - len(numbers)}" * (size > len(numbers))
    return [wrapped(f"{each.name} = torch.tensor({list_of(numbers)}{padding}, {keywords})")]


def _argument(each: Parameter) -> str:
    if not each.shape:
        return str(each.op.attributes["value"])
    if each.strides:
        return f"{each.name}.as_strided({each.shape}, {each.strides})"
    return each.name + f".view({each.shape})" * (len(each.shape) > 1 and each.op.name != "store")


def _checks(source: Source, data: Data, each: Parameter) -> list[str]:
    programs = source.program.programs
    rows = data.outputs[each.op.attributes["number"] :: len(data.outputs) // programs]
    if each.op.name != "store":
        return [
            print_check(f"{each.name}[:{len(x.bits)}]", _numbers(x, each), x) for x in rows if x
        ]
    return [
        print_check(each.name + f"[{row}]" * (programs > 1), _numbers(values, each), values)
        for row, values in enumerate(rows)
        if values
    ]


def repro_of(source: Source, target: dict[str, str], data: Data | None) -> Script:
    """With no data, the test only compiles."""
    arch = source.program.arch
    if not data:
        body = COMPILES.format(target=target, kernel=KERNEL).splitlines()
        return Script(
            source.text.replace("\n\n\n", "\nfrom tilelang.contrib import nvrtc\n\n\n", 1), body
        )
    tensors = [each for each in source.parameters if each.shape]
    body = [line for each in tensors for line in _tensor(each, data)]
    body.append(f"tilelang.compile({KERNEL})({', '.join(map(_argument, source.parameters))})")
    body += [line for each in tensors if each.is_output for line in _checks(source, data, each)]
    return Script(f"import torch\n{source.text}", body, arch, 'device="cuda"')
