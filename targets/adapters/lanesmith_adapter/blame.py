"""Decides whose fault an exception is: the compiler's, or that of the adapter which fed it."""

import contextlib
import dis
import linecache
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from types import TracebackType
from typing import Any

from .answers import Failure, summary_of

ADAPTERS = Path(__file__).parents[1]
# The name under which an adapter runs the Python that it has written.
SOURCE_NAME = "kernel.py"
# Nobody tells a user what is wrong with a program through one of these.
ACCIDENTS = (ArithmeticError, AttributeError, LookupError, MemoryError, OSError, RecursionError)


def run_source(text: str) -> dict[str, Any]:
    """Runs Python that an adapter wrote, and gives its names. A front end may read its source."""
    linecache.cache[SOURCE_NAME] = (len(text), None, text.splitlines(keepends=True), SOURCE_NAME)
    names: dict[str, Any] = {"__name__": Path(SOURCE_NAME).stem}
    exec(compile(text, SOURCE_NAME, "exec"), names)
    return names


def origin_of(error: BaseException) -> TracebackType:
    """The entry of its traceback that raised it."""
    entry = error.__traceback__
    assert entry, "the error was never raised"
    while entry.tb_next:
        entry = entry.tb_next
    return entry


def is_ours(error: BaseException) -> bool:
    """Whether the adapter raised it, or the source that the adapter wrote."""
    file = Path(origin_of(error).tb_frame.f_code.co_filename)
    return file == Path(SOURCE_NAME) or file.is_relative_to(ADAPTERS)


def is_deliberate(error: BaseException) -> bool:
    """Whether a `raise` or an `assert` gave it a message for the user, as against a slip such as a
    call with the wrong type or an assertion with no words."""
    if isinstance(error, ACCIDENTS) or not str(error):
        return False
    origin = origin_of(error)
    code = origin.tb_frame.f_code
    # Some bindings add a frame for the C++ that threw.
    if not code.co_filename.endswith(".py"):
        return True
    return dis.opname[code.co_code[origin.tb_lasti]] == "RAISE_VARARGS"


@contextlib.contextmanager
def blaming_compiler(summarise: Callable[[Exception], str] = summary_of) -> Iterator[None]:
    """For the stages that have accepted the program: whatever they raise is a `compile-error`."""
    try:
        yield
    except Failure:
        raise
    except Exception as error:
        raise Failure("compile-error", summarise(error), traceback.format_exc(-8)) from error


@contextlib.contextmanager
def blaming_front_end(
    compiler: str,
    is_diagnostic: Callable[[Exception], bool] = is_deliberate,
    cause_of: Callable[[Exception], Exception] = lambda error: error,
) -> Iterator[None]:
    """For the stages that check the program. A diagnostic there means that the adapter wrote an
    invalid one, which is `unsupported`. Anything else that they raise is a `compile-error`."""
    try:
        yield
    except Failure:
        raise
    except Exception as error:
        cause = cause_of(error)
        if is_ours(cause) or is_diagnostic(cause):
            summary = f"{compiler} rejects what the adapter wrote: {summary_of(cause)}"
            raise Failure("unsupported", summary, traceback.format_exc(-8)) from error
        # A front end wraps the cause once for each call of the kernel that it was in.
        log = "".join(traceback.format_exception(cause, limit=-8, chain=False))
        raise Failure("compile-error", summary_of(cause), log) from error
