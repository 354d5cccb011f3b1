"""The Python with which a reproducer judges its outputs, by the oracle's own rules."""

import math
import textwrap
from collections.abc import Sequence

from .program import Values

Number = int | float

IMPORTS = "import math\n"
CHECK = '''def check(name, found, expected, either_zero=(), allowed_error=None):
    """`found` holds one or more copies of `expected`. Any NaN stands for all, and a zero must have
    the right sign unless its index is in `either_zero`."""
    for slot, value in enumerate(found):
        index = slot % len(expected)
        wanted = expected[index]
        if allowed_error and index in allowed_error:
            is_right = abs(value - wanted) <= allowed_error[index]
        elif wanted == 0 and index not in either_zero:
            is_right = value == 0 and math.copysign(1, value) == math.copysign(1, wanted)
        else:
            is_right = value == wanted or (math.isnan(value) and math.isnan(wanted))
        assert is_right, f"element {slot} of {name} is {value}, expected {wanted}"
'''


def list_of(numbers: Sequence[Number]) -> str:
    """One value is written once, since reduced cases mostly have only one."""
    texts = [repr(each) if math.isfinite(each) else f"float('{each}')" for each in numbers]
    return f"[{texts[0]}] * {len(texts)}" if len(set(texts)) == 1 else f"[{', '.join(texts)}]"


def wrapped(statement: str) -> str:
    """It must have spaces only inside brackets, once it is past its first line."""
    return textwrap.fill(statement, 96, subsequent_indent="    ", break_on_hyphens=False)


def print_check(name: str, numbers: Sequence[Number], wanted: Values) -> str:
    """The call that judges the array or tensor `name`. `numbers` are what `wanted.bits` mean."""
    centers = {index: center for index, center, _ in wanted.inexact}
    expected = [centers.get(index, number) for index, number in enumerate(numbers)]
    arguments = [f'"{name}"', f"{name}.flatten().tolist()", list_of(expected)]
    if wanted.either_zero:
        arguments.append(f"either_zero={set(wanted.either_zero)}")
    if wanted.inexact:
        radii = {index: radius for index, _, radius in wanted.inexact}
        arguments.append(f"allowed_error={radii}")
    return wrapped(f"check({', '.join(arguments)})")
