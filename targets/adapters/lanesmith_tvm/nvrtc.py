"""CUDA C to PTX, by TVM's own call of NVRTC."""

import tempfile
from pathlib import Path

from cuda.bindings.nvrtc import nvrtcVersion
from tvm.support.nvcc import compile_cuda

from lanesmith_adapter.tir import find_cuda_headers, nvrtc_failure

# TVM asks for fast math, which flushes subnormal numbers to zero.
EXACT = "--ftz=false"
# Parsing these takes ten times as long as the rest, so they are precompiled.
HEADERS = (
    "cuda/std/cstdint",
    "cuda/std/limits",
    "cuda/std/type_traits",
    "cuda_fp16.h",
    "cuda_bf16.h",
)


class Nvrtc:
    def __init__(self) -> None:
        cccl = find_cuda_headers()
        self._folder = tempfile.TemporaryDirectory()
        common = Path(self._folder.name, "common.h")
        common.write_text("".join(f"#include <{name}>\n" for name in HEADERS))
        self._options = [EXACT, f"-I{cccl}", f"--pre-include={common}"]
        _, *version = nvrtcVersion()
        if version >= [12, 8]:
            self._options += ["--pch", f"--pch-dir={self._folder.name}"]
        # From this release on it keeps what it compiles in the user's home.
        if version >= [12, 9]:
            self._options.append("--no-cache")

    def compile(self, cuda: str, arch: str) -> str:
        try:
            ptx = compile_cuda(
                cuda, "ptx", arch.replace("sm", "compute"), self._options, compiler="nvrtc"
            )
        except RuntimeError as error:
            raise nvrtc_failure("TVM", error, str(error)) from None
        return bytes(ptx).rstrip(b"\0").decode()
