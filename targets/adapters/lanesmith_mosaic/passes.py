"""The steps in which JAX compiles a kernel. It lets none of them be skipped."""

from lanesmith_adapter import Pass

FRONT_END = "front-end"
PALLAS_LOWERING = "lower_jaxpr_to_module"
# These run only under Warpgroup semantics. The first two remove what has no layout to infer.
MLIR_PASSES = ("canonicalize", "cse")
PYTHON_PASSES = ("infer_layout", "lower_mgpu_dialect")
# MLIR's lowerings, LLVM and ptxas, which the plugin runs in C++ with no hook between them.
BACK_END = "mosaic-gpu-backend"


def describe_passes() -> list[Pass]:
    """None says what it lowers, since that depends on the kernel's semantics."""
    names = (FRONT_END, PALLAS_LOWERING, *MLIR_PASSES, *PYTHON_PASSES, BACK_END)
    return [Pass(name) for name in names]
