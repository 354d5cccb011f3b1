"""What JAX's environment variables may do to a campaign."""

from lanesmith_adapter.environment import Settings, settings_among

UNSET = (
    # With these, JAX would not compile the kernel, or not for the GPU that is described to it.
    "JAX_(DISABLE_JIT|PLATFORM_NAME|DEFAULT_DEVICE|XLA_BACKEND|BACKEND_TARGET|MOCK_.*|NUM_CPU_DEVICES)",
    "JAX_.*(COMPILATION|PERSISTENT)_CACHE.*",
    # The PTX is read from what JAX prints, and findings are grouped by it.
    "JAX_(DUMP_.*|LOG_.*|LOGGING_LEVEL|DEBUG_LOG_MODULES|EXPLAIN_CACHE_MISSES)",
    "MOSAIC_GPU_(DUMP_.*|LLVM_DEBUG_ONLY)",
)
# JAX then leaves any GPU alone, and prints what it compiles.
FIXED = {
    "JAX_PLATFORMS": "cpu",
    "JAX_ENABLE_X64": "1",
    "JAX_TRACEBACK_FILTERING": "off",
    "MOSAIC_GPU_DUMP_PTX": "1",
    "MOSAIC_GPU_DUMP_HOST_LLVM": "1",
}


def settings() -> Settings:
    """Each of JAX's options has a variable of the same name."""
    import jax

    names = {name.upper() for name in jax.config.values}
    return settings_among((names | {"XLA_FLAGS"}) - set(FIXED))
