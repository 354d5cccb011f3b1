"""Runs `tilelang.lower` on a source, and TileLang's own call of NVRTC on the result."""

import os
import re
import tempfile
import zlib
from pathlib import Path
from typing import Any

import tilelang
from tilelang import tvm
from tilelang.backend.module import BackendContext
from tilelang.contrib import nvrtc

from lanesmith_adapter import Compiled, Failure, Tracer
from lanesmith_adapter.blame import blaming_compiler, blaming_front_end, run_source
from lanesmith_adapter.patching import replacing
from lanesmith_adapter.tir import instruments_for, is_diagnostic, nvrtc_failure

from .launches import launches_of
from .passes import BACK_END, CODEGEN, FRONT_END
from .source import KERNEL, STATED, Source

INCLUDE = re.compile(r"^#.*", re.MULTILINE)
# TileLang's default compiler is nvcc, which has this template. The main route stands for that,
# and the other keeps the source as it is, so that NVRTC's lack of it is still a finding.
AS_FOR_NVCC = ("std::numeric_limits<", "cutlass::platform::numeric_limits<")


def target_of(arch: str) -> dict[str, str]:
    """As TileLang names the GPU that it finds."""
    return {"kind": "cuda", "arch": arch + "a" * (int(arch[3:]) >= 90)}


class Compiler:
    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory()

    def _ptx(self, cuda: str, arch: str) -> str:
        """Parsing the headers takes most of the time, so each set of them stays precompiled."""
        headers = Path(
            self._folder.name, f"{arch}-{zlib.crc32(''.join(INCLUDE.findall(cuda)).encode())}"
        )
        headers.mkdir(exist_ok=True)
        options = [*nvrtc.default_compile_options(), f"--pch-dir={headers}", "--no-cache"]
        try:
            ptx = nvrtc.compile_cuda(cuda, "ptx", arch.removeprefix("sm_"), options, verbose=True)
        except RuntimeError as error:
            log = str(error).rpartition("Compilation error:\n")[2].partition("Options: ")[0]
            raise nvrtc_failure("TileLang", error, log) from None
        return bytes(ptx).rstrip(b"\0").decode()

    def compile(self, source: Source, tracer: Tracer) -> Compiled:
        # NVRTC names its source after the current folder.
        os.chdir(self._folder.name)
        tracer.stage("source", source.text)
        with blaming_front_end("TileLang", is_diagnostic):
            function = tracer.translate(
                FRONT_END, source.text, lambda: run_source(source.text)[KERNEL]
            )
        codegen = BackendContext.codegen_device

        def generate(backend: Any, module: Any, **options: Any) -> Any:
            tracer.stage("lowered", module)
            tracer.start(CODEGEN, module)
            built = codegen(backend, module, **options)
            tracer.finish(True, built.inspect_source())
            return built

        target = target_of(source.program.arch)
        with (
            blaming_compiler(),
            replacing((BackendContext, "codegen_device", generate)),
            tvm.transform.PassContext(opt_level=3, instruments=instruments_for(tvm, tracer)),
            tvm.target.Target(target) as gpu,
        ):
            made = tilelang.lower(function, gpu)
        tracer.stage("cuda", cuda := made.kernel_source)
        kernels = launches_of(made.host_mod, made.device_mod, source)
        if not kernels:
            raise Failure("refused", "TileLang launches nothing for a program that stores nothing")
        if source.program.route != STATED:
            cuda = cuda.replace(*AS_FOR_NVCC)
        ptx = tracer.translate(BACK_END, cuda, lambda: self._ptx(cuda, target["arch"]))
        tracer.stage("ptx", ptx)
        return Compiled(ptx, kernels, [1 for each in source.parameters if each.is_output])
