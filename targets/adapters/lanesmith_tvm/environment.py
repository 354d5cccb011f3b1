"""What TVM's environment variables may do to a campaign."""

from lanesmith_adapter.environment import Settings, settings_among

UNSET = (
    # The adapter needs the whole compiler, and calls NVRTC itself.
    "TVM_(USE_RUNTIME_LIB|DEVICE_BACKEND_AUTOLOAD|CUDA_COMPILE_MODE|CUDA_NVCC_.*|IKET_.*)",
    # They reach only the ptxas inside NVRTC, which does not run.
    "TVM_CUDA_PTXAS_.*",
    # Findings are grouped by what TVM prints and by where it raises.
    "TVM_(KERNEL_DEBUG|KERNEL_DUMP|PRINT_.*|LOG_DEBUG|BACKTRACE|TRACEBACK_LIMIT|BLACK_FORMAT)",
    "TVM_FFI_REPR_WITH_ADDR",
)


def settings() -> Settings:
    return settings_among(["TVM_CUDA_NVRTC_EXTRA_OPTS", "TVM_LIBRARY_PATH"])
