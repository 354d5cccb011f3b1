"""Spells a matrix product in plain Triton."""

from lanesmith_adapter import Op

from .expressions import FP8, dtype, name_of
from .gpus import Gpu


def product(dot: Op, gpu: Gpu) -> str:
    left, right, sums, *scales = map(name_of, dot.operands)
    formats, element = dot.attributes["formats"], dot.results[0].type.element
    factors = [
        f"{name}.to({FP8.get(format_, 'tl.uint8')}, bitcast=True)" if format_ else name
        for name, format_ in zip((left, right), formats or (None, None), strict=True)
    ]
    if scales:
        parts = (
            f'{factor}, {scale}.to(tl.uint8, bitcast=True), "{format_}"'
            for factor, scale, format_ in zip(factors, scales, formats, strict=True)
        )
        return f"tl.dot_scaled({', '.join(parts)}, {sums})"
    options = f", out_dtype={dtype(element)}" * (element != "f32")
    if "input_precision" in dot.attributes and dot.operands[0].type.element == "f32":
        options += f', input_precision="{gpu.precisions[dot.attributes["input_precision"]]}"'
    return f"tl.dot({', '.join(factors)}, {sums}{options})"
