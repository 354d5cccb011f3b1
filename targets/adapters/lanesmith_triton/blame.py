"""Tells a diagnostic of Triton's front end from a bug in it. Both arrive as a CompilationError."""

import contextlib

from triton.compiler.errors import CompilationError

from lanesmith_adapter.blame import blaming_front_end, is_deliberate, origin_of

# Where the front end looks up a name of the kernel's, or calls it. Python itself then reports one
# that does not exist, or that does not take those arguments.
PYTHON_DIAGNOSTICS = {
    AttributeError: ("visit_Attribute", "get_Attribute"),
    TypeError: ("visit_Call", "call_Function", "wrapper"),
}


def _cause_of(error: Exception) -> Exception:
    while type(error) is CompilationError and isinstance(error.__context__, Exception):
        error = error.__context__
    return error


def _is_diagnostic(error: Exception) -> bool:
    function = origin_of(error).tb_frame.f_code.co_name
    return is_deliberate(error) or function in PYTHON_DIAGNOSTICS.get(type(error), ())


def checking_source() -> contextlib.AbstractContextManager[None]:
    return blaming_front_end("Triton", _is_diagnostic, _cause_of)
