"""CUDA C to PTX, by TVM's own call of NVRTC."""

import os
import re
import tempfile
from pathlib import Path

from cuda.bindings.nvrtc import nvrtcVersion
from cuda.pathfinder import find_nvidia_header_directory
from tvm.support.nvcc import compile_cuda

from lanesmith_adapter import Failure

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
# An error in the options has no line, and a missing header is a "catastrophic error".
SOURCE_ERROR = re.compile(r"\(\d+\): error(?: #[\w-]+)?: (.*)")


class Nvrtc:
    def __init__(self) -> None:
        runtime, cccl = (find_nvidia_header_directory(name) for name in ("cudart", "cccl"))
        if not runtime or not cccl:
            raise SystemExit(
                "CUDA's headers are missing: pip install nvidia-cuda-{cccl,crt,runtime}"
            )
        # By itself, TVM finds a toolkit but no wheel.
        os.environ.setdefault("CUDA_PATH", str(Path(runtime).parent))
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
            if not (first := SOURCE_ERROR.search(str(error))):
                raise
            log = str(error).replace("\0", "")
            raise Failure("compile-error", f"NVRTC rejects TVM's CUDA: {first[1]}", log) from error
        return bytes(ptx).rstrip(b"\0").decode()
