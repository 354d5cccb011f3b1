"""Tells a diagnostic of Triton's front end from a bug in it. Both arrive as a CompilationError."""

import contextlib
import re

from triton.compiler.errors import CompilationError, CompileTimeAssertionFailure

from lanesmith_adapter import Failure
from lanesmith_adapter.blame import blaming_front_end, is_deliberate, origin_of

from .source import PROMISE

# Where the front end looks up a name of the kernel's, or calls it. Python itself then reports one
# that does not exist, or that does not take those arguments.
PYTHON_DIAGNOSTICS = {
    AttributeError: ("visit_Attribute", "get_Attribute"),
    TypeError: ("visit_Call", "call_Function", "wrapper"),
}
LIMIT = re.compile("We don't support .*")


def _cause_of(error: Exception) -> Exception:
    """Raises a Failure instead, if the cause says by itself whose fault it is."""
    while type(error) is CompilationError and isinstance(error.__context__, Exception):
        error = error.__context__
    # The library's own assertions are rules for its users.
    if isinstance(error, CompileTimeAssertionFailure) and error.error_message == PROMISE:
        raise Failure("compile-error", f"an assertion fails: {PROMISE}", str(error))
    if limit := LIMIT.search(str(error)):
        raise Failure("refused", limit[0])
    return error


def _is_diagnostic(error: Exception) -> bool:
    function = origin_of(error).tb_frame.f_code.co_name
    return is_deliberate(error) or function in PYTHON_DIAGNOSTICS.get(type(error), ())


def checking_source() -> contextlib.AbstractContextManager[None]:
    return blaming_front_end("Triton", _is_diagnostic, _cause_of)
