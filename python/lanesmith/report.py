"""Says what the simulator found in the terms of the Python program."""

import linecache
import os
import textwrap
import traceback
from dataclasses import dataclass
from pathlib import Path

import torch
import triton

from . import simulator
from .arguments import Argument
from .launch import Launch
from .simulator import Pointer, Problem, Thread

LIBRARIES = tuple(
    f"{Path(each).parent}{os.sep}" for each in (triton.__file__, torch.__file__, __file__)
)

WITHIN_A_PROGRAM = """\
Triton does not order a program's accesses to global memory, since different threads may make them:
all load a scalar, for instance, and one stores it. tl.debug_barrier() orders those of one CTA.
"""

Line = tuple[str, int]


@dataclass(frozen=True)
class Hazard:
    kernel: str
    verdict: str
    # The user's lines that it is between. Launches that show the same hazard agree on them.
    lines: frozenset[Line]
    text: str


def _line_of(source: str) -> Line:
    file, line, _ = source.rsplit(":", 2)
    # PTX escapes the bytes of a name as C does.
    return os.fsdecode(file.encode().decode("unicode_escape").encode("latin-1")), int(line)


def _user_lines(thread: Thread) -> list[Line]:
    """From the kernel in to the access, as a traceback has them."""
    lines = list(dict.fromkeys(map(_line_of, reversed(thread.sources))))
    return [each for each in lines if not each[0].startswith(LIBRARIES)] or lines


def _quote(lines: list[Line]) -> str:
    text = ""
    for file, number in lines:
        text += f'  File "{file}", line {number}\n'
        if code := linecache.getline(file, number).strip():
            text += f"    {code}\n"
    return text


def _index_of(tensor: torch.Tensor, element: int) -> list[int] | None:
    """The index of what lies so many elements from the tensor's first, if that is its own."""
    index = [0] * tensor.dim()
    for axis in sorted(range(tensor.dim()), key=tensor.stride, reverse=True):
        if tensor.stride(axis) and element > 0:
            index[axis] = min(element // tensor.stride(axis), tensor.size(axis) - 1)
            element -= index[axis] * tensor.stride(axis)
    return index if element == 0 and tensor.numel() else None


def _elements_at(address: int, arguments: list[Argument]) -> list[str]:
    """The element of each argument that holds it, or else how far it is from the nearest one."""
    inside, outside = [], []
    for each in arguments:
        if not isinstance(each.value, Pointer) or each.tensor is None:
            continue
        start = simulator.address_of_buffer(each.value.buffer) + each.value.offset
        element = (address - start) // each.tensor.element_size()
        what = f"a {each.tensor.dtype} tensor of shape {list(each.tensor.shape)}"
        if (index := _index_of(each.tensor, element)) is not None:
            inside.append(f"{each.name} + {element}, which is element {index} of {what}")
        elif abs(address - start) < 1 << 35:
            outside.append(
                (element < 0, abs(element), f"{each.name} + {element}, which is outside {what}")
            )
    return inside or [nearest[-1] for nearest in sorted(outside)[:1]]


def _caller() -> list[Line]:
    frames = ((frame.f_code.co_filename, line) for frame, line in traceback.walk_stack(None))
    return [next(each for each in frames if not each[0].startswith(LIBRARIES))]


def describe(launch: Launch, problem: Problem) -> Hazard:
    summary = (
        problem.summary.replace("between CTAs", "between programs")
        if launch.ctas == 1
        else problem.summary
    )
    body = ""
    if problem.address is not None:
        body += "".join(f"at {each}\n" for each in _elements_at(problem.address, launch.arguments))
    for thread in problem.threads:
        action = {True: "a write by", False: "a read by", None: "in"}[thread.writes]
        body += f"{action} program {launch.program_of(thread.cta)}:\n{_quote(_user_lines(thread))}"
    programs = {launch.program_of(thread.cta) for thread in problem.threads}
    if problem.verdict == "race" and problem.address is not None and len(programs) == 1:
        body += WITHIN_A_PROGRAM
    body += f"launched on the grid {launch.grid} with {launch.warps} warps:\n{_quote(_caller())}"
    body += f"in the PTX:\n{textwrap.indent(problem.detail, '  ')}"
    lines = frozenset(line for thread in problem.threads for line in _user_lines(thread)[-1:])
    summary = summary.removeprefix("race ")
    text = f"{problem.verdict} in kernel {launch.kernel}: {summary}\n{textwrap.indent(body, '  ')}"
    return Hazard(launch.kernel, problem.verdict, lines, text)
