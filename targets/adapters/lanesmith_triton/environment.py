"""What Triton's environment variables may do to a campaign."""

from lanesmith_adapter.environment import Settings, settings_among

UNSET = (
    # With these, Triton would not compile the program, or not for the architecture that it names.
    "TRITON_(INTERPRET|OVERRIDE_ARCH|KERNEL_OVERRIDE|DEFAULT_BACKEND|MOCK_PTX_VERSION|ENABLE_ASAN)",
    # These act in `triton.compile` or in a launch, which the adapter does not go through.
    "TRITON_(DEBUG|INSTRUMENTATION_MODE|ALWAYS_COMPILE|STORE_BINARY_ONLY|(REMOTE_)?CACHE_.*)",
    # Findings name the lines of the source, and are grouped by what Triton prints.
    "TRITON_(DISABLE_LINE_INFO|FRONT_END_DEBUGGING|REPRODUCER_PATH|ENABLE_PYTHON_STACKTRACE)",
    "USE_IR_LOC|LLVM_EXTRACT_DI_LOCAL_VARIABLES|MLIR_ENABLE_DIAGNOSTICS",
    "(TRITON|MLIR|LLVM|NVPTX|AMDGCN)_(.*_)?(DUMP|TIMING|LLVM_DEBUG)(_.*)?",
)
# The build id has the version of each ptxas instead, and the other tools never run.
TOOLS = ("PTXAS", "PTXAS_BLACKWELL", "CUOBJDUMP", "NVDISASM", "LIBCUDA")


def settings() -> Settings:
    """Asks Triton which variables it reads, so that those of a later release are recorded too."""
    from triton import knobs
    from triton._C.libtriton import get_cache_invalidating_env_vars

    names = {*get_cache_invalidating_env_vars(), "TRITON_PLUGIN_PATHS", "TRITON_PASS_PLUGIN_PATH"}
    for group in (knobs.compilation, knobs.runtime, knobs.language, knobs.nvidia, knobs.amd):
        names.update(knob.key for knob in group.knob_descriptors.values())
    return settings_among(names - {f"TRITON_{tool}_PATH" for tool in TOOLS})
