"""A Triton driver whose GPU is the simulator. Triton compiles as it does for a real one."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any

import torch
import triton
from triton.backends import backends
from triton.backends.compiler import GPUTarget
from triton.backends.nvidia.driver import CudaDriver
from triton.compiler import CompiledKernel
from triton.runtime import _allocation
from triton.runtime.autotuner import Autotuner

from . import cublas, cuda, descriptors, simulator
from .arguments import UnsupportedArgument, flatten
from .launch import Launch
from .session import Session
from .tensors import DEVICE

# The simulator allocates no registers, but programs divide by their number.
REGISTERS_PER_THREAD = 32


class Cubin(bytes):
    """A driver is given only the binary, so this one carries the PTX along."""

    ptx: str | None


class Utilities:
    fill_tma_descriptor = fill_tma_descriptor_tiled = staticmethod(descriptors.encode)
    fill_tma_descriptor_im2col = staticmethod(descriptors.encode)

    def __init__(self, session: Session) -> None:
        self._session = session

    def load_binary(self, name: str, cubin: Cubin, shared: int, device: int) -> tuple[Any, ...]:
        if cubin.ptx is None:
            self._session.give_up("Triton kept no PTX, as under TRITON_STORE_BINARY_ONLY")
        module = simulator.Module(cubin.ptx, f"{name}.ptx", self._session.pedantic)
        return module, module, REGISTERS_PER_THREAD, 0, 1024

    def unload_module(self, module: simulator.Module) -> None:
        """The module goes with its last reference."""

    def set_printf_fifo_size(self, size: int) -> None:
        """The simulator's has a fixed size."""

    def is_stream_capturing(self, stream: int) -> bool:
        return False

    def get_device_properties(self, device: int) -> dict[str, int]:
        return {
            "max_shared_mem": self._session.architecture.shared_bytes,
            "max_num_regs": cuda.REGISTERS,
            "multiprocessor_count": cuda.MULTIPROCESSORS,
            "warpSize": 32,
            "sm_clock_rate": 1_000_000,
            "mem_clock_rate": 1_000_000,
            "mem_bus_width": 64,
        }

    def cuOccupancyMaxActiveClusters(self, function: Any, shared: int, ctas: int) -> int:
        return int(ctas <= self._session.architecture.cluster_ctas)


class Launcher:
    def __init__(self, session: Session, source: Any, metadata: Any) -> None:
        self._session, self._metadata = session, metadata
        self._signature = dict(source.signature)

    def _scratch(self, programs: int, stream: int) -> list[Any]:
        """The two parameters that Triton appends."""
        metadata, ctas = self._metadata, programs * self._metadata.num_ctas
        scratch, profile = None, None
        if metadata.global_scratch_size:
            allocate = _allocation._allocator.get()
            scratch = allocate(
                ctas * metadata.global_scratch_size, metadata.global_scratch_align, stream
            )
        if metadata.profile_scratch_size:
            profile = torch.zeros(
                ctas * metadata.profile_scratch_size, dtype=torch.int8, device=DEVICE
            )
        return [scratch, profile]

    def __call__(
        self,
        x: int,
        y: int,
        z: int,
        stream: int,
        module: simulator.Module,
        _: Any,
        launch_metadata: Any,
        on_enter: Callable[[Any], None] | None,
        on_exit: Callable[[Any], None] | None,
        *values: Any,
    ) -> None:
        __tracebackhide__ = True
        session, metadata, grid = self._session, self._metadata, (int(x), int(y), int(z))
        signature = [
            *self._signature.items(),
            ("global scratch", "*i8"),
            ("profile scratch", "*i8"),
        ]
        if len(values) != len(self._signature):
            raise TypeError(
                f"{metadata.name} takes {len(self._signature)} arguments ({len(values)} given)"
            )
        values += tuple(self._scratch(grid[0] * grid[1] * grid[2], stream))
        layouts = iter(getattr(metadata, "tensordesc_meta", None) or ())
        try:
            arguments = [
                argument
                for (name, kind), value in zip(signature, values, strict=True)
                for argument in flatten(
                    f"argument {name}" if isinstance(name, int) else name,
                    kind,
                    value,
                    session.addresses,
                    layouts,
                )
            ]
        except UnsupportedArgument as error:
            session.give_up(str(error))
        if min(grid) < 0 or grid[0] >= 1 << 31 or max(grid[1:]) >= 1 << 16:
            raise RuntimeError(f"Triton Error [CUDA]: invalid argument: the grid is {grid}")
        if on_enter:
            on_enter(launch_metadata)
        if 0 not in grid:
            shape = grid, metadata.num_warps, metadata.num_ctas, metadata.shared
            session.run(
                Launch(metadata.name, module, *shape, arguments, session.addresses.storages())
            )
        if on_exit:
            on_exit(launch_metadata)


def _driver_class(session: Session) -> type:
    class SimulatedDriver(CudaDriver):  # type: ignore[misc]
        def __init__(self) -> None:
            self.utils = Utilities(session)
            self.launcher_cls = functools.partial(Launcher, session)
            self.get_device_capability = torch.cuda.get_device_capability
            self.get_current_device = torch.cuda.current_device
            self.set_current_device = torch.cuda.set_device

        @staticmethod
        def is_active() -> bool:
            return True

        def get_current_stream(self, device: int) -> int:
            return 0

        def get_current_target(self) -> GPUTarget:
            return GPUTarget("cuda", session.architecture.capability, 32)

        def get_empty_cache_for_benchmark(self) -> torch.Tensor:
            return torch.empty(1, device=DEVICE)

        def get_benchmarker(self) -> Callable[..., Any]:
            """The autotuner checks each configuration once, and always chooses alike."""

            def count(
                call: Callable[[], Any], quantiles: Sequence[float] | None = None, **_: Any
            ) -> Any:
                before = session.warp_instructions
                call()
                cost = float(session.warp_instructions - before)
                return [cost] * len(quantiles) if quantiles else cost

            return count

    return SimulatedDriver


def install(session: Session) -> None:
    session.install()
    cublas.install(session)
    driver = _driver_class(session)
    backends["nvidia"] = dataclasses.replace(backends["nvidia"], driver=driver)
    triton.runtime.driver.set_active(driver())

    initialize = CompiledKernel.__init__

    def initialize_with_ptx(kernel: Any, *args: Any, **kwargs: Any) -> None:
        initialize(kernel, *args, **kwargs)
        kernel.kernel = Cubin(kernel.kernel)
        kernel.kernel.ptx = kernel.asm.get("ptx")

    def tune_anew(_: Any, key: Any, configs: Any, benchmark: Callable[[], None]) -> bool:
        """A choice on disk would leave configurations unchecked, and ours would mislead a GPU."""
        benchmark()
        return False

    CompiledKernel.__init__ = initialize_with_ptx
    Autotuner.check_disk_cache = tune_anew
