"""What is known of Triton's passes. One that is not named here is listed, and is never skipped."""

from lanesmith_adapter import Pass

# These have no flag in triton-opt.
FRONT_END = "front-end"
TO_LLVM_IR = "mlir-to-llvmir"
LLVM_OPTIMISER = "llvm-opt"

LINE_INFO = "enable-line-info"
TO_LLVM_DIALECT = "convert-triton-gpu-to-llvm"
MEMBAR = "triton-nvidia-gpu-membar"

# Pure optimisations. One that also lowers some op, as the pipeliner does, is not among them.
OPTIONAL = frozenset(
    {
        "canonicalize",
        "canonicalize-llvm-ir",
        "cse",
        "sccp",
        "triton-combine",
        "triton-licm",
        "triton-loop-aware-cse",
        "triton-loop-unroll",
        "triton-nvidia-gpu-optimize-cta-locality",
        "triton-reorder-broadcast",
        "tritonamdgpu-block-pingpong",
        "tritonamdgpu-canonicalize-pointers",
        "tritonamdgpu-convert-buffer-ops",
        "tritonamdgpu-fold-true-cmpi",
        "tritonamdgpu-hoist-layout-conversions",
        "tritonamdgpu-in-thread-transpose",
        "tritonamdgpu-optimize-dot-operands",
        "tritonamdgpu-optimize-epilogue",
        "tritonamdgpu-sink-layout-conversions",
        "tritongpu-coalesce",
        "tritongpu-combine-tensor-select-and-if",
        "tritongpu-fuse-nested-loops",
        "tritongpu-optimize-dot-operands",
        "tritongpu-optimize-thread-locality",
        "tritongpu-prefetch",
        "tritongpu-remove-layout-conversions",
        "tritongpu-reorder-instructions",
        LLVM_OPTIMISER,
    }
)

# Arithmetic is left out: its instructions owe as much to LLVM as to this pass.
LOWERED = """load store reduce convert broadcast iota scalar alloc read write call scan splat
    transpose load_at store_at atomic handover gather histogram reshape join split
    to_fp8 from_fp8 dot"""


def describe_passes(names: list[str]) -> list[Pass]:
    passes = {name: Pass(name, name in OPTIONAL) for name in names}
    if TO_LLVM_DIALECT in passes:
        passes[TO_LLVM_DIALECT].lowers += LOWERED.split()
        # Before 3.9.0 the barrier analysis is a step of the lowering.
        passes.get(MEMBAR, passes[TO_LLVM_DIALECT]).lowers.append("barrier")
    return list(passes.values())
