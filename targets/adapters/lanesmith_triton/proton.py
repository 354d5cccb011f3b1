"""Turns on Proton's instrumentation, which lowers a kernel's profiling scopes, with no GPU."""

import contextlib
from collections.abc import Iterator
from unittest import mock

import triton

IMPORT = "import triton.profiler.language as pl\n"


# A repro that only compiles holds the text of this function.
@contextlib.contextmanager
def instrumentation(shared_bytes: int, arch: str = "sm_90") -> Iterator[str]:
    """Gives the option `instrumentation_mode`. Proton asks the driver for only these facts."""
    from triton.profiler.hooks.instrumentation import InstrumentationHook

    driver = mock.Mock()
    driver.active.get_current_target().backend = "hip" if arch.startswith("gfx") else "cuda"
    properties = {"max_shared_mem": shared_bytes, "arch": arch}
    driver.active.utils.get_device_properties.return_value = properties
    with mock.patch.object(triton.runtime, "driver", driver):
        hook = InstrumentationHook(None)
        hook.activate()
        try:
            yield str(hook.mode)
        finally:
            hook.deactivate()
