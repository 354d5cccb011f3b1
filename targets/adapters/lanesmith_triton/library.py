"""Spells a reduction or a scan with the function that Triton's library has for it."""

from lanesmith_adapter import Op
from lanesmith_adapter.program import width_of

from .expressions import dtype, name_of

REDUCTIONS = {"addi": "sum", "addf": "sum", "xori": "xor_sum", "ori": "reduce_or"}
REDUCTIONS |= {"minsi": "min", "minnumf": "min", "maxsi": "max", "maxnumf": "max"}
SCANS = {"addi": "cumsum", "addf": "cumsum", "muli": "cumprod", "mulf": "cumprod"}


def _counts_along(indices: Op | None, axis: int) -> bool:
    return indices is not None and indices.name == "iota" and indices.attributes["axis"] == axis


def library_call(op: Op, api: str, definitions: dict[int, Op]) -> str | None:
    """None if the op lacks the hint, or the library lacks the op."""
    names, axis, values = op.attributes["combiners"], op.attributes["axis"], op.operands[0]
    element = values.type.element
    if "library" not in op.attributes or len(names) != 1 or element == "i1":
        return None
    arguments = f"{name_of(values)}, {axis}"
    if op.name == "reduce" and names[0].startswith("arg"):
        # Gluon cannot tell the layout of the library's indices, and bf16 would come back as f32.
        counts = _counts_along(definitions.get(op.operands[1].number), axis)
        fits = counts and api == "tl" and element != "bf16"
        return f"tl.{names[0][3:]}({arguments}, return_indices=True)" if fits else None
    if not (function := (REDUCTIONS if op.name == "reduce" else SCANS).get(names[0])):
        return None
    arguments += ", reverse=True" * op.attributes.get("reverse", False)
    # Most of them widen what is narrow.
    return f"{api}.{function}({arguments})" + f".to({dtype(element)})" * (width_of(element) < 32)
