"""What TileLang's environment variables may do to a campaign."""

from lanesmith_adapter.environment import settings_among

UNSET = (
    # Findings are grouped by what TileLang prints and by where it raises.
    "TILELANG_(PASS_.*|VERBOSE|JIT_DIAGNOSTICS|ENABLE_IR_SPAN|EMIT_LINE_DIRECTIVES)|TL_LOWER_TRACE.*",
    "TVM_(LOG_DEBUG|BACKTRACE|TRACEBACK_LIMIT)|SKIP_LOADING_TILELANG_SO",
    # The adapter names the target, and calls NVRTC itself.
    "TILELANG_(DEFAULT_TARGET|EXECUTION_BACKEND)",
)
PATHS = ("TL_CUTLASS_PATH", "TL_TEMPLATE_PATH", "TVM_LIBRARY_PATH", "TVM_IMPORT_PYTHON_PATH")
# Read before TileLang is imported, which sets the paths itself.
SETTINGS = settings_among(["TILELANG_LAYOUT_COST_MODEL", *PATHS])
