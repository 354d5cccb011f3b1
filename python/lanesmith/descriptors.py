"""Tensor descriptors that the host makes. Triton lists a tensor's axes from the outermost, and a
tensor map from the contiguous one."""

import inspect
from collections.abc import Sequence
from typing import Any

from triton.backends.nvidia.driver import make_tensordesc_arg

# By the CUDA driver's numbers.
TYPES = "u8 u16 u32 s32 u64 s64 f16 f32 f64 bf16 f32.ftz tf32 tf32.ftz b4x16 b4x16_p64 b6x16_p32"
SWIZZLES = (0, 32, 64, 128)


def encode(
    _address: int,
    swizzle: int,
    element_bytes: int,
    element_type: int,
    box: Sequence[int],
    shape: Sequence[int],
    strides: Sequence[int],
    padding: int,
    *im2col: Sequence[int],
) -> dict[str, Any]:
    """What Triton asks of its driver: here the fields of a launch file's `tensor_map`."""

    def axes(numbers: Sequence[int], scale: int = 1) -> list[int]:
        return [int(each) * scale for each in reversed(numbers)]

    fields = {
        "type": TYPES.split()[element_type],
        "extents": axes(shape),
        "strides": axes(strides, element_bytes)[1:],
        "box": axes(box),
        "swizzle": SWIZZLES[swizzle],
        "fill_nan": bool(padding),
    }
    fields.update(zip(("lower_corner", "upper_corner", "steps"), map(axes, im2col), strict=False))
    return fields


def expand(descriptor: Any, layout: Any) -> list[Any]:
    """A tensor map's fields, or with no layout a tensor, and then the numbers that go with it."""
    # From Triton 3.8 on there is a third parameter, which is not used.
    count = len(inspect.signature(make_tensordesc_arg).parameters)
    return list(make_tensordesc_arg(*(descriptor, layout, None)[:count]))
