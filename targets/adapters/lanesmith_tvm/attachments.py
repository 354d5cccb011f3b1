"""What TVM's maintainers ask for in a bug report."""

import tvm
import tvm_ffi
from cuda.bindings.nvrtc import nvrtcVersion

from lanesmith_adapter import (
    Attachments,
    Data,
    Failure,
    File,
    Listing,
    Report,
    Section,
)
from lanesmith_adapter.blame import SOURCE_NAME
from lanesmith_adapter.report import environment_of
from lanesmith_adapter.sandbox import attempt

from .environment import settings
from .nvrtc import Nvrtc
from .pipeline import compile_source
from .repro import print_repro
from .tensors import Source

SECTIONS = [
    Section("", ["summary", "source"]),
    Section("Expected behavior", ["expected"]),
    Section("Actual behavior", ["actual", "pass"]),
    Section("Environment", ["environment"]),
    Section("Steps to reproduce", ["steps"]),
    Section("Triage", text="* needs-triage"),
]
STAGE_FILES = {
    "input": "input.py",
    "graph": "graph.py",
    "lowered": "lowered.py",
    "cuda": "kernels.cu",
}
COMPILES = "compiles the module, and needs TVM, cuda-bindings and NVRTC's wheels but no GPU"
RUNS = (
    "runs the module and compares its result, and needs TVM, NumPy, cuda-bindings, NVRTC's wheels "
    "and an NVIDIA GPU"
)


def dependencies() -> list[str]:
    return [f"tvm-ffi {tvm_ffi.__version__}", "NVRTC {1}.{2}".format(*nvrtcVersion())]


def attachments(
    source: Source, arch: str, data: Data | None, nvrtc: Nvrtc, seconds: float
) -> Attachments:
    outcome, stages = attempt(lambda tracer: compile_source(source, arch, nvrtc, tracer), seconds)
    if isinstance(outcome, Failure):
        data = None
    files = [File("repro.py", print_repro(source, arch, data), purpose=RUNS if data else COMPILES)]
    for stage in stages:
        if name := STAGE_FILES.get(stage.name):
            files.append(File(f"stages/{name}", stage.text))
    environment = environment_of([f"TVM {tvm.__version__}", *dependencies()], settings())
    listing = Listing(SOURCE_NAME, "python", source.text)
    return Attachments(files, Report("TVM", listing, environment, SECTIONS, "[Bug] "))
